"""The turns as the readers gave them. The study keeps them, so that it needs a file again only if that changes."""

from dataclasses import dataclass, field
from typing import Any

from hemicycle.study.store.files import Output


@dataclass(frozen=True)
class ReadFile:
    """What came of one file, or of one within an archive."""

    name: str
    format: str | None = None  # None if it could not be read
    problem: tuple[str, str] | None = None  # `corrupt` or `skipped`, and the cause
    dated: int = 0  # its turns that have a date
    parties: dict[str, str] = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    account: str = ""  # of how it was read
    doubt: str | None = None  # a guess that reading it took
    lack_of_text: str | None = None  # in words, for a table that can only describe the speeches of another
    is_bare: bool = False  # most of its speeches have an id, and lack a date or a speaker
    is_set_aside: bool = False  # it was read, and so has a number in its batch, but does not count


@dataclass(frozen=True)
class Batch:
    """One task's reading of many files. Its tables' column `file` counts those that could be read."""

    output: Output[list[ReadFile]]
    owners: list[str | None]  # for each, the key of the input file that it is or lies in; None once that is replaced
    options: dict[str, Any]  # the settings `input` and `columns` that it was read with
    versions: dict[str, int]  # of the readers

    def held(self) -> list[tuple[str, ReadFile]]:
        """The files that still count, with their owners."""
        return [(owner, read) for owner, read in zip(self.owners, self.output.result, strict=True) if owner]
