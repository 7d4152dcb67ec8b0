"""Paths and URIs as text. This imports nothing slow, so a query can use it."""

import hashlib
import os
import re
from urllib.parse import unquote, urlsplit

# The parameters of a signed URL, which change while the file does not.
_SIGNING = re.compile(
    r"(?i)(x-amz-.*|x-goog-.*|.*(token|sig|signature|key|keyid|expires|policy|key-pair-id)|s[a-z]{1,3})=.*"
)


def absolute(location: str) -> str:
    """A local path made absolute, or another URI as it is."""
    if location.startswith("file://"):
        return unquote(urlsplit(location).path)
    return location if "://" in location else os.path.abspath(os.path.expanduser(location))


def is_s3(location: str) -> bool:
    return location.startswith(("s3://", "s3a://"))


def is_http(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def s3_endpoint() -> str | None:
    return os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")


def public(location: str) -> str:
    """A location without what may be secret. A digest stands for the rest of a query, which can tell files apart."""
    if not is_http(location):
        return re.sub("^s3a:", "s3:", re.sub("(?<=://)[^/]*:[^@]*@", "", location))
    url = urlsplit(location)
    query = "&".join(part for part in url.query.split("&") if not _SIGNING.fullmatch(part))
    suffix = f"?{hashlib.sha256(query.encode()).hexdigest()[:12]}" if query else ""
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}{suffix}"
