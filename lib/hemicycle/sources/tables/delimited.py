"""The rows of CSV, TSV and their like. The separator is the one under which a header appears."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.sources.files.limits import SPEECH_BYTES
from hemicycle.sources.tables.header import HEADER_WITHIN, Layout

SEPARATORS = ",\t;|"
_R_MISSING = re.compile(r'("[^"]*")|(?<![^,;\t\n])NA(?![^,;\t\r\n])')


def find_separator(text: str, layout: Layout, among: str = SEPARATORS) -> tuple[str, str]:
    """It, and the line that is most like a header."""
    csv.field_size_limit(SPEECH_BYTES)
    top = [line[:5000] for line in text[:100_000].replace("\0", "").splitlines() if line.strip()][:HEADER_WITHIN]
    fits = [
        (layout.fit(cells), len(cells) > 1, -number, -rank, separator, line)
        for rank, separator in enumerate(among)
        for number, line in enumerate(top)
        if separator in line or not rank
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=separator not in "\t ")
    ]
    return max(fits, default=(0, False, 0, 0, among[0], ""))[-2:]


def delimited_rows(text: str, separator: str, header: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with the line on which it starts."""
    if header.startswith('"') and "NA" in text:  # R quotes all text, so its bare NA is a missing value
        text = _R_MISSING.sub(r"\1", text)
    dialect: dict[str, Any] = {"delimiter": separator, "strict": True, "skipinitialspace": separator not in "\t "}
    if separator not in ",;" and '"' in text and not _is_quoted(text, dialect, header.count(separator)):
        dialect["quoting"] = csv.QUOTE_NONE
    reader = csv.reader(_lines(text), **dialect)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and cells != ["```"]:  # the fence around a pasted table
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise HemicycleError(f"the row at line {line} has a stray quote or is too long ({error})") from None


def _is_quoted(text: str, dialect: dict[str, Any], separators: int) -> bool:
    """Spreadsheets quote cells. Corpus tools do not, and there a quotation may open one speech and close another."""
    try:
        rows = sum(map(bool, csv.reader(_lines(text), **dialect)))
    except csv.Error:
        return False
    counts = [line.count(dialect["delimiter"]) for line in _lines(text) if line.strip()]
    return not (separators and len(counts) > rows and set(counts) == {separators})


def _lines(text: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a character
