"""From the files, folders and globs that the user names to the list of files."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

import fsspec

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.layout import MARK, OWN_NAMES


class InputFile(NamedTuple):
    uri: str
    name: str  # shown as a speech's `source`: the path from the folder that was given
    size: int
    stamp: str  # changes whenever the file is written
    digest: str = ""  # changes only with its content

    @property
    def key(self) -> str:
        return key_of(self.name, self.digest)


def absolute(location: str | Path) -> str:
    text = str(location)
    return text if "://" in text else str(Path(text).expanduser().resolve())


def list_files(inputs: list[str]) -> list[InputFile]:
    """Each file once, sorted. Hidden files and the markers that Spark and macOS leave are passed over."""
    found = {file.uri: file for location in sorted(inputs, reverse=True) for file in _list(location)}
    return sorted(found.values())


def with_digests(files: list[InputFile], earlier: list[InputFile]) -> list[InputFile]:
    """Only local files that were written since are read for it. Elsewhere the store's own stamp must do."""
    known = {file[:4]: file.digest for file in earlier}

    def digest(file: InputFile) -> str:
        if not file.uri.startswith("file://"):
            return key_of(file.uri, file.size, file.stamp)
        with open_file(file) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:20]  # type: ignore[call-overload]

    return [file._replace(digest=known.get(file[:4]) or digest(file)) for file in files]


def check_exist(inputs: list[str]) -> None:
    for location in inputs:
        _locate(location)


def existing(inputs: list[str]) -> list[str]:
    found = []
    for location in inputs:
        with suppress(HemicycleError):
            _list(location)
            found.append(location)
    return found


def open_file(file: InputFile) -> IO[bytes]:
    fs, path = fsspec.url_to_fs(file.uri)  # not fsspec.open, which would read a name like `a[1].csv` as a glob
    try:
        return fs.open(path)
    except (FileNotFoundError, PermissionError) as error:
        raise HemicycleError(f"Cannot open {file.uri}: {error.strerror or 'it is gone'}.") from None


def is_hidden(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "_SUCCESS", "_temporary") for part in parts)


def _locate(location: str) -> tuple[fsspec.AbstractFileSystem, list[str], str]:
    """The file system, the files or folders meant, and the folder that their names start from."""
    try:
        fs, path = fsspec.url_to_fs(location)
    except (ImportError, ValueError) as error:
        raise HemicycleError(f"Cannot open {location}: {error}") from None
    fs.invalidate_cache()
    if fs.exists(path):
        tops, base = [path], path.rpartition("/")[0]
    else:
        tops, base = fs.glob(path), re.split(r"[*?\[]", path)[0].rpartition("/")[0]
    if not tops:
        raise HemicycleError(f"{location} does not exist.")
    return fs, tops, base


def _list(location: str) -> list[InputFile]:
    fs, tops, base = _locate(location)
    files = [
        InputFile(fs.unstrip_protocol(each), each[len(base) + 1 :], info["size"], _stamp(info))
        for top in tops
        for each, info in _files_under(fs, top).items()
    ]
    if not files:
        raise HemicycleError(f"{location} holds no files.")
    return files


def _files_under(fs: fsspec.AbstractFileSystem, top: str) -> dict[str, dict[str, Any]]:
    if fs.isfile(top):
        return {top: fs.info(top)}
    found = fs.find(top, detail=True)
    # A study may lie among its own inputs, and its tables are not speeches to read.
    own = tuple(
        f"{path.removesuffix(MARK)}{name}/" for path in found if path.endswith(f"/{MARK}") for name in OWN_NAMES
    )
    return {
        path: info
        for path, info in found.items()
        if not is_hidden(path.removeprefix(top)) and not f"{path}/".startswith(own)
    }


def _stamp(info: dict[str, Any]) -> str:
    return str(info.get("ETag") or info.get("mtime"))
