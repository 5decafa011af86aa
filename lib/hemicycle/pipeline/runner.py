"""Brings a study's stages up to date with its history and settings, and commits the result."""

import importlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import tomli_w

from hemicycle import layout
from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import Work
from hemicycle.plan import STAGES, current_stages, stage_keys, stages_until
from hemicycle.progress import Reporter
from hemicycle.settings import Settings, resolve_settings
from hemicycle.spark.executor import Engine
from hemicycle.study.codebook import synchronise
from hemicycle.study.store.files import Store
from hemicycle.study.store.lease import lease
from hemicycle.study.store.manifest import FORMAT, Manifest, StageRecord, clean_up, commit, latest_manifest
from hemicycle.study.study import Study


class Pipeline:
    """One writer's turn at a study. Change `manifest`'s history or settings, then call `run`."""

    def __init__(self, store: Store, engine: Engine, stored: Manifest) -> None:
        self.store, self.engine, self.stored = store, engine, stored
        self.manifest = stored.copy()
        self.committed = stored
        self.built: dict[str, StageRecord] = {}  # by key

    def run(self, until: str | None, also: Sequence[str] = ()) -> None:
        stages = stages_until(until, *also)
        if self.manifest.format < FORMAT:
            self.engine.reporter.say(
                "An earlier release made this study. Its NMF topics and all its shares are made anew."
            )
            self.manifest.format = FORMAT
        self.engine.libraries += ["graphframes"] * (STAGES["networks"] in stages)
        self.engine.libraries += ["sparknlp"] * (self.manifest.settings["text"]["engine"] == "sparknlp")
        for stage in stages:
            self.manifest.stages[stage.name] = self.record(stage.name)
            if stage.name == "tallies":
                self.manifest.codebook = synchronise(self.store, self.manifest)
            # Readers keep the earlier results until the new ones are whole, unless none would go stale.
            if stage is not stages[-1] and set(self.committed.current) <= set(current_stages(self.manifest)):
                self._commit()

    def finish(self) -> None:
        self._commit()
        if "report" in self.manifest.current:
            page = self.store.read_table(self.manifest.stages["report"].outputs, "page")["html"][0].as_py()
            if self.store.get_or_empty(layout.REPORT) != page:
                self.store.put(layout.REPORT, page)
        else:
            self.store.remove(layout.REPORT)  # it would show results that the study no longer has
        clean_up(self.store, self.manifest, self.stored)
        study, see = self.study(), f"See: hemicycle status {self.store.root}"
        if study.doubts:
            self.engine.reporter.say(f"Topics in doubt: {', '.join(study.doubts)}. {see}")
        if unapplied := study.codebook.get("unapplied"):
            self.engine.reporter.say(f"Entries of {layout.CODEBOOK} that match no topic: {len(unapplied)}. {see}")

    def study(self) -> Study:
        return Study(self.store, replace(self.manifest.copy(), current=current_stages(self.manifest)))

    def variant(self, until: str, changes: dict[str, Any]) -> Study:
        """The study as it would be under other settings. Nothing of it is committed."""
        other = Pipeline(self.store, self.engine, self.stored)
        other.built, other.manifest = self.built, self.manifest.copy()
        other.manifest.settings = resolve_settings(values=changes, base=self.manifest.settings).model_dump(mode="json")
        self.engine.reporter.say(f"With {', '.join(f'{name} = {value}' for name, value in changes.items())}:")
        for stage in stages_until(until):
            other.manifest.stages[stage.name] = other.record(stage.name)
        return other.study()

    def record(self, name: str) -> StageRecord:
        """The stage with the whole history in. After a change of settings, that means replaying the updates."""
        keys = stage_keys(self.manifest)
        first = last = len(keys) - 1
        while STAGES[name].cumulative and first > 0 and not self.manifest.history[first].refit:
            if self._found(name, keys[first][name]):
                break
            first -= 1
        return [self._at(name, step, keys) for step in range(first, last + 1)][-1]

    def _found(self, name: str, key: str) -> StageRecord | None:
        stored = self.stored.stages.get(name)
        if key not in self.built and stored and stored.key == key and not any(map(self.store.damaged, stored.outputs)):
            self.built[key] = stored
        return self.built.get(key)

    def _at(self, name: str, step: int, keys: list[dict[str, str]]) -> StageRecord:
        key, history = keys[step][name], self.manifest.history[: step + 1]
        if found := self._found(name, key):
            return found
        earlier = {stage.name: self._at(stage.name, step, keys) for stage in stages_until(name)[:-1]}
        goes_on = STAGES[name].cumulative and step > 0 and not history[-1].refit
        before = self._at(name, step - 1, keys) if goes_on else None
        started = time.monotonic()
        settings = Settings.model_validate(self.manifest.settings)
        work = Work(
            self.store,
            self.engine,
            settings,
            history,
            earlier,
            key,
            before,
            self.stored.stages.get(name),
            self.variant,
            self.study,
        )
        built = importlib.import_module(f"hemicycle.stages.{name}").build(work)
        seconds = round(time.monotonic() - started, 1)
        self.engine.reporter.say(f"{name:<10}{seconds:5.1f} s  {built.summary}")
        self.built[key] = StageRecord(key, built.outputs, built.summary, built.facts, seconds)
        return self.built[key]

    def _commit(self) -> None:
        self.manifest.current = current_stages(self.manifest)
        if self.manifest != self.committed:
            commit(self.store, self.manifest)
            self.committed = self.manifest.copy()
            used = Settings.model_validate(self.manifest.settings).model_dump(mode="json", exclude_none=True)
            note = "# A copy of the settings in use, fit for --config. Editing it changes nothing by itself.\n"
            self.store.put(layout.SETTINGS, (note + tomli_w.dumps(used)).encode())


@contextmanager
def open_pipeline(store: Store, reporter: Reporter, master: str | None) -> Iterator[Pipeline]:
    """Takes the study's lease, making the study first if there is none."""
    if not store.exists(layout.MARK):
        if store.fs.isfile(store.root):
            raise HemicycleError(f"{store.root} is a file, and a study is a folder. Choose another --out.")
        if taken := sorted(set(store.names_in("")) & set(layout.OWN_NAMES) - {layout.CODEBOOK}):
            raise HemicycleError(
                f"{store.root} is not a study, and its {taken[0]} would be in the way. Choose another --out."
            )
        store.put(layout.MARK, b"This folder is a hemicycle study. Open it with `hemicycle status`.\n")
    with lease(store), Engine(store, reporter, master) as engine:
        stored = latest_manifest(store)
        if stored is None:
            commit(store, stored := Manifest(settings=Settings().model_dump(mode="json")))
        pipeline = Pipeline(store, engine, stored)
        yield pipeline
        pipeline.finish()
