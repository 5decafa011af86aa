"""Which of a table's rows is its header, and which of its columns holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hemicycle.errors import HemicycleError, SettingNeededError
from hemicycle.sources.turns import OWN

HEADER_WITHIN = 30  # rows of titles and notes that may stand above the header
_ROW_NUMBERS = re.compile(r"Unnamed: \d+|__index_level_\d+__|\.\.\.1")  # what pandas and R call them
_VALUE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.*|.{100,}", re.S)


class NoHeaderError(HemicycleError):
    """The file is not a table of the kind asked for."""


@dataclass(frozen=True)
class Layout:
    """A kind of table. Names are compared without case, spaces or punctuation, and the earlier one wins."""

    names: Mapping[str, str]  # field -> its usual column names, separated by spaces
    required: Sequence[str]  # each is a field, or several joined by " or "
    chosen: Mapping[str, str] = field(default_factory=dict)  # field -> the column that the user named
    keeps_others: bool = False  # columns of no field come along, under their own names behind `OWN`
    setting: str | None = None  # the section in which the user can name columns
    also_kept: Sequence[str] = ()  # fields whose columns come along too
    required_of_sheets: Sequence[str] | None = None  # where a file has several, if that is more

    @cached_property
    def _usual(self) -> dict[str, list[str]]:
        return {name: list(map(_plain, usual.split())) for name, usual in self.names.items()}

    def match(self, header: Sequence[str]) -> dict[str, int]:
        """The place in `header` of each field that is there. The user's choices go first, then the usual names."""
        places = {_plain(cell[:100]): place for place, cell in reversed(list(enumerate(header)))}
        found = {name: places[_plain(cell)] for name, cell in self.chosen.items() if _plain(cell) in places}
        for name, usual in self._usual.items():
            free = [places[each] for each in usual if each in places and places[each] not in found.values()]
            if free and name not in self.chosen:
                found[name] = free[0]
        return found

    def fit(self, cells: Sequence[object]) -> int:
        """How much a row looks like the header. One that holds a date or a speech does not."""
        texts = [cell if isinstance(cell, str) else "" for cell in cells]
        found = self.match(texts)
        return 0 if self.missing(found) and any(map(_VALUE.fullmatch, texts)) else len(found)

    def header_among(self, rows: Sequence[Sequence[object]]) -> int:
        """The first row that has what is required and is as wide as the best fit. Titles above it are narrower."""
        best = max(range(len(rows)), key=lambda place: (self.fit(rows[place]), _width(rows[place]) > 1, -place))
        for place, row in enumerate(rows[:best]):
            found = self.match([cell if isinstance(cell, str) else "" for cell in row])
            if not self.missing(found) and _width(row) >= _width(rows[best]):
                return place
        return best

    def missing(self, found: Mapping[str, int]) -> list[str]:
        """The entries of `required` that no field in `found` meets."""
        return [each for each in self.required if not any(name in found for name in each.split(" or "))]

    def lack_of(self, name: str, header: Sequence[str]) -> str:
        """In words, that the header has no column for a field."""
        advice = f" Name it with {self.setting}.{name}." if self.setting else ""
        if name in self.chosen:
            advice = f" {self.setting}.{name} is {self.chosen[name]!r}."
        return f"it has no column for {name}; its columns are {_shown(header)}.{advice}"

    def columns(self, header: Sequence[str]) -> dict[str, int]:
        """Each field's place in `header`, or an error that says what is lacking."""
        found = self.match(header)
        if missing := self.missing(found):
            raise NoHeaderError(self.lack_of(missing[0].split(" or ")[0] if self.setting else missing[0], header))
        unmet = [name for name in self.chosen if name not in found]
        if unmet and "text" in found:  # a table without text may hold any part of what describes the speeches
            name = unmet[0]
            raise SettingNeededError(
                f"{self.setting}.{name} is {self.chosen[name]!r}, but its columns are {_shown(header)}"
            )
        for name, place in found.items():
            if [cell.strip() for cell in header].count(header[place].strip()) > 1:
                raise HemicycleError(f"two columns are called {header[place]!r}, so either could be the {name}")
        taken = {place for name, place in found.items() if name not in self.also_kept}
        for place, cell in enumerate(map(str.strip, header) if self.keeps_others else ()):
            if place not in taken and not _ROW_NUMBERS.fullmatch(cell) and (cell or place):
                is_distinct = cell and OWN + cell not in found
                found[OWN + (cell if is_distinct else f"{cell or 'column'} {place + 1}")] = place
        return found


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _shown(header: Sequence[str]) -> str:
    return ", ".join(repr(cell[:30]) for cell in header[:25])


def _width(row: Sequence[object]) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell not in (None, "")), default=0)
