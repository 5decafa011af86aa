"""The rows of CSV, TSV and their like. The separator is the one under which a header appears."""

import collections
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


def delimited_rows(text: str, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, with the line on which it starts."""
    csv.field_size_limit(SPEECH_BYTES)
    top = [line[:5000] for line in text[:100_000].replace("\0", "").splitlines() if line.strip()][:HEADER_WITHIN]
    fits = [
        (layout.fit(cells), len(cells) > 1, -number, -rank, separator, line)
        for rank, separator in enumerate(SEPARATORS)
        for number, line in enumerate(top)
        for cells in csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t")
    ]
    *_, separator, header = max(fits, default=(0, False, 0, 0, ",", ""))
    if header.startswith('"') and "NA" in text:  # R quotes all text, so its bare NA is a missing value
        text = _R_MISSING.sub(r"\1", text)
    dialect: dict[str, Any] = {"delimiter": separator, "strict": True, "skipinitialspace": separator != "\t"}
    if separator == "\t" and not _is_quoted_tsv(text):
        dialect["quoting"] = csv.QUOTE_NONE
    reader = csv.reader(_lines(text), **dialect)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and cells != ["```"]:  # the fence around a pasted table
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise HemicycleError(f"the row at line {line} has a stray quote or is too long ({error})") from None


def _is_quoted_tsv(text: str) -> bool:
    """Spreadsheets quote cells in TSV; corpus tools do not, and there a speech may open with a quotation."""
    try:
        collections.deque(csv.reader(_lines(text), delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _lines(text: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a character
