"""scan beside a plain FastWARC + Resiliparse loop, on one core: python benchmarks/scan.py WARC..."""

import sys
import time

from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str

from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.formats import read_pages
from soundkb_spark.corpus.inputs import Split, list_shards
from soundkb_spark.corpus.page import Tally
from soundkb_spark.settings import Limits, bundled
from soundkb_spark.words import all_forms

shards = list_shards(sys.argv[1:])
finder = SentenceFinder(all_forms(bundled("cues")), Limits())


def ours(shard):
    tally = Tally()
    for page in read_pages(Split(shard, 0, shard.size), Limits(), tally):
        finder.find(page, tally)


def peer(shard):
    with open(shard.path, "rb") as file:
        for record in ArchiveIterator(file, record_types=WarcRecordType.response):
            extract_plain_text(bytes_to_str(record.reader.read(), record.http_charset or "utf-8"))


def seconds(work):
    started = time.process_time()
    for shard in shards:
        work(shard)
    return time.process_time() - started


best = {work.__name__: min(seconds(work) for _ in range(3)) for work in (ours, peer)}
print(best, f"{best['peer'] / best['ours']:.1f} times")
