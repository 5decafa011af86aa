"""How a stage is declared, and what it is given to work with."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import pyarrow as pa

from hemicycle.pipeline.task import Task, task_of
from hemicycle.progress import Reporter
from hemicycle.settings import Settings
from hemicycle.spark.executor import Executor
from hemicycle.study.results import StageResult
from hemicycle.study.store.files import Output, Store, keep_tables
from hemicycle.study.study import Study

R = TypeVar("R", bound=StageResult)
T = TypeVar("T")

MODELS = "models"  # among a stage's needs: the stage of each model that the setting `models` names


class CannotExtendError(Exception):
    """A stage cannot build on its previous result. The runner then builds it afresh, and all that rests on it."""


@dataclass(frozen=True)
class Stage:
    """All that the runner knows of a stage. It sees only what it declares here, and is keyed on just that."""

    name: str
    build: Callable[["StageContext[Any]"], Any]
    result_type: Any
    needs: tuple[str, ...] = ()  # stages
    uses: tuple[str, ...] = ()  # stages whose results it takes if they are current, and otherwise does without
    settings: tuple[str, ...] = ()  # sections, or single dotted keys
    given: tuple[str, ...] = ()  # what else it reads of the study; see `views.GIVEN`
    version: int = 1  # raise it when the results of the stage or of its tasks change
    versions: Callable[[], Mapping[str, int]] = dict  # of parts that the stage redoes one by one
    extends: bool = False  # an update builds on its previous result, which is then state and not only a cache
    optional: bool = False  # runs only when asked for by name
    model: str | None = None  # its name in the setting `models`, if it is a topic model
    jars: Callable[[Settings], Sequence[str]] = lambda settings: ()  # the libraries that Spark must start with
    # Tasks that need nothing of the stage just before it, and so can fill the cores which that one leaves idle.
    early_tasks: Callable[["StageContext[Any]"], Sequence[Task]] | None = None


def stage(name: str, **declaration: Any) -> Callable[[Callable[["StageContext[R]"], R]], Stage]:
    """Declares a stage, with `Stage`'s keywords. The function's return annotation is the type of its result."""
    return lambda build: Stage(name, build, build.__annotations__["return"], **declaration)


@dataclass
class StageContext(Generic[R]):
    """What a stage works with."""

    stage: Stage
    study: Study  # with only the stages, settings and other things that the stage declares
    executor: Executor
    variant: Callable[[str, dict[str, Any]], Study]  # the study up to a stage, under other settings
    stored: R | None = None  # its last result, current or not
    previous: R | None = None  # the same, but only if the stage is to extend it
    early_tasks: Sequence[Task] = field(default_factory=list)  # of the next stage
    early_seconds: float = 0.0  # their part of the time

    @property
    def store(self) -> Store:
        """The study's files."""
        return self.study.store

    @property
    def settings(self) -> Settings:
        """Those that the stage declares. Any other is an AttributeError."""
        return self.study.settings

    @property
    def reporter(self) -> Reporter:
        """For progress, and lines to the user."""
        return self.executor.reporter

    def task(self, kind: str, function: Callable[..., T], *arguments: Any, cost: float = 1.0) -> Task[T]:
        """`function(writer, *arguments)`, to be stored under `kind`, keyed on its arguments and the stage's version."""
        return task_of(kind, self.stage.version, function, arguments, cost)

    def distribute(self, label: str, tasks: Sequence[Task[T]]) -> list[Output[T]]:
        """Each task's output, in order. Those not yet in the study are made on Spark, the costliest first."""
        outputs = {task.folder: task.find(self.store) for task in tasks}
        if missing := {task.folder: task for task in tasks if outputs[task.folder] is None}:
            early = [task for task in self.early_tasks if not task.find(self.store)]
            job = sorted([*missing.values(), *early], key=lambda task: -task.cost)
            costs, started = [task.cost for task in job], time.monotonic()
            made = self.executor.map(label, partial(Task.perform, store=self.store), job, costs)
            outputs.update((output.folder, output) for output in made)
            self.early_seconds += (time.monotonic() - started) * sum(task.cost for task in early) / (sum(costs) or 1)
        return [output for task in tasks if (output := outputs[task.folder])]

    def keep(self, tables: Mapping[str, pa.Table], **parquet_options: Any) -> Output[None]:
        """Stores tables that the driver has made."""
        return keep_tables(self.store, self.stage.name, tables, **parquet_options)
