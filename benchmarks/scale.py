"""Time and peak memory of `soundkb run` on a tenth of the passages, and on all of them."""

import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import zstandard
from timing import DATA, SOUNDKB


def measure(*args) -> str:
    started, peak = time.monotonic(), 0
    process = psutil.Popen([SOUNDKB, *map(str, args)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(part.memory_full_info().pss for part in (process, *process.children(recursive=True))))
        time.sleep(2)
    assert process.returncode == 0
    return f"{time.monotonic() - started:.0f} s, {peak / 1e9:.1f} GB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        lines = [
            line
            for file in sorted((DATA / "passages").iterdir())
            for line in zstandard.open(file).read().splitlines(True)
        ]
        Path(name, "tenth.jsonl").write_bytes(b"".join(lines[::10]))
        print("A tenth:", measure("run", Path(name, "tenth.jsonl"), "-o", Path(name, "tenth")))
        print("All:", measure("run", DATA / "passages", "-o", Path(name, "all")))
