"""Runs work on Spark, which starts only when there is some to run."""

import errno
import gc
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from hemicycle.errors import HemicycleError
from hemicycle.layout import LOG
from hemicycle.progress import Reporter
from hemicycle.spark.graphs import Graph, project, warm_up
from hemicycle.spark.session import spark_session
from hemicycle.study.store.files import Store

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

A = TypeVar("A")
T = TypeVar("T")


class Executor(ExitStack):
    """A run's way to Spark. A session that it started ends with its block, and the log then goes to the study."""

    fingerprint = None  # a task on the driver may take it as an argument, and where work runs changes no result

    def __init__(self, store: Store, reporter: Reporter, master: str | None) -> None:
        super().__init__()
        self.store, self.reporter, self.master = store, reporter, master
        self.libraries: list[str] = []  # whose jars the stages to come will need
        self._warming: threading.Thread | None = None

    @cached_property
    def spark(self) -> "SparkSession":
        """The running session, or a new one."""
        from pyspark import SparkContext

        is_own = SparkContext._active_spark_context is None
        log = Path(self.enter_context(tempfile.TemporaryDirectory())) / "spark.log"
        self.callback(self._keep, log)
        spark = self.enter_context(spark_session(self.master, log, self.libraries))
        if "graphframes" in self.libraries and is_own:
            self._warming = threading.Thread(target=warm_up, args=(spark,), daemon=True)
            self._warming.start()
            self.push(self._let_warming_end)
        return spark

    def map(self, label: str, function: Callable[[A], T], items: Sequence[A], costs: Sequence[float]) -> list[T]:
        """One Spark task for each item, taken in the order given. An error of the user's is raised as it is."""
        context = self.spark.sparkContext
        done, total = context.accumulator(0.0), sum(costs) or 1.0
        pairs = list(zip(items, costs, strict=True))
        job = context.parallelize(pairs, len(pairs)).map(partial(_on_executor, function, done))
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

    def project(self, links: Sequence[np.ndarray], components: bool = True, propagate: bool = False) -> list[Graph]:
        """`graphs.project`, once Spark SQL has warmed up."""
        spark = self.spark
        if self._warming:
            self._warming.join()
        return project(spark, links, components, propagate)

    def _let_warming_end(self, error_type: type[BaseException] | None, *_: object) -> None:
        if self._warming and error_type is not KeyboardInterrupt:
            self._warming.join(30)

    def _keep(self, log: Path) -> None:
        with suppress(OSError):  # no log, or no room for it: neither should hide how the run ended
            self.store.put(LOG, log.read_bytes())


def _on_executor(function: Callable[[A], T], done: Any, pair: tuple[A, float]) -> T | HemicycleError | OSError:
    """Bad input and a full disk come back as values, since Spark would retry them and bury them in its trace."""
    # Spark resets the import caches before each task, and its own zip files then take a tenth of a second to list.
    sys.path[:] = [path for path in sys.path if not path.endswith(".jar")]
    for path in [path for path in sys.path_importer_cache if ".zip" in path or ".jar" in path]:
        del sys.path_importer_cache[path]
    item, cost = pair
    try:
        return function(item)
    except HemicycleError as error:
        return error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES):
            raise
        return error
    finally:
        done.add(cost)
        gc.collect()
        gc.freeze()  # Spark collects garbage after each task, and would walk every module and cache each time


def _watch(show: Callable[[], None], finished: threading.Event) -> None:
    while not finished.wait(0.25):
        show()
