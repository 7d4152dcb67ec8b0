"""Other ways to read the same shards, as their users would write them."""

import io
import json
import re
from pathlib import Path

import blingfire
from bs4 import BeautifulSoup
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.readers import WarcReader
from fastwarc.warc import ArchiveIterator, WarcRecordType
from isal import igzip_threaded
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str
from warcio import archiveiterator

from soundkb_spark.settings import bundled
from soundkb_spark.words import all_forms

# A set and one short pattern: an alternation of all the forms is far slower.
WORDS, WORD = frozenset(all_forms(bundled("cues"))), re.compile(r"[a-z]+(?: of\b)?")


def resiliparse(shard: Path) -> list[str]:
    with shard.open("rb") as file:
        return [
            extract_plain_text(
                bytes_to_str(record.reader.read(), record.http_charset or "utf-8"), list_bullets=False, alt_texts=False
            )
            for record in ArchiveIterator(file, record_types=WarcRecordType.response)
        ]


def beautiful_soup(shard: Path) -> list[str]:
    with shard.open("rb") as file:
        records = (record for record in archiveiterator.ArchiveIterator(file) if record.rec_type == "response")
        return [BeautifulSoup(record.content_stream().read(), "lxml").get_text(" ", strip=True) for record in records]


def datatrove(shard: Path) -> list[str]:
    extractor = Trafilatura()
    return [extractor.extract(page.text) for page in WarcReader(str(shard.parent), glob_pattern=shard.name).run()]


def inflate(shard: Path) -> int:
    with igzip_threaded.open(shard, threads=0) as file:
        return sum(map(len, iter(lambda: file.read(2**18), b"")))


def wet_sentences(shard: Path) -> list[str]:
    with shard.open("rb") as file:
        records = ArchiveIterator(file, record_types=WarcRecordType.conversion, parse_http=False)
        return [sentence for record in records for sentence in _wanted(record.reader.read().decode(), "\n")]


def json_sentences(shard: Path) -> list[str]:
    with io.TextIOWrapper(shard.open("rb"), "utf-8") as file:
        return [sentence for line in file for sentence in _wanted(json.loads(line)["text"].replace("\r", ""), "\n\n")]


def cues_in(sentence: str) -> int:
    return sum(word in WORDS or word.removesuffix(" of") in WORDS for word in WORD.findall(sentence.lower()))


def _wanted(text: str, block_end: str):
    for block in filter(str.strip, text.split(block_end)):
        yield from filter(cues_in, blingfire.text_to_sentences(" ".join(block.split())).split("\n"))
