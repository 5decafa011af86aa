"""Runs tasks on Spark, which starts only when there is one to run."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hemicycle.errors import HemicycleError
from hemicycle.layout import LOG
from hemicycle.pipeline.task import Task, on_executor
from hemicycle.progress import Reporter
from hemicycle.spark.session import spark_session
from hemicycle.study.store.files import Output, Store

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class Engine(ExitStack):
    def __init__(self, store: Store, reporter: Reporter, master: str | None) -> None:
        super().__init__()
        self.store, self.reporter, self.master = store, reporter, master
        self.warming: threading.Thread | None = None
        self.libraries: list[str] = []  # whose jars the stages to come will need

    @cached_property
    def spark(self) -> "SparkSession":
        from pyspark import SparkContext

        from hemicycle.spark.graphs import warm_up

        is_own = SparkContext._active_spark_context is None
        log = Path(self.enter_context(tempfile.TemporaryDirectory())) / "spark.log"
        self.callback(self._keep, log)
        spark = self.enter_context(spark_session(self.master, log, self.libraries))
        if "graphframes" in self.libraries and is_own:
            self.warming = threading.Thread(target=warm_up, args=(spark,), daemon=True)
            self.warming.start()
            self.callback(self.warming.join, 30)
        return spark

    def graph_session(self) -> "SparkSession":
        """The session, once Spark SQL has warmed up."""
        spark = self.spark
        if self.warming:
            self.warming.join()
        return spark

    def perform(self, label: str, tasks: Sequence[Task]) -> list[Output]:
        """One Spark task for each, taken in the order given. An error of the user's stops the job, and is raised."""
        context = self.spark.sparkContext
        done, total = context.accumulator(0.0), sum(task.cost for task in tasks) or 1.0
        job = context.parallelize(tasks, len(tasks)).map(partial(on_executor, self.store, done))
        context.setJobDescription(f"hemicycle: {label}")
        finished = threading.Event()
        with self.reporter.bar(label) as advance:
            threading.Thread(target=_watch, args=(lambda: advance(done.value / total), finished), daemon=True).start()
            try:
                results: list[Any] = job.collect()
            finally:
                finished.set()
        for result in results:
            if isinstance(result, HemicycleError | OSError):
                raise result
        return results

    def _keep(self, log: Path) -> None:
        with suppress(OSError):  # no log, or no room for it: neither should hide how the run ended
            self.store.put(LOG, log.read_bytes())


def _watch(show: Callable[[], None], finished: threading.Event) -> None:
    while not finished.wait(0.25):
        show()
