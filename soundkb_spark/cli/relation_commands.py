"""`paths`, `train relations` and `evaluate relations`."""

import argparse
import sys
from pathlib import Path
from typing import Any

from soundkb_spark.cli.options import add_command, add_corpus, new_path, positive, require_extra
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
    parser = add_command(trainers, "relations", "train the models that link a sound to a scene", example)
    parser.add_argument("labels", nargs="*", type=Path, metavar="LABELS", help="from `soundkb paths`, labels filled in")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for `relations.model`")
    add_corpus(parser)
    parser.add_argument("--only-mine", action="store_true", help="leave out the bundled labels and models")
    parser.add_argument("--vectors", type=Path, metavar="FILE", help=VECTORS_HELP)
    parser.set_defaults(run=train)

    example = "soundkb train typicality my-lists.csv -o my-model"
    parser = add_command(trainers, "typicality", "learn which sounds are typical of which scenes", example)
    parser.add_argument("lists", nargs="*", type=Path, metavar="LISTS", help="columns `scene` and `sound`, best first")
    parser.add_argument("-o", "--output", type=new_path, required=True, metavar="DIR", help="for `relations.model`")
    parser.set_defaults(run=train_typicality)


def add_evaluate(evaluators: Any) -> None:
    example = "soundkb evaluate relations kb paper-kb"
    parser = add_command(evaluators, "relations", "score both recipes, and print the paper's Table 7", example)
    parser.add_argument("kbs", nargs="*", metavar="KB", help="for Table 7")
    parser.add_argument("--labels", type=Path, metavar="FILE", help="test labels of your own")
    parser.add_argument("--model", type=Path, metavar="DIR", help="a folder from `train relations`")
    add_corpus(parser)
    add_format(parser, ("table", "json"))
    parser.set_defaults(run=evaluate)

    example = "soundkb evaluate listener kb scene_sounds.tsv"
    parser = add_command(evaluators, "listener", "count the listed sounds in each scene's top twenty", example)
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("lists", type=Path, metavar="FILE", help="columns `scene`, `sound` and `match`, a regex")
    add_format(parser)
    parser.set_defaults(run=evaluate_listener)


def list_paths(args: argparse.Namespace) -> None:
    from soundkb_spark.relations.labels import bundled_paths, read_sheet_paths
    from soundkb_spark.store.reader import Reader, literal

    labelled = {example.path for example in bundled_paths()}.union(*map(read_sheet_paths, args.labels))
    query = f"""
        WITH top AS (
            FROM path_counts WHERE path NOT IN {literal(sorted(labelled))} ORDER BY rank LIMIT {args.top}
        ), examples AS (
            SELECT * FROM top JOIN paths USING (relation, path)
            QUALIFY row_number() OVER (PARTITION BY path ORDER BY sentence_id, concept, object) <= {args.examples}
        )
        SELECT '' AS label, path, if(object_start <= concept_start, 'scene', 'sound') AS first, pairs,
            concept AS sound, object AS scene, text, context,
            {_characters("concept")} AS sound_chars, {_characters("object")} AS scene_chars
        FROM examples JOIN sentences USING (sentence_id) JOIN parses USING (sentence_id)
        ORDER BY rank, sentence_id, concept, object"""
    rows = Reader(args.kb).rows(query, "path_counts", "paths", "sentences", "parses")
    print_rows(rows, args.format, ["pairs", "path", "sound", "scene", "text"] if args.format == "table" else None)


def _characters(mention: str) -> str:
    """SQL for a span of tokens as one of characters. DuckDB's lists count from 1."""
    start, end = f"{mention}_start + 1", f"{mention}_end"
    return f"offsets[{start}] || ' to ' || (offsets[{end}] + length(tokens[{end}]))"


def train(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.errors import UsageError
    from soundkb_spark.models.vectors import load_vectors
    from soundkb_spark.relations import labels
    from soundkb_spark.relations.training.examples import make_examples
    from soundkb_spark.relations.training.trainer import train_relations

    given = [label for file in args.labels for label in labels.read_labels(file)]
    bundled = [] if args.only_mine else [*labels.bundled_paths(), *labels.read_labels(labels.TRAIN)]
    ours, theirs = make_examples(bundled, given, args.corpus)
    if len({example.label for example in ours + theirs}) < 2:
        raise UsageError("Training needs both labels, yes and no")
    # Unless the corpus holds most of the bundled labels' text, the shipped models know more than new ones would.
    fine_tune = not args.only_mine and 2 * len(ours) < len(bundled)
    vectors = load_vectors(args.vectors)
    args.output.mkdir(parents=True)
    for number, loss in enumerate(train_relations(ours, theirs, vectors, fine_tune, args.output), 1):
        print(f"network {number}: loss {loss:.3f}", file=sys.stderr)
    print(f'Saved. Use it with model = "{args.output}" under [relations].', file=sys.stderr)


def train_typicality(args: argparse.Namespace) -> None:
    require_extra("train")
    from soundkb_spark.relations.training import typicality

    files = [typicality.BUNDLED, *args.lists]
    lists = {scene: sounds for file in files for scene, sounds in typicality.read_lists(file).items()}
    typicality.train_typicality(lists, args.output)
    print(f'Saved. Use it with model = "{args.output}" under [relations].', file=sys.stderr)


def evaluate(args: argparse.Namespace) -> None:
    from soundkb_spark.relations import labels
    from soundkb_spark.relations.lstm import SHIPPED
    from soundkb_spark.relations.training import evaluation
    from soundkb_spark.relations.training.examples import make_examples
    from soundkb_spark.store.reader import Reader

    test = labels.read_labels(args.labels or labels.TEST)
    ours, theirs = make_examples([], test, args.corpus) if args.labels else make_examples(test, [], args.corpus)
    if not ours + theirs:
        print("The bundled test labels hold no text. To score on them, name their --corpus.", file=sys.stderr)
    tables: dict[str, Any] = {
        "Sentences kept apart from training": evaluation.scores(ours + theirs, args.model or SHIPPED)
    }
    print_tables(tables | {f"Table 7, from {kb}": evaluation.table_7(Reader(kb)) for kb in args.kbs}, args.format)


def evaluate_listener(args: argparse.Namespace) -> None:
    from soundkb_spark.explore import KnowledgeBase
    from soundkb_spark.explore.listener import read_lists, score_lists

    print_rows(list(score_lists(read_lists(args.lists), KnowledgeBase(args.kb))), args.format)
