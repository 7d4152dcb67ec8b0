"""Options and checks that several commands share."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundkb_spark.errors import SoundKBError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

EXTRAS = {
    "audio": ("av", "huggingface_hub", "safetensors", "sklearn", "soundfile", "soxr", "tomotopy"),
    "train": ("gensim", "onnx", "sklearn", "torch", "huggingface_hub", "safetensors"),
}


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


def add_corpus(parser: argparse.ArgumentParser) -> None:
    summary = "the text that labels name by `sentence_id`, as the bundled ones do"
    parser.add_argument("--corpus", nargs="+", default=[], metavar="INPUT", help=summary)


@contextmanager
def start_spark(args: argparse.Namespace, with_nlp: bool = False) -> Iterator["SparkSession"]:
    from soundkb_spark.session import spark_session
    from soundkb_spark.session.jars import SPARK_NLP
    from soundkb_spark.settings import read_config

    conf = read_config(args.config)[1] if args.config else {}
    with spark_session(args.master, conf, [SPARK_NLP] if with_nlp else []) as spark:
        yield spark


def new_path(text: str) -> Path:
    """Checked before the work starts, so that a finished model has somewhere to go and replaces nothing."""
    if Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} exists already; name a new one")
    return Path(text)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def share(text: str) -> float:
    if not 0 < (value := float(text.replace(",", "."))) <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not above 0 and at most 1")
    return value


def report_epochs(losses: Iterable[float]) -> None:
    for epoch, loss in enumerate(losses, 1):
        print(f"epoch {epoch}: loss {loss:.3f}", file=sys.stderr)


def require_extra(extra: str) -> None:
    if missing := [module for module in EXTRAS[extra] if not find_spec(module)]:
        raise SoundKBError(
            f"This command needs the `{extra}` extra ({', '.join(missing)} not installed).\n"
            f'In a clone of soundkb, run: pip install ".[{extra}]"'
        )
