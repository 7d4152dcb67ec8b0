"""One writer at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from soundkb_spark.errors import SoundKBError
from soundkb_spark.store.storage import Folder


@contextmanager
def lock(folder: Folder) -> Iterator[None]:
    """The kernel drops this lock with its process, so a killed run leaves nothing to clean up."""
    descriptor = os.open(folder.root, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SoundKBError(f"Another run is writing to {folder.location}. Wait for it to end.") from None
        yield
    finally:
        os.close(descriptor)
