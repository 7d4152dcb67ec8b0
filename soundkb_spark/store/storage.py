"""The one way from a path or URI to a file system."""

import os
import uuid

from pyarrow import fs


def absolute(location: str) -> str:
    """A local path made absolute, or a URI as it is."""
    return location if "://" in location else os.path.abspath(os.path.expanduser(location))


def locate(location: str) -> tuple[fs.FileSystem, str]:
    """The file system that holds `location`, and the path within it."""
    if "://" in location:
        return fs.FileSystem.from_uri(location)
    return fs.LocalFileSystem(), absolute(location)


class Folder:
    """A folder on any file system. It can be sent to executors."""

    def __init__(self, location: str) -> None:
        self.location = absolute(location).rstrip("/")
        self.filesystem, self.root = locate(self.location)

    def path(self, name: str) -> str:
        return f"{self.root}/{name}".rstrip("/")

    def uri(self, name: str) -> str:
        """The name as Spark wants it: a bare path would mean HDFS on a Hadoop cluster."""
        return f"{self.location if '://' in self.location else 'file://' + self.location}/{name}"

    def kind(self, name: str) -> fs.FileType:
        return self.filesystem.get_file_info(self.path(name)).type

    def exists(self, name: str) -> bool:
        return self.kind(name) != fs.FileType.NotFound

    def names(self, name: str = "") -> list[str]:
        """What a subfolder holds; nothing if it is not there."""
        selector = fs.FileSelector(self.path(name), allow_not_found=True)
        return sorted(info.base_name for info in self.filesystem.get_file_info(selector))

    def read(self, name: str) -> bytes:
        with self.filesystem.open_input_stream(self.path(name), compression=None) as stream:
            return stream.read()

    def write(self, name: str, content: bytes) -> None:
        """Write so that a reader sees the old file or the new one, never a part."""
        draft = f"_work/{uuid.uuid4().hex}.draft"
        self.make("_work")
        with self.filesystem.open_output_stream(self.path(draft), compression=None) as stream:
            stream.write(content)
        self.move(draft, name)

    def make(self, name: str) -> None:
        self.filesystem.create_dir(self.path(name))

    def move(self, source: str, target: str) -> None:
        self.filesystem.move(self.path(source), self.path(target))

    def delete(self, name: str) -> None:
        kind = self.kind(name)
        if kind == fs.FileType.Directory:
            self.filesystem.delete_dir(self.path(name))
        elif kind == fs.FileType.File:
            self.filesystem.delete_file(self.path(name))
