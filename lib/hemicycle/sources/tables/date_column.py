"""A table's dates. What one cell leaves open, such as whether the day comes first, the others settle."""

import calendar
import datetime as dt
import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import SettingNeededError
from hemicycle.settings.sources import DAY_NUMBERS
from hemicycle.sources.labels.names import is_missing
from hemicycle.sources.tables import dates
from hemicycle.sources.tables.months import Months, months_of

_OPEN = {"present", "current", "ongoing", "incumbent"}
_NUMERIC = re.compile(r"(?:([^\W\d]+)-)?(\d\d?-\d\d?-\d\d(?:\d\d)?|\d{4}-\d\d?-\d\d?)(?:-[^\W\d]+)?")  # and a weekday
_DAY_NUMBER = re.compile(r"\d{5}(\.\d+)?")
_SLIPS = 0.05  # of the dates that show an order; so few against it are mistyped
_ORDERS = {"dmy": "day first", "mdy": "month first"}
_COUNTS = {"r": "R's days since 1970", "excel": "a spreadsheet's serial numbers", "stata": "Stata's days since 1960"}


class DateReader:
    """Reads the dates of one file. `manner` then says how, where there was a choice, and `doubt` if it was a guess."""

    def __init__(self, order: str | None = None, date_format: str | None = None) -> None:
        self.order, self.format = order, None if date_format in DAY_NUMBERS else date_format
        self.count = date_format if date_format in DAY_NUMBERS else None
        self.months: Months = {}
        self.manner: str | None = None
        self.doubt: str | None = None

    def read(self, table: pa.Table, *columns: str) -> list[tuple[pa.Array, pa.Array]]:
        """For each column its dates, and the cells that hold something else. `end` takes a period's last day."""
        cells = [
            table[name]
            if self.format
            else pc.replace_substring_regex(table[name], dates.TIME_OF_DAY, dates.WITHOUT_TIME)
            for name in columns
        ]
        distinct = [pc.unique(each).drop_null() for each in cells]
        if not self.format:
            self._settle([value for each in distinct for value in each.to_pylist()])
        found = []
        for name, own, values in zip(columns, cells, distinct, strict=True):
            texts = [None if is_missing(each) or each.casefold() in _OPEN else each for each in values.to_pylist()]
            days = [text and self._parse(text, name == "end") for text in texts]
            others = [None if day else text for text, day in zip(texts, days, strict=True)]
            places = pc.index_in(own, values)
            found.append((pa.array(days, pa.date32()).take(places), pa.array(others, pa.string()).take(places)))
        return found

    def _settle(self, values: Sequence[str]) -> None:
        if numeric := [value for value in values if (found := _numeric(value)) and not found[2][:4].isdigit()]:
            self.order = self.order or order_of(numeric)
            self.manner = self.order and _ORDERS[self.order]
        self.months, disputed = months_of(value for value in values if re.search(r"\d", value) and not _numeric(value))
        if disputed:
            month = calendar.month_name[self.months[disputed]]
            self.doubt = f"its month {disputed!r} was read as {month}, and is another in some languages"
        if numbers := [float(value) for value in values if _DAY_NUMBER.fullmatch(value)]:
            if not self.count:
                as_r = DAY_NUMBERS["r"] + dt.timedelta(max(numbers))
                self.count = "r" if dates.is_possible(as_r) else "excel"
                first = DAY_NUMBERS[self.count] + dt.timedelta(min(numbers))
                if dates.is_possible(DAY_NUMBERS["stata"] + dt.timedelta(max(numbers))):
                    self.doubt = (
                        f"its dates were read as {_COUNTS[self.count]}, so that {min(numbers):.0f} is {first}. If "
                        'another program wrote them, set input.date_format to "r", "excel" or "stata"'
                    )
            self.manner = _COUNTS[self.count]

    def _parse(self, value: str, last: bool) -> dt.date | None:
        if self.format:
            self.manner = self.format
            return dates.parse(value, [self.format]) or dates.parse(dates.hyphenated(value), dates.YEAR_FIRST[:1])
        if self.count and re.fullmatch(r"\d{1,5}(\.\d+)?", value) and not re.fullmatch(r"(19|20)\d\d", value):
            return DAY_NUMBERS[self.count] + dt.timedelta(int(float(value)))
        if re.fullmatch(r"-?(\d{9,10}|\d{12,13})", value):  # seconds or milliseconds since 1970
            return dt.datetime.fromtimestamp(int(value) / (1000 if len(value) > 11 else 1), dt.UTC).date()
        if found := _numeric(value):
            return dates.year_first(found[2]) or dates.parse(found[2], dates.BY_ORDER[self.order or "dmy"], last)
        return dates.year_first(dates.hyphenated(value), last) or dates.in_words(value, self.months, last)


def _numeric(value: str) -> re.Match[str] | None:
    return _NUMERIC.fullmatch(dates.hyphenated(value))


def order_of(values: Sequence[str]) -> str | None:
    """`dmy` or `mdy`, or None if it is all one. Raises SettingNeededError if the dates leave it open, or disagree."""
    numeric = {value: found for value in values if (found := _numeric(value))}
    read = {order: {value: _day(found, order) for value, found in numeric.items()} for order in dates.BY_ORDER}
    if _is_year_first(read):
        raise SettingNeededError(
            f'{next(iter(numeric))} could have the year first or last. Set input.date_format, such as "%y-%m-%d"'
        )
    only_dmy, only_mdy = (
        [value for value in numeric if read[one][value] and not read[other][value]]
        for one, other in (("dmy", "mdy"), ("mdy", "dmy"))
    )
    if min(len(only_dmy), len(only_mdy)) > _SLIPS * (len(only_dmy) + len(only_mdy)):
        raise SettingNeededError(f"its dates mix day first ({only_dmy[0]}) and month first ({only_mdy[0]})")
    if only_dmy or only_mdy:
        return "dmy" if len(only_dmy) > len(only_mdy) else "mdy"
    if all(re.search(r"\d\. ?\d", value) for value in numeric):  # nobody writes month.day.year
        return "dmy"
    if doubt := next((value for value in numeric if read["dmy"][value] != read["mdy"][value]), None):
        raise SettingNeededError(
            f'{doubt} could have the day or the month first. Set input.date_order to "dmy" or "mdy"'
        )
    return None


def _day(found: re.Match[str], order: str) -> dt.date | None:
    """None also if the English weekday before it is another."""
    day, weekday = dates.parse(found[2], dates.BY_ORDER[order]), (found[1] or "")[:3].title()
    return None if day and weekday in calendar.day_abbr and weekday != calendar.day_abbr[day.weekday()] else day


def _is_year_first(read: dict[str, dict[str, dt.date | None]]) -> bool:
    """Whether `21-03-04`, `21-03-05` and `21-03-09` would be a week one way, and years apart in any other."""
    spans = {}
    for order, days in read.items():
        known = [day for day in days.values() if day]
        spans[order] = (max(known) - min(known)).days if len(known) == len(days) else None
    others = [span for order, span in spans.items() if order != "ymd" and span is not None]
    return spans["ymd"] is not None and len(read["ymd"]) > 1 and all(span > 5 * spans["ymd"] for span in others)
