"""One keyed piece of work, which an executor or the driver carries out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from hemicycle.layout import DATA
from hemicycle.pipeline.fingerprints import fingerprint
from hemicycle.study.store.files import Output, Store, Writer

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    """`function(writer, *arguments)` writes tables, and returns a value of the type that it is annotated with.

    Stages make tasks with `StageContext.task`. Arguments stay small: data travels through the study's files.
    """

    folder: str  # ends in the key
    function: Callable[..., T]
    arguments: tuple[Any, ...]
    cost: float  # relative to the other tasks of the job

    def find(self, store: Store) -> Output[T] | None:
        """Its output, if the study has it whole."""
        return store.find(self.folder, self.function.__annotations__["return"])

    def perform(self, store: Store) -> Output[T]:
        """Its output, made here unless the study has it."""
        if found := self.find(store):
            return found
        out = Writer(store, self.folder)
        return out.close(self.function(out, *self.arguments))

    def with_derived(self, *arguments: Any) -> "Task[T]":
        """With more arguments, which follow from the others and are too dear to make unless the output is missing."""
        return replace(self, arguments=(*self.arguments, *arguments))


def task_of(kind: str, version: int, function: Callable[..., T], arguments: tuple[Any, ...], cost: float) -> Task[T]:
    """Keyed on the very work that it does."""
    return Task(f"{DATA}/{kind}/{fingerprint(function.__name__, version, arguments)}", function, arguments, float(cost))
