import gzip
import random
import zlib

import brotli
import pytest
import zstandard
from corpus.formats.shards import HTML, http, read, record

from soundkb_spark.settings import Limits

CODINGS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("zstd", zstandard.compress),
    ("br", lambda body: brotli.compress(body, quality=1)),
    ("br, gzip", lambda body: gzip.compress(brotli.compress(body, quality=1))),
    ("identity", gzip.compress),
]


def chunked(body):
    parts = [body[start : start + 26] for start in range(0, len(body), 26)]
    return b"".join(b"%X;x=y\r\n%b\r\n" % (len(part), part) for part in [*parts, b""])


@pytest.mark.parametrize("is_chunked", [True, False])
@pytest.mark.parametrize("is_encoded", [True, False])
@pytest.mark.parametrize(("label", "encode"), CODINGS)
def test_bodies_truly_or_falsely_labelled(label, encode, is_encoded, is_chunked):
    body = encode(HTML) if is_encoded else HTML
    block = http(chunked(body) if is_chunked else body, f"content-encoding: {label}", "Transfer-Encoding: Chunked")
    assert read(record(block)).bodies == [HTML]


@pytest.mark.parametrize("lead", [b"0\r\n", b"3\r\n", b"ace\n"])
def test_a_falsely_chunked_body_that_starts_like_a_chunk_keeps_its_page(lead):
    [body] = read(record(http(lead + HTML, "Transfer-Encoding: chunked"))).bodies
    assert body.endswith(HTML)


@pytest.mark.parametrize(("label", "encode"), CODINGS)
def test_a_decompression_bomb_costs_one_page(label, encode):
    bomb = record(http(encode(b" " * 2**22), f"Content-Encoding: {label}"))
    reading = read(bomb + record(http()), limits=Limits(body_bytes=1000))
    assert (reading.bodies, reading.tally.skipped) == ([HTML], {"body_too_large": 1})


def test_a_gzip_body_that_the_crawler_cut_short_keeps_its_start():
    page = HTML + random.Random(0).randbytes(2000).hex().encode()
    [body] = read(record(http(gzip.compress(page)[:1000], "Content-Encoding: gzip"))).bodies
    assert body.startswith(HTML)
    assert page.startswith(body)


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        (http(status="404 Not Found"), "error_status"),
        (http(status="301 Moved"), "redirect"),
        (http(b"\x89PNG", content_type="image/png"), "not_html"),
        (http(b"User-agent: *", content_type="text/plain"), "not_html"),
        (http(b" \n"), "empty_body"),
        (http(b"\x1f\x8b\x08" + bytes(range(60)), "Content-Encoding: gzip"), "bad_encoding"),
        (http(bytes(range(60)), "Content-Encoding: compress"), "bad_encoding"),
    ],
)
def test_a_response_without_a_page_is_counted_by_reason(block, reason):
    reading = read(record(block) + record(http()))
    assert (reading.bodies, reading.tally.skipped) == ([HTML], {reason: 1})


@pytest.mark.parametrize(
    "block",
    [
        http(content_type=None),
        http(content_type="text/plain"),
        http(content_type="application/xhtml+xml"),
        b"HTTP/1.1 100 Continue\r\n\r\n" + http(),
        b"HTTP/2 200\nContent-Type:TEXT/HTML\n\n" + HTML,
        b"HTTP/1.1 OK\r\nContent-Type: text/html\r\n\r\n" + HTML,
        HTML,
    ],
)
def test_html_under_an_odd_head_is_a_page(block):
    assert read(record(block)).bodies == [HTML]


def test_the_charset_is_passed_on():
    [page] = read(record(http(content_type="text/html; charset=EUC-JP"))).pages
    assert page.content_type == "text/html; charset=EUC-JP"
