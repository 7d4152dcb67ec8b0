"""`audio` and `evaluate audio`."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundkb_spark.cli.build_commands import DAMAGED_INPUT, SHOWN_SHARDS, make_request
from soundkb_spark.cli.options import add_command, add_spark_options, positive, require_extra, share, start_spark
from soundkb_spark.cli.output import add_format, print_rows
from soundkb_spark.errors import UsageError

if TYPE_CHECKING:
    from soundkb_spark.pipeline.run import Run


def add(commands: Any) -> None:
    audio = add_command(commands, "audio", "split broad sound labels into finer ones", "soundkb audio    # a demo")
    audio.set_defaults(run=demo, folder=Path("audio-demo"), config=None, master=None)
    jobs = audio.add_subparsers(title="commands", metavar="COMMAND")

    def command(run: Callable[..., Any], summary: str, example: str, spark: bool = True, kb: bool = True) -> Any:
        parser = add_command(jobs, run.__name__, summary, f"soundkb audio {run.__name__} {example}")
        parser.set_defaults(run=run)
        if kb:
            parser.add_argument("kb", metavar="KB", help="the knowledge base")
        if spark:
            add_spark_options(parser)
        return parser

    def add_labels(parser: argparse.ArgumentParser, kind: str) -> None:
        parser.add_argument("labels", nargs="+", type=Path, metavar="LABELS", help=f"{kind}: files, or folders of them")
        parser.add_argument("--audio", nargs="+", required=True, metavar="DIR", help="where the recordings are")
        parser.add_argument(
            "--label-column", metavar="NAME", help="if it is not `label`, `class`, `category` or the like"
        )

    parser = command(demo, "synthesise some sounds, and run the job on them", "-o audio-demo", kb=False)
    parser.add_argument("-o", "--output", dest="folder", type=Path, default=Path("audio-demo"), metavar="DIR")
    parser = command(discover, "find the sub-concepts of broad labels", "labels.csv --audio clips/ -o kb", kb=False)
    add_labels(parser, "CSV, TSV, DCASE, Audacity or Raven")
    parser.add_argument("-o", "--output", dest="kb", required=True, metavar="KB")
    parser.add_argument("--encoder", metavar="MODEL", help="a Hugging Face audio model, or a folder")
    parser.add_argument(
        "--text-kb", metavar="KB", help="suggest names from its concepts, by `title` and `tags` columns"
    )
    parser = command(detect, "label recordings, with times", "kb new/*.wav")
    parser.add_argument("audio", nargs="+", metavar="AUDIO")
    add_format(parser)
    parser = command(events, "choose the cut that best tells events apart", "kb events.csv --audio clips/")
    add_labels(parser, "each recording's events, and `test` in a `split` column for those to hold out")
    add_format(parser)
    parser = command(cut, "cut trees again, without reading features anew", "kb wind --clusters 4", spark=False)
    parser.add_argument("concepts", nargs="*", type=str.lower, metavar="CONCEPT", help="default: all")
    height = parser.add_mutually_exclusive_group()
    height.add_argument("--share", type=share, metavar="X", help="of the highest merge (default: chosen from the data)")
    height.add_argument("--clusters", type=positive, metavar="N")
    parser = command(rename, "name a sub-concept", 'kb wind-3fa1c "light breeze"', spark=False)
    parser.add_argument("subconcept", type=str.lower, metavar="SUBCONCEPT")
    parser.add_argument("name", metavar="NAME")
    parser = command(search, "rank clips by a description", 'kb "dog barking"', spark=False)
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument(
        "--text-kb", metavar="KB", help="expand a scene to its sounds (default: KB, if it has relations)"
    )
    parser.add_argument("--top", type=positive, default=10, metavar="N")
    add_format(parser)


def add_evaluate(evaluators: Any) -> None:
    parser = add_command(evaluators, "audio", "score both audio recipes on ESC-50", "soundkb evaluate audio esc50/")
    parser.add_argument("folder", type=Path, metavar="DIR", help="the clips, and meta.csv with a `broad` column")
    add_format(parser)
    add_spark_options(parser)
    parser.set_defaults(run=evaluate)


def discover(args: argparse.Namespace) -> int:
    require_extra("audio")
    from soundkb_spark.audio.labels import read_segments
    from soundkb_spark.audio.naming import sounds_in_titles
    from soundkb_spark.pipeline.audio_cuts import published
    from soundkb_spark.pipeline.audio_discover import list_recordings, run_discover
    from soundkb_spark.store.reader import Reader

    files = list_recordings(args.audio)
    segments = read_segments(args.labels, [file.path for file in files], args.label_column)
    sounds = sounds_in_titles((segment.title for segment in segments), Reader(args.text_kb)) if args.text_kb else {}
    encoder = args.encoder and (str(Path(args.encoder).absolute()) if Path(args.encoder).is_dir() else args.encoder)
    with _open(args, create=True, encoder=encoder) as run:
        run_discover(run, segments, files, sounds)
        _show_subconcepts(run)
        record, _ = published(run.kb)
        if lost := sorted({segment.concept for segment in segments} - record["cuts"].keys()):
            print(f"Left out, for want of an audible segment: {', '.join(lost)}", file=sys.stderr)
        labelled = {segment.file for segment in segments}
        return _report([row for row in run.kb.load_arrow("recordings").to_pylist() if row["file"] in labelled])


def detect(args: argparse.Namespace) -> int:
    require_extra("audio")
    from soundkb_spark.audio.naming import read_names
    from soundkb_spark.pipeline.audio_detect import run_detect
    from soundkb_spark.pipeline.audio_discover import list_recordings

    files = list_recordings(args.audio)
    with _open(args) as run:
        accounts, names, paths = run_detect(run, files), read_names(run.kb.folder), {file.path for file in files}
        found = (row for row in run.kb.rows(run.kb.manifest.files("detections")) if row["file"] in paths)
        rows = sorted(
            (row | {"name": names.get(row["subconcept"])} for row in found), key=lambda r: (r["file"], r["onset"])
        )
    print_rows(rows, args.format, ["file", "onset", "offset", "concept", "subconcept", "name", "confidence"])
    return _report([account | {"unheard": 0} for account in accounts])


def events(args: argparse.Namespace) -> int:
    require_extra("audio")
    from soundkb_spark.audio.labels import read_segments
    from soundkb_spark.pipeline.audio_detect import run_events
    from soundkb_spark.pipeline.audio_discover import list_recordings

    files = list_recordings(args.audio)
    labels = read_segments(args.labels, [file.path for file in files], args.label_column)
    with _open(args) as run:
        rows, accounts = run_events(run, labels, files)
    print_rows(rows, args.format)
    return _report([account | {"unheard": 0} for account in accounts])


def cut(args: argparse.Namespace) -> None:
    require_extra("audio")
    from soundkb_spark.pipeline.audio_cuts import load_trees, publish_cut, published

    with _open(args) as run:
        record, files = published(run.kb)
        if unknown := set(args.concepts) - record["cuts"].keys():
            raise UsageError(f"No concept {min(unknown)!r}. There are: {', '.join(record['cuts'])}")
        trees = load_trees(run.kb, files)
        cuts = {
            tree.concept: args.share or (tree.share_for(args.clusters) if args.clusters else tree.natural_cut())
            for tree in trees
            if tree.concept in args.concepts or not args.concepts
        }
        publish_cut(run.kb, record | {"cuts": record["cuts"] | cuts}, files, trees)
        _show_subconcepts(run)


def rename(args: argparse.Namespace) -> None:
    require_extra("audio")
    from soundkb_spark.audio.naming import read_names, write_names
    from soundkb_spark.pipeline.audio_cuts import load_trees, published, write_page

    with _open(args) as run:
        _, files = published(run.kb)
        if args.subconcept not in run.kb.load_arrow("subconcepts")["subconcept"].to_pylist():
            raise UsageError(f"No sub-concept {args.subconcept!r}. {args.kb}/audio.html lists them.")
        write_names(run.kb.folder, read_names(run.kb.folder) | {args.subconcept: " ".join(args.name.split())})
        write_page(run.kb, load_trees(run.kb, files))


def search(args: argparse.Namespace) -> None:
    from soundkb_spark.audio import search
    from soundkb_spark.explore.knowledge import KnowledgeBase
    from soundkb_spark.store.reader import Reader

    kb = Reader(args.kb)
    text_kb = args.text_kb or (args.kb if "relations" in kb.manifest.tables else None)
    rows = search.search(kb, " ".join(args.text), KnowledgeBase(text_kb) if text_kb else None, args.top)
    print_rows(rows, args.format, ["file", "score", "matched"])


def demo(args: argparse.Namespace) -> int:
    require_extra("audio")
    from soundkb_spark.audio.synthesis import write_demo

    folder = args.folder
    if not (folder / "street.wav").exists():
        if folder.exists() and any(folder.iterdir()):
            raise UsageError(f"{folder} holds other files. Name a new folder: soundkb audio demo -o DIR")
        write_demo(folder)
    given = (
        vars(args)
        | dict.fromkeys(("label_column", "encoder", "text_kb"))
        | {"kb": str(folder / "kb"), "format": "table"}
    )
    with start_spark(args):  # one session for both
        discover(argparse.Namespace(**given, labels=[folder / "labels.csv"], audio=[str(folder / "clips")]))
        print("\nstreet.wav has an engine at 0 s, a siren at 5 s and rain at 10 s:")
        return detect(argparse.Namespace(**given, audio=[str(folder / "street.wav")]))


def evaluate(args: argparse.Namespace) -> None:
    require_extra("audio")
    from soundkb_spark import settings
    from soundkb_spark.audio import evaluation
    from soundkb_spark.cli.progress import watch

    clips = evaluation.read_clips(args.folder)
    default = settings.build(settings.read_config(args.config)[0] if args.config else {}).audio
    with start_spark(args) as spark, watch("evaluate", spark):
        paper, ours = (evaluation.evaluate(spark, clips, recipe) for recipe in (evaluation.PAPER, default))
    print_rows([{"measure": name, "paper": paper[name], "default": ours[name]} for name in ours], args.format)


@contextmanager
def _open(args: argparse.Namespace, create: bool = False, encoder: str | None = None) -> Iterator["Run"]:
    from soundkb_spark.pipeline.run import open_run

    request = make_request(
        argparse.Namespace(**{"config": None, "master": None} | vars(args)), {"audio": {"encoder": encoder}}
    )
    with open_run(request, create, uses_jars=False) as run:
        yield run


def _show_subconcepts(run: "Run") -> None:
    from soundkb_spark.audio.naming import read_names

    names = read_names(run.kb.folder)
    rows = [
        row
        | {
            "name": names.get(row["subconcept"]) or row["suggestion"],
            "exemplar": Path(row["exemplars"][0]["file"]).name,
        }
        for row in run.kb.load_arrow("subconcepts").to_pylist()
    ]
    print_rows(rows, "table", ["concept", "subconcept", "size", "name", "exemplar"])
    print(f"Look and listen: {run.kb.folder.location}/audio.html", file=sys.stderr)


def _report(accounts: Sequence[Mapping[str, Any]]) -> int:
    counts = Counter(account["status"] for account in accounts)
    lines = [
        "Recordings: " + ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in counts.most_common())
    ]
    bad = [account for account in accounts if account["status"] != "ok"]
    lines += [f"  {account['status']}: {account['file']}: {account['error']}" for account in bad[:SHOWN_SHARDS]]
    if unheard := sum(account["unheard"] or 0 for account in accounts if account["status"] == "ok"):
        lines.append(f"  {unheard:,} labelled segments are silent or past their recording's end")
    print(*lines, *["The `recordings` table names them all."] * (len(bad) > SHOWN_SHARDS), sep="\n", file=sys.stderr)
    return DAMAGED_INPUT if bad else 0
