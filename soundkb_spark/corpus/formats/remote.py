"""Reading a file over a network that fails: back off, try again, and go on from the last byte."""

import base64
import io
import itertools
import random
import time
from collections.abc import Callable
from http.client import HTTPException, HTTPResponse
from typing import IO, Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from soundkb_spark.errors import SoundKBError
from soundkb_spark.store.locations import is_http
from soundkb_spark.store.storage import locate

# About two minutes in all, counted afresh after any progress.
WAITS = (0.5, 1, 2, 4, 8, 16, 30, 60)
TIMEOUT_SECONDS = 60
BUFFER_BYTES = 8 * 2**20
_PASSING = (408, 425, 429, 500, 502, 503, 504)

Result = TypeVar("Result")


class ReadFailure(SoundKBError):
    """Not an OSError, which decompressors raise for corrupt data: a failed read must be tried again next run."""


class Missing(ReadFailure):
    pass


def open_remote(location: str) -> IO[bytes]:
    return io.BufferedReader(_RemoteFile(location), BUFFER_BYTES)


def http_details(url: str) -> tuple[int | None, str]:
    """A file's size, and what changes when it does. Asked with GET, since a signed URL refuses HEAD."""
    with _retried(lambda: _get(url, 0)) as response:
        return _size(response), _version(response)


class _RemoteFile(io.RawIOBase):
    def __init__(self, location: str) -> None:
        self._location = location
        self._position = 0
        self._stream: Any = None
        self._size: int | None = None
        self._version: str | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END and self._size is None:
            _retried(self._connect)
            if self._size is None:
                raise ReadFailure("this format is read from its end, and the server does not tell the file's size")
        position = offset + (0, self._position, self._size or 0)[whence]
        if position != self._position:
            self._disconnect()
            self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        return _retried(lambda: self._read(buffer))

    def close(self) -> None:
        self._disconnect()
        super().close()

    def _read(self, buffer: Any) -> int:
        if self._size is not None and self._position >= self._size:
            return 0
        try:
            self._connect()
            # `read` would drop what had arrived when a chunked connection broke.
            data = (self._stream.read1 if is_http(self._location) else self._stream.read)(len(buffer))
            if not data and self._position < (self._size or 0):
                raise ConnectionError(f"the connection closed at byte {self._position:,} of {self._size:,}")
        except BaseException:
            self._disconnect()
            raise
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _connect(self) -> None:
        if self._stream is not None:
            return
        if not is_http(self._location):
            filesystem, path = locate(self._location)
            stream = filesystem.open_input_file(path)
            stream.seek(self._position)
            self._stream, self._size = stream, stream.size()
            return
        response = _get(self._location, self._position)
        if self._version not in (None, _version(response)):
            raise ReadFailure("the file changed while it was read")
        self._size, self._version = _size(response), _version(response)
        unwanted = self._position if response.status == 200 else 0  # the server ignores ranges
        while unwanted:
            if not (skipped := len(response.read(min(unwanted, BUFFER_BYTES)))):
                raise ConnectionError("the connection closed early")
            unwanted -= skipped
        self._stream = response

    def _disconnect(self) -> None:
        if self._stream is not None:
            self._stream.close()
            self._stream = None


def _retried(attempt: Callable[[], Result]) -> Result:
    for tries in itertools.count():
        asked = ""
        try:
            return attempt()
        except FileNotFoundError as error:
            raise Missing("the file is not there") from error
        except HTTPError as error:
            cause, asked = f"HTTP {error.code}", error.headers.get("Retry-After", "")
            if error.code not in _PASSING:
                raise (Missing if error.code in (404, 410) else ReadFailure)(cause) from None
        except (OSError, HTTPException) as error:
            cause = str(error) if isinstance(error, OSError) else type(error).__name__
            if "ACCESS_DENIED" in cause or "CERTIFICATE" in cause:
                raise ReadFailure(cause) from None
        if tries == len(WAITS):
            break
        time.sleep(min(int(asked), WAITS[-1]) if asked.isdecimal() else WAITS[tries] * random.uniform(0.5, 1.5))
    raise ReadFailure(f"{cause}, after {tries + 1} tries")


class _SameHost(HTTPRedirectHandler):
    def redirect_request(self, request: Request, *details: Any) -> Request | None:
        old, new = urlsplit(request.full_url), urlsplit(details[-1])
        if new.hostname != old.hostname or new.scheme not in (old.scheme, "https"):
            raise ReadFailure(f"redirected to {new.scheme}://{new.hostname}, which you did not name; give that URL")
        return super().redirect_request(request, *details)


def _get(url: str, offset: int) -> HTTPResponse:
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    headers = {"User-Agent": "soundkb"} | ({"Range": f"bytes={offset}-"} if offset else {})
    if login:
        headers["Authorization"] = "Basic " + base64.b64encode(unquote(login).encode()).decode()
    address = quote(parts._replace(netloc=host).geturl(), safe="%/:=&?~#+!$,;'@()*[]")
    return build_opener(_SameHost).open(Request(address, headers=headers), timeout=TIMEOUT_SECONDS)


def _size(response: HTTPResponse) -> int | None:
    size = response.headers.get("Content-Range" if response.status == 206 else "Content-Length", "").rpartition("/")[2]
    return int(size) if size.isdecimal() else None


def _version(response: HTTPResponse) -> str:
    return f"{_size(response)}-{response.headers.get('ETag') or response.headers.get('Last-Modified')}"
