import gzip
import io
import random
import tracemalloc
import zipfile
from itertools import accumulate

import pytest
from corpus.formats.shards import CODECS, HTML, http, read, record
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.corpus.formats import UnreadableShard
from soundkb_spark.corpus.page import Page
from soundkb_spark.settings import Limits

BODIES = [HTML + b"<!-- %d -->" % number for number in range(4)]
RECORDS = [record(http(body)) for body in BODIES]


@pytest.mark.parametrize("by_record", [True, False])
@pytest.mark.parametrize("codec", CODECS)
def test_compression_is_told_by_content(codec, by_record):
    bodies = [HTML + random.Random(size).randbytes(size // 2).hex().encode() for size in (10, 600_000, 40_000, 10)]
    records = [record(http(body)) for body in bodies]
    reading = read(b"".join(map(CODECS[codec], records if by_record else [b"".join(records)])), "a.warc")
    assert (reading.bodies, reading.tally.bytes, reading.damage) == (bodies, sum(map(len, records)), "")


def test_gzip_members_with_file_names_and_padding_across_block_ends():
    packed = io.BytesIO()
    for number in range(600):
        with gzip.GzipFile("x" * 200, "wb", fileobj=packed) as member:
            member.write(RECORDS[0])
        packed.write(bytes(number % 3))
    reading = read(packed.getvalue())
    assert (len(reading.pages), reading.damage) == (600, "")


@pytest.mark.parametrize("overshoot", [-30, -1, 16, 48, 100_000, 10**12])
def test_a_wrong_content_length_loses_no_record(overshoot):
    reading = read(RECORDS[0] + record(http(BODIES[1]), overshoot=overshoot) + RECORDS[2] + RECORDS[3])
    assert ([body.rstrip() for body in reading.bodies], reading.damage) == (BODIES, "")


def test_clueweb09_with_lf_headers_and_an_overshoot_past_the_end_of_the_file():
    block = b"Content-Type: text/html\nServer: Apache\n\n" + HTML
    reading = read(b"".join(record(block, f"WARC-TREC-ID: en-{n}", overshoot=16, eol="\n") for n in range(3)))
    assert [(page.page_id, page.body.rstrip()) for page in reading.pages] == [(f"en-{n}", HTML) for n in range(3)]
    assert not reading.damage


@pytest.mark.parametrize("eol", ["\n", "\r\n"])
def test_clueweb09_url_with_control_bytes_and_a_line_feed(eol):
    [page] = read(record(http(), "WARC-TREC-ID: en-1", url="http://a.org/\x01\xff\n", eol=eol)).pages
    assert (page.page_id, page.url, page.body) == ("en-1", "http://a.org/\ufffd", HTML)


def test_clueweb22_bare_html():
    pages = read(record(b"Rain <b>fell</b>.", "ClueWeb22-ID: cw-1", url="<http://a.org/>")).pages
    assert pages == [Page("cw-1", "http://a.org/", b"Rain <b>fell</b>.", True, "text/html; charset=utf-8")]


def test_wet_records_are_text():
    info = record(b"software: x", kind="warcinfo")
    reading = read(info + record(b"Rain.", "WARC-Record-ID: <urn:1>", "Content-Type: text/plain", kind="conversion"))
    assert reading.pages == [Page("urn:1", "http://example.org/", b"Rain.", False, "text/plain")]
    assert reading.tally.skipped == {"not_a_page": 1}


def test_a_page_that_quotes_a_warc_record_is_one_page():
    body = HTML + b"\r\n\r\n" + RECORDS[0]
    assert read(record(http(body)) + RECORDS[1]).bodies == [body, BODIES[1]]


def test_junk_between_records_costs_no_page():
    reading = read(RECORDS[0] + b"\n" * 5000 + b"junk\n" + RECORDS[1])
    assert ([body[: len(BODIES[0])] for body in reading.bodies], reading.damage) == (BODIES[:2], "")


def test_a_huge_record_is_skipped_without_being_held():
    content = gzip.compress(record(http(HTML * 600_000)) + RECORDS[0], 1)
    tracemalloc.start()
    reading = read(content, limits=Limits(record_bytes=1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (reading.bodies, reading.tally.skipped) == (BODIES[:1], {"record_too_large": 1})
    assert peak < len(HTML) * 600_000 / 8


@given(st.sampled_from(sorted(CODECS)), st.data())
def test_any_cut_keeps_the_whole_records_and_is_reported(codec, data):
    members = [CODECS[codec](whole) for whole in RECORDS]
    ends = list(accumulate(map(len, members)))
    cut = data.draw(st.integers(ends[0], ends[-1]))
    reading = read(b"".join(members)[:cut])
    assert reading.bodies == BODIES[: len(reading.pages)]
    assert len(reading.pages) >= sum(end <= cut for end in ends)
    separator = len(b"\r\n\r\n") if codec == "plain" else 0
    assert bool(reading.damage) != any(end - separator <= cut <= end for end in ends)


@given(st.sampled_from(sorted(CODECS)), st.data())
def test_any_changed_byte_raises_no_other_error_and_spares_earlier_pages(codec, data):
    members = [CODECS[codec](whole) for whole in RECORDS]
    content = bytearray(b"".join(members))
    content[data.draw(st.integers(len(members[0]) + len(members[1]), len(content) - 1))] ^= 0x55
    assert read(content).bodies[0] == BODIES[0]


@pytest.mark.parametrize("bad", range(4))
def test_a_corrupt_gzip_member_costs_one_page_and_is_reported(bad):
    members = [gzip.compress(whole) for whole in RECORDS]
    members[bad] = members[bad][:10] + b"\xff" * 40_000
    reading = read(b"".join(members))
    assert reading.bodies == BODIES[:bad] + BODIES[bad + 1 :]
    assert "corrupt" in reading.damage


def test_arc_with_a_space_in_a_url_and_a_wrong_length():
    def entry(url, block, overshoot=0):
        return b"%b 10.0.0.1 20080430204825 text/html %d\n%b\n" % (url, len(block) + overshoot, block)

    reading = read(
        entry(b"filedesc://a.arc", b"1 0 x\n") + entry(b"http://a.org/a b", http(), 9) + entry(b"http://b.org/", http())
    )
    assert [(page.url, page.body.rstrip()) for page in reading.pages] == [
        ("http://a.org/a b", HTML),
        ("http://b.org/", HTML),
    ]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_wacz_is_read_past_a_damaged_warc():
    files = {"archive/a.warc": RECORDS[0] + RECORDS[1][:-20], "archive/b.warc.gz": gzip.compress(RECORDS[2]), "x": "x"}
    reading = read(zipped(files))
    assert reading.bodies == [BODIES[0], BODIES[2]]
    assert "archive/a.warc" in reading.damage


def test_a_zip_of_other_files_is_unreadable():
    with pytest.raises(UnreadableShard, match="holds no WARC"):
        read(zipped({"a.txt": "Rain."}))
