"""What the benchmarks share. SOUNDKB_TEST_DATA names the data, as for the tests."""

import os
import sys
import time
from pathlib import Path

from soundkb_spark import pipeline

DATA = Path(os.environ.get("SOUNDKB_TEST_DATA", Path(__file__).parents[2] / "shared/data")).absolute()
CACHE = Path(__file__).parents[1] / "build/bench"
SOUNDKB = Path(sys.executable).with_name("soundkb")


def use_one_core() -> None:
    """This process, and the JVM and workers that it starts."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def timed(work, *args, **options):
    started = time.perf_counter()
    result = work(*args, **options)
    return time.perf_counter() - started, result


def build(inputs, kb, stages=pipeline.STAGES):
    """What `soundkb run` does, in the running session."""
    return pipeline.build(pipeline.Request(str(kb)), [pipeline.Input(str(name)) for name in inputs], stages)


def compare(work: str, peer: str, ours: float, theirs: float, unit: str, note: str = "") -> None:
    """Rates: more is faster."""
    print(f"| {work} | {peer} | {ours:,.0f} | {theirs:,.1f} {unit} | {ours / theirs:.2f} | {note} |", flush=True)
