"""Manifests: each names a whole state of the study, and a commit creates the next one."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.layout import DATA, MANIFESTS
from hemicycle.study.store.files import Output, Store

FORMAT = 2
_IS_KEYED = re.compile(r"/[0-9a-f]{20}$")  # whatever else lies there is not ours to remove


@dataclass(frozen=True)
class Delivery:
    """The files given to the first run, or to one update."""

    inputs: list[str]  # absolute paths, globs or URIs, as given
    files: list[list[Any]] = field(default_factory=list)  # what they held: rows of `sources.listing.InputFile`
    given: dict[str, str] = field(default_factory=dict)  # roster, terms, events, dataframes -> the study's copy
    refit: bool = False  # everything was fitted afresh at this point


@dataclass(frozen=True)
class StageRecord:
    key: str
    outputs: list[Output]
    summary: str
    facts: dict[str, Any]
    seconds: float = 0.0


@dataclass
class Manifest:
    number: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    history: list[Delivery] = field(default_factory=list)
    stages: dict[str, StageRecord] = field(default_factory=dict)
    # The stages that fitted the inputs and settings at the commit. Readers trust it, so that a later release, whose
    # keys may differ, still opens every table.
    current: list[str] = field(default_factory=list)
    codebook: dict[str, Any] = field(default_factory=dict)  # the user's entries, as they apply to the topics
    topic_map: Output | None = None  # from the ids before the last refit to those after
    label: str | None = None  # shown with the results, as for a simulated parliament
    format: int = FORMAT

    def copy(self) -> Manifest:
        """Deliveries and stages are replaced, never changed, so the copy may share them."""
        return replace(self, history=list(self.history), stages=dict(self.stages))

    def folders(self) -> set[str]:
        given = {folder for delivery in self.history for folder in delivery.given.values()}
        return (
            given
            | ({self.topic_map.folder} if self.topic_map else set())
            | {output.folder for stage in self.stages.values() for output in stage.outputs}
        )


def read_given(store: Store, history: list[Delivery], kind: str) -> list[dict[str, Any]]:
    """The rows of the last such file that was given, if any."""
    folders = [folder for delivery in history if (folder := delivery.given.get(kind))]
    return store.read(f"{folders[-1]}/{kind}.parquet").to_pylist() if folders else []


def latest_manifest(store: Store) -> Manifest | None:
    """The last whole manifest. One that a killed writer left half-written was never a commit."""
    for number in reversed(_numbers(store)):
        try:
            fields = json.loads(store.get(_path(number)))
        except (ValueError, FileNotFoundError):
            continue
        if fields["format"] > FORMAT:
            raise HemicycleError(
                f"{store.root} has format {fields['format']}, and this hemicycle reads up to {FORMAT}. Upgrade it."
            )
        return _parse(_from_format_1(fields) if fields["format"] == 1 else fields)
    return None


def commit(store: Store, manifest: Manifest) -> None:
    """Create the next manifest, unless another writer has committed since `manifest` was read."""
    refusal = HemicycleError(f"Another run changed {store.root} while this one was working. Run it again.")
    number = max(_numbers(store), default=0) + 1
    if number != manifest.number + 1 and (last := latest_manifest(store)) and last.number != manifest.number:
        raise refusal
    data = json.dumps(vars(manifest) | {"number": number}, default=vars).encode()
    store.fs.makedirs(store.locate(MANIFESTS), exist_ok=True)
    try:
        mode = "wb" if "hdfs" in store.fs.protocol else "xb"  # its client cannot create only if absent
        with store.fs.open(store.locate(_path(number)), mode) as file:
            file.write(data)
    except FileExistsError:
        raise refusal from None
    manifest.number = number


def clean_up(store: Store, current: Manifest, previous: Manifest) -> None:
    """Remove what neither state refers to. The previous one is spared for those who are still reading it."""
    kept = current.folders() | previous.folders()
    folders = [f"{DATA}/{kind}/{key}" for kind in store.names_in(DATA) for key in store.names_in(f"{DATA}/{kind}")]
    manifests = [_path(number) for number in _numbers(store) if number not in (previous.number, current.number)]
    for path in manifests + [folder for folder in folders if folder not in kept and _IS_KEYED.search(folder)]:
        store.remove(path)


def _path(number: int) -> str:
    return f"{MANIFESTS}/{number:08d}.json"


def _numbers(store: Store) -> list[int]:
    stems = (name.removesuffix(".json") for name in store.names_in(MANIFESTS))
    return [int(stem) for stem in stems if stem.isdecimal()]


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Its tables stay as they were made, with shares of the themes' words and no doubts, until it is run again."""
    settings, stages = fields["settings"], fields["stages"]
    if settings.get("dynamic", {}).get("scoring") == "blended":
        settings["dynamic"]["scoring"] = "measured"
    settings.setdefault("trends", {})["share_of"] = "all"
    for stage, facts in {"tallies": {"doubts": {}}, "trends": {"share_of": "themes"}}.items():
        if stage in stages:
            stages[stage]["facts"] |= facts
    return fields


def _parse(fields: dict[str, Any]) -> Manifest:
    history = [Delivery(**delivery) for delivery in fields["history"]]
    stages = {
        name: StageRecord(**stage | {"outputs": [Output(**output) for output in stage["outputs"]]})
        for name, stage in fields["stages"].items()
    }
    topic_map = fields["topic_map"] and Output(**fields["topic_map"])
    return replace(Manifest(**fields), history=history, stages=stages, topic_map=topic_map)
