"""A progress bar over a stage's Spark tasks, and a plain report when one fails."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from soundkb_spark.errors import SoundKBError
from soundkb_spark.session import log_path

POLL_SECONDS = 0.5
LOG_LINE_SECONDS = 30


@contextmanager
def watch(stage: str, spark: SparkSession) -> Iterator[None]:
    """On a terminal, a bar. In a log, a line every half minute."""
    console = Console(stderr=True)
    columns = ("{task.description:<10}", BarColumn(), MofNCompleteColumn(), "tasks", TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task(stage, total=None)
    started = logged = time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal logged
        bar.update(task, completed=done, total=total)
        if not console.is_terminal and time.monotonic() - logged > LOG_LINE_SECONDS:
            logged = time.monotonic()
            print(f"{stage:<10} {done:,} of {total:,} tasks", file=sys.stderr)

    stop = threading.Event()
    poller = threading.Thread(target=_poll, args=(spark, stop, show), daemon=True)
    poller.start()
    try:
        with bar:
            yield
    except (Py4JError, PySparkException) as error:
        raise SoundKBError(
            f"{stage} failed: {_cause(error)}\nFinished work is kept: run the command again to go on. "
            f"Spark's log is {log_path()}, or spark-submit's output."
        ) from error
    finally:
        stop.set()
        poller.join()
    print(f"{stage:<10} done in {time.monotonic() - started:.1f} s", file=sys.stderr)


def _poll(spark: SparkSession, stop: threading.Event, show: Callable[[int, int], None]) -> None:
    tracker = spark.sparkContext.statusTracker()
    with suppress(Py4JError, OSError):  # the JVM died, which the main thread reports
        while not stop.wait(POLL_SECONDS):
            if active := list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))):
                show(sum(stage.numCompletedTasks for stage in active), sum(stage.numTasks for stage in active))


def _cause(error: Exception) -> str:
    """The innermost exception's line, out of pages of Python and Java traceback."""
    lines = re.findall(r"^(?:Caused by: |: )?([\w.]+(?:Error|Exception): .*)", str(error), re.MULTILINE)
    python = [line for line in lines if not line.startswith(("org.", "java.", "py4j."))]
    return (python or lines or [str(error)])[-1][:500]
