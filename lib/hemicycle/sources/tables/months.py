"""The names of months, in whichever language a column of dates is written. They are dateparser's."""

import calendar
import importlib
import re
from collections.abc import Iterable
from functools import cache

from hemicycle.sources.labels.names import plain_words

_ENGLISH = [name.lower() for name in calendar.month_name[1:]]
_WEEKDAYS = [name.lower() for name in calendar.day_name]
Months = dict[str, int]


def words_in(date: str) -> list[str]:
    """Without case or accents."""
    return re.findall(r"[^\W\d]+", " ".join(plain_words(date)))


def months_of(dates: Iterable[str], among: Iterable[str] | None = None) -> tuple[Months, str | None]:
    """Those of the language that names a month in most of the dates, and any name on which a rival as good differs."""
    spelt = {frozenset(words) for date in dates if (words := words_in(date))}
    known = {*_english(), *(name[:size] for name in _WEEKDAYS for size in (3, None))}
    if all(word in known or len(word) < 3 for words in spelt for word in words):
        return _english(), None
    from dateparser.data import language_order  # slow to import, and few files need it

    languages = [_names(code) for code in language_order if among is None or code in among]
    fits = [
        (sum(bool(months.keys() & words) for words in spelt), sum(len({*months, *days} & words) for words in spelt))
        for months, days in languages
    ]
    most = max(fits)
    best, *rivals = [months for (months, _), fit in zip(languages, fits, strict=True) if fit == most]
    used = sorted({word for words in spelt for word in words} & best.keys())
    return best, next((word for word in used if any(each.get(word, best[word]) != best[word] for each in rivals)), None)


@cache
def _english() -> Months:
    return {short: number for number, name in enumerate(_ENGLISH, 1) for short in (name, name[:3], name[:4])}


@cache
def _names(code: str) -> tuple[Months, set[str]]:
    """A language's months, and its weekdays."""
    info = importlib.import_module(f"dateparser.data.date_translation_data.{code}").info
    months = ((words_in(name), number) for number, month in enumerate(_ENGLISH, 1) for name in info[month])
    weekdays = {word for day in _WEEKDAYS for name in info[day] for word in words_in(name)}
    return {words[-1]: number for words, number in months if words and len(words[-1]) > 2}, weekdays
