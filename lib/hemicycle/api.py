"""`run`, `update` and `undo`: the ways in which a study changes."""

import datetime as dt
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.layout import MARK
from hemicycle.pipeline import history, side_tables
from hemicycle.pipeline.changes import Change, change_study, undo_change
from hemicycle.pipeline.frames import keep_frames, locations_of
from hemicycle.pipeline.id_map import write_id_map
from hemicycle.pipeline.plan import Plan
from hemicycle.pipeline.stage import Stage
from hemicycle.progress import Reporter
from hemicycle.settings import Settings, changed_settings, resolve_settings, settings_left_out
from hemicycle.sources.files.listing import exists
from hemicycle.stages import all_stages
from hemicycle.study.store.files import Store
from hemicycle.study.store.manifest import Manifest
from hemicycle.study.study import Study, load

Location = str | os.PathLike[str]
_CHOOSE_SPEECHES = ("input.", "columns.", "speeches.")


def run(
    inputs: Any = None,
    out: Location = "study",
    *,
    preset: str | None = None,
    config: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    roster: Any = None,
    terms: Any = None,
    events: Any = None,
    start: str | dt.date | None = None,
    end: str | dt.date | None = None,
    until: str | None = None,
    master: str | None = None,
    also: Sequence[str] = (),
    label: str | None = None,
    quiet: bool = False,
) -> Study:
    """Run every stage that is missing or stale, and return the study.

    With `inputs`, the study comes to hold just those, with just the settings and side tables given here, and the run
    says what that drops. Without, it keeps all that it has, needs no input file, and whatever is given changes it.

    Parameters
    ----------
    inputs : path, glob, URI, list of those, or dataframe, optional
        The record. A dataframe may be pandas', Arrow's or Spark's.
    out : path or URI, default "study"
        The study's folder.
    preset : {"greene-cross", "curran", "pedrosa"}, optional
        A paper's settings.
    config : path, optional
        Settings in TOML, which overrule the preset.
    settings : dict, optional
        Single settings by dotted keys, as in ``{"windows.k": [4, 10]}``, which overrule both.
    roster, terms, events : path, list of paths, or dataframe, optional
        The side tables of docs/inputs.md.
    start, end : str or date, optional
        The first and last day, month, quarter or year to model, as in ``"2019-03"``.
    until : str, optional
        Run this stage and only what it needs.
    master : str, optional
        Spark's master, if no session is running. ``local[*]`` by default.
    also : list of {"contest", "robustness", "regression"}, optional
        Optional stages to add.
    label : str, optional
        A notice to show with the results.
    quiet : bool, default False
        Print nothing.

    Returns
    -------
    Study

    Raises
    ------
    HemicycleError
        For a mistake in the inputs or settings. The study keeps the results that it had.

    Examples
    --------
    >>> study = hemicycle.run("speeches.csv", "lda-study", settings={"models": ["lda"], "lda.k": 5}, until="trends")
    >>> study.table("topics")["topic_id"].tolist()
    ['L01', 'L02', 'L03', 'L04', 'L05']
    """
    base = load(out).manifest.settings if inputs is None else None
    days = {"speeches.start": start, "speeches.end": end}
    settings = {**(settings or {}), **{key: day for key, day in days.items() if day is not None}}
    resolved, stages, reporter = resolve_settings(preset, config, settings, base), all_stages(), Reporter(quiet)
    named = {"roster": roster, "terms": terms, "events": events}
    Plan(stages, resolved.models).until(until, also)
    _check_exist(inputs, *named.values())
    if resolved.input.format:
        from hemicycle.sources.reading import check_format

        check_format(resolved.input.format)
    with change_study(Store(out), stages, reporter, master) as change:
        before, manifest, store = change.stored, change.manifest, change.store
        if inputs is None and not before.inputs.files:
            raise HemicycleError(f"{out} has no input yet. Name the files to read.")
        kept = {
            kind: each for kind, each in before.inputs.side_tables.items() if inputs is None or named[kind] is not None
        }
        tables = side_tables.receive(store, kept, named, resolved.input.date_order, False, reporter.say)
        manifest.inputs = replace(before.inputs, side_tables=tables)
        if inputs is not None:
            _say_what_goes(before, set(tables), resolved, reporter.say)
            frames = keep_frames(store, inputs)
            manifest.inputs = history.after_run(manifest.inputs, locations_of(inputs), frames, reporter.say)
        manifest.settings = resolved.model_dump(mode="json")
        manifest.label = label or (before.label if inputs is None else None)
        has_other_terms = tables.get("terms") != before.inputs.side_tables.get("terms")
        if has_other_terms or any(
            each.startswith(_CHOOSE_SPEECHES) for each in changed_settings(before.settings, manifest.settings)
        ):
            manifest.inputs = replace(manifest.inputs, is_update=False)  # other speeches now call for another fit
        change.run(change.stages_until(until, also))
    return load(out)


def update(
    study: Location,
    inputs: Any = None,
    *,
    refit: bool = False,
    roster: Any = None,
    terms: Any = None,
    events: Any = None,
    until: str | None = None,
    master: str | None = None,
    quiet: bool = False,
) -> Study:
    """Take in new and changed files, and score them on the topics that the study has.

    A changed file replaces all that it gave. One that has vanished is named, and its speeches stay.

    Parameters
    ----------
    study : path or URI
        The study's folder.
    inputs : path, glob, URI, list of those, or dataframe, optional
        By default, the places that the study was read from.
    refit : bool, default False
        Fit everything afresh, and write the table `topic_map` from old ids to new.
    roster, terms, events : path, list of paths, or dataframe, optional
        One to replace the study's. By default, the study's own files are read again if they have changed.
    until, master, quiet
        As in `run`.

    Returns
    -------
    Study

    Raises
    ------
    HemicycleError
        If no new file can be read, if a changed one no longer can, or if all the places to look in are gone. The
        study stays as it was.

    Examples
    --------
    >>> len(hemicycle.load("study").table("speeches")), len(hemicycle.update("study", "later.csv").table("speeches"))
    (648, 864)
    """
    named, reporter = {"roster": roster, "terms": terms, "events": events}, Reporter(quiet)
    _check_exist(inputs, *named.values())
    load(study)
    with change_study(Store(study), all_stages(), reporter, master) as change:
        before, manifest, store = change.stored, change.manifest, change.store
        if not before.inputs.files:
            raise HemicycleError(f"{study} has nothing to update yet. Start it with: hemicycle run INPUT --out {study}")
        stages, locations = change.stages_until(until), locations_of(inputs)
        if inputs is None:
            locations = [place.location for place in before.inputs.places]
            if locations and before.home not in ("", store.location):
                reporter.say(f"The study has moved. Looking in: {history.some(locations)}.")
            has_no_other_work = not refit and all(each is None for each in named.values())
            if locations and has_no_other_work and not any(map(exists, locations)):
                raise HemicycleError(
                    f"The study's inputs are gone: {history.some(locations)}. It keeps their speeches. "
                    f"Say where to look with: hemicycle update {study} INPUT"
                )
        date_order = change.runner.settings.input.date_order
        tables = side_tables.receive(store, before.inputs.side_tables, named, date_order, True, reporter.say)
        is_update = before.inputs.is_update or tables != before.inputs.side_tables
        inputs_now = replace(before.inputs, side_tables=tables, is_update=is_update)
        manifest.inputs = side_tables.with_events_found(store, inputs_now, locations)
        _take_in(change, stages[0], locations, keep_frames(store, inputs))
        if refit:
            manifest.inputs = replace(manifest.inputs, is_update=False)
            change.runner.forget_fits("ingest")
        change.run(stages)
        if refit and manifest.topic_map is None:
            manifest.topic_map = write_id_map(Study(store, before), change.runner.study())
    return load(study)


def undo(study: Location, *, quiet: bool = False) -> Study:
    """Go back to the state before the last run or update that changed anything. It needs no input file and no Spark.

    Each call goes back one change further, up to the setting `undo_steps`. What you typed in the codebook stays there.

    Parameters
    ----------
    study : path or URI
        The study's folder.
    quiet : bool, default False
        Print nothing.

    Returns
    -------
    Study

    Raises
    ------
    HemicycleError
        If there is no earlier state.

    Examples
    --------
    >>> hemicycle.run(None, "study", settings={"trends.period": "year"}).settings.trends.period
    'year'
    >>> hemicycle.undo("study").settings.trends.period
    'window'
    """
    store = Store(study)
    if not store.exists(MARK):
        raise HemicycleError(f"{study} is not a study.")
    undo_change(store, Reporter(quiet))
    return load(study)


def _check_exist(*given: Any) -> None:
    for location in (location for each in given for location in locations_of(each)):
        if not exists(location):
            raise HemicycleError(f"{location} does not exist.")


def _say_what_goes(before: Manifest, kinds: set[str], settings: Settings, say: Callable[[str], None]) -> None:
    losses = {"roster": " and the parties that it gave", "terms": "", "events": ""}
    for kind in [kind for kind in before.inputs.side_tables if kind not in kinds]:
        say(f"Dropped, since this run has INPUT and no --{kind}: the study's {kind}{losses[kind]}.")
    if names := settings_left_out(before.settings, settings):
        say(f"Back at their defaults, since this run has INPUT and does not set them: {', '.join(names)}.")


def _take_in(change: Change, ingest: Stage, locations: list[str], frames: list[Any]) -> None:
    """Stray files, such as notes, make no update."""
    manifest, runner, say = change.manifest, change.runner, change.executor.reporter.say
    before, record = manifest.inputs, manifest.stages["ingest"]
    manifest.inputs = after = history.after_update(before, locations, frames, say)
    if after.files_digest == before.files_digest:
        return
    manifest.inputs = replace(after, is_update=True)
    runner.run([ingest])
    old, new = Study(change.store, change.stored).ingest, runner.study().ingest
    if not history.brings_speeches(before, after, old.failures, new.failures):
        manifest.inputs, manifest.stages["ingest"], runner.built = before, record, []
        say("The new files hold no speeches.")
    elif names := history.replaced_files(before, after):
        say(
            f"Changed, and so read in place of what they gave: {names}. Turns: {old.turns:,} before, {new.turns:,} now."
        )
