"""Archives and compressed files, read in memory: no member's name is ever used as a path on disk."""

import collections
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from fsspec.compression import compr
from fsspec.utils import infer_compression

from hemicycle.errors import HemicycleError
from hemicycle.sources.files import limits
from hemicycle.sources.files.listing import is_hidden

_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError)


def is_archive(name: str) -> bool:
    """Whether the name ends as a zip or tar file's does, in any case. A lone `.gz`, `.bz2` or `.xz` is no archive."""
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
    return b"".join(_blocks(file, compression, allowed)), name.rpartition(".")[0]


def check_unpacked_size(data: bytes) -> None:
    """For a spreadsheet or .rds file, which its library will unpack with no limit of its own."""
    if data.startswith(b"PK"):
        collections.deque(members(io.BytesIO(data), ".zip", len(data)), maxlen=0)
    for magic, suffix in [(b"\x1f\x8b", "gz"), (b"BZh", "bz2"), (b"\xfd7zXZ", "xz")]:
        if data.startswith(magic):
            collections.deque(
                _blocks(
                    io.BytesIO(data), infer_compression(f"a.{suffix}"), _allowance(len(data), limits.ARCHIVE_BYTES)
                ),
                maxlen=0,
            )


def _blocks(file: IO[bytes], compression: str, allowed: int) -> Iterator[bytes]:
    stream, unpacked = compr[compression](file, mode="rb"), 0
    try:
        while block := stream.read(2**20):
            if (unpacked := unpacked + len(block)) > allowed:
                raise _too_large(allowed)
            yield block
    except _DAMAGE as error:
        raise HemicycleError(f"its compression is damaged ({error})") from None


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
