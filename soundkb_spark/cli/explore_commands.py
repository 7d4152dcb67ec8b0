"""Commands that read a knowledge base."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundkb_spark.cli.options import add_command, positive
from soundkb_spark.cli.output import add_format, print_rows

if TYPE_CHECKING:
    from soundkb_spark.explore import KnowledgeBase

WELL_ATTESTED = 5


def add(commands: Any) -> None:
    def command(run: Any, summary: str, example: str) -> argparse.ArgumentParser:
        parser = add_command(commands, run.__name__, summary, f"soundkb {run.__name__} kb {example}")
        parser.add_argument("kb", metavar="KB", help="the knowledge base")
        parser.set_defaults(run=run)
        return parser

    parser = command(query, "list a scene's sounds, or what is known of a sound", "scene forest --top 20")
    parser.add_argument("kind", type=str.lower, choices=["scene", "sound"])
    parser.add_argument("name", nargs="+", metavar="NAME")
    parser.add_argument("--top", type=positive, default=10, metavar="N")
    add_format(parser)
    parser = command(
        sql, "run DuckDB's SQL over the tables", '"SELECT concept FROM concepts ORDER BY support DESC LIMIT 5"'
    )
    parser.add_argument("query", metavar="QUERY")
    add_format(parser)
    command(report, "write KB/report.html, a page to browse offline", "")
    parser = command(export, "write the sounds for another tool", "--to scaper -o scenes.json")
    parser.add_argument("--to", type=str.lower, required=True, choices=["scaper", "synonyms", "prompts", "triples"])
    parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="default: stdout")
    parser.add_argument("--top", type=positive, metavar="N", help="sounds in all, or facts an object")
    parser = command(align, "map the sounds to AudioSet or the UCS", "ontology.json --format csv > classes.csv")
    parser.add_argument("ontology", type=Path, metavar="FILE")
    parser.add_argument("--missing", action="store_true", help="list the well-attested sounds that it lacks")
    parser.add_argument(
        "--min-support", type=positive, metavar="N", help=f"default: 1, or {WELL_ATTESTED} with --missing"
    )
    add_format(parser)


def query(args: argparse.Namespace) -> None:
    from soundkb_spark.explore.knowledge import EVIDENCE_COLUMNS, SCENE_COLUMNS, SOUND_COLUMNS, add_scene_command

    kb, name = _open(args), " ".join(args.name)
    rows = kb.scene_rows(name, args.top) if args.kind == "scene" else kb.sound_rows(name, args.top)
    print_rows(rows, args.format, [*(SCENE_COLUMNS if args.kind == "scene" else SOUND_COLUMNS), *EVIDENCE_COLUMNS])
    if args.kind == "scene" and len(rows) < args.top and (args.format == "table" or not rows):
        command = add_scene_command(args.kb, f"{kb.find_scene(name)}: NAME, NAME")
        found = "That is all that the corpus says" if rows else "No sentence of the corpus says what"
        print(f"{found} is heard there. Other names for the scene find more: {command}", file=sys.stderr)


def sql(args: argparse.Namespace) -> None:
    reader = _open(args).reader
    columns, rows = reader.result(args.query, *reader.tables_in(args.query))
    print_rows(rows, args.format, columns)


def report(args: argparse.Namespace) -> None:
    from soundkb_spark.explore.report import write_report

    print(f"Open {write_report(_open(args))}")


def export(args: argparse.Namespace) -> None:
    from soundkb_spark.explore.exports import EXPORTS

    kb = _open(args)
    if args.output is None or str(args.output) == "-":
        return EXPORTS[args.to](kb, sys.stdout, args.top)
    args.output.parent.mkdir(parents=True, exist_ok=True)
    draft = args.output.with_name(f".{args.output.name}.draft")
    try:
        # Excel reads a CSV file as UTF-8 only after a byte-order mark.
        with draft.open("w", encoding="utf-8-sig" if args.to == "triples" else "utf-8") as file:
            EXPORTS[args.to](kb, file, args.top)
        draft.replace(args.output)
    finally:
        draft.unlink(missing_ok=True)
    return None


def align(args: argparse.Namespace) -> None:
    from soundkb_spark.explore import alignment
    from soundkb_spark.ontologies import read_classes

    rows = alignment.align(
        _open(args), read_classes(args.ontology), args.min_support or (WELL_ATTESTED if args.missing else 1)
    )
    columns = ["concept", "support", "class", "id", "score", "confident", "lacking"]
    print_rows([row for row in rows if not args.missing or row["lacking"]], args.format, columns)


def _open(args: argparse.Namespace) -> "KnowledgeBase":
    from soundkb_spark.explore import KnowledgeBase

    return KnowledgeBase(args.kb)
