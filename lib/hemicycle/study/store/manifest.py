"""Manifests: each names a whole state of the study, and a commit creates the next one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import msgspec

from hemicycle.errors import DamagedError, HemicycleError
from hemicycle.layout import DATA, MANIFESTS
from hemicycle.study.store.files import Output, Store
from hemicycle.study.store.format_1 import from_format_1
from hemicycle.study.store.inputs import Inputs

FORMAT = 2
_IS_KEYED = re.compile(r"/[0-9a-f]{20}$")  # whatever else lies there is not ours to remove


@dataclass(frozen=True)
class StageRecord:
    """A stage as it was last built."""

    version: int
    recipe: str | None  # of its version and settings. Empty: it is to be built afresh. None: it is of format 1
    key: str  # of its recipe and all that it read
    digest: str  # of its result, which is all that later stages' keys know of it
    result: dict[str, Any]
    outputs: list[Output[None]]  # all that the result refers to
    is_extended: bool = False  # it was built on its earlier self, so its inputs alone would not give it again
    seconds: float = 0.0

    @property
    def summary(self) -> str:
        """What the run said of it."""
        return self.result["summary"]


@dataclass(frozen=True)
class Codebook:
    """What the user's entries come to. They name topics by id, so they hold only for the fit that they match."""

    labels: dict[str, str] = field(default_factory=dict)
    procedural: list[str] = field(default_factory=list)
    merges: dict[str, str] = field(default_factory=dict)  # each merged topic's last target
    unapplied: list[str] = field(default_factory=list)
    file: str | None = None  # the digest of codebook.csv
    tallies: str | None = None  # the key of that stage


@dataclass(frozen=True)
class Undo:
    """The way back from a change."""

    number: int  # of the manifest before it
    change: str  # in words
    codebook: bytes | None = None  # the file as the change found it, if the change rewrote it


@dataclass
class Manifest:
    """Its parts are replaced, never changed, so copies may share them."""

    format: int = FORMAT
    number: int = 0
    home: str = ""  # where the study lay, to find its inputs by if it has moved without them
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: Inputs = field(default_factory=Inputs)
    stages: dict[str, StageRecord] = field(default_factory=dict)
    planned: list[str] = field(default_factory=list)  # the stages of a whole run, and the optional ones that it has
    # The stages that fitted the inputs and settings at the commit. Readers trust it, so that a later release, whose
    # keys may differ, still opens every table.
    current: list[str] = field(default_factory=list)
    codebook: Codebook = field(default_factory=Codebook)
    topic_map: Output[None] | None = None  # from the ids before the last refit to those after
    label: str | None = None  # shown with the results, as for a simulated parliament
    undo: Undo | None = None

    def copy(self) -> "Manifest":
        """One in which stages can be replaced without touching this."""
        return replace(self, stages=dict(self.stages))

    def folders(self) -> set[str]:
        """Those of all the outputs that this state needs."""
        outputs = [output for stage in self.stages.values() for output in stage.outputs] + self.inputs.copies()
        return {output.folder for output in [*outputs, self.topic_map] if output}


@dataclass
class _Header:
    format: int


def manifest_path(number: int) -> str:
    """Where the manifest of that number lies in the study."""
    return f"{MANIFESTS}/{number:08d}.json"


def manifest_numbers(store: Store) -> list[int]:
    """Those of the manifests that the study keeps, the latest last."""
    stems = (name.removesuffix(".json") for name in store.names_in(MANIFESTS))
    return [int(stem) for stem in stems if stem.isdecimal()]


def read_manifest(store: Store, number: int) -> Manifest:
    """In today's form, whichever format it was written in. Raises DamagedError if it cannot be made out."""
    data = store.get(manifest_path(number))
    try:
        written_in = msgspec.json.decode(data, type=_Header).format
        if written_in > FORMAT:
            raise HemicycleError(
                f"{store.location} has format {written_in}, and this hemicycle reads up to {FORMAT}. Upgrade it."
            )
        if written_in == 1:
            return msgspec.convert(from_format_1(msgspec.json.decode(data), store), Manifest)
        return msgspec.json.decode(data, type=Manifest)
    except msgspec.DecodeError as error:
        raise DamagedError(
            f"{store.locate(manifest_path(number))} is damaged ({error}). Nothing was changed. Restore it from a "
            f"backup, or give up the change that it records with: hemicycle undo {store.location}"
        ) from None


def latest_manifest(store: Store) -> Manifest | None:
    """The study's state, or None before its first commit. Commits are whole, so a bad one is never passed over."""
    numbers = manifest_numbers(store)
    return read_manifest(store, numbers[-1]) if numbers else None


def commit(store: Store, manifest: Manifest) -> int:
    """Create the next manifest and return its number, unless another writer has committed since `manifest` was read."""
    number = manifest.number + 1
    with suppress(FileExistsError):
        if max(manifest_numbers(store), default=0) == manifest.number:
            store.create(manifest_path(number), msgspec.json.encode(replace(manifest, number=number, format=FORMAT)))
            return number
    raise HemicycleError(f"Another run changed {store.location} while this one was working. Run it again.")


def earlier_states(store: Store, manifest: Manifest) -> Iterator[Manifest]:
    """Those that one `undo` after another would reach."""
    while manifest.undo and store.exists(manifest_path(manifest.undo.number)):
        try:
            yield (manifest := read_manifest(store, manifest.undo.number))
        except DamagedError:
            return


def clean_up(store: Store, current: Manifest, previous: Manifest, undo_steps: int) -> None:
    """Remove what no state in reach refers to. The previous one is spared for those who are still reading it."""
    states = [current, previous, *islice(earlier_states(store, current), undo_steps)]
    kept = {folder for state in states for folder in state.folders()}
    folders = [f"{DATA}/{kind}/{key}" for kind in store.names_in(DATA) for key in store.names_in(f"{DATA}/{kind}")]
    numbers = set(manifest_numbers(store)) - {state.number for state in states}
    for path in [
        *map(manifest_path, numbers),
        *(each for each in folders if each not in kept and _IS_KEYED.search(each)),
    ]:
        store.remove(path)
