"""One change to a study, from its lease to its last commit; and the way back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import tomli_w

from hemicycle import layout
from hemicycle.errors import DamagedError, HemicycleError
from hemicycle.keys import key_of
from hemicycle.locations import relative_to
from hemicycle.pipeline.closing import closing_lines
from hemicycle.pipeline.history import located, some, with_locations
from hemicycle.pipeline.runner import Runner
from hemicycle.pipeline.stage import Stage
from hemicycle.progress import Reporter
from hemicycle.settings import Settings, changed_settings
from hemicycle.spark.executor import Executor
from hemicycle.study.results import ReportResult
from hemicycle.study.store.files import Store
from hemicycle.study.store.inputs import SIDE_TABLES
from hemicycle.study.store.lease import lease
from hemicycle.study.store.manifest import (
    Manifest,
    Undo,
    clean_up,
    commit,
    earlier_states,
    latest_manifest,
    manifest_numbers,
    read_manifest,
)
from hemicycle.study.study import Study


class Change:
    """One writer's turn at a study. Set `manifest`'s inputs and settings, and then call `run`."""

    def __init__(self, store: Store, executor: Executor, stages: Sequence[Stage], stored: Manifest) -> None:
        self.store, self.executor = store, executor
        self.stored = self._committed = replace(stored, inputs=located(stored.inputs, store.location, stored.home))
        self.manifest = self.stored.copy()
        self.runner = Runner(store, executor, stages, self.manifest)

    def stages_until(self, last: str | None, also: Sequence[str] = ()) -> list[Stage]:
        """What `run` takes; a whole run mends optional stages too. Spark will start with the jars that they need."""
        plan, stored = self.runner.plan, self.stored
        shown = [name for name in stored.current if name in plan.stages and plan.stages[name].optional and last is None]
        damaged = [name for name in shown if not all(map(self.store.is_whole, stored.stages[name].outputs))]
        stages = plan.until(last, [*also, *damaged])
        self.executor.libraries = [library for stage in stages for library in stage.jars(self.runner.settings)]
        return stages

    def run(self, stages: Sequence[Stage]) -> None:
        """Readers keep the earlier results until the new ones are whole, unless none would go stale."""

        def commit_if_no_loss() -> None:
            if set(self._committed.current) <= set(self.manifest.current):
                self._commit()

        self.runner.run(stages, commit_if_no_loss)

    def finish(self) -> None:
        """Commits, clears away what nothing refers to, and says what the user should know."""
        study, say = self.runner.study(), self.executor.reporter.say
        self._commit()
        _publish(study)
        if self._committed is not self.stored:
            clean_up(self.store, self.manifest, self.stored, study.settings.undo_steps)
        if not self.runner.built and self.manifest.undo == self.stored.undo:
            say("Nothing to do.")
        with suppress(DamagedError):  # of a stage that this run did not ask for
            for line in closing_lines(study, bool(self.runner.built)):
                say(line)

    def _commit(self) -> None:
        manifest, here = self.manifest, self.store.location
        if "ingest" in self.stored.stages and (change := _in_words(self.stored, manifest)):
            manifest.undo = Undo(self.stored.number, change, self.runner.codebook_as_found)
        if manifest != self._committed:
            inputs = with_locations(manifest.inputs, lambda location: relative_to(here, location))
            manifest.number = commit(self.store, replace(manifest, inputs=inputs, home=here))
            self._committed = manifest.copy()


@contextmanager
def change_study(store: Store, stages: Sequence[Stage], reporter: Reporter, master: str | None) -> Iterator[Change]:
    """Takes the study's lease, making the study first if there is none."""
    if not store.exists(layout.MARK):
        if store.fs.isfile(store.root):
            raise HemicycleError(f"{store.location} is a file, and a study is a folder. Choose another --out.")
        if taken := sorted(set(store.names_in("")) & set(layout.OWN_NAMES) - {layout.CODEBOOK}):
            raise HemicycleError(
                f"{store.location} is not a study, and its {taken[0]} would be in the way. Choose another --out."
            )
        store.put(layout.MARK, b"This folder is a hemicycle study. Open it with `hemicycle status`.\n")
    with lease(store), Executor(store, reporter, master) as executor:
        stored = latest_manifest(store) or Manifest(settings=Settings().model_dump(mode="json"))
        yield (change := Change(store, executor, stages, stored))
        change.finish()


def undo_change(store: Store, reporter: Reporter) -> None:
    """Commits the state before the last change as the next one. It builds nothing."""
    with lease(store):
        try:
            manifest = latest_manifest(store)
        except DamagedError:
            _pass_over_damage(store, reporter)
            return
        earlier = manifest and next(earlier_states(store, manifest), None)
        if not manifest or not manifest.undo or not earlier:
            cause = (
                "keeps no earlier state (undo_steps)" if manifest and manifest.undo else "is as its first run made it"
            )
            raise HemicycleError(f"There is nothing to undo: {store.location} {cause}.")
        earlier.number = commit(store, replace(earlier, number=manifest.number))
        # What the user has typed since stays, and will be matched with the topics by its words.
        if manifest.undo.codebook and manifest.codebook.file == key_of(store.get_or_empty(layout.CODEBOOK)):
            store.put(layout.CODEBOOK, manifest.undo.codebook)
        _publish(study := Study(store, earlier))
        clean_up(store, earlier, manifest, study.settings.undo_steps)
        reporter.say(f"Undone: {manifest.undo.change}.")
        if earlier.inputs.files_digest != manifest.inputs.files_digest:
            reporter.say("No input file was touched, so an update would take in again whatever differs there.")


def _pass_over_damage(store: Store, reporter: Reporter) -> None:
    """The damaged manifest's outputs stay until the next change, in case it can be restored."""
    *earlier, damaged = manifest_numbers(store)
    for number in reversed(earlier):
        with suppress(DamagedError):
            manifest = read_manifest(store, number)
            commit(store, replace(manifest, number=damaged))
            _publish(Study(store, manifest))
            reporter.say(f"Manifest {damaged} is damaged, so the study is back at the state of manifest {number}.")
            return
    raise HemicycleError(
        f"{store.location} has no whole manifest to go back to. Restore one, or run the inputs into another folder."
    )


def _publish(study: Study) -> None:
    """The copies that people open: settings.toml and report.html."""
    store, used = study.store, study.settings.model_dump(mode="json", exclude_none=True)
    note = "# A copy of the settings in use, fit for --config. Editing it changes nothing by itself.\n"
    if store.get_or_empty(layout.SETTINGS) != (settings := (note + tomli_w.dumps(used)).encode()):
        store.put(layout.SETTINGS, settings)
    if "report" not in study.stages:
        store.remove(layout.REPORT)  # it would show results that the study no longer has
    elif key_of(store.get_or_empty(layout.REPORT)) != study.result("report", ReportResult).page_digest:
        store.put(layout.REPORT, study.stored("page")["html"][0].as_py())


def _in_words(before: Manifest, after: Manifest) -> str:
    """What changed; empty if it is nothing that a user would undo, such as files' times or the folder's name."""
    if any(record.recipe is None for record in before.stages.values()):
        return "the first change to a study of format 1"
    parts = ["a refit"] * bool(after.topic_map and after.topic_map != before.topic_map)
    if before.inputs.files_digest != after.inputs.files_digest:
        old, new = ({file.key: file.held.name for file in each.inputs.files} for each in (before, after))
        names = {name for key, name in (old | new).items() if (key in old) != (key in new)}
        parts.append(f"{'an update' if after.inputs.is_update else 'a change of inputs'} ({some(names)})")
    for kind in SIDE_TABLES:
        first, second = (each.inputs.side_tables.get(kind) for each in (before, after))
        parts += [f"a change of {kind}"] * ((first and first.copy) != (second and second.copy))
    if keys := changed_settings(before.settings, after.settings) + ["the label"] * (before.label != after.label):
        parts.append(f"a change of {', '.join(keys)}")
    if not parts and replace(after.codebook, file=None, tallies=None) != replace(
        before.codebook, file=None, tallies=None
    ):
        parts += [f"the entries of {layout.CODEBOOK}, which stay in the file"] * ("tallies" in before.current)
    old_results = {(name, before.stages[name].digest) for name in before.current}
    built = [
        name for name in after.current if name != "report" and (name, after.stages[name].digest) not in old_results
    ]
    return " and ".join(parts) or (f"the building of {', '.join(built)}" if built else "")
