"""The page on which a person looks at each concept's tree and listens to its sub-concepts."""

import base64
import io
import shlex
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape

import numpy as np
import soundfile
from scipy.cluster.hierarchy import dendrogram

from soundkb_spark.audio.decoding import RATE
from soundkb_spark.audio.hierarchy import Tree
from soundkb_spark.audio.spectra import RANGE_DB, decibels, mel_power
from soundkb_spark.audio.stage import Recording
from soundkb_spark.corpus.formats.shard import Shard
from soundkb_spark.settings import RESOURCES
from soundkb_spark.store.frames import Row

PAGE_FILE = "audio.html"
MAX_EXEMPLARS, EXEMPLAR_SECONDS = 300, 5
SHOWN_LEAVES = 80
WIDTH, HEIGHT = 800, 160
_COLOURS = np.array([[12, 8, 40], [110, 30, 120], [225, 85, 80], [252, 240, 170]])


def audio_page(kb: str, trees: Sequence[Tree], subconcepts: Sequence[Row], names: Mapping[str, str]) -> str:
    each = max(1, MAX_EXEMPLARS // len(subconcepts))
    largest = sorted(subconcepts, key=lambda row: -row["size"])[:MAX_EXEMPLARS]
    figures = dict(_figures([exemplar for row in largest for exemplar in row["exemplars"][:each]]))
    sections = []
    for tree in trees:
        own = [row for row in subconcepts if row["concept"] == tree.concept]
        command = shlex.join(["soundkb", "audio", "cut", kb, tree.concept, "--clusters", str(len(own) + 1)])
        sections.append(f"<h2>{escape(tree.concept)}</h2>{_drawn(tree, own[0]['cut'])}")
        sections.append(f"<p class=note>Cut at {own[0]['cut']:.2f}. For another: <code>{escape(command)}</code></p>")
        for row in own:
            name = names.get(row["subconcept"]) or (row["suggestion"] and f"{row['suggestion']}?") or ""
            shown = "".join(figures.get(tuple(exemplar.values()), "") for exemplar in row["exemplars"])
            heading = f"{escape(name)} <code>{escape(row['subconcept'])}</code> <small>{row['size']:,} segments</small>"
            sections.append(f"<h3>{heading}</h3><div class=figures>{shown}</div>")
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src data:"
    return f"""<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">
<meta http-equiv=Content-Security-Policy content="{policy}">
<title>Audio concepts</title><style>{(RESOURCES / "report/page.css").read_text()}</style><main><h1>Audio concepts</h1>
<p class=note>Name one with <code>soundkb audio rename {escape(shlex.quote(kb))} SUBCONCEPT NAME</code></p>
{"".join(sections)}</main></html>"""


def _drawn(tree: Tree, cut: float) -> str:
    if not len(tree.merges) or not (top := tree.merges[-1, 2]):
        return ""
    layout = dendrogram(tree.merges, SHOWN_LEAVES, "lastp", no_plot=True)
    across, up = np.array(layout["icoord"]), np.array(layout["dcoord"])
    points = np.stack([across * WIDTH / (across.max() + 5), 2 + HEIGHT * (1 - up / top)], -1).round(1)
    links = "".join("M" + "L".join(f"{x} {y}" for x, y in link) for link in points)
    return (
        f'<svg class=tree viewBox="0 0 {WIDTH} {HEIGHT + 4}" role=img aria-label="tree and cut"><path d="{links}"/>'
        f'<path class=cut d="M0 {2 + HEIGHT * (1 - cut):.1f}H{WIDTH}"/></svg>'
    )


def _figures(exemplars: Sequence[Row]) -> Iterator[tuple[tuple[str, float, float], str]]:
    """Each recording is decoded once, and only as far as its last exemplar."""
    by_file = defaultdict(set)
    for exemplar in exemplars:
        by_file[exemplar["file"]].add((exemplar["onset"], exemplar["offset"]))
    for file, times in by_file.items():
        spans = {(a, b): (int(a * RATE), int(min(max(b, a + 0.1), a + EXEMPLAR_SECONDS) * RATE)) for a, b in times}
        pieces, at = defaultdict(list), 0
        for block in Recording(Shard(file, None, None)).samples():
            for time, (start, end) in spans.items():
                pieces[time].append(block[max(start - at, 0) : max(end - at, 0)].copy())
            if (at := at + len(block)) >= max(end for _, end in spans.values()):
                break
        for (onset, offset), parts in pieces.items():
            if len(samples := np.concatenate(parts)):
                yield (file, onset, offset), _figure(samples, f"{file.rpartition('/')[2]}, {onset:.1f}–{offset:.1f} s")


def _figure(samples: np.ndarray, caption: str) -> str:
    soundfile.write(sound := io.BytesIO(), samples.clip(-1, 1), RATE, format="MP3")
    levels = decibels(mel_power(samples, bands=64))[::2].T[::-1]
    mp3 = base64.b64encode(sound.getvalue()).decode()
    picture = _png((15 * (1 + (levels - levels.max()) / RANGE_DB)).round().astype(np.uint8))
    return (
        f'<figure><img alt=spectrogram src="data:image/png;base64,{base64.b64encode(picture).decode()}">'
        f'<audio controls preload=none src="data:audio/mpeg;base64,{mp3}"></audio>'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
    )


def _png(levels: np.ndarray) -> bytes:
    """Sixteen levels, with a palette."""
    palette = np.stack([np.interp(range(16), (0, 5, 10, 15), channel) for channel in _COLOURS.T], 1).astype(np.uint8)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", *levels.shape[::-1], 8, 3, 0, 0, 0),
        b"PLTE" + palette.tobytes(),
        b"IDAT" + zlib.compress(np.pad(levels, ((0, 0), (1, 0))).tobytes()),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )
