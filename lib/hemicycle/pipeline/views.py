"""The part of a study that a stage declares. The stage sees nothing else, and its key is a digest of that part."""

from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from hemicycle.pipeline.fingerprints import fingerprint
from hemicycle.pipeline.stage import Stage
from hemicycle.study.store.inputs import SIDE_TABLES, Inputs
from hemicycle.study.store.manifest import Codebook, Manifest
from hemicycle.study.study import Study

_ENTRIES = ("labels", "procedural", "merges", "unapplied")


def _rows(kind: str, study: Study) -> str | None:
    table = study.manifest.inputs.side_tables.get(kind)
    return table.copy.files[kind].digest if table else None


GIVEN: dict[str, Callable[[str, Study], Any]] = {
    "files": lambda _, study: study.manifest.inputs.files_digest,
    "label": lambda _, study: study.manifest.label,
    "name": lambda _, study: study.name,
    **dict.fromkeys(SIDE_TABLES, _rows),
    **dict.fromkeys(_ENTRIES, lambda kind, study: getattr(study.codebook, kind)),
}


def recipe_of(stage: Stage, study: Study) -> str:
    """A digest of the stage's version and settings. A result can be extended only under the recipe that made it."""
    return fingerprint(stage.version, sorted(_declared(stage, study).items()))


def key_for(stage: Stage, study: Study) -> str:
    """A digest of all that the stage could see of `study`, in which its needs must be current."""
    results = [(name, study.stages[name].digest) for name in _seen(stage, study)]
    given = [GIVEN[kind](kind, study) for kind in stage.given]
    return fingerprint(recipe_of(stage, study), stage.versions(), results, given)


def view_for(stage: Stage, study: Study, tallies: dict[str, Any]) -> Study:
    """`study` as the stage sees it. `tallies` is the cache that the run's stages share."""
    whole = study.manifest
    inputs = whole.inputs if "files" in stage.given else Inputs(is_update=whole.inputs.is_update)
    side_tables = {kind: table for kind, table in whole.inputs.side_tables.items() if kind in stage.given}
    manifest = Manifest(
        inputs=replace(inputs, side_tables=side_tables),
        stages={name: study.stages[name] for name in _seen(stage, study)},
        current=_seen(stage, study),
        label=whole.label if "label" in stage.given else None,
    )
    view: Any = Study(study.store, manifest, tallies)
    view.codebook = Codebook(**{kind: getattr(study.codebook, kind) for kind in _ENTRIES if kind in stage.given})
    view.settings = SimpleNamespace()
    for dotted, value in _declared(stage, study).items():
        section, _, key = dotted.rpartition(".")
        setattr(vars(view.settings).setdefault(section, SimpleNamespace()) if section else view.settings, key, value)
    return view


def _seen(stage: Stage, study: Study) -> list[str]:
    return [name for name in study.stages if name in stage.needs or name in stage.uses]


def _declared(stage: Stage, study: Study) -> dict[str, Any]:
    found = {}
    for dotted in stage.settings:
        section, _, key = dotted.partition(".")
        value = getattr(study.settings, section)
        found[dotted] = getattr(value, key) if key else value
    return found
