"""scan, through Spark on one core, beside its peers. With --all-cores, only its own rate on every core."""

import io
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import scan_peers as peers
import zstandard
from timing import DATA, build, compare, timed, use_one_core
from warcio.warcwriter import WARCWriter

from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.formats import read_pages
from soundkb_spark.corpus.inputs import Split, list_shards
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.sieve import SHIPPED, Sieve
from soundkb_spark.session import spark_session
from soundkb_spark.settings import Limits, bundled
from soundkb_spark.words import all_forms

CUES = all_forms(bundled("cues"))
WEB = sorted((DATA / "web").glob("*.gz"))


def our_rate(shards: list[Path], copies: int, scratch: Path) -> tuple[float, set[str]]:
    """Unpacked MB a second, and the sentences. The stage's fixed cost, taken on the bundled sample, is subtracted."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "in").mkdir()
    for copy in range(copies):
        for shard in shards:
            (folder / "in" / f"{copy}-{shard.name}").symlink_to(shard)
    fixed = min(timed(build, [], folder / name, ["scan"])[0] for name in ("cold", "warm"))
    seconds, outcome = timed(build, [folder / "in"], folder / "kb", ["scan"])
    sentences = set(pq.read_table(folder / "kb/sentences")["text"].to_pylist())
    return sum(shard["bytes"] for shard in outcome.shards) / 1e6 / (seconds - fixed), sentences


def peer_rate(peer, shards: list[Path], size=peers.inflate):
    seconds, found = timed(lambda: [peer(shard) for shard in shards])
    return sum(map(size, shards)) / 1e6 / seconds, found


def kept(ours: set[str], theirs: set[str]) -> str:
    return f"keeps {len(ours & theirs) / len(theirs):.1%} of its sentences"


def same_cues(ours: set[str], theirs: list[str]) -> str:
    """Two splitters cut some sentences differently, so the cue words are counted instead."""
    return f"keeps {sum(map(peers.cues_in, ours)) / sum(map(peers.cues_in, set(theirs))):.1%} of its cue words"


def html(name: str, shards: list[Path], copies: int, scratch: Path) -> tuple[float, list[str]]:
    rate, ours = our_rate(shards, copies, scratch)
    theirs, pages = max(peer_rate(peers.resiliparse, shards) for _ in range(2))
    texts, finder = (
        [text.replace("\t", "\n") for part in pages for text in part],
        SentenceFinder(CUES, Limits(), Sieve(SHIPPED)),
    )
    everything = {sentence for text in texts for sentence in finder.find(Page("", None, text, False), Tally())}
    compare(name, "FastWARC + Resiliparse", rate, theirs, "MB/s", kept(ours, everything))
    return rate, texts


def small_old_pages(scratch: Path) -> Path:
    """ClueWeb09's sample pages, repacked: FastWARC cannot read the originals whole."""
    shards = list_shards([str(DATA / "warc-samples/clueweb09*")])
    pages = [page for shard in shards for page in read_pages(Split(shard, 0, shard.size), Limits(), Tally())]
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
    return write_warc(scratch / "old.warc.gz", "response", [head + page.body for page in pages] * 5)


def write_warc(path: Path, kind: str, blocks: list[bytes]) -> Path:
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for number, block in enumerate(blocks):
            media = "text/plain" if kind == "conversion" else ""
            url = f"http://site{number}.example/"
            writer.write_record(
                writer.create_warc_record(url, kind, io.BytesIO(block), len(block), warc_content_type=media)
            )
    return path


def main(scratch: Path) -> None:
    rate, texts = html("scan, HTML", WEB, 18, scratch)
    compare("", "warcio + BeautifulSoup", rate, peer_rate(peers.beautiful_soup, WEB[:1])[0], "MB/s")
    compare("", "datatrove + trafilatura", rate, peer_rate(peers.datatrove, WEB[:1])[0], "MB/s")
    compare("", "inflating with ISA-L", rate, peer_rate(peers.inflate, WEB * 3)[0], "MB/s")
    html("scan, small old pages", [small_old_pages(scratch)], 30, scratch)

    wet = write_warc(scratch / "web.wet.gz", "conversion", [text.encode() for text in texts])
    rate, ours = our_rate([wet], 20, scratch)
    theirs, (found,) = peer_rate(peers.wet_sentences, [wet])
    compare("scan, WET", "FastWARC + BlingFire + re", rate, theirs, "MB/s", same_cues(ours, found))

    books = scratch / "books.jsonl"
    with zstandard.open(DATA / "books/books.jsonl.zst") as file:
        books.write_bytes(b"".join(file.read().splitlines(keepends=True)[::4]))
    rate, ours = our_rate([books], 16, scratch)
    theirs, (found,) = peer_rate(peers.json_sentences, [books], lambda file: file.stat().st_size)
    compare("scan, JSON Lines", "json + BlingFire + re", rate, theirs, "MB/s", same_cues(ours, found))


if __name__ == "__main__":
    every_core = "--all-cores" in sys.argv
    if not every_core:
        use_one_core()
    with spark_session("local[*]" if every_core else "local[1]"), tempfile.TemporaryDirectory() as name:
        if every_core:
            print(f"| scan, HTML, every core | | {our_rate(WEB, 18, Path(name))[0]:,.0f} | | | |")
        else:
            main(Path(name))
