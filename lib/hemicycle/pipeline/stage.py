"""What a stage works with: the study so far, and keyed tasks that are skipped when their output exists."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from hemicycle.pipeline.task import Task, perform
from hemicycle.settings import Settings
from hemicycle.spark.executor import Engine
from hemicycle.study.store.files import Output, Store
from hemicycle.study.store.manifest import Delivery, StageRecord
from hemicycle.study.study import Study


@dataclass
class Built:
    """What a stage's `build` returns: every output that it keeps, a line for the user, and facts for later."""

    outputs: list[Output]
    summary: str
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass
class Work:
    store: Store
    engine: Engine
    settings: Settings
    history: list[Delivery]  # up to the delivery that is being taken in
    stages: dict[str, StageRecord]  # the earlier stages, with that delivery in
    key: str  # of the stage being built
    before: StageRecord | None  # in an update, this stage as it stood without that delivery
    stored: StageRecord | None  # this stage as the study last had it, current or not
    variant: Callable[[str, dict[str, Any]], Study]  # the study up to a stage, under other settings
    study: Callable[[], Study]  # the stages so far as users will see them, with the codebook applied

    def distribute(self, label: str, tasks: Sequence[Task]) -> list[Output]:
        """Each task's output, in order. Those not yet in the study are made on Spark, the costliest first."""
        outputs = {task.folder: self.store.find(task.folder) for task in tasks}
        missing = {task.folder: task for task in tasks if outputs[task.folder] is None}
        if missing:
            made = self.engine.perform(label, sorted(missing.values(), key=lambda task: -task.cost))
            outputs.update((output.folder, output) for output in made)
        return [output for task in tasks if (output := outputs[task.folder])]

    def on_driver(self, kind: str, function: Callable[..., dict[str, Any] | None], *arguments: Any) -> Output:
        """An output small enough to make here, keyed on the stage as a whole."""
        task = Task(kind, self.key, function, arguments)
        return self.store.find(task.folder) or perform(self.store, task)

    def output(self, stage: str, folder: str) -> Output:
        return next(output for output in self.stages[stage].outputs if output.folder == folder)

    def windows(self) -> dict[str, Output]:
        """Each window's tokens, in order of time."""
        return {window: self.output("text", folder) for window, folder in self.stages["text"].facts["windows"].items()}

    def read(self, stage: str, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.store.read_table(self.stages[stage].outputs, table, columns)
