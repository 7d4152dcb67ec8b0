"""`paths`, `train relations` and `evaluate relations`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from soundkb_spark.cli.options import add_command, new_path, positive, require_extra
from soundkb_spark.cli.output import add_format, print_rows, print_tables
from soundkb_spark.cli.phrase_commands import VECTORS_HELP


def add(commands: Any) -> None:
    example = "soundkb paths kb --format csv > to-label.csv"
    parser = add_command(commands, "paths", "list the most frequent unlabelled paths, with examples", example)
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("--top", type=positive, default=50, metavar="N", help="paths (default: 50)")
    parser.add_argument("--examples", type=positive, default=2, metavar="N", help="sentences a path (default: 2)")
    parser.add_argument("--labels", nargs="+", type=Path, default=[], metavar="FILE", help="leave out their paths too")
    add_format(parser)
    parser.set_defaults(run=list_paths)


def add_train(trainers: Any) -> None:
    example = "soundkb train relations labelled.csv -o my-lstm"
    parser = add_command(trainers, "relations", "train the path classifier", example)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS", help="from `soundkb paths`, labels filled in")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for `relations.model`")
    parser.add_argument("--only-mine", action="store_true", help="leave out the bundled labels")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help=VECTORS_HELP)
    parser.set_defaults(run=train)


def add_evaluate(evaluators: Any) -> None:
    example = "soundkb evaluate relations kb paper-kb"
    parser = add_command(evaluators, "relations", "score both recipes, and print the paper's Table 7", example)
    parser.add_argument("kbs", nargs="*", metavar="KB", help="for Table 7")
    parser.add_argument("--labels", type=Path, metavar="FILE", help="test labels of your own")
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder from `train relations`")
    add_format(parser, ("table", "json"))
    parser.set_defaults(run=evaluate)


def list_paths(args: argparse.Namespace) -> None:
    from soundkb_spark.relations.labels import bundled_paths, read_examples
    from soundkb_spark.store.reader import Reader, literal

    labelled = {example.path for example in bundled_paths() + [e for file in args.labels for e in read_examples(file)]}
    query = f"""
        WITH top AS (
            FROM path_counts WHERE path NOT IN {literal(sorted(labelled))} ORDER BY rank LIMIT {args.top}
        ), examples AS (
            SELECT * FROM top JOIN paths USING (relation, path)
            QUALIFY row_number() OVER (PARTITION BY path ORDER BY sentence_id, concept, object) <= {args.examples}
        )
        SELECT '' AS label, path, if(object_start <= concept_start, 'scene', 'sound') AS first, pairs,
            concept AS sound, object AS scene, text, context
        FROM examples JOIN sentences USING (sentence_id) ORDER BY rank, sentence_id, concept, object"""
    rows = Reader(args.kb).rows(query, "path_counts", "paths", "sentences")
    print_rows(rows, args.format, ["pairs", "path", "sound", "scene", "text"] if args.format == "table" else None)


def train(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.errors import UsageError
    from soundkb_spark.models.vectors import load_vectors
    from soundkb_spark.relations import labels
    from soundkb_spark.relations.training.trainer import train_relations

    theirs = [example for file in args.labels for example in labels.read_examples(file)]
    ours = [] if args.only_mine else labels.bundled_paths() + labels.bundled_sentences(labels.TRAIN)
    if len({example.label for example in ours + theirs}) < 2:
        raise UsageError("Training needs both labels, yes and no")
    vectors = load_vectors(args.vectors)
    args.output.mkdir(parents=True)
    for number, loss in enumerate(train_relations(ours, theirs, vectors, args.output), 1):
        print(f"network {number}: loss {loss:.3f}", file=sys.stderr)
    print(f'Saved. Use it with model = "{args.output}" under [relations].', file=sys.stderr)


def evaluate(args: argparse.Namespace) -> None:
    from soundkb_spark.relations import labels
    from soundkb_spark.relations.lstm import SHIPPED
    from soundkb_spark.relations.training import evaluation
    from soundkb_spark.store.reader import Reader

    test = labels.read_examples(args.labels) if args.labels else labels.bundled_sentences(labels.TEST)
    tables: dict[str, Any] = {"Sentences kept apart from training": evaluation.scores(test, args.model or SHIPPED)}
    print_tables(tables | {f"Table 7, from {kb}": evaluation.table_7(Reader(kb)) for kb in args.kbs}, args.format)
