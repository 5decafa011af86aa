"""Any table, in any usual file type, as batches of text columns named by field.

Cells are trimmed, and empty ones are null. A column `row` gives each row's number in the file.
"""

import io
import itertools
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hemicycle.errors import HemicycleError
from hemicycle.sources.files.archives import check_unpacked_size
from hemicycle.sources.files.decoding import decode
from hemicycle.sources.tables.delimited import delimited_rows
from hemicycle.sources.tables.header import HEADER_WITHIN, Layout, NoHeaderError

BATCH_ROWS = 50_000
PARQUET = b"PAR1"
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_SPACE = re.compile(r"\S")
Rows = Iterator[tuple[int, Sequence[Any]]]


def read_cells(data: bytes, name: str, layout: Layout) -> Iterator[pa.Table]:
    """Batches from Parquet, a spreadsheet, .rds, JSON or delimited text. Only .rds is told by `name`, not content.

    Raises NoHeaderError if the file is no table of this layout, and HemicycleError if it is damaged. Either may come
    only as the batches are read.
    """
    if data.startswith(PARQUET):
        return read_parquet(io.BytesIO(data), layout)
    check_unpacked_size(data)
    if data.startswith(_SPREADSHEETS):
        return _spreadsheet(data, layout)
    if name.lower().endswith(".rds"):
        return _rds(data, layout)
    text = decode(data)
    if re.match(r'\s*(\[\s*[{\]]|\{\s*")', text):
        return _json(text, layout)
    return _from_rows(delimited_rows(text, layout), layout)


def read_parquet(file: IO[bytes], layout: Layout) -> Iterator[pa.Table]:
    """Batches of just the layout's columns, without reading the file whole. Raises HemicycleError if it is damaged."""
    try:
        parquet = pq.ParquetFile(file)
        header = parquet.schema_arrow.names
        names = {field: header[place] for field, place in layout.columns(header).items()}
        first = 1
        for batch in parquet.iter_batches(BATCH_ROWS, columns=set(names.values()), use_threads=False):
            yield _batch({field: batch[name] for field, name in names.items()}, range(first, first + len(batch)))
            first += len(batch)
    except (pa.ArrowException, OSError) as error:
        raise HemicycleError(f"it is not a whole Parquet file ({error})") from None


def _batch(columns: dict[str, Any], rows: Sequence[int]) -> pa.Table:
    texts = {field: _as_text(values) for field, values in columns.items()}
    return pa.table(texts | {"row": pa.array(rows, pa.int64())})


def _as_text(values: pa.Array | list[Any]) -> pa.Array:
    if isinstance(values, list):
        values = pa.array([each if type(each) is str else _cell(each) for each in values], pa.large_string())
    if pa.types.is_floating(values.type):  # as pandas stores ids with gaps
        return _as_text(values.to_pylist())
    text = pc.utf8_trim_whitespace(values.cast(pa.large_string()))
    empty = pc.equal(pc.binary_length(text), 0)
    return pc.if_else(empty, None, text) if pc.any(empty).as_py() else text


def _cell(value: Any) -> str | None:
    if value is None or value != value:
        return None
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def _from_rows(rows: Rows, layout: Layout) -> Iterator[pa.Table]:
    top = list(itertools.islice(rows, HEADER_WITHIN))
    if not top:
        raise NoHeaderError("it is empty")
    start = max(range(len(top)), key=lambda place: (layout.fit(top[place][1]), -place))
    header = [_cell(cell) or "" for cell in top[start][1]]
    places = layout.columns(header)
    body = _body(itertools.chain(top[start + 1 :], rows), header)
    while chunk := list(itertools.islice(body, BATCH_ROWS)):
        columns = {field: [cells[place] for _, cells in chunk] for field, place in places.items()}
        yield _batch(columns, [number for number, _ in chunk])


def _body(rows: Iterable[tuple[int, Sequence[Any]]], header: list[str]) -> Rows:
    """The rows that hold something, each as wide as the header. Files pasted together repeat their header."""
    for number, cells in rows:
        if any(str(cell).strip() for cell in cells[len(header) :]):
            raise HemicycleError(
                f"row {number} has {len(cells)} cells and the header {len(header)}: "
                "a cell that holds the separator needs quotes"
            )
        if cells != header and any(cell is not None and str(cell).strip() for cell in cells):
            yield number, [*cells, *[None] * (len(header) - len(cells))]


def _spreadsheet(data: bytes, layout: Layout) -> Iterator[pa.Table]:
    """Every sheet that has the table's header, so that a workbook split by year is read whole."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except CalamineError as error:
        raise HemicycleError(f"it is not a whole spreadsheet ({error})") from None
    refusals = []
    for sheet in sheets:
        try:
            yield from _from_rows(enumerate(sheet, 1), layout)
        except NoHeaderError as error:
            refusals.append(error)
    if len(refusals) == len(sheets):
        raise refusals[0]


def _rds(data: bytes, layout: Layout) -> Iterator[pa.Table]:
    import pandas as pd
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):  # of R classes with no Python twin, such as a tibble
            frame = rdata.conversion.convert(rdata.parser.parse_data(data, extension=".rds"), _r_classes())
    except Exception as error:  # the parser has no error type of its own
        raise HemicycleError(f"it is not a whole .rds file ({error!r})") from None
    if not isinstance(frame, pd.DataFrame):
        raise NoHeaderError("it holds no data frame")
    places = layout.columns([str(name) for name in frame.columns])
    for start in range(0, len(frame), BATCH_ROWS):
        part = frame.iloc[start : start + BATCH_ROWS].astype(object)
        part = part.where(part.notna(), None)
        columns = {field: part.iloc[:, place].tolist() for field, place in places.items()}
        yield _batch(columns, range(start + 1, start + 1 + len(part)))


def _r_classes() -> dict[Any, Any]:
    import pandas as pd
    from rdata.conversion import DEFAULT_CLASS_MAP

    return {**DEFAULT_CLASS_MAP, "Date": lambda days, _: pd.to_datetime(days, unit="D")}


def _json(text: str, layout: Layout) -> Iterator[pa.Table]:
    """JSON Lines, a list of objects, or an object that holds one such list."""
    decoder, values, place = json.JSONDecoder(), [], 0
    try:
        while start := _NOT_SPACE.search(text, place):
            value, place = decoder.raw_decode(text, start.start())
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise HemicycleError(f"its JSON is broken ({error})") from None
    if len(values) == 1:
        values = _records(values[0], layout)
    if not all(isinstance(value, dict) for value in values):
        raise NoHeaderError("its JSON is not a list of objects")
    header = list(dict.fromkeys(key for value in values for key in value))
    rows = ((number, [value.get(key) for key in header]) for number, value in enumerate(values, 1))
    return _from_rows(itertools.chain([(0, header)], rows), layout)


def _records(value: Any, layout: Layout) -> list[Any]:
    if isinstance(value, list):
        return value
    if value and all(isinstance(column, dict) for column in value.values()):  # pandas' default: by column
        labels = dict.fromkeys(label for column in value.values() for label in column)
        return [{name: column.get(label) for name, column in value.items()} for label in labels]
    lists = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    return max(lists, key=lambda each: layout.fit(list(each[0])), default=[value])
