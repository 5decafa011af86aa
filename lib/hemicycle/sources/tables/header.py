"""Which of a table's columns holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from hemicycle.errors import HemicycleError, SettingNeededError

HEADER_WITHIN = 30  # rows of titles and notes that may stand above the header


class NoHeaderError(HemicycleError):
    """The file is not a table of the kind asked for."""


@dataclass(frozen=True)
class Layout:
    """A kind of table. Names are compared without case, spaces or punctuation, and the earlier one wins."""

    names: Mapping[str, str]  # field -> its usual column names, separated by spaces
    required: Sequence[str]  # each is a field, or several joined by " or "
    chosen: Mapping[str, str] = field(default_factory=dict)  # field -> the column that the user named
    keeps_others: bool = False  # columns of no field come along, under their own names behind a `+`
    setting: str | None = None  # the section in which the user can name columns

    def match(self, header: Sequence[str]) -> dict[str, int]:
        """The place in `header` of each field that is there. The user's choices go first, then the usual names."""
        plain = [_plain(cell) for cell in header]
        found = {name: plain.index(_plain(cell)) for name, cell in self.chosen.items() if _plain(cell) in plain}
        for name, usual in self.names.items():
            places = [plain.index(each) for each in map(_plain, usual.split()) if each in plain]
            places = [place for place in places if place not in found.values()]
            if places and name not in self.chosen:
                found[name] = places[0]
        return found

    def fit(self, cells: Sequence[object]) -> int:
        """How much a row looks like the header."""
        return len(self.match([cell[:100] if isinstance(cell, str) else "" for cell in cells]))

    def missing(self, found: Mapping[str, int]) -> list[str]:
        """The entries of `required` that no field in `found` meets."""
        return [each for each in self.required if not any(name in found for name in each.split(" or "))]

    def columns(self, header: Sequence[str]) -> dict[str, int]:
        """Each field's place in `header`, or an error that says what is lacking."""
        found = self.match(header)
        shown = ", ".join(repr(cell[:30]) for cell in header[:25])
        unmet = [name for name in self.chosen if name not in found]
        if missing := self.missing(found):
            advice = f" Name it with {self.setting}.{missing[0]}." if self.setting else ""
            if missing[0] in unmet:
                advice = f" {self.setting}.{missing[0]} is {self.chosen[missing[0]]!r}."
            raise NoHeaderError(f"it has no column for {missing[0]}; its columns are {shown}.{advice}")
        if unmet:
            name = unmet[0]
            raise SettingNeededError(f"{self.setting}.{name} is {self.chosen[name]!r}, but its columns are {shown}")
        for name, place in found.items():
            if [cell.strip() for cell in header].count(header[place].strip()) > 1:
                raise HemicycleError(f"two columns are called {header[place]!r}, so either could be the {name}")
        for place, cell in enumerate(header if self.keeps_others else ()):
            if place not in found.values():
                is_distinct = cell.strip() and f"+{cell.strip()}" not in found
                found[f"+{cell.strip()}" if is_distinct else f"+{cell.strip() or 'column'} {place + 1}"] = place
        return found


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
