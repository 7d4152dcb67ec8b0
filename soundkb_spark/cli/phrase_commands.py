"""`classify`, `train phrases`, `train vectors` and `evaluate phrases`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from soundkb_spark.cli.options import add_command, new_path, positive, report_epochs, require_extra
from soundkb_spark.cli.output import add_format, print_tables
from soundkb_spark.models.pretrained import MINI_LM

VECTORS_HELP = "word2vec's .bin or text format, or from `train vectors` (default: the shipped ones)"
BATCH_LINES = 10_000


def add(commands: Any) -> None:
    example = 'printf "dogs barking\\nsummer\\n" | soundkb classify'
    parser = add_command(commands, "classify", "score phrases: 0.5 and up is a sound", example)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="one phrase a line (default: stdin)")
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings, for `concepts.classifier`")
    parser.add_argument("--model", metavar="DIR", help="a folder from `train phrases`")
    parser.set_defaults(run=classify)


def add_train(trainers: Any) -> None:
    example = "soundkb train phrases my-labels.csv -o my-classifier"
    parser = add_command(trainers, "phrases", "train the phrase classifiers", example)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS", help="columns `phrase` and `label`")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for `concepts.model`")
    parser.add_argument("--only-mine", action="store_true", help="leave out the bundled labels")
    parser.add_argument("--epochs", type=positive, default=4, metavar="N")
    parser.add_argument("--encoder", default=MINI_LM, metavar="MODEL", help="a BERT model's name or folder")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help=VECTORS_HELP)
    parser.set_defaults(run=train)

    parser = add_command(trainers, "vectors", "train word2vec on a corpus", "soundkb train vectors books/ -o books.npz")
    parser.add_argument("inputs", nargs="+", metavar="INPUT")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="FILE.npz", help="for --vectors")
    parser.set_defaults(run=train_vectors)


def add_evaluate(evaluators: Any) -> None:
    example = "soundkb evaluate phrases kb --reference ontology.json"
    parser = add_command(evaluators, "phrases", "print the paper's Tables 5 and 6 for both recipes", example)
    parser.add_argument("kb", nargs="?", metavar="KB", help="for Table 5, and the precision of what it keeps")
    parser.add_argument("--labels", type=Path, metavar="FILE", help="test phrases of your own")
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder from `train phrases`")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help=VECTORS_HELP)
    parser.add_argument("--reference", nargs="+", type=Path, default=[], metavar="FILE", help="AudioSet, UCS, VGGSound")
    add_format(parser, ("table", "json"))
    parser.set_defaults(run=evaluate)


def classify(args: argparse.Namespace) -> None:
    from soundkb_spark import settings
    from soundkb_spark.concepts.classifier import classifier_folder, load_classifier
    from soundkb_spark.sheets import MAX_BYTES

    given = settings.read_config(args.config)[0] if args.config else {}
    flags = settings.check({"concepts": {"model": args.model}} if args.model else {}, Path())
    chosen = settings.build(settings.merge(given, flags)).concepts
    classifier = load_classifier(chosen.classifier, classifier_folder(chosen))
    from_stdin = args.file is None or str(args.file) == "-"
    text = settings.decode(sys.stdin.buffer.read()) if from_stdin else settings.read_text(args.file, MAX_BYTES)
    phrases = [phrase for line in text.splitlines() if (phrase := " ".join(line.split()))]
    for start in range(0, len(phrases), BATCH_LINES):
        batch = phrases[start : start + BATCH_LINES]
        print(*map("{}\t{:.3f}".format, batch, classifier.score(batch)), sep="\n")


def train(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.concepts.training import svm
    from soundkb_spark.concepts.training.encoder import train_encoder
    from soundkb_spark.concepts.training.labels import training_labels
    from soundkb_spark.models.vectors import load_vectors

    labels, vectors = training_labels(args.labels, not args.only_mine), load_vectors(args.vectors)
    args.output.mkdir(parents=True)
    if len({label.is_sound for label in svm.clear_bigrams(labels)}) == 2:
        for kind in svm.KINDS:
            svm.train_svm(kind, labels, vectors, args.output)
    report_epochs(train_encoder(labels, args.encoder, args.epochs, args.output))
    print(f'Saved. Use it with --model, or with model = "{args.output}" under [concepts].', file=sys.stderr)


def train_vectors(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.errors import UsageError
    from soundkb_spark.models import vectors

    if args.output.suffix != ".npz":
        raise UsageError("The vectors are saved as plain arrays: name a file that ends in .npz")
    args.output.parent.mkdir(parents=True, exist_ok=True)
    print(f"Saved {vectors.train_vectors(args.inputs, args.output):,} words.", file=sys.stderr)


def evaluate(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.concepts.classifier import SHIPPED
    from soundkb_spark.concepts.training import evaluation
    from soundkb_spark.concepts.training.labels import TEST, TRAIN, read_labels
    from soundkb_spark.models.vectors import load_vectors
    from soundkb_spark.ontologies import read_classes
    from soundkb_spark.store.reader import Reader

    test, model = read_labels(args.labels or TEST), args.model or SHIPPED
    labels = read_labels(TRAIN) + test
    tables = {
        "Table 6: accuracy on bigrams, over four folds": evaluation.table_6(labels, load_vectors(args.vectors)),
        "Accuracy on clear test phrases": evaluation.test_accuracy(test, model),
    }
    if args.kb:
        kb = Reader(args.kb)
        tables = {"Table 5: the most frequent concepts of each pattern": evaluation.table_5(kb, labels)} | tables
        tables["Precision on phrases that were not in training"] = evaluation.unseen_precision(kb, test)
    if references := {file.name: [known.name for known in read_classes(file)] for file in args.reference}:
        tables["Reference labels accepted"] = evaluation.acceptance(references, model)
    print_tables(tables, args.format)
