"""The `soundkb` command. Each command imports what it needs when it runs, so --help and queries start at once."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from soundkb_spark.cli import (
    audio_commands,
    build_commands,
    explore_commands,
    parser_commands,
    phrase_commands,
    relation_commands,
    tagger_commands,
)
from soundkb_spark.cli.options import add_command
from soundkb_spark.errors import SoundKBError


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="soundkb",
        description="Mine a knowledge base of sounds from web archives, and query it.",
        epilog="example:\n  soundkb run -o kb && soundkb query kb scene forest",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    build_commands.add(commands)
    explore_commands.add(commands)
    phrase_commands.add(commands)
    relation_commands.add(commands)
    audio_commands.add(commands)
    train = add_command(commands, "train", "rebuild a model", "soundkb train parser train.conllu -o my-parser")
    trainers = train.add_subparsers(title="models", metavar="MODEL", required=True)
    evaluate = add_command(commands, "evaluate", "score a model", "soundkb evaluate parser test.conllu")
    evaluators = evaluate.add_subparsers(title="models", metavar="MODEL", required=True)
    for module in (parser_commands, tagger_commands, phrase_commands, relation_commands):
        module.add_train(trainers)
        module.add_evaluate(evaluators)
    audio_commands.add_evaluate(evaluators)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = make_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results hold any text, whatever the locale
    try:
        status = args.run(args) or 0
        sys.stdout.flush()
    except SoundKBError as error:
        print(f"soundkb: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:  # as in `soundkb ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"soundkb: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("soundkb: interrupted", file=sys.stderr)
        return 1
    return status
