"""Inputs and the knowledge base on a real S3-compatible server."""

import json
import os
import shutil

import pytest
from built import soundkb_process, tables
from pyarrow import fs
from servers import free_port, is_listening, running, wait_until

from soundkb_spark.errors import SoundKBError
from soundkb_spark.pipeline import SAMPLE
from soundkb_spark.store import lock
from soundkb_spark.store.storage import Folder

KEY, SECRET = "dummy-key", "dummy-secret"


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS (`weed`, from conda-forge)")
    folder = tmp_path_factory.mktemp("s3")
    user = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    ports = {
        f"{part}.port{kind}": free_port() for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    command = [
        "weed",
        "server",
        "-s3",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        f"-dir={folder}",
        "-master.telemetry=false",
    ]
    command += [f"-s3.config={folder}/s3.json", "-master.volumeSizeLimitMB=64", "-volume.max=50", "-s3.port.iceberg=0"]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with running(command + [f"-{name}={port}" for name, port in ports.items()]), pytest.MonkeyPatch.context() as patch:
        keys = {
            "ACCESS_KEY_ID": KEY,
            "SECRET_ACCESS_KEY": SECRET,
            "ENDPOINT_URL": endpoint,
            "EC2_METADATA_DISABLED": "true",
        }
        for name, value in keys.items():
            patch.setenv(f"AWS_{name}", value)
        wait_until(lambda: is_listening(ports["s3.port"]))
        store = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
        store.create_dir("bucket")
        yield store


def test_a_run_from_s3_to_s3_equals_a_local_one(s3, sample_kb, tmp_path):
    fs.copy_files(f"{SAMPLE}/pages.warc", "bucket/crawl/pages.warc", destination_filesystem=s3)
    soundkb_process("run", "s3a://bucket/crawl/*.warc", "-o", "s3://bucket/kb", env=os.environ)
    assert "woodpecker" in soundkb_process("query", "s3://bucket/kb", "scene", "forest")
    fs.copy_files("bucket/kb", str(tmp_path), source_filesystem=s3)
    assert SECRET not in (tmp_path / "manifest.json").read_text()
    remote, local = tables(tmp_path), tables(sample_kb)
    naming_the_input = {"shards", "sightings", "contexts"}
    assert {table for table in local if remote[table] != local[table]} == naming_the_input


def test_a_live_lease_blocks_and_a_dead_one_is_taken_over(s3, monkeypatch):
    monkeypatch.setattr(lock, "BEAT_SECONDS", 0.1)
    folder = Folder("s3://bucket/locked")
    folder.write("_work/elsewhere+1.lease", b"")
    with lock.lock(folder) as check:
        check()
        with pytest.raises(SoundKBError, match="Another run"), lock.lock(folder):
            pass
    assert folder.names("_work") == []
