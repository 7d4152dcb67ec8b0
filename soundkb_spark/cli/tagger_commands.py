"""`train` and `evaluate`, for the tagger and the sieve."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundkb_spark.cli.options import add_command, add_corpus, new_path, positive, report_epochs, require_extra
from soundkb_spark.cli.output import add_format, print_rows
from soundkb_spark.cli.phrase_commands import VECTORS_HELP

if TYPE_CHECKING:
    from soundkb_spark.settings import ScanSettings
    from soundkb_spark.tagger.model import Tagger

EPOCHS = 12


def add_train(trainers: Any) -> None:
    example = "soundkb train tagger my-labels.csv -o my-tagger"
    parser = add_command(trainers, "tagger", "fine-tune the tagger of sounds and places", example)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS", help="columns `text` and `marks`")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for `annotate.tagger`")
    add_corpus(parser)
    parser.add_argument("--only-mine", action="store_true", help="leave out the bundled labels")
    parser.add_argument("--from-scratch", action="store_true", help="don't start from the shipped tagger")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help=f"with --from-scratch: {VECTORS_HELP}")
    parser.add_argument("--epochs", type=positive, default=EPOCHS, metavar="N", help=f"default: {EPOCHS}")
    parser.set_defaults(run=train)

    example = "soundkb train sieve crawl/ -o my-sieve --one-in 10"
    parser = add_command(trainers, "sieve", "learn from the tagger which sentences scan should keep", example)
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for `scan.sieve`")
    _add_sample_options(parser)
    parser.set_defaults(run=train_sieve)


def add_evaluate(evaluators: Any) -> None:
    example = "soundkb evaluate tagger my-test-labels.csv"
    parser = add_command(evaluators, "tagger", "score the marked sounds and places", example)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS", help="default: the bundled test labels")
    add_corpus(parser)
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder from `train tagger`")
    add_format(parser, ("table", "json"))
    parser.set_defaults(run=evaluate)

    example = "soundkb evaluate sieve crawl/"
    parser = add_command(evaluators, "sieve", "count the mentions that scan keeps of those in all sentences", example)
    _add_sample_options(parser)
    add_format(parser, ("table", "json"))
    parser.set_defaults(run=evaluate_sieve)


def _add_sample_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    parser.add_argument("--one-in", type=positive, default=1, metavar="N", help="tag only one sentence in N")
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings, for the cues, the sieve and the tagger")


def train(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.models.vectors import load_vectors
    from soundkb_spark.tagger.labels import TRAIN, WRITTEN, read_labels
    from soundkb_spark.tagger.model import SHIPPED
    from soundkb_spark.tagger.training import trainer

    labelled = read_labels(args.labels, [TRAIN, WRITTEN] if args.corpus and not args.only_mine else [], args.corpus)
    print(f"Training on {len(labelled):,} labelled sentences.", file=sys.stderr)
    start = trainer.new_network(load_vectors(args.vectors)) if args.from_scratch else trainer.saved_network(SHIPPED)
    rate = trainer.NEW_RATE if args.from_scratch else trainer.TUNING_RATE
    report_epochs(trainer.train_tagger(labelled, *start, args.epochs, rate, args.output))
    print(f'Saved. Use it with tagger = "{args.output}" under [annotate].', file=sys.stderr)


def evaluate(args: argparse.Namespace) -> None:
    from soundkb_spark.tagger.labels import TEST, read_labels
    from soundkb_spark.tagger.model import SHIPPED, load_tagger
    from soundkb_spark.tagger.training.evaluation import score_tagger

    gold = read_labels(args.labels, [] if args.labels else [TEST], args.corpus)
    found = load_tagger(args.model or SHIPPED).mark([sentence.tokens for sentence in gold])
    print_rows(list(score_tagger(gold, found)), args.format)


def train_sieve(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.settings import split_words
    from soundkb_spark.tagger.training import sieve

    scan, tagger = _configured(args)
    examples = list(sieve.tag_sample(args.inputs, tagger, args.one_in, for_test=False))
    sieve.train_sieve(examples, split_words(scan.cues), args.output)
    print(
        f'Saved. Use it with sieve = "{args.output}" and cues = "{args.output}/cues.txt" under [scan].', file=sys.stderr
    )


def evaluate_sieve(args: argparse.Namespace) -> None:
    from soundkb_spark.corpus.sieve import SHIPPED, load_sieve
    from soundkb_spark.settings import split_words
    from soundkb_spark.tagger.training import sieve

    scan, tagger = _configured(args)
    examples = sieve.tag_sample(args.inputs, tagger, args.one_in, for_test=True)
    rows = sieve.score_sieve(examples, split_words(scan.cues), load_sieve(Path(scan.sieve or SHIPPED)))
    print_rows(list(rows), args.format)


def _configured(args: argparse.Namespace) -> tuple["ScanSettings", "Tagger"]:
    from soundkb_spark import settings
    from soundkb_spark.tagger.model import SHIPPED, load_tagger

    chosen = settings.build(settings.read_config(args.config)[0] if args.config else {})
    return chosen.scan, load_tagger(Path(chosen.annotate.tagger or SHIPPED))
