"""Paths and URIs: in full while a command works, and relative to the study when they are stored."""

import os
import posixpath
import re
from pathlib import Path


def absolute(location: str | os.PathLike[str]) -> str:
    """A URI as it is, or a local path in full with its links resolved."""
    text = os.fspath(location).removeprefix("file://")
    return text.rstrip("/") if "://" in text else str(Path(text).expanduser().resolve())


def relative_to(study: str, location: str) -> str:
    """The way from the study to `location`, if both are on one disk or in one bucket; or else `location` itself."""
    (host, start), (other, path) = _split(study), _split(location)
    return posixpath.relpath(path or "/", start or "/") if host == other else location


def seen_from(study: str, stored: str) -> str:
    """The full location that `relative_to` gave as `stored`."""
    if "://" in stored or stored.startswith("/"):
        return stored
    host, start = _split(study)
    return host + posixpath.normpath(posixpath.join(start or "/", stored))


def _split(location: str) -> tuple[str, str]:
    host = re.match(r".*?://[^/]*", location)
    return (host[0], location[host.end() :]) if host else ("", location)
