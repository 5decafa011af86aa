"""Calendar periods, which read `2008-10`, `2008-Q4` or `2008`, and the order of windows."""

import calendar
import datetime as dt
import re

CALENDAR = ("month", "quarter", "year")


def period_of(day: dt.date, length: str) -> str:
    """The name of the `month` or `quarter` that holds the day. Any other `length` gives its year."""
    return {"month": f"{day.year}-{day.month:02d}", "quarter": f"{day.year}-Q{(day.month + 2) // 3}"}.get(
        length, str(day.year)
    )


def span_of(period: str) -> tuple[dt.date, dt.date] | None:
    """The first and last day, or None for what is no calendar period."""
    parts = re.fullmatch(r"([12]\d{3})(?:-Q([1-4])|-(0[1-9]|1[0-2]))?", period.upper())
    if not parts:
        return None
    year = int(parts[1])
    first, last = (int(parts[2]) * 3 - 2, int(parts[2]) * 3) if parts[2] else (int(parts[3] or 1), int(parts[3] or 12))
    return dt.date(year, first, 1), dt.date(year, last, calendar.monthrange(year, last)[1])


def periods_between(first: dt.date, last: dt.date, length: str) -> list[str]:
    """Every period in order, from the one that holds `first` to the one that holds `last`, both included."""
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    return list(dict.fromkeys(period_of(dt.date(month // 12, month % 12 + 1, 1), length) for month in months))


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts `month2` before `month10`."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", name)]
