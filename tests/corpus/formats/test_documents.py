"""JSON Lines, Parquet, plain text and saved pages."""

import gzip
import io
import json
import random
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpus.formats.shards import CODECS, HTML, LIMITS, read, read_file
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.corpus.formats import UnreadableShard, read_pages, text
from soundkb_spark.corpus.inputs import Shard, Split
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.settings import Limits


def json_lines(*rows):
    return b"".join(json.dumps(row).encode() + b"\n" for row in rows)


def parquet(columns, **options):
    sink = io.BytesIO()
    pq.write_table(pa.table(columns), sink, **options)
    return sink.getvalue()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("documents") / "shard"


@pytest.mark.parametrize("codec", CODECS)
def test_json_lines_fields_in_any_case_and_clueweb22s(codec):
    rows = json_lines(
        {"Text": "Rain.", "ID": 0, "url": None},
        {"URL": "http://a.org/\n", "ClueWeb22-ID": "cw-1", "Clean-Text": "Wind."},
    )
    pages = read(CODECS[codec](b"\xef\xbb\xbf" + rows)).pages
    assert pages == [Page("0", None, "Rain.", False), Page("cw-1", "http://a.org/", "Wind.", False)]


def test_a_bad_line_costs_one_page_even_the_first():
    rows = json_lines([1], {"text": None}, {"text": " "}, {"text": "x" * 200}, {"text": "x" * 50}, {"text": "Rain."})
    reading = read(b"oops\n\r\n" + rows.rstrip(), "a.jsonl", Limits(record_bytes=100, body_bytes=40))
    assert (reading.bodies, reading.damage) == (["Rain."], "")
    assert reading.tally.skipped == {
        "bad_json": 2,
        "no_text": 1,
        "empty_body": 1,
        "record_too_large": 1,
        "body_too_large": 1,
    }


def test_a_first_document_of_several_megabytes():
    assert read(json_lines({"text": "Rain. " * 500_000}, {"text": "Wind."})).bodies == ["Rain. " * 500_000, "Wind."]


@pytest.mark.parametrize("codec", ["plain", "gzip"])
def test_json_lines_cut_within_a_line(codec):
    reading = read(CODECS[codec](json_lines({"text": "Rain."}, {"text": "Wind."})[:-4]))
    assert (reading.bodies, reading.tally.skipped) == (["Rain."], {"cut_off": 1})
    assert "cut off" in reading.damage


@given(
    st.lists(st.sampled_from([b'{"text": "Wind."}', b"", b"{", b'{"text": "%b"}' % (b"x" * 99)])), st.integers(1, 99)
)
def test_json_lines_read_the_same_however_split(path, lines, split_bytes):
    path.write_bytes(b"\n".join([b'{"text": "Rain."}', *lines]))
    limits = Limits(record_bytes=50)
    whole = read_file(path, limits)
    assert read_file(path, limits, split_bytes) == whole
    assert len({page.page_id for page in whole.pages}) == 1 + lines.count(b'{"text": "Wind."}')


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.binary(), pa.dictionary(pa.int8(), pa.string())])
def test_parquet_columns_in_any_case(kind):
    reading = read(parquet({"TEXT": pa.array(["Rain.", None], kind), "Id": [7, 8], "url": ["http://a.org/\n", None]}))
    assert (reading.pages, reading.tally.skipped) == ([Page("7", "http://a.org/", b"Rain.", False)], {"no_text": 1})


@given(st.integers(0, 30), st.integers(1, 9), st.integers(200, 2000))
def test_parquet_reads_the_same_however_split(path, rows, row_group_size, split_bytes):
    texts = pa.array([f"Rain {number}." for number in range(rows)], pa.string())
    path.write_bytes(parquet({"text": texts}, row_group_size=row_group_size))
    whole = read_file(path)
    assert read_file(path, split_bytes=split_bytes) == whole
    assert [page.page_id for page in whole.pages] == [f"{path}#{number}" for number in range(rows)]


def test_a_corrupt_row_group_costs_only_its_rows():
    content = parquet({"text": ["Rain.", "Wind."]}, row_group_size=1)
    reading = read(content[:4] + b"\xff" * 16 + content[20:])
    assert reading.bodies == [b"Wind."]
    assert "row group 0" in reading.damage


@given(st.lists(st.sampled_from(["Rain fell. ", "\n", "\n\n", "é" * 40, "wind "]), min_size=9), st.integers(7, 200))
def test_text_reads_the_same_however_split_and_loses_nothing(path, parts, split_bytes):
    content = "".join(["Rain ", *parts])
    path.write_bytes(content.encode())
    with patch.object(text, "PIECE_BYTES", 32):
        whole = read_file(path)
        assert read_file(path, split_bytes=split_bytes) == whole
        assert read(gzip.compress(content.encode())).bodies == whole.bodies
    assert "".join("".join(body.decode() for body in whole.bodies).split()) == "".join(content.split())


def test_big_text_is_cut_at_blank_lines_into_pieces_with_one_id():
    content = b"The sound of rain\r\nfilled the forest.\r\n\r\n" * 80_000
    reading = read(content)
    assert len(reading.pages) > 2
    assert b"".join(reading.bodies) == content
    assert all(body.endswith(b"\r\n\r\n") for body in reading.bodies)
    assert len({page.page_id for page in reading.pages}) == 1


@pytest.mark.parametrize(
    ("name", "content", "is_html"),
    [
        ("saved", b"<!-- saved from a browser -->\n" + HTML, True),
        ("a.html.gz", b"Rain <b>fell</b>.", True),
        ("a.txt", b"The tag <html> starts a page.", False),
        ("a.txt", b"PAR1 is a gene.", False),
        ("a.txt", b"{Illustration} Rain fell.", False),
        ("a.txt", b"Rain.\x0c\x1a\x00", False),
    ],
)
def test_saved_pages_are_told_from_text(name, content, is_html):
    assert [(page.body, page.is_html) for page in read(content, name).pages] == [(content, is_html)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.warc.gz", b"", "empty"),
        ("a.warc.gz", gzip.compress(b""), "empty"),
        ("a.warc.gz", HTML, "an HTML page"),
        ("a.warc.gz", b"503 Slow Down", "failed download"),
        ("a.txt.gz", b"<Error>AccessDenied</Error>", "failed download"),
        ("a.warc.gz", b"\x1f\x8b\x08\x00" + b"\xff" * 99, "corrupt"),
        ("a.txt", random.Random(0).randbytes(999), "binary"),
        ("a.txt", "Rain fell.".encode("utf-16"), "must be UTF-8"),
        ("a.jsonl", json_lines({"title": "a", "content": "b"}), "no 'text' field.*title, content"),
        ("a.json", b'[{"text": "Rain."}]', "JSON array"),
        ("a.json", b'{\n "text": "Rain."\n}', "not JSON Lines"),
        ("a.parquet", parquet({"content": ["Rain."]}), "no 'text' field.*content"),
        ("a.parquet", parquet({"text": [1]}), "holds int64"),
        ("a.parquet", parquet({"text": ["Rain."]})[:-9], "cut off"),
        ("a.parquet.gz", gzip.compress(parquet({"text": ["Rain."]})), "decompress it first"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistaken_file_is_unreadable_with_its_cause(name, content, cause):
    with pytest.raises(UnreadableShard, match=cause):
        read(content, name)


def test_a_file_that_has_gone_is_unreadable(tmp_path):
    with pytest.raises(UnreadableShard, match="No such file"):
        list(read_pages(Split(Shard(str(tmp_path / "gone"), 9, "1"), 0, 9), LIMITS, Tally()))
