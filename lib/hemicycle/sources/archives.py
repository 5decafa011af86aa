"""Archives and compressed files, read in memory: no member's name is ever used as a path on disk."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from fsspec.compression import compr
from fsspec.utils import infer_compression

from hemicycle.errors import HemicycleError
from hemicycle.sources import limits
from hemicycle.sources.listing import is_hidden

_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError)


def is_archive(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def members(archive: IO[bytes], name: str, size: int) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. Links and folders are passed over."""
    allowed = _allowance(size, limits.ARCHIVE_BYTES)
    unpacked = 0
    try:
        for member, member_size, file in (_zip if name.lower().endswith(".zip") else _tar)(archive):
            unpacked += member_size
            if unpacked > allowed or member_size > limits.FILE_BYTES:
                raise _too_large(min(allowed, limits.FILE_BYTES) if unpacked <= allowed else allowed)
            if file is not None and not is_hidden(member):
                yield member.removeprefix("./"), file.read()
    except _DAMAGE as error:
        raise HemicycleError(f"the archive is damaged or locked ({error})") from None


def content(file: IO[bytes], name: str, size: int) -> tuple[bytes, str]:
    """A file's bytes, unpacked if it is `.gz`, `.bz2` or `.xz`, and its name without that ending."""
    compression = infer_compression(name)
    allowed = _allowance(size, limits.FILE_BYTES)
    if size > allowed:
        raise _too_large(allowed)
    if compression in (None, "zip"):
        return file.read(), name
    blocks, stream = [], compr[compression](file, mode="rb")
    try:
        while block := stream.read(2**20):
            blocks.append(block)
            if len(blocks) * 2**20 > allowed:
                raise _too_large(allowed)
    except _DAMAGE as error:
        raise HemicycleError(f"its compression is damaged ({error})") from None
    return b"".join(blocks), name.rpartition(".")[0]


def _allowance(packed: int, limit: int) -> int:
    return min(limit, max(limits.RATIO_FLOOR, packed * limits.ARCHIVE_RATIO))


def _too_large(allowed: int) -> HemicycleError:
    return HemicycleError(f"it unpacks to more than {allowed // 2**20:,} MiB, the limit for a file of its size")


def _zip(archive: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with zipfile.ZipFile(archive) as files:
        for info in files.infolist():
            yield info.filename, info.file_size, None if info.is_dir() else files.open(info)


def _tar(archive: IO[bytes]) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with tarfile.open(fileobj=archive) as files:
        for info in files:
            yield info.name, info.size, files.extractfile(info) if info.isfile() else None
