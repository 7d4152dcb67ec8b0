"""One writer at a time, on any storage.

A writer keeps rewriting a lease file of its own, and only then looks for others, so of two writers at least one sees
the other. A lease that stops changing is dead. No clocks are compared.
"""

import fcntl
import os
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from soundkb_spark.errors import SoundKBError
from soundkb_spark.store.storage import Folder

BEAT_SECONDS = 3.0
MISSED_BEATS = 10


@contextmanager
def lock(folder: Folder) -> Iterator[Callable[[], None]]:
    """Gives a check, to call before publishing, that no later run has taken this one for dead."""
    busy = SoundKBError(f"Another run is writing to {folder.location}. Wait for it to end.")
    host = f"_work/{socket.gethostname()}+"
    lease = f"{host}{uuid.uuid4().hex}.lease"
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(BEAT_SECONDS):
            with suppress(OSError):
                if folder.exists(lease):
                    folder.write(lease, uuid.uuid4().bytes)

    def check() -> None:
        if not folder.exists(lease):
            raise busy

    with ExitStack() as stack:
        if folder.is_local:
            descriptor = os.open(folder.root, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise busy from None
        folder.write(lease, b"")
        stack.callback(_release, folder, lease)
        (heart := threading.Thread(target=beat, daemon=True)).start()
        stack.callback(heart.join)
        stack.callback(stop.set)
        for other in {f"_work/{name}" for name in folder.names("_work") if name.endswith(".lease")} - {lease}:
            # The kernel's lock, which dies with its process, has already spoken for this host.
            if not (folder.is_local and other.startswith(host)) and _is_alive(folder, other):
                raise busy
            folder.delete(other)
        yield check


def _is_alive(folder: Folder, lease: str) -> bool:
    print(f"Waiting up to {BEAT_SECONDS * MISSED_BEATS:.0f} s to see if an earlier run is alive", file=sys.stderr)
    with suppress(FileNotFoundError):
        first = folder.read(lease)
        for _ in range(MISSED_BEATS):
            time.sleep(BEAT_SECONDS)
            if folder.read(lease) != first:
                return True
    return False


def _release(folder: Folder, lease: str) -> None:
    folder.delete(lease)
    if folder.is_local and all(name.endswith(".draft") for name in folder.names("_work")):
        folder.delete("_work")
