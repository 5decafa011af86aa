"""Dates as people spell them. A time of day is dropped as written, never moved to another zone."""

import calendar
import datetime as dt
import re
from collections.abc import Sequence
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError, SettingNeededError

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/. ](\d\d?)(?:[-/. ](\d\d?)(?:[T ,].*)?)?)?(?:Z|\+.*)?")
_COMPACT = re.compile(r"((?:1[6-9]|20)\d\d)(\d\d)(\d\d)(?:T.*)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4}|\d\d)\.?(?:[T ,].*)?")
_MISSING = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "–", "?", "present", "current"}
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


@lru_cache(maxsize=4096)
def iso_date(text: str | None, last: bool = False) -> dt.date | None:
    """Read a date that starts with its year: a day, a month or a year alone.

    Parameters
    ----------
    text : str or None
        Such as `2019-01-30`, `20190130`, `2019-01` or `2019`. A slash, full stop or space may stand for the hyphen.
        A time of day or a zone after the date is dropped.
    last : bool, default=False
        Whether a month or a year stands for its last day, as at the end of a spell, and not for its first.

    Returns
    -------
    date : datetime.date or None
        None if `text` is None or empty.

    Raises
    ------
    ValueError
        If `text` has another form, or there is no such day.

    Examples
    --------
    >>> from hemicycle.sources.tables.dates import iso_date
    >>> iso_date("2019-01-30T23:30:00-05:00")
    datetime.date(2019, 1, 30)
    >>> iso_date("2020-02")
    datetime.date(2020, 2, 1)
    >>> iso_date("2020-02", last=True)
    datetime.date(2020, 2, 29)
    >>> iso_date("30/01/2019")
    Traceback (most recent call last):
        ...
    ValueError: '30/01/2019' is not a date
    """
    if not text:
        return None
    parts = _COMPACT.fullmatch(text) or _YEAR_FIRST.fullmatch(text)
    if not parts:
        raise ValueError(f"{text!r} is not a date")
    year, month = int(parts[1]), int(parts[2] or (12 if last else 1))
    return dt.date(year, month, int(parts[3] or (calendar.monthrange(year, month)[1] if last else 1)))


class DateReader:
    """Reads the dates of one file, and remembers whether its days or its months come first."""

    def __init__(self, order: str | None) -> None:
        self.order = order

    def read(self, table: pa.Table, *columns: str) -> list[pa.Array]:
        """The named columns as dates. A bare year or month in a column called `end` means its last day."""
        distinct = [pc.unique(table[column]).drop_null().to_pylist() for column in columns]
        self._settle_order([value for values in distinct for value in values])
        dates = []
        for column, values in zip(columns, distinct, strict=True):
            parsed = pa.array([self._checked(value, table, column) for value in values], pa.date32())
            dates.append(parsed.take(pc.index_in(table[column], pa.array(values, pa.large_string()))))
        return dates

    def _settle_order(self, values: Sequence[str]) -> None:
        numeric = [match for value in values if (match := _YEAR_LAST.fullmatch(value))]
        if self.order or not numeric:
            return
        day_first = next((match[0] for match in numeric if int(match[1]) > 12), None)
        month_first = next((match[0] for match in numeric if int(match[3]) > 12), None)
        if day_first and month_first:
            raise SettingNeededError(f"its dates mix day first ({day_first}) and month first ({month_first})")
        if month_first:
            self.order = "mdy"
        elif day_first or all(match[2] == "." for match in numeric):  # nobody writes month.day.year
            self.order = "dmy"
        elif doubt := next((match[0] for match in numeric if int(match[1]) != int(match[3])), None):
            raise SettingNeededError(
                f'{doubt} could have the day or the month first. Set input.date_order to "dmy" or "mdy"'
            )

    def _checked(self, value: str, table: pa.Table, column: str) -> dt.date | None:
        try:
            return self._parse(value, last=column == "end")
        except (ValueError, OverflowError):
            row = table["row"][pc.index(table[column], value).as_py()]
            raise HemicycleError(f"row {row}: the {column} {value[:60]!r} is not a date") from None

    def _parse(self, value: str, last: bool) -> dt.date | None:
        if value.casefold() in _MISSING:
            return None
        if parts := _YEAR_LAST.fullmatch(value):
            day, month = (parts[3], parts[1]) if self.order == "mdy" else (parts[1], parts[3])
            year = int(parts[4]) if len(parts[4]) == 4 else dt.datetime.strptime(parts[4], "%y").year
            return dt.date(year, int(month), int(day))
        if re.fullmatch(r"\d{5}(\.\d+)?", value):
            return _SPREADSHEET_EPOCH + dt.timedelta(int(float(value)))
        if re.fullmatch(r"-?(\d{9,10}|\d{12,13})", value):  # seconds or milliseconds since 1970
            return dt.datetime.fromtimestamp(int(value) / (1000 if len(value) > 11 else 1), dt.UTC).date()
        if _COMPACT.fullmatch(value) or _YEAR_FIRST.fullmatch(value):
            return iso_date(value, last)
        return _in_words(value)


def _in_words(value: str) -> dt.date:
    import dateparser  # slow to import, and few files need it

    parsed = dateparser.parse(
        value[:100],
        settings={"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year", "month"], "PREFER_DAY_OF_MONTH": "first"},
    )
    if parsed is None:
        raise ValueError(value)
    return parsed.date()
