"""Outputs: folders of Parquet files under keyed paths, each closed by a receipt."""

import os
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from hemicycle.errors import DamagedError, HemicycleError
from hemicycle.folder import Folder
from hemicycle.keys import key_of
from hemicycle.layout import DATA

T = TypeVar("T", covariant=True)
R = TypeVar("R")


class Sums(NamedTuple):
    """A file as it was written. The CRC is quick to check, and the digest is safe to key on."""

    size: int
    crc: int
    digest: str


@dataclass(frozen=True)
class Output(Generic[T]):
    """The receipt for one piece of work. A table in several parts has files `name.0`, `name.1` and so on."""

    folder: str  # data/KIND/KEY
    files: dict[str, Sums]
    result: T  # what the work returned

    @property
    def fingerprint(self) -> str:
        """Of what it holds, and not of how it was made: work that ends the same leaves nothing after it stale."""
        return key_of([(name, sums.digest) for name, sums in self.files.items()], as_plain(self.result))

    def path(self, name: str) -> str:
        """Where one of its files lies in the study."""
        return f"{self.folder}/{name}.parquet"

    def paths(self, table: str) -> list[str]:
        """Those of all the parts of a table, which are none if it lacks the table."""
        return [self.path(name) for name in self.files if name.partition(".")[0] == table]


def as_plain(value: Any) -> Any:
    """Dataclasses and NumPy's values as JSON holds them."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=lambda number: number.tolist()))


class Store(Folder):
    """The folder of one study."""

    opened_at: str | None = None  # the manifest of the state that a reader holds

    def read(self, path: str, columns: Sequence[str] | None = None) -> pa.Table:
        """One Parquet file. Raises DamagedError if it is missing or fails its checksums."""
        with self._reading(path):
            data = pa.BufferReader(self.get(path))
            return pq.ParquetFile(data, page_checksum_verification=True).read(columns, use_threads=False)

    def read_row_groups(self, path: str, groups: list[int]) -> pa.Table:
        """As `read`, without fetching the rest of the file."""
        with self._reading(path), self.fs.open(self.locate(path)) as file:
            return pq.ParquetFile(file, page_checksum_verification=True).read_row_groups(groups, use_threads=False)

    def read_table(self, outputs: Iterable[Output], table: str, columns: Sequence[str] | None = None) -> pa.Table:
        """All the parts of `table` in `outputs`, in order."""
        return pa.concat_tables(self.read(path, columns) for each in outputs for path in each.paths(table))

    @contextmanager
    def _reading(self, path: str) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            if self.opened_at and not self.exists(self.opened_at):
                raise HemicycleError(
                    f"{self.location} has changed since this Study was loaded, and no longer keeps that state. "
                    "Open it again with hemicycle.load."
                ) from None
            raise DamagedError(
                f"{self.locate(path)} is missing or damaged ({error}). Delete it if it is there, and rebuild it "
                f"with: hemicycle run --out {self.location}"
            ) from None

    def find(self, folder: str, result_type: Any = None) -> Output | None:
        """The output in `folder`, if it was finished and is still whole."""
        try:
            output = msgspec.json.decode(self.get(_receipt(folder)), type=Output[result_type])
        except (FileNotFoundError, msgspec.DecodeError):
            return None
        return output if self.is_whole(output) else None

    def is_whole(self, output: Output) -> bool:
        """By the quick check. For writers alone, since it notes which files it had to read."""
        damaged, has_read = self._check(output, thorough=False)
        if has_read and not damaged:  # copying a study may have given them new times; they need not be read again
            with suppress(OSError):
                os.utime(self.locate(_receipt(output.folder)))
        return not damaged

    def damaged(self, output: Output, thorough: bool) -> list[str]:
        """The output's files that are not as written.

        Object stores keep sums of their own, so there the size will do. Unless `thorough`, so it will for a local file
        that is no newer than its receipt.
        """
        return self._check(output, thorough)[0]

    def _check(self, output: Output, thorough: bool) -> tuple[list[str], bool]:
        damaged, has_read, closed = [], False, 0.0
        if self.is_local and not thorough:
            with suppress(FileNotFoundError):
                closed = self.fs.info(self.locate(_receipt(output.folder)))["mtime"]
        for name, sums in output.files.items():
            try:
                info = self.fs.info(self.locate(output.path(name)))
                is_same = info["size"] == sums.size
                if is_same and self.is_local and (thorough or info["mtime"] > closed):
                    is_same, has_read = zlib.crc32(self.get(output.path(name))) == sums.crc, True
            except FileNotFoundError:
                is_same = False
            damaged += [] if is_same else [output.path(name)]
        return damaged, has_read


def keep_tables(store: Store, kind: str, tables: Mapping[str, pa.Table], **parquet_options: Any) -> Output[None]:
    """Store tables that are made already, under a key of their content."""
    files = {name: _as_parquet(table.combine_chunks(), **parquet_options) for name, table in tables.items()}
    out = Writer(store, f"{DATA}/{kind}/{key_of(list(files), *(memoryview(data) for data in files.values()))}")
    if found := store.find(out.folder):
        return found
    for name, data in files.items():
        out.put(name, data)
    return out.close(None)


def _as_parquet(table: pa.Table, **options: Any) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, **{"compression": "zstd", "write_page_checksum": True, **options})
    return sink.getvalue()


def _receipt(folder: str) -> str:
    return f"{folder}/receipt.json"


@dataclass
class Writer:
    """Writes one output. It counts as made only once `close` has written the receipt."""

    store: Store
    folder: str
    files: dict[str, Sums] = field(default_factory=dict)

    def write(self, name: str, table: pa.Table, **parquet_options: Any) -> str:
        """Returns the file's path in the study."""
        return self.put(name, _as_parquet(table, **parquet_options))

    def put(self, name: str, parquet: pa.Buffer) -> str:
        """As `write`, for a table that is Parquet already."""
        path = f"{self.folder}/{name}.parquet"
        self.store.put(path, memoryview(parquet))
        self.files[name] = Sums(parquet.size, zlib.crc32(parquet), key_of(memoryview(parquet)))
        return path

    def close(self, result: R) -> Output[R]:
        """`result` is a dataclass, or anything else that JSON can hold."""
        output = Output(self.folder, self.files, result)
        self.store.put(_receipt(self.folder), msgspec.json.encode(as_plain(output)))
        return output
