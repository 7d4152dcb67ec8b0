"""The one way from a path or URI to a file system."""

import os
import re
import uuid
from contextlib import suppress
from functools import cache

from pyarrow import fs

from soundkb_spark.errors import UsageError
from soundkb_spark.store.locations import absolute, is_s3, s3_endpoint

S3_ATTEMPTS = 8


def locate(location: str) -> tuple[fs.FileSystem, str]:
    """The file system that holds `location`, and the path within it."""
    if is_s3(location):
        path = location.partition("://")[2]
        if re.search("[@?]", path.partition("/")[0]):
            raise UsageError("An S3 address must not hold keys or options. Set AWS_ACCESS_KEY_ID and the like instead.")
        return _s3(path.partition("/")[0], s3_endpoint()), path
    if "://" not in location:
        return fs.LocalFileSystem(), absolute(location)
    try:
        return fs.FileSystem.from_uri(location)
    except ValueError as error:
        raise UsageError(f"{location.partition(':')[0]}:// is not a file system that soundkb can use here") from error


@cache
def _s3(bucket: str, endpoint: str | None) -> fs.FileSystem:
    # Otherwise the AWS SDK asks the instance metadata address, which the user did not name.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return fs.S3FileSystem(
        endpoint_override=endpoint,
        region=region or ("us-east-1" if endpoint else fs.resolve_s3_region(bucket)),
        retry_strategy=fs.AwsStandardS3RetryStrategy(S3_ATTEMPTS),
        request_timeout=60,
    )


class Folder:
    """A folder on any file system. Sent to an executor, it carries no credentials."""

    def __init__(self, location: str) -> None:
        self.location = absolute(location).rstrip("/")
        self.filesystem, self.root = locate(self.location)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Folder, (self.location,)

    @property
    def is_local(self) -> bool:
        return "://" not in self.location

    def path(self, name: str) -> str:
        return f"{self.root}/{name}".rstrip("/")

    def uri(self, name: str) -> str:
        """The name as Spark wants it: a bare path would mean HDFS on a Hadoop cluster."""
        return f"file://{self.path(name)}" if self.is_local else re.sub("^s3:", "s3a:", f"{self.location}/{name}")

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
        with suppress(FileNotFoundError):  # an object store drops an empty folder when it likes
            if kind == fs.FileType.Directory:
                self.filesystem.delete_dir(self.path(name))
            elif kind == fs.FileType.File:
                self.filesystem.delete_file(self.path(name))
