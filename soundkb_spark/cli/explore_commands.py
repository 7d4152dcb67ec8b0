"""Commands that read a knowledge base."""

import argparse
from typing import Any

from soundkb_spark.cli.options import add_command, positive
from soundkb_spark.cli.output import print_rows


def add(commands: Any) -> None:
    parser = add_command(commands, "query", "list the sounds of a scene", "soundkb query kb scene forest")
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("kind", choices=["scene"])
    parser.add_argument("name", nargs="+", metavar="NAME")
    parser.add_argument("--top", type=positive, default=10, metavar="N")
    parser.set_defaults(run=query)


def query(args: argparse.Namespace) -> None:
    from soundkb_spark.store.reader import Reader, literal

    question = f"""SELECT r.rank, concept, support, text FROM relations r JOIN evidence e USING (concept, relation, object)
        WHERE relation = 'found_in' AND object = {literal(" ".join(args.name).lower())} AND e.rank = 1
        ORDER BY r.rank LIMIT {args.top}"""
    print_rows(Reader(args.kb).rows(question, "relations", "evidence"), "table")
