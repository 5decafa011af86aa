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
from hemicycle.sources.tables import statistical
from hemicycle.sources.tables.cells import PARQUET
from hemicycle.sources.tables.dated_names import day_in_name
from hemicycle.sources.tables.header import Layout, NoHeaderError
from hemicycle.sources.tables.speeches import SpeechTable
from hemicycle.sources.turns import Record, Turn, join_across_interjections

_VERSIONS = {"table": 3, "text": 2}  # raise one when its results change; a reader's module may have a VERSION too
FORMATS = ["table", "text", *(reader.NAME for reader in READERS)]
_TABLES = {
    *".csv .tsv .tab .psv .parquet .feather .arrow .json .jsonl .ndjson .xlsx .xls .ods".split(),
    *statistical.SUFFIXES,
}
_PAGES = {".html", ".htm", ".xml"}
_NOT_SPEECHES = re.compile(r"readme|licen[cs]e", re.I)


@dataclass
class Reading:
    """A table's turns come in batches, since it may be large; other formats give a record."""

    format: str
    record: Record = field(default_factory=Record)
    batches: Iterable[pa.Table] = ()
    table: SpeechTable | None = None  # which can say how it was read, once the batches are
    encoding: str | None = None  # of a text file


def reader_versions() -> dict[str, int]:
    """By format. A study reads a file again when its format's has changed."""
    return _VERSIONS | {reader.NAME: getattr(reader, "VERSION", 1) for reader in READERS}


def check_format(name: str) -> None:
    """Raises HemicycleError unless it is one of `FORMATS`."""
    if name not in FORMATS:
        raise HemicycleError(f"There is no format {name!r}. The formats are: {', '.join(FORMATS)}.")


def read_file(file: IO[bytes], name: str, size: int, options: Input, columns: Columns) -> Reading:
    """Raises NoHeaderError for a file that holds no speeches, and HemicycleError for one that is corrupt."""
    table = SpeechTable(name, options, columns)
    is_parquet = file.read(4) == PARQUET
    file.seek(0)
    if is_parquet:
        return Reading("table", batches=table.turns(table.cells.read_parquet(file)), table=table)
    data, name = archives.content(file, name, size)
    if not data and not name.endswith(".txt"):
        raise HemicycleError("it is empty")
    head = head_of(data)
    if reader := find_reader(head, options.format):
        if options.encoding:  # a byte order mark overrules what XML or HTML declares
            data = decode(data, options.encoding).text.lstrip().encode("utf-8-sig")
        return Reading(reader.NAME, read_record(reader, data, name))
    path = PurePosixPath(name)
    if (options.format or _plain_kind(path, head, table.cells.layout, options.delimiter)) == "text":
        return _text_file(data, path, options)
    return Reading("table", batches=table.turns(table.cells.read(data, name)), table=table)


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


def _plain_kind(path: PurePosixPath, head: str, layout: Layout, delimiter: str | None) -> str:
    suffix = path.suffix.lower()
    if suffix in _PAGES:
        raise HemicycleError("it is HTML or XML, but of no parliament that hemicycle knows")
    header = re.split(re.escape(delimiter) if delimiter else "[,;|\t]", head.partition("\n")[0])
    if suffix in _TABLES or layout.fit(header) > 1:
        return "table"
    if suffix == ".txt" and not _NOT_SPEECHES.fullmatch(path.stem):
        return "text"
    raise NoHeaderError("it is in no format that hemicycle knows")


def _text_file(data: bytes, path: PurePosixPath, options: Input) -> Reading:
    """One speech. Its folder is its window, and a date in its path is its date."""
    if b"\0\0" in data:
        raise HemicycleError("it is not text")
    text, encoding = decode(data, options.encoding)
    folder, date = path.parent.name, day_in_name(str(path), options.date_order).date
    speech_id = f"{folder}/{path.stem}".lstrip("/")
    turn = Turn(text.replace("\r\n", "\n").strip(), speech_id, date, folder=folder or "all")
    return Reading("text", Record([turn]), encoding=encoding)
