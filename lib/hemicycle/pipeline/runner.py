"""Brings a study's stages up to date with its inputs and settings."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec

from hemicycle.errors import DamagedError
from hemicycle.pipeline.fingerprints import fingerprint, outputs_in
from hemicycle.pipeline.plan import Plan
from hemicycle.pipeline.stage import CannotExtendError, Stage, StageContext
from hemicycle.pipeline.views import key_for, recipe_of, view_for
from hemicycle.settings import Settings, resolve_settings
from hemicycle.spark.executor import Executor
from hemicycle.study.codebook import synchronise
from hemicycle.study.store.files import Store, as_plain
from hemicycle.study.store.manifest import Manifest, StageRecord
from hemicycle.study.study import Study


class Runner:
    """Works on `manifest` in place, and commits nothing. Set its inputs and settings before the first stage runs."""

    def __init__(self, store: Store, executor: Executor, declared: Sequence[Stage], manifest: Manifest) -> None:
        self.store, self.executor, self.declared, self.manifest = store, executor, declared, manifest
        self.built: list[str] = []
        self.codebook_as_found: bytes | None = None  # if the run rewrote the file
        self._tallies: dict[str, Any] = {}
        self._early_seconds: dict[str, float] = {}  # that a stage's tasks took beside those of the one before
        self._adopt()

    @cached_property
    def settings(self) -> Settings:
        """The manifest's."""
        return resolve_settings(base=self.manifest.settings)

    @cached_property
    def plan(self) -> Plan:
        """The stages under those settings."""
        return Plan(self.declared, self.settings.models)

    def study(self) -> Study:
        """The study as it now stands, with only the stages that are current."""
        manifest, stages = self.manifest, self.plan.stages
        manifest.planned = [name for name, stage in stages.items() if not stage.optional or name in manifest.stages]
        manifest.current = []
        for name, stage in stages.items():
            record, study = manifest.stages.get(name), self._snapshot()
            if (
                record
                and record.recipe
                and set(stage.needs) <= set(study.stages)
                and record.key == key_for(stage, study)
            ):
                manifest.current = [*manifest.current, name]
        return self._snapshot()

    def run(self, stages: Sequence[Stage], after_each: Callable[[], None] = lambda: None) -> None:
        """Builds those that are missing, stale or damaged. `after_each` is called between two."""
        study = self.study()
        for stage, following in zip(stages, [*stages[1:], None], strict=True):
            record = study.stages.get(stage.name)
            is_due = not record or record.result.get("is_provisional") or not self._is_whole(record)
            if is_due:
                self._build(stage, following, study)
                study = self.study()
            if stage.name == "tallies":
                self.manifest.codebook, self.codebook_as_found = synchronise(study)
                study = self.study()
            if is_due and following:
                after_each()

    def forget_fits(self, after: str) -> None:
        """Whatever rests on that stage is to be built afresh, and not extended."""
        for stage in self.plan.resting_on(after):
            if stage.extends and (record := self.manifest.stages.get(stage.name)):
                self.manifest.stages[stage.name] = replace(record, recipe="")

    def variant(self, until: str, changes: dict[str, Any]) -> Study:
        """The study as it would be under other settings. Nothing of it is committed."""
        settings = resolve_settings(values=changes, base=self.manifest.settings).model_dump(mode="json")
        other = Runner(self.store, self.executor, self.declared, replace(self.manifest.copy(), settings=settings))
        self.executor.reporter.say(f"With {', '.join(f'{name} = {value}' for name, value in changes.items())}:")
        for stage in other.plan.until(until):
            if stage.name not in (study := other.study()).stages:
                other._build(stage, None, study)
        return other.study()

    def _snapshot(self) -> Study:
        study = Study(self.store, self.manifest.copy(), self._tallies)
        study.settings = self.settings
        return study

    def _adopt(self) -> None:
        """A study of format 1 has no recipes. Its fits were made under its settings, so they get those settings'."""
        study = Study(self.store, self.manifest)
        for stage in self.declared:
            if (record := self.manifest.stages.get(stage.name)) and record.recipe is None:
                is_same = record.version == stage.version
                self.manifest.stages[stage.name] = replace(record, recipe=recipe_of(stage, study) if is_same else "")

    def _is_whole(self, record: StageRecord) -> bool:
        return all(map(self.store.is_whole, record.outputs))

    def _context(self, stage: Stage, study: Study) -> StageContext[Any]:
        return StageContext(stage, view_for(stage, study, self._tallies), self.executor, self.variant)

    def _build(self, stage: Stage, following: Stage | None, study: Study) -> None:
        started, recipe, before = time.monotonic(), recipe_of(stage, study), self.manifest.stages.get(stage.name)
        context, result = self._context(stage, study), None
        if before and (stored := _decoded(before, stage)):
            context.stored = stored
            # Without updates a study is what its inputs and settings give, and no earlier result has a say in it.
            if stage.extends and before.recipe == recipe and (before.is_extended or self.manifest.inputs.is_update):
                result = self._extended(replace(context, previous=stored), before)
        is_extended = result is not None
        if not is_extended:
            if stage.model and before and before.version != stage.version:
                self.executor.reporter.say(
                    f"An earlier release fitted this study's {stage.model.upper()} topics in a way that is gone, so "
                    "they are fitted anew. Labels follow their words, and `hemicycle undo` goes back."
                )
            if following and following.early_tasks:
                context.early_tasks = following.early_tasks(self._context(following, study))
            result = stage.build(context)
            if stage.extends:
                self.forget_fits(stage.name)
        assert result is not None
        if stage.model and (context.stored is None or context.stored.fit_id != result.fit_id):
            self.manifest.topic_map = None  # its new ids are those of a fit that is gone

        if following:
            self._early_seconds[following.name] = context.early_seconds
        seconds = time.monotonic() - started - context.early_seconds + self._early_seconds.get(stage.name, 0)
        seconds = round(seconds, 1)
        outputs = list({output.folder: replace(output, result=None) for output in outputs_in(result)}.values())
        key, digest = key_for(stage, study), fingerprint(result)
        record = StageRecord(stage.version, recipe, key, digest, as_plain(result), outputs, is_extended, seconds)
        if before and replace(before, seconds=seconds) == record:  # repaired, or tried again in vain
            record = before
        self.manifest.stages[stage.name] = record
        self.built.append(stage.name)
        self.executor.reporter.say(f"{stage.name:<10}{seconds:5.1f} s  {result.summary}")

    def _extended(self, context: StageContext[Any], before: StageRecord) -> Any:
        """None if the stage has to be built afresh."""
        was_whole = self._is_whole(before)
        try:
            result = context.stage.build(context)
            if was_whole or all(map(self.store.is_whole, outputs_in(result))):
                return result
        except CannotExtendError:
            return None
        except DamagedError:
            if was_whole:
                raise
        self.executor.reporter.say(
            f"What {context.stage.name} had fitted is damaged, so it is fitted afresh. Topics and their ids may change."
        )
        return None


def _decoded(record: StageRecord, stage: Stage) -> Any:
    """None if an earlier version of the stage gave its result another shape."""
    try:
        return msgspec.convert(record.result, stage.result_type)
    except msgspec.ValidationError:
        if record.version == stage.version:
            raise
        return None
