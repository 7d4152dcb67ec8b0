"""`run`, and one command for each of its stages."""

import argparse
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundkb_spark.cli.options import add_command, add_spark_options, positive

if TYPE_CHECKING:
    from soundkb_spark.pipeline import Outcome, Request

DAMAGED_INPUT = 3
SHOWN_SHARDS = 10
COMMANDS = {
    "run": ("build a knowledge base, or bring one up to date", "soundkb run crawl/ books/*.txt -o kb"),
    "scan": ("read shards and keep the sentences about hearing", "soundkb scan crawl/*.warc.gz -o kb"),
    "annotate": ("mark sounds and places, and parse where a sentence has both", "soundkb annotate kb"),
    "concepts": ("find the sound concepts, and group them into sounds", "soundkb concepts kb"),
    "relations": ("relate sounds to scenes, parsing what new scenes need", "soundkb relations kb --scenes scenes.txt"),
}


def add(commands: Any) -> None:
    for name, (summary, example) in COMMANDS.items():
        parser = add_command(commands, name, summary, example)
        parser.set_defaults(
            run=build,
            command=name,
            inputs=[],
            first=None,
            paths_base=None,
            prune=False,
            scenes=None,
            add_scene=[],
            pipeline=None,
        )
        if name in ("run", "scan"):
            parser.add_argument(
                "inputs",
                nargs="*" if name == "run" else "+",
                metavar="INPUT",
                help="file, folder, glob, URL or Common Crawl paths file"
                + " (default: the earlier inputs, or the bundled sample)" * (name == "run"),
            )
            parser.add_argument("-o", "--output", dest="kb", metavar="KB", required=True, help="the knowledge base")
            parser.add_argument("--first", type=positive, metavar="N", help="take the first N shards of each input")
            parser.add_argument("--paths-base", metavar="URL", help="what a paths file's lines are relative to")
            parser.add_argument("--prune", action="store_true", help="drop the shards that are no longer named")
        else:
            parser.add_argument("kb", metavar="KB", help="the knowledge base")
        if name != "concepts":
            parser.add_argument("--scenes", metavar="FILE", help="one scene a line, other names after a colon")
            parser.add_argument("--add-scene", action="append", metavar="NAME", help="keep the scenes, and add this")
        if name in ("run", "annotate"):
            parser.add_argument("--pipeline", metavar="PATH", help="a saved Spark NLP pipeline, or a trained parser")
        add_spark_options(parser)
    jars = add_command(commands, "jars", "fetch Spark NLP's jars and print their paths", "soundkb jars")
    jars.add_argument("--s3", action="store_true", help="and those for a knowledge base on S3")
    jars.set_defaults(run=print_jars)


def make_request(args: argparse.Namespace, flags: dict[str, dict[str, Any]]) -> "Request":
    """Flags that were given win over --config."""
    from soundkb_spark import settings
    from soundkb_spark.cli.progress import watch
    from soundkb_spark.pipeline.run import Request

    from_file, spark_conf = settings.read_config(args.config) if args.config else ({}, {})
    flags = {section: {k: v for k, v in values.items() if v is not None} for section, values in flags.items()}
    given = settings.merge(from_file, settings.check(flags, Path()))
    return Request(args.kb, given, args.master, spark_conf, watch, getattr(args, "add_scene", ()))


def build(args: argparse.Namespace) -> int:
    from soundkb_spark import pipeline

    started = time.monotonic()
    request = make_request(args, {"relations": {"scenes": args.scenes}, "annotate": {"pipeline": args.pipeline}})
    stages = pipeline.STAGES if args.command == "run" else [args.command]
    inputs = [pipeline.Input(name, args.first, args.paths_base) for name in args.inputs]
    outcome = pipeline.build(request, inputs, stages, args.prune)
    print(summarise(outcome, args.kb, time.monotonic() - started), file=sys.stderr)
    return DAMAGED_INPUT if outcome.damaged and "scan" in stages else 0


def summarise(outcome: "Outcome", kb: str, seconds: float) -> str:
    pages, size = (sum(shard[column] for shard in outcome.shards) for column in ("pages", "bytes"))
    tables = ("sentences", "parses", "concepts", "sounds", "relations")
    lines = [
        f"{kb} is up to date ({seconds:.0f} s)",
        f"  read    {len(outcome.shards):,} shards, {pages:,} pages, {size / 1e6:,.1f} MB",
        "  holds   " + ", ".join(f"{outcome.rows[table]:,} {table}" for table in tables if table in outcome.rows),
    ]
    if skipped := [item for item in outcome.skipped.most_common() if item[0] != "not_a_page"]:
        lines.append("  skipped " + ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in skipped))
    if damaged := outcome.damaged:
        lines.append(f"Damaged or unreadable shards: {len(damaged):,}. The `shards` table has them all.")
        lines += [f"  {shard['status']}: {shard['path']}: {shard['error']}" for shard in damaged[:SHOWN_SHARDS]]
    return "\n".join(lines)


def print_jars(args: argparse.Namespace) -> None:
    from soundkb_spark.session.jars import SPARK_NLP, fetch
    from soundkb_spark.session.s3 import HADOOP_AWS

    print(",".join(map(str, fetch(SPARK_NLP) + (fetch(HADOOP_AWS) if args.s3 else []))))
