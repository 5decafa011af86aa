"""One date as people spell it. A time of day is dropped as written, never moved to another zone."""

import calendar
import datetime as dt
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from hemicycle.sources.tables.months import Months, words_in

TIME_OF_DAY = r"(\d)(?:[T ,]+\d\d?[:h]\d\d.*?( [12]\d\d\d)?|T\d.*|Z|\+\d\d:?\d\d)$"
WITHOUT_TIME = r"\1\2"  # the date's last digit before it, and any year after it
# Separators are made hyphens before these are tried.
YEAR_FIRST = ("%Y-%m-%d", "%Y-%m", "%Y", "%m-%Y")
BY_ORDER = {"dmy": ("%d-%m-%Y", "%d-%m-%y"), "mdy": ("%m-%d-%Y", "%m-%d-%y"), "ymd": ("%y-%m-%d",)}
_EARLIEST = 1500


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
    if text[:4].isdigit() and (day := year_first(hyphenated(text), last)):
        return day
    raise ValueError(f"{text!r} is not a date")


def hyphenated(text: str) -> str:
    """Less any time of day, and with a hyphen between its parts."""
    return "-".join(re.findall(r"[^-/.,_\s]+", re.sub(TIME_OF_DAY, WITHOUT_TIME, text)))


def year_first(text: str, last: bool = False) -> dt.date | None:
    """`text` is hyphenated, or has eight digits. With `last`, a month or a year stands for its last day."""
    with suppress(ValueError):
        if "W" not in text:  # a week is no day
            return dt.date.fromisoformat(text)
    return parse(text, YEAR_FIRST, last)


def parse(text: str, formats: Iterable[str], last: bool = False) -> dt.date | None:
    """By the first format that fits. A year of two digits is the latest that is not in the future.

    With `last` the date ends a spell, and so may be some years ahead.
    """
    for each in formats:
        try:
            day = dt.datetime.strptime(text, each).date()
        except ValueError:
            continue
        if "%y" in each:
            latest = dt.date.today() + dt.timedelta(3653 * last)
            day = next(own for century in (2000, 1900) if (own := _in_century(day, century)) <= latest)
        if last and "%d" not in each:
            month = 12 if each == "%Y" else day.month
            day = dt.date(day.year, month, calendar.monthrange(day.year, month)[1])
        return day
    return None


def in_words(text: str, months: Months, last: bool = False) -> dt.date | None:
    """A date whose month is named. Other words, such as a weekday, are passed over."""
    text = re.sub(r"\d\d?:\d\d(:\d\d)?( ?[-+]\d{4})?", " ", text)
    named = [months[word] for word in words_in(text) if word in months]
    numbers = re.findall(r"\d+", text)
    if not named:  # as in 2021年3月31日
        return year_first("-".join(numbers)) if len(numbers) == 3 and words_in(text) else None
    # `mar` is also a Tuesday, which comes before the month.
    return parse("-".join([str(named[-1]), *numbers]), ("%m-%d-%Y", "%m-%Y-%d", "%m-%d-%y", "%m-%Y"), last)


def is_possible(day: dt.date) -> bool:
    """Whether a parliament could have sat on it by now, in any time zone."""
    return day.year >= _EARLIEST and day <= dt.date.today() + dt.timedelta(1)


def _in_century(day: dt.date, century: int) -> dt.date:
    return day if day.year // 100 == century // 100 else day.replace(year=century + day.year % 100)
