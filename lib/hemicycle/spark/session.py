"""Starts Spark for a run, with its log in a file, and stops it again."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hemicycle.errors import HemicycleError
from hemicycle.spark.jars import find_jars, require_java

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# Spark gives each task one core, so a library that starts threads of its own only takes them from other tasks.
_ONE_THREAD = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]
_ALWAYS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.showConsoleProgress": "false",
    **{f"spark.executorEnv.{name}": "1" for name in _ONE_THREAD},
}
_LOCAL = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    # Over TCP, every task waits 40 ms for a delayed acknowledgement.
    "spark.python.unix.domain.socket.enabled": str(os.name == "posix").lower(),
    "spark.python.unix.domain.socket.dir": "/tmp",  # a socket's path has room for about 100 characters
    "spark.driver.memory": "2g",
    # The JVM only hands out tasks, so a quick start matters more than its peak speed.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


@contextmanager
def spark_session(
    master: str | None = None, log: str | Path = os.devnull, libraries: Iterable[str] = ("graphframes",)
) -> Iterator["SparkSession"]:
    """The running session if there is one; or else a new one, which ends with the block.

    Every `hemicycle.run` inside the block shares it, and so saves Spark's start.

    Parameters
    ----------
    master : str, optional
        Spark's master, ``local[*]`` by default. Under spark-submit, that chooses it.
    log : path, optional
        A file for Spark's log, which is otherwise thrown away.
    libraries : list of {"graphframes", "sparknlp"}, default ("graphframes",)
        Those whose jars to start with.

    Yields
    ------
    pyspark.sql.SparkSession

    Raises
    ------
    HemicycleError
        If there is no Java, a jar cannot be had, or Spark does not start.

    Examples
    --------
    >>> with hemicycle.spark_session() as spark:
    ...     record = spark.read.csv(os.path.abspath("speeches.csv"), header=True, escape='"')
    ...     len(hemicycle.run(record, "spark-study", until="ingest").table("speeches"))
    648
    """
    from py4j.protocol import Py4JJavaError
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

    if SparkContext._active_spark_context is not None:
        yield SparkSession.builder.getOrCreate()
        return
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ  # spark-submit has started the JVM, and chosen master and jars
    options = dict(_ALWAYS)
    if not submitted:
        require_java()
        options["spark.master"] = master = master or "local[*]"
        jars = [str(jar) for library in libraries for jar in find_jars(library)]
        if master.startswith("local"):
            options |= _LOCAL | {"spark.driver.extraClassPath": os.pathsep.join(jars)}
        else:
            options["spark.jars"] = ",".join(jars)
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.appName("hemicycle").config(map=dict(options))
    try:
        # On the main thread, Spark would take Ctrl-C for itself and turn it into an error of py4j's.
        with _output_to(None if submitted else log), ThreadPoolExecutor(1) as starter:
            spark = starter.submit(builder.getOrCreate).result()
    except Exception as error:  # py4j's and PySpark's errors share no base
        _end_jvm(submitted)
        cause = str(error).strip().splitlines()[:2]
        raise HemicycleError(f"Spark did not start on {master or 'its master'}: {' '.join(cause)}") from None
    try:
        yield spark
    except Py4JJavaError as error:  # its message lives in the JVM, which is about to end
        raise RuntimeError(f"Spark failed: {error}") from None
    finally:
        with suppress(Exception):  # after Ctrl-C or a crash, the JVM may be gone already
            spark.stop()
        _end_jvm(submitted)


@contextmanager
def _output_to(log: str | Path | None) -> Iterator[None]:
    """The JVM and its workers inherit our standard streams as they are when it starts."""
    if log is None:
        yield
        return
    sys.stdout.flush()
    saved = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with Path(log).open("ab") as file:
            for stream in saved:
                os.dup2(file.fileno(), stream)
        yield
    finally:
        for stream, copy in saved.items():
            os.dup2(copy, stream)
            os.close(copy)


def _end_jvm(submitted: bool) -> None:
    """PySpark keeps its JVM for the next session, which would then inherit this one's jars and log."""
    from pyspark import SparkContext

    gateway = SparkContext._gateway
    if gateway is not None and not submitted:
        gateway.shutdown()
        gateway.proc.stdin.close()  # the JVM exits when its input does
        SparkContext._gateway = SparkContext._jvm = None
