"""The date in a file's name."""

import datetime as dt
import re
from typing import NamedTuple

from hemicycle.languages import LANGUAGES
from hemicycle.sources.tables import dates
from hemicycle.sources.tables.date_column import order_of
from hemicycle.sources.tables.months import months_of

_DAY = re.compile(
    r"""(?<!\d)(?:
        \d{4}([-_./])\d\d?\1\d\d? | \d{8} | (?P<numeric>\d\d?([-_.])\d\d?\3\d{4})
      | (?P<words>\d\d?(?:st|nd|rd|th|\.)?[-_ ]?[^\W\d_]{3,}[-_ ,.]*\d{4}
        | [^\W\d_]{3,}[-_ .]?\d\d?(?:st|nd|rd|th)?[-_ ,]+\d{4} | \d{4}[-_ ][^\W\d_]{3,}[-_ ]\d\d?)
    )(?!\d)""",
    re.X,
)
_PERIOD = re.compile(r"(?<!\d)(?:1[7-9]|20)\d\d(?:[-_](?:0[1-9]|1[0-2]))?(?!\d)")


class Named(NamedTuple):
    """A date, and why it may not be that of the speeches."""

    date: dt.date | None = None
    doubt: str | None = None


def day_in_name(path: str, order: str | None) -> Named:
    """The first in the file's own name, or else the last in its path. Raises SettingNeededError for `04-03-2021`."""
    own, in_path = ([day for day in _days(each, order) if day] for each in (path.rpartition("/")[2], path))
    if len(set(own)) > 1:
        return Named(own[0], f"its name has several dates, and its speeches got the first, {own[0]}")
    return Named(next(iter(own or in_path[::-1]), None))


def period_in_name(path: str) -> Named:
    """The first day of the one month or year in the file's own name."""
    periods = _PERIOD.findall(path.rpartition("/")[2])
    if len(periods) != 1 or not (day := dates.iso_date(periods[0])) or not dates.is_possible(day):
        return Named()
    return Named(day, f"it has no column of dates, and its name says only {periods[0]}, so its speeches got {day}")


def _days(name: str, order: str | None) -> list[dt.date | None]:
    days, place = [], 0
    while found := _DAY.search(name, place):
        if found["numeric"]:
            own = order or order_of([found[0].replace("_", "-")]) or "dmy"
            day = dates.parse(dates.hyphenated(found[0]), dates.BY_ORDER[own])
        elif found["words"]:
            day = dates.in_words(found[0], months_of([found[0]], LANGUAGES)[0])
        else:
            day = dates.year_first(dates.hyphenated(found[0]))
        days.append(day if day and dates.is_possible(day) and day.year >= 1700 else None)
        place = found.end() if days[-1] else found.start() + 1
    return days
