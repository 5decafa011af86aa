"""A folder on a local disk or at a URI. Only whole files are created and none is renamed, so the two behave alike."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import fsspec

from hemicycle.errors import HemicycleError
from hemicycle.locations import absolute


class Folder:
    """Files by their paths within it. Tasks get a copy, so it must stay picklable."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.location = absolute(location)
        try:
            self.fs, self.root = fsspec.url_to_fs(self.location)
        except (ImportError, ValueError) as error:
            raise HemicycleError(f"Cannot open {location}: {error}") from None
        self.is_local = "file" in self.fs.protocol

    def locate(self, path: str) -> str:
        """A path or URI that other programs can open."""
        return f"{self.location}/{path}"

    def get(self, path: str) -> bytes:
        """A whole file."""
        return self.fs.cat_file(self.locate(path))

    def get_or_empty(self, path: str) -> bytes:
        """A whole file, or no bytes if it is absent."""
        return self.get(path) if self.exists(path) else b""

    def exists(self, path: str) -> bool:
        """Whether it does now, whatever an object store's client remembers."""
        self.fs.invalidate_cache()
        return self.fs.exists(self.locate(path))

    def put(self, path: str, data: bytes | memoryview) -> None:
        """Write a whole file. A reader sees all of it or none."""
        if not self.is_local:
            self.fs.pipe_file(self.locate(path), bytes(data))
            return
        with self._draft(path, data) as draft:
            draft.replace(self.locate(path))

    def create(self, path: str, data: bytes) -> None:
        """Write a whole file that outlasts a power cut. Raises FileExistsError if there is one."""
        if not self.is_local:
            self.fs.makedirs(self.locate(path).rpartition("/")[0], exist_ok=True)
            mode = "wb" if "hdfs" in self.fs.protocol else "xb"  # its client cannot create only if absent
            with self.fs.open(self.locate(path), mode) as file:
                file.write(data)
            return
        with self._draft(path, data) as draft, draft.open("rb+") as file:
            os.fsync(file.fileno())
            try:
                os.link(draft, self.locate(path))
            except FileExistsError:
                raise
            except OSError:  # a disk without hard links, on which the lease alone keeps writers apart
                draft.replace(self.locate(path))

    @contextmanager
    def _draft(self, path: str, data: bytes | memoryview) -> Iterator[Path]:
        draft = Path(f"{self.locate(path)}.{uuid.uuid4().hex}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    def remove(self, path: str) -> None:
        """A file or a folder, if it is there."""
        with suppress(FileNotFoundError):
            self.fs.rm(self.locate(path), recursive=True)

    def names_in(self, folder: str) -> list[str]:
        """Sorted; none if the folder is absent."""
        self.fs.invalidate_cache()
        try:
            return sorted(path.rstrip("/").rpartition("/")[2] for path in self.fs.ls(self.locate(folder), False))
        except FileNotFoundError:
            return []
