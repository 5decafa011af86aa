"""Outputs: folders of Parquet files under keyed paths, each closed by a receipt.

Only whole files are created and no folder is renamed, so a local disk and an object store behave alike.
"""

from __future__ import annotations

import json
import uuid
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.layout import DATA


@dataclass(frozen=True)
class Output:
    """The receipt for one piece of work. A table in several parts has files `name.0`, `name.1` and so on."""

    folder: str  # data/KIND/KEY
    files: dict[str, list[int]]  # name -> [size, CRC-32]
    facts: dict[str, Any]

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}.parquet"

    def paths(self, table: str) -> list[str]:
        return [self.path(name) for name in self.files if name.partition(".")[0] == table]


class Store:
    """The files of one study, by paths relative to it. Tasks get a copy, so it must stay picklable."""

    def __init__(self, location: str) -> None:
        try:
            self.fs, self.root = fsspec.url_to_fs(location)
        except (ImportError, ValueError) as error:
            raise HemicycleError(f"Cannot open {location}: {error}") from None
        self.is_local = "file" in self.fs.protocol

    def locate(self, path: str) -> str:
        return f"{self.root}/{path}"

    def get(self, path: str) -> bytes:
        return self.fs.cat_file(self.locate(path))

    def get_or_empty(self, path: str) -> bytes:
        return self.get(path) if self.exists(path) else b""

    def exists(self, path: str) -> bool:
        self.fs.invalidate_cache()
        return self.fs.exists(self.locate(path))

    def put(self, path: str, data: bytes | pa.Buffer) -> None:
        """Write a whole file. A reader sees all of it or none."""
        target = self.locate(path)
        if not self.is_local:
            self.fs.pipe_file(target, bytes(data))
            return
        self.fs.makedirs(target.rpartition("/")[0], exist_ok=True)
        draft = f"{target}.{uuid.uuid4().hex}.draft"
        try:
            Path(draft).write_bytes(data)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)

    def remove(self, path: str) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm(self.locate(path), recursive=True)

    def names_in(self, folder: str) -> list[str]:
        self.fs.invalidate_cache()
        try:
            return sorted(path.rstrip("/").rpartition("/")[2] for path in self.fs.ls(self.locate(folder), False))
        except FileNotFoundError:
            return []

    def open_parquet(self, path: str) -> pq.ParquetFile:
        return pq.ParquetFile(self.fs.open(self.locate(path)))

    def read(self, path: str, columns: Sequence[str] | None = None) -> pa.Table:
        try:
            data = pa.BufferReader(self.get(path))
            return pq.ParquetFile(data, page_checksum_verification=True).read(columns, use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise HemicycleError(
                f"{self.locate(path)} is missing or damaged ({error}). Run the study again to rebuild it."
            ) from None

    def read_table(self, outputs: Iterable[Output], table: str, columns: Sequence[str] | None = None) -> pa.Table:
        """All the parts of `table` in `outputs`, in order."""
        return pa.concat_tables(self.read(path, columns) for each in outputs for path in each.paths(table))

    def find(self, folder: str) -> Output | None:
        """The output in `folder`, if it was finished and is still whole."""
        try:
            output = Output(**json.loads(self.get(f"{folder}/receipt.json")))
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return None if self.damaged(output) else output

    def damaged(self, output: Output, thorough: bool = True) -> list[str]:
        """The output's files that are not as written.

        Object stores keep sums of their own, so there the size will do. Unless `thorough`, so it will for a local file
        that is older than its receipt.
        """

        def is_whole(path: str, size: int, crc: int) -> bool:
            try:
                info = self.fs.info(self.locate(path))
                if info["size"] != size or not self.is_local:
                    return info["size"] == size
                if (
                    not thorough
                    and info["mtime"] <= self.fs.info(self.locate(f"{output.folder}/receipt.json"))["mtime"]
                ):
                    return True
                return zlib.crc32(self.get(path)) == crc
            except FileNotFoundError:
                return False

        return [output.path(name) for name, sums in output.files.items() if not is_whole(output.path(name), *sums)]


def keep_table(store: Store, kind: str, table: pa.Table) -> str:
    """Store a table that the user gave, under a key of its content, and return its folder."""
    folder = f"{DATA}/{kind}/{key_of(_as_parquet(table.combine_chunks()).to_pybytes())}"
    if store.find(folder) is None:
        out = Writer(store, folder)
        out.write(kind, table)
        out.close()
    return folder


def _as_parquet(table: pa.Table, **options: Any) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, **{"compression": "zstd", "write_page_checksum": True, **options})
    return sink.getvalue()


@dataclass
class Writer:
    """Writes one output. It counts as made only once `close` has written the receipt."""

    store: Store
    folder: str
    files: dict[str, list[int]] = field(default_factory=dict)

    def write(self, name: str, table: pa.Table, **parquet_options: Any) -> str:
        """Returns the file's path in the study."""
        data = _as_parquet(table, **parquet_options)
        path = f"{self.folder}/{name}.parquet"
        self.store.put(path, data)
        self.files[name] = [data.size, zlib.crc32(data)]
        return path

    def close(self, facts: dict[str, Any] | None = None) -> Output:
        receipt = json.dumps(vars(Output(self.folder, self.files, facts or {})))
        self.store.put(f"{self.folder}/receipt.json", receipt.encode())
        return Output(**json.loads(receipt))
