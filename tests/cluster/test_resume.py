"""A killed run goes on where it stopped."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from built import rows, tables
from servers import running, wait_until

from soundkb_spark.cli.main import main
from soundkb_spark.store.manifest import Manifest
from soundkb_spark.store.reader import Reader


class Killed(BaseException):
    pass


def test_a_killed_driver_leaves_a_folder_that_the_same_command_finishes(sample_kb, tmp_path):
    kb = tmp_path / "kb"
    with running([sys.executable, "-m", "soundkb_spark", "run", "-o", kb], start_new_session=True) as driver:
        wait_until(lambda: any(kb.glob("_work/scan-*/*.json")))
        assert main(["run", "-o", str(kb)]) == 1  # locked
        os.killpg(driver.pid, signal.SIGKILL)
        driver.wait()
    (receipt,) = kb.glob("_work/scan-*/*.json")
    finished = json.loads(receipt.read_text())["files"]
    assert main(["run", "-o", str(kb)]) == 0
    assert tables(kb) == tables(sample_kb)
    assert all(os.listdir(kb / table) == [name] for table, name in finished.items())
    assert not (kb / "_work").exists()


def test_dying_just_before_the_manifest_keeps_the_old_tables_and_the_new_work(spark, tmp_path, monkeypatch):
    for name in ("bells", "rain"):
        (tmp_path / f"{name}.txt").write_text(f"We heard the sound of {name}.")
    kb = str(tmp_path / "kb")
    assert main(["scan", str(tmp_path / "bells.txt"), "-o", kb]) == 0
    early_reader = Reader(kb)

    def die(*_):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Manifest, "write", die)
        main(["scan", str(tmp_path / "rain.txt"), "-o", kb])
    assert len(Reader(kb).rows("FROM sentences", "sentences")) == 1
    assert main(["scan", str(tmp_path / "rain.txt"), "-o", kb]) == 0
    assert len(rows(kb, "sightings")) == len(early_reader.rows("FROM sentences", "sentences")) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_local_session_listens_on_loopback_only(spark):
    jvm = Path("/proc", str(spark._jvm.ProcessHandle.current().pid()))
    sockets = {str(link.readlink()) for link in (jvm / "fd").iterdir() if link.is_symlink()}
    lines = [line.split() for file in (jvm / "net").glob("tcp*") for line in file.read_text().splitlines()[1:]]
    addresses = {line[1].partition(":")[0] for line in lines if line[3] == "0A" and f"socket:[{line[9]}]" in sockets}
    assert addresses and all(address.endswith("0100007F") for address in addresses)
