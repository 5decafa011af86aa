"""The stages, what each needs, and the keys that tell whether its stored result is still current."""

from dataclasses import dataclass
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.study.store.manifest import Manifest


@dataclass(frozen=True)
class Stage:
    name: str
    needs: tuple[str, ...]
    settings: tuple[str, ...]  # sections, or single dotted keys
    cumulative: bool = False  # an update builds on its last result, where other stages start from their inputs
    optional: bool = False  # runs only when asked for by name
    codebook: tuple[str, ...] = ()  # the kinds of entry that it depends on
    version: int = 1  # raise it when the stage's results change


MODEL_STAGES = {"nmf": "dynamic", "lda": "lda"}  # the stage that makes each model's topics
NO_THEME = "D00"  # the topic of speeches that the measuring pass finds no theme in
STAGES = {
    stage.name: stage
    for stage in [
        Stage("ingest", (), ("input", "columns", "parties", "speeches"), True),
        Stage("text", ("ingest",), ("text", "sparknlp", "windows.length", "windows.min_speeches"), True),
        Stage("windows", ("text",), ("seed", "windows.k", "vectors"), True, version=2),
        Stage("dynamic", ("windows",), ("seed", "dynamic"), True, version=2),
        Stage("lda", ("text",), ("seed", "lda", "vectors"), True),
        Stage("tallies", ("dynamic", "lda"), (), True, version=2),
        Stage("trends", ("tallies",), ("trends",), codebook=("procedural", "merges"), version=2),
        Stage("networks", ("tallies",), ("seed", "networks"), codebook=("procedural", "merges"), version=2),
        Stage("findings", ("trends",), ()),
        Stage("contest", ("windows",), ("contest", "lda.max_sweeps", "lda.tolerance"), optional=True),
        Stage("robustness", ("networks",), ("robustness",), optional=True),
        Stage("regression", ("findings",), ("regression",), optional=True),
        Stage("report", ("findings", "networks"), ("report",), codebook=("labels", "unapplied")),
    ]
}


def stages_until(last: str | None, *also: str) -> list[Stage]:
    """These stages and all that they need, in order. By default the last is the report."""
    wanted = {last or "report", *also}
    if unknown := wanted - set(STAGES):
        raise HemicycleError(f"There is no stage {unknown.pop()!r}. The stages are: {', '.join(STAGES)}.")
    for stage in reversed(STAGES.values()):
        if stage.name in wanted:
            wanted.update(stage.needs)
    return [stage for stage in STAGES.values() if stage.name in wanted]


def settings_of(stage: Stage, manifest: Manifest) -> dict[str, Any]:
    found = {}
    for dotted in stage.settings:
        section, _, key = dotted.partition(".")
        found[dotted] = manifest.settings[section][key] if key else manifest.settings[section]
    return found


def stage_keys(manifest: Manifest) -> list[dict[str, str]]:
    """For each delivery in the history, the key that each stage has once that delivery is in."""
    steps: list[dict[str, str]] = []
    given = ""
    for delivery in manifest.history:
        keys: dict[str, str] = {}
        files = [(name, digest) for _, name, _, _, digest in delivery.files]
        given = key_of(given, files, delivery.given.get("roster"), delivery.given.get("terms"))
        for name, stage in STAGES.items():
            before = steps[-1][name] if steps and stage.cumulative and not delivery.refit else None
            needs = [keys[need] for need in stage.needs] or given
            entries = [manifest.codebook.get(kind) for kind in stage.codebook]
            shown = _also_shown(manifest, keys) if name == "report" else None
            keys[name] = key_of(name, stage.version, settings_of(stage, manifest), needs, before, entries, shown)
        steps.append(keys)
    return steps


def _also_shown(manifest: Manifest, keys: dict[str, str]) -> list[Any]:
    """The report has the events and the study's label too, and the optional stages that are current."""
    optional = [
        record.key for name, record in manifest.stages.items() if STAGES[name].optional and record.key == keys[name]
    ]
    return [sorted(optional), [delivery.given.get("events") for delivery in manifest.history], manifest.label]


def current_stages(manifest: Manifest) -> list[str]:
    """The stored stages that fit the study's inputs and settings. The others are stale."""
    keys = stage_keys(manifest)[-1] if manifest.history else {}
    return [name for name in STAGES if name in manifest.stages and manifest.stages[name].key == keys.get(name)]
