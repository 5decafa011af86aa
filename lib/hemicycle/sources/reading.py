"""One file to turns: recognise its format from its content, and hand it to that format's reader."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO

import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.settings.sources import Columns, Input
from hemicycle.sources.files import archives
from hemicycle.sources.files.decoding import decode
from hemicycle.sources.formats import HEAD_BYTES, READERS, Reader
from hemicycle.sources.tables.cells import PARQUET, read_cells, read_parquet
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.tables.header import Layout, NoHeaderError
from hemicycle.sources.tables.speeches import as_turns, speech_layout
from hemicycle.sources.turns import Record, Turn, join_across_interjections

_VERSIONS = {"table": 2, "text": 1}  # raise one when its results change; a reader's module may have a VERSION too
FORMATS = ["table", "text", *(reader.NAME for reader in READERS)]
_TABLES = {".csv", ".tsv", ".tab", ".psv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".rds"}
_PAGES = {".html", ".htm", ".xml"}
_NOT_SPEECHES = re.compile(r"readme|licen[cs]e", re.I)


@dataclass
class Reading:
    """A table's turns come in batches, since it may be large; other formats give a record."""

    format: str
    record: Record = field(default_factory=Record)
    batches: Iterable[pa.Table] = ()


def reader_versions() -> dict[str, int]:
    """By format. A study reads a file again when its format's has changed."""
    return _VERSIONS | {reader.NAME: getattr(reader, "VERSION", 1) for reader in READERS}


def check_format(name: str) -> None:
    """Raises HemicycleError unless it is one of `FORMATS`."""
    if name not in FORMATS:
        raise HemicycleError(f"There is no format {name!r}. The formats are: {', '.join(FORMATS)}.")


def read_file(file: IO[bytes], name: str, size: int, options: Input, columns: Columns) -> Reading:
    """Raises NoHeaderError for a file that holds no speeches, and HemicycleError for one that is corrupt."""
    layout = speech_layout(columns)
    is_parquet = file.read(4) == PARQUET
    file.seek(0)
    if is_parquet:
        return Reading("table", batches=as_turns(read_parquet(file, layout), options.date_order))
    data, name = archives.content(file, name, size)
    if not data and not name.endswith(".txt"):
        raise HemicycleError("it is empty")
    head = head_of(data)
    reader = find_reader(head, options.format)
    if reader is not None:
        return Reading(reader.NAME, read_record(reader, data, name))
    path = PurePosixPath(name)
    kind = options.format or _plain_kind(path, head, layout)
    if kind == "text":
        return Reading("text", Record([_text_file(data, path)]))
    return Reading("table", batches=as_turns(read_cells(data, name, layout), options.date_order))


def head_of(data: bytes) -> str:
    """Enough of a file's start to know its format by. The marks that tell formats apart are ASCII."""
    return data[:HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore")


def find_reader(head: str, wanted: str | None = None) -> Reader | None:
    """The one named `wanted`, or else the first that knows a file by this start."""
    return next((each for each in READERS if (wanted == each.NAME if wanted else each.recognises(head))), None)


def read_record(reader: Reader, data: bytes, name: str) -> Record:
    """With interrupted speeches joined. Whatever the file's fault, it is raised as HemicycleError."""
    try:
        record = reader.read(data, name)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        # A garbled date, or JSON of another shape: the file's fault, wherever in the reader it shows.
        raise HemicycleError(f"it is not sound {reader.NAME} ({type(error).__name__}: {error})") from None
    record.turns = join_across_interjections(record.turns)
    return record


def _plain_kind(path: PurePosixPath, head: str, layout: Layout) -> str:
    suffix = path.suffix.lower()
    if suffix in _PAGES:
        raise HemicycleError("it is HTML or XML, but of no parliament that hemicycle knows")
    header = re.split("[,;|\t]", head.partition("\n")[0])
    if suffix in _TABLES or layout.fit(header) > 1:
        return "table"
    if suffix == ".txt" and not _NOT_SPEECHES.fullmatch(path.stem):
        return "text"
    raise NoHeaderError("it is in no format that hemicycle knows")


def _text_file(data: bytes, path: PurePosixPath) -> Turn:
    """One speech. Its folder is its window, and a date in its path is its date."""
    if b"\0\0" in data:
        raise HemicycleError("it is not text")
    dated = re.findall(r"(?<!\d)\d{4}-(?:0[1-9]|1[0-2])-[0-3]\d(?!\d)", str(path))
    try:
        date = iso_date(dated[-1] if dated else None)
    except ValueError:
        date = None
    folder = path.parent.name
    speech_id = f"{folder}/{path.stem}".lstrip("/")
    return Turn(decode(data).replace("\r\n", "\n").strip(), speech_id, date, folder=folder or "all")
