"""The one way from a path or URI to a file system."""

import os

from pyarrow import fs


def absolute(location: str) -> str:
    """A local path made absolute, or a URI as it is."""
    return location if "://" in location else os.path.abspath(os.path.expanduser(location))


def locate(location: str) -> tuple[fs.FileSystem, str]:
    """The file system that holds `location`, and the path within it."""
    if "://" in location:
        return fs.FileSystem.from_uri(location)
    return fs.LocalFileSystem(), absolute(location)
