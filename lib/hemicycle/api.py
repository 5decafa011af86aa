"""`run` and `update`: the two ways in which a study changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.pipeline.history import paths_of, receive, with_update
from hemicycle.pipeline.id_map import write_topic_map
from hemicycle.pipeline.runner import open_pipeline
from hemicycle.plan import MODEL_STAGES, stages_until
from hemicycle.progress import Reporter
from hemicycle.settings import resolve_settings
from hemicycle.sources.files.listing import absolute, check_exist, existing
from hemicycle.study.store.files import Store
from hemicycle.study.study import Study, load

Location = str | Path


def run(
    inputs: Any = None,
    out: Location = "study",
    *,
    preset: str | None = None,
    config: Location | None = None,
    settings: Mapping[str, Any] | None = None,
    roster: Location | Sequence[Location] | None = None,
    terms: Location | None = None,
    events: Location | None = None,
    until: str | None = None,
    master: str | None = None,
    also: Sequence[str] = (),
    label: str | None = None,
    quiet: bool = False,
) -> Study:
    """Run every stage that is missing or stale, and return the study.

    `inputs` is a path, glob or URI, a list of them, or a pandas, Arrow or Spark dataframe. `settings` takes dotted
    keys, as in `{"windows.k": [4, 10]}`, and overrules `config`, which overrules `preset`. Without `inputs`, the
    study keeps its files and settings, and whatever else is given changes them. `also` names optional stages to
    add: `contest`, `robustness` or `regression`. `label` is a notice to show with the results.
    """
    stages_until(until, *also)
    base = load(out).manifest.settings if inputs is None else None
    resolved = resolve_settings(preset, config, settings, base)
    beside = {"roster": roster, "terms": terms, "events": events}
    check_exist([path for each in (inputs, *beside.values()) if each is not None for path in paths_of(each) or ()])
    if resolved.input.format:
        from hemicycle.sources.reading import check_format

        check_format(resolved.input.format)
    with open_pipeline(Store(absolute(out)), Reporter(quiet), master) as pipeline:
        manifest = pipeline.manifest
        delivery = receive(
            pipeline.store, manifest.history, [] if inputs is None else inputs, beside, resolved.input.date_order
        )
        if inputs is None and not manifest.history:
            raise HemicycleError(f"{out} has no input yet. Name the files to read.")
        if len(manifest.history) > 1:
            manifest.history = with_update(manifest.history, delivery)
        elif inputs is None:
            manifest.history = [replace(manifest.history[0], given=manifest.history[0].given | delivery.given)]
        else:
            manifest.history = [delivery]
        manifest.settings = resolved.model_dump(mode="json")
        manifest.label = label or (manifest.label if inputs is None else None)
        pipeline.run(until, also)
        if any(manifest.stages.get(name) != pipeline.stored.stages.get(name) for name in MODEL_STAGES.values()):
            manifest.topic_map = None  # its new ids are those of a fit that is gone
    return load(out)


def update(
    study: Location,
    inputs: Any = None,
    *,
    refit: bool = False,
    roster: Location | Sequence[Location] | None = None,
    terms: Location | None = None,
    events: Location | None = None,
    until: str | None = None,
    master: str | None = None,
    quiet: bool = False,
) -> Study:
    """Add new or changed files, and leave earlier results as they are. With `refit`, fit everything afresh.

    Without `inputs`, look again in the places that the study was read from.
    """
    stages_until(until)
    with open_pipeline(load(study).store, Reporter(quiet), master) as pipeline:
        manifest, before = pipeline.manifest, Study(pipeline.store, pipeline.stored)
        if not manifest.history:
            raise HemicycleError(f"{study} has nothing to update yet. Start it with: hemicycle run INPUT --out {study}")
        if inputs is None:
            inputs = existing(sorted({path for delivery in manifest.history for path in delivery.inputs}))
        beside = {"roster": roster, "terms": terms, "events": events}
        manifest.history = with_update(
            manifest.history,
            receive(pipeline.store, manifest.history, inputs, beside, manifest.settings["input"]["date_order"]),
        )
        if refit and len(manifest.history) > 1:
            manifest.history[-1] = replace(manifest.history[-1], refit=True)
        pipeline.run(until)
        if refit and (manifest.topic_map is None or manifest.history != before.manifest.history):
            manifest.topic_map = write_topic_map(before, pipeline.study())
    return load(study)
