"""From the files, folders and globs that the user names to the list of files."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

import fsspec

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.layout import MARK, OWN_NAMES


class InputFile(NamedTuple):
    """A file to read."""

    uri: str
    name: str  # shown as a speech's `source`: the path from the folder that was given
    size: int
    stamp: str  # changes whenever the file is written
    digest: str = ""  # changes only with its content

    @property
    def fingerprint(self) -> str:
        """What is read from it does not depend on where it lies, or on when it was written."""
        return key_of(self.name, self.digest)


def exists(location: str) -> bool:
    """Whether a file or folder is there, or a glob matches any."""
    return bool(_locate(location)[2])


def list_place(location: str) -> tuple[int, list[InputFile]]:
    """How many of the location's last parts the files' names cover, and its files, sorted; none if it is gone.

    Hidden files, the markers that Spark and macOS leave, and studies are passed over.
    """
    fs, path, tops = _locate(location)
    base = (path if tops == [path] else re.split(r"[*?\[]", path)[0]).rpartition("/")[0]
    depth = path.count("/") - base.count("/")
    folder = location.rsplit("/", depth)[0]
    found = {each[len(base) + 1 :]: info for top in tops for each, info in _files_under(fs, top).items()}
    return depth, sorted(
        InputFile(f"{folder}/{name}", name, info["size"], _stamp(info)) for name, info in found.items()
    )


def with_digest(file: InputFile) -> InputFile:
    """A local file is read for it. Elsewhere the store's own stamp must do."""
    if "://" in file.uri:
        return file._replace(digest=key_of(file.uri.partition("://")[2], file.size, file.stamp))
    with open_file(file) as stream:
        return file._replace(digest=hashlib.file_digest(stream, "sha256").hexdigest()[:20])  # type: ignore[call-overload]


def is_unchanged(file: InputFile) -> bool:
    """Whether it is still there, with the content that its digest was taken of."""
    fs, path = _file_system(file.uri)
    try:
        info = fs.info(path)
    except FileNotFoundError:
        return False
    now = file._replace(size=info["size"], stamp=_stamp(info))
    return now == file or with_digest(now).digest == file.digest


def open_file(file: InputFile) -> IO[bytes]:
    """For reading bytes. Raises HemicycleError if it is gone or locked."""
    fs, path = _file_system(file.uri)  # not fsspec.open, which would read a name like `a[1].csv` as a glob
    try:
        return fs.open(path)
    except (FileNotFoundError, PermissionError) as error:
        raise HemicycleError(f"Cannot open {file.uri}: {error.strerror or 'it is gone'}.") from None


def is_hidden(name: str) -> bool:
    """Whether any part of a path marks it as something that a system or a program left there."""
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "_SUCCESS", "_temporary") for part in parts)


def _file_system(location: str) -> tuple[fsspec.AbstractFileSystem, str]:
    try:
        return fsspec.url_to_fs(location)
    except (ImportError, ValueError) as error:
        raise HemicycleError(f"Cannot open {location}: {error}") from None


def _locate(location: str) -> tuple[fsspec.AbstractFileSystem, str, list[str]]:
    """The file system, the location's path in it, and the files or folders meant."""
    fs, path = _file_system(location)
    fs.invalidate_cache()
    return fs, path, [path] if fs.exists(path) else fs.glob(path)


def _files_under(fs: fsspec.AbstractFileSystem, top: str) -> dict[str, dict[str, Any]]:
    if fs.isfile(top):
        return {top: fs.info(top)}
    found = dict(_following_links(fs, top, set()))
    # A study may lie among its own inputs, and its tables are not speeches to read.
    own = tuple(
        f"{path.removesuffix(MARK)}{name}/" for path in found if path.endswith(f"/{MARK}") for name in OWN_NAMES
    )
    return {path: info for path, info in found.items() if not f"{path}/".startswith(own)}


def _following_links(fs: fsspec.AbstractFileSystem, top: str, seen: set[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A folder that links lead to more than once is listed once. A link that leads nowhere is no file."""
    seen.add(os.path.realpath(top))
    for path, info in fs.find(top, detail=True).items():
        if is_hidden(path.removeprefix(top)):
            continue
        if not info.get("islink"):
            yield path, info
            continue
        with suppress(OSError):
            info, target = fs.info(path), os.path.realpath(path)  # the listing has the link's own kind and time
            if info["type"] == "file":
                yield path, info
            elif not any(os.path.commonpath([target, each]) in (target, each) for each in seen):
                yield from _following_links(fs, path, seen)


def _stamp(info: dict[str, Any]) -> str:
    return str(info.get("ETag") or info.get("mtime"))
