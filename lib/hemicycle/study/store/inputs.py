"""What a study was given: the places and files of the record, dataframes, and the side tables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from hemicycle.keys import key_of
from hemicycle.study.store.files import Output

FRAME = "dataframe"
SIDE_TABLES = ("roster", "terms", "events")


class HeldFile(NamedTuple):
    """A file as it was when the study took it in."""

    name: str  # the path from its place's folder, and its speeches' `source`
    size: int
    stamp: str  # changes whenever the file is written
    digest: str  # changes only with its content
    arrival: int = 0  # 0, or the number of the update that brought this content; of two copies, the later counts


@dataclass(frozen=True)
class Place:
    """A file, folder or glob that was given as input, and the files that the study has from it."""

    location: str
    depth: int  # how many of the location's last parts the files' names cover
    files: list[HeldFile]

    def uri(self, name: str) -> str:
        """Where the file of that name is, or was."""
        return f"{self.location.rsplit('/', self.depth)[0]}/{name}"


@dataclass(frozen=True)
class Frame:
    """A dataframe, or a partition of one, of which the study keeps a copy."""

    copy: Output[None]
    arrival: int = 0


@dataclass(frozen=True)
class SideTable:
    """A roster, terms or events. The copy has the rows, and the files' own bytes to read them from again."""

    locations: list[str]
    copy: Output[None]
    date_order: str | None  # with which the rows were read
    former: list[str] = field(default_factory=list)  # where earlier ones lay; such files are no speeches either


class RecordFile(NamedTuple):
    """A file or dataframe of the record, with a key that stays for as long as its name and content do."""

    key: str
    uri: str  # for a dataframe, the path of its copy within the study
    held: HeldFile
    copy: Output[None] | None = None


@dataclass(frozen=True)
class Inputs:
    """In a stored manifest, locations are relative to the study where they can be."""

    places: list[Place] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    side_tables: dict[str, SideTable] = field(default_factory=dict)
    is_update: bool = False  # the record's last change was an update, so the models are to be extended

    @cached_property
    def files(self) -> list[RecordFile]:
        """In an order that does not depend on how they were listed, or on when they came."""
        found, seen = [], Counter[tuple[str, str]]()
        for uri, held, copy in sorted(self._entries(), key=lambda entry: (entry[0], entry[1].arrival)):
            seen[held.name, held.digest] += 1
            found.append(RecordFile(f"{held.digest}.{seen[held.name, held.digest]}.{held.name}", uri, held, copy))
        return found

    @cached_property
    def files_digest(self) -> str:
        """Moving or touching a file leaves it as it is."""
        return key_of([(file.key, file.held.arrival) for file in self.files])

    def copies(self) -> list[Output]:
        """The study's own copies of the dataframes and side tables."""
        return [frame.copy for frame in self.frames] + [table.copy for table in self.side_tables.values()]

    def _entries(self) -> Iterator[tuple[str, HeldFile, Output[None] | None]]:
        for place in self.places:
            folder = place.uri("")
            yield from ((folder + file.name, file, None) for file in place.files)
        for frame in self.frames:
            sums = frame.copy.files[FRAME]
            yield frame.copy.path(FRAME), HeldFile(FRAME, sums.size, "", sums.digest, frame.arrival), frame.copy
