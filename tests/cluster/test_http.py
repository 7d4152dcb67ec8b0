"""Inputs from an HTTP server that fails on purpose."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from built import rows

from soundkb_spark.cli.main import main
from soundkb_spark.corpus.formats import UnreadableShard, read_pages, remote
from soundkb_spark.corpus.inputs import Input, list_shards, split_shard
from soundkb_spark.corpus.page import Tally
from soundkb_spark.pipeline import SAMPLE
from soundkb_spark.settings import Limits

WARC = gzip.compress(Path(SAMPLE, "pages.warc").read_bytes())
PATHS = gzip.compress(b"".join(b"crawl-data/CC/%d.warc.gz\n" % number for number in range(5)))


class Flaky(BaseHTTPRequestHandler):
    """Each request takes the next of the server's `faults`."""

    def do_GET(self):
        fault = self.server.faults.pop(0) if self.server.faults else None
        self.server.logins.append(self.headers["Authorization"])
        if "missing" in self.path or isinstance(fault, int):
            self.send_response(fault or 404)
            self.send_header("Location", "http://localhost:1/")
            return self.end_headers()
        body = PATHS if "paths" in self.path else WARC
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if fault != "no range" else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        return self.wfile.write(body[start : start + 1000] if fault == "drop" else body[start:])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(remote, "WAITS", (0.001,) * 3)
    with ThreadingHTTPServer(("127.0.0.1", 0), Flaky) as server:
        server.faults, server.logins, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def count_pages(server, faults):
    (shard,) = list_shards([f"{server.url}/a.warc.gz"])
    server.faults += faults
    return len(list(read_pages(split_shard(shard, 2**30)[0], Limits(), Tally())))


def test_a_read_goes_on_after_errors_and_dropped_connections(server):
    assert count_pages(server, [503, 429, "drop", "drop", 503, "no range"]) == 36


@pytest.mark.parametrize(
    ("faults", "cause"),
    [(["drop", *[503] * 9], "HTTP 503, after 4 tries"), ([403], "HTTP 403"), ([302], "did not name")],
)
def test_a_read_that_fails_is_neither_empty_nor_truncated(server, faults, cause):
    with pytest.raises(UnreadableShard, match=cause):
        count_pages(server, faults)


def test_a_paths_file_is_relative_to_its_crawl_or_to_a_given_base(server, tmp_path):
    (tmp_path / "warc.paths.gz").write_bytes(PATHS)
    expected = [f"{server.url}/crawl-data/CC/{number}.warc.gz" for number in range(2)]
    for named in (
        Input(f"{server.url}/crawl-data/CC/warc.paths.gz", 2),
        Input(str(tmp_path / "warc.paths.gz"), 2, server.url),
    ):
        assert [shard.path for shard in list_shards([named])] == expected


def test_a_missing_url_is_a_usage_error(server, tmp_path):
    assert main(["scan", f"{server.url}/missing.warc.gz", "-o", str(tmp_path / "kb")]) == 2


def test_a_failed_shard_is_read_by_the_next_run(spark, server, tmp_path):
    command = ["scan", f"{server.url}/crawl-data/CC/warc.paths.gz", "--first", "1", "-o", str(tmp_path / "kb")]
    server.faults += [None, None, 403]
    assert main(command) == 3
    assert main(command) == 0
    assert [(row["status"], row["pages"]) for row in rows(tmp_path / "kb", "shards")] == [("ok", 36)]


def test_credentials_reach_the_server_and_nothing_else(spark, server, tmp_path, capsys):
    url = server.url.replace("//", "//me:hunter2@") + "/a.warc.gz?pass=hunter2"
    assert main(["scan", url, "-o", str(tmp_path / "kb")]) == 0
    assert all(server.logins)
    tables = [rows(tmp_path / "kb", table) for table in ("shards", "sightings")]
    assert "hunter2" not in json.dumps([tables, capsys.readouterr(), (tmp_path / "kb/manifest.json").read_text()])
