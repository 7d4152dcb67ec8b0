"""Options and checks that several commands share."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from soundkb_spark.errors import SoundKBError

EXTRAS = {"train": ("gensim", "onnx", "sklearn", "torch", "transformers")}


def add_command(subparsers: Any, name: str, summary: str, example: str) -> argparse.ArgumentParser:
    return subparsers.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )


def add_spark_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="settings in TOML, such as conf/paper.toml")
    parser.add_argument("--master", metavar="URL", help="Spark master (default: every core of this machine)")


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def require_extra(extra: str) -> None:
    if missing := [module for module in EXTRAS[extra] if not find_spec(module)]:
        raise SoundKBError(
            f"This command needs the `{extra}` extra ({', '.join(missing)} not installed).\n"
            f'In a clone of soundkb, run: pip install ".[{extra}]"'
        )
