"""Any table, in any usual file type, as batches of text columns named by field.

Cells are trimmed, and empty ones are null, except those of `text`. A column `row` gives each row's number in the file.
"""

import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hemicycle.errors import HemicycleError
from hemicycle.sources.files.archives import check_unpacked_size
from hemicycle.sources.files.decoding import decode
from hemicycle.sources.tables import statistical
from hemicycle.sources.tables.delimited import SEPARATORS, delimited_rows, find_separator
from hemicycle.sources.tables.header import HEADER_WITHIN, Layout, NoHeaderError
from hemicycle.sources.tables.nested import json_rows, yaml_rows
from hemicycle.sources.turns import OWN

BATCH_ROWS = 50_000
PARQUET = b"PAR1"
YAML = (".yaml", ".yml")
_FEATHER = (b"ARROW1", b"FEA1")
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GARBLED = re.compile(r"[ÂÃÄÅÎÏÐÑĂĹâ][^\0-\x7f]")
_WITH_POINT = re.compile(r"-?\d+\.0+")
Rows = Iterator[tuple[int, Sequence[Any]]]
Batches = Iterator[pa.Table]


@dataclass
class CellReader:
    """Reads one file. Its fields say what it was told to assume and, once the batches are read, what it found.

    The methods raise NoHeaderError if the file is no table of this layout, and HemicycleError if it is damaged.
    """

    layout: Layout
    encoding: str | None = None
    delimiter: str | None = None
    is_text: bool = False  # so that the encoding has a bearing on it
    is_delimited: bool = False
    header: Sequence[str] = ()
    columns: dict[str, str] = field(default_factory=dict)  # the name in the file of each column of the batches
    _in_file: dict[str, str] = field(default_factory=dict)  # the same, untrimmed, for Arrow's formats

    def read(self, data: bytes, name: str) -> Batches:
        """R's and Stata's files and YAML are told by `name`, and the others by their content."""
        suffix = PurePosixPath(name).suffix.lower()
        if data.startswith(PARQUET):
            return self.read_parquet(io.BytesIO(data))
        if data.startswith(_FEATHER):
            return self._feather(data)
        check_unpacked_size(data)
        if data.startswith(_SPREADSHEETS):
            return self._spreadsheet(data)
        if suffix in statistical.SUFFIXES:
            return self._each(statistical.frames_in(data, suffix), self._frame)
        text, self.encoding = decode(data, self.encoding)
        self.is_text = True
        text = text if self.encoding.startswith("utf") else _mended(text)
        if suffix in YAML:
            return self._records(yaml_rows(text, self.layout))
        if re.match(r'\s*(\[\s*[{\]]|\{\s*")', text):
            return self._records(json_rows(text, self.layout))
        self.delimiter, header = find_separator(text, self.layout, self.delimiter or SEPARATORS)
        self.is_delimited = True
        return self._rows(delimited_rows(text, self.delimiter, header))

    def read_parquet(self, file: IO[bytes]) -> Batches:
        """Without reading the file whole."""
        try:
            parquet = pq.ParquetFile(file)
            names = self._readable(parquet.schema_arrow)
            yield from self._arrow(parquet.iter_batches(BATCH_ROWS, columns=names, use_threads=False))
        except (pa.ArrowException, OSError) as error:
            raise HemicycleError(f"it is not a whole Parquet file ({error})") from None

    def _feather(self, data: bytes) -> Batches:
        from pyarrow import feather

        try:
            table = feather.read_table(pa.BufferReader(data))
            table.validate(full=True)
            yield from self._arrow(table.select(self._readable(table.schema)).to_batches(BATCH_ROWS))
        except (pa.ArrowException, OSError) as error:
            raise HemicycleError(f"it is not a whole Feather file ({error})") from None

    def _places(self, header: Sequence[str]) -> dict[str, int]:
        places = self.layout.columns(header)
        self.header, self.columns = header, {name: header[place].strip() for name, place in places.items()}
        return places

    def _readable(self, schema: pa.Schema) -> list[str]:
        """The columns to read. Of the user's own, those of lists, records or bytes are left."""
        places = self._places(schema.names)
        for name, place in places.items():
            kind = schema.types[place]
            if name.startswith(OWN) and (pa.types.is_nested(kind) or "binary" in str(kind)):
                del self.columns[name]
        self._in_file = {name: schema.names[places[name]] for name in self.columns}
        return list(dict.fromkeys(self._in_file.values()))

    def _arrow(self, batches: Iterable[pa.RecordBatch]) -> Batches:
        first = 1
        for batch in batches:
            yield _batch({name: batch[own] for name, own in self._in_file.items()}, range(first, first + len(batch)))
            first += len(batch)

    def _rows(self, rows: Rows) -> Batches:
        top = list(itertools.islice(rows, HEADER_WITHIN))
        if not top:
            raise NoHeaderError("it is empty")
        start = self.layout.header_among([cells for _, cells in top])
        header = [_cell(cell) or "" for cell in top[start][1]]
        places = self._places(header)
        body = _body(itertools.chain(top[start + 1 :], rows), header)
        while chunk := list(itertools.islice(body, BATCH_ROWS)):
            numbers, cells = zip(*chunk, strict=True)
            columns = list(zip(*cells, strict=False))
            yield _batch({name: columns[place] for name, place in places.items()}, numbers)

    def _records(self, records: list[dict[str, Any]]) -> Batches:
        header = list(dict.fromkeys(itertools.chain.from_iterable(records)))
        keys = {name: header[place] for name, place in self._places(header).items()}
        for start in range(0, len(records), BATCH_ROWS):
            part = records[start : start + BATCH_ROWS]
            columns = {name: list(map(dict.get, part, itertools.repeat(key))) for name, key in keys.items()}
            yield _batch(columns, range(start + 1, start + 1 + len(part)))

    def _frame(self, frame: Any) -> Batches:
        places = self._places([str(name) for name in frame.columns])
        for start in range(0, len(frame), BATCH_ROWS):
            part = frame.iloc[start : start + BATCH_ROWS].astype(object)
            part = part.where(part.notna(), None)
            columns = {name: part.iloc[:, place].tolist() for name, place in places.items()}
            yield _batch(columns, range(start + 1, start + 1 + len(part)))

    def _spreadsheet(self, data: bytes) -> Batches:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in book.sheet_names
            ]
        except CalamineError as error:
            raise HemicycleError(f"it is not a whole spreadsheet ({error})") from None
        return self._each(sheets, lambda sheet: self._rows(enumerate(sheet, 1)))

    def _each(self, tables: list[Any], read: Callable[[Any], Batches]) -> Batches:
        """Every sheet or data frame that has the header, so that a workbook split by year is read whole."""
        if len(tables) > 1 and self.layout.required_of_sheets:
            self.layout = replace(self.layout, required=self.layout.required_of_sheets)
        refusals = []
        for table in tables:
            try:
                yield from read(table)
            except NoHeaderError as error:
                refusals.append(error)
        if len(refusals) == len(tables):
            raise refusals[0] if refusals else NoHeaderError("it holds no data frame")


def _mended(text: str) -> str:
    """Rows that were pasted in from a file in UTF-8 read as `GrÃ¼ne` in a file of another encoding."""
    if not _GARBLED.search(text):
        return text
    from ftfy import fix_encoding

    return "\n".join(fix_encoding(line) if _GARBLED.search(line) else line for line in text.split("\n"))


def _batch(columns: dict[str, Any], rows: Sequence[int]) -> pa.Table:
    texts = {name: _as_text(values) for name, values in columns.items()}
    texts = {name: cells.fill_null("") if name == "text" else _as_values(cells) for name, cells in texts.items()}
    return pa.table(texts | {"row": pa.array(rows, pa.int64())})


def _as_text(values: pa.Array | Sequence[Any]) -> pa.Array:
    if isinstance(values, pa.Array) and (pa.types.is_floating(values.type) or pa.types.is_nested(values.type)):
        values = values.to_pylist()  # floats are how pandas stores ids with gaps
    if not isinstance(values, pa.Array):
        is_plain = set(map(type, values)) <= {str, type(None)}
        values = pa.array(values if is_plain else list(map(_cell, values)), pa.large_string())
    return pc.utf8_trim_whitespace(values.cast(pa.large_string()))


def _as_values(cells: pa.Array) -> pa.Array:
    """With null for what is empty, and `1` for the `1.0` that pandas writes in a column of whole numbers with gaps."""
    empty = pc.equal(pc.binary_length(cells), 0)
    cells = pc.if_else(empty, None, cells) if pc.any(empty).as_py() else cells
    has_point = any(map(_WITH_POINT.fullmatch, cells[:1000].drop_null()[:1].to_pylist()))
    if has_point and pc.all(pc.match_substring_regex(cells, f"^{_WITH_POINT.pattern}$|^[^0-9]+$")).as_py():
        return pc.replace_substring_regex(cells, r"\.0+$", "")
    return cells


def _cell(value: Any) -> str | None:
    if value is None or value != value:
        return None
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _body(rows: Iterable[tuple[int, Sequence[Any]]], header: list[str]) -> Rows:
    """The rows that hold something, none narrower than the header. Files pasted together repeat their header."""
    for number, cells in rows:
        if len(cells) > len(header) and any(str(cell).strip() for cell in cells[len(header) :]):
            raise HemicycleError(
                f"row {number} has {len(cells)} cells and the header {len(header)}: "
                "a cell that holds the separator needs quotes"
            )
        if cells != header and any(cell is not None and str(cell).strip() for cell in cells):
            yield number, cells if len(cells) >= len(header) else [*cells, *[None] * (len(header) - len(cells))]


def each_distinct(cells: pa.Array | pa.ChunkedArray, function: Callable[[str], Any], kind: pa.DataType) -> pa.Array:
    """`function` of every cell, worked out once for each distinct one. An empty cell stays null."""
    distinct = pc.unique(cells).drop_null()
    return pa.array(map(function, distinct.to_pylist()), kind).take(pc.index_in(cells, distinct))
