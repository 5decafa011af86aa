"""The graph work on GraphFrames: both projections, degrees, components and label propagation.

All the networks go through as one graph with no edge between them, since a Spark job costs more than a network does.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from hemicycle.errors import HemicycleError
from hemicycle.spark.jars import coordinate

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_PROPAGATION_ROUNDS = 10
_SMALL_GRAPH = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.execution.arrow.pyspark.fallback.enabled": "false",
}


@dataclass
class Graph:
    """Members and topics are numbered as in the matrix of links."""

    member_edges: np.ndarray  # rows of (source, target, weight), source < target, sorted
    topic_edges: np.ndarray
    degrees: np.ndarray  # each member's neighbours
    components: np.ndarray | None
    propagated: np.ndarray | None  # each member's label


def project(
    spark: "SparkSession", links: Sequence[np.ndarray], components: bool = True, propagate: bool = False
) -> list[Graph]:
    """For each matrix of (members, topics), in which a link is any entry but zero."""
    import pandas as pd
    from graphframes import GraphFrame
    from pyspark.sql import functions as F

    starts = np.cumsum([0, *(sum(each.shape) for each in links)])  # a network's members, then its topics
    pairs = np.concatenate(
        [np.argwhere(each) + np.array([start, start + len(each)]) for each, start in zip(links, starts, strict=False)]
    )
    with _tuned(spark):
        vertices = spark.range(int(starts[-1]), numPartitions=1)
        edges = spark.createDataFrame(pd.DataFrame(pairs, columns=["src", "dst"]), "src long, dst long").coalesce(1)
        # With each link both ways, a path of two steps joins two members by a topic, or two topics by a member.
        both_ways = edges.unionByName(edges.select(F.col("dst").alias("src"), F.col("src").alias("dst")))
        paths = GraphFrame(vertices, both_ways).find("(a)-[]->(shared); (shared)-[]->(b)")
        projected = (
            paths.where("a.id < b.id").groupBy(F.col("a.id").alias("src"), F.col("b.id").alias("dst")).count().persist()
        )
        projection = GraphFrame(vertices, projected)
        weights = projected.toPandas().to_numpy(np.int64)
        degrees = _by_vertex(projection.degrees, starts[-1])
        joined = (
            _by_vertex(GraphFrame(vertices, edges).connectedComponents(algorithm="graphx"), starts[-1])
            if components
            else None
        )
        labels = None
        if propagate:
            result = projection.labelPropagation(_PROPAGATION_ROUNDS, algorithm="graphx")
            labels = _by_vertex(result, starts[-1])
        projected.unpersist()

    weights = weights[np.lexsort((weights[:, 1], weights[:, 0]))]

    def between(start: int, end: int) -> np.ndarray:
        first, last = np.searchsorted(weights[:, 0], [start, end])
        return (weights[first:last] - [start, start, 0]).astype(np.int32)

    graphs = []
    for each, start, end in zip(links, starts, starts[1:], strict=False):
        members = slice(start, start + len(each))
        own = [None if values is None else values[members] for values in (joined, labels)]
        graphs.append(Graph(between(start, members.stop), between(members.stop, end), degrees[members], *own))
    return graphs


def warm_up(spark: "SparkSession") -> None:
    """Spark SQL takes seconds to load and compile its first plans. It can do so while the driver is at other work."""
    with suppress(Exception):  # the real projection will meet the same fault, and report it
        project(spark, [np.ones((2, 2))])


def _by_vertex(frame: "DataFrame", vertices: int) -> np.ndarray:
    """The last column as an array, with zero for a vertex that has no row."""
    rows: Any = frame.toPandas()
    values = np.zeros(vertices, np.int64)
    values[rows["id"]] = rows.iloc[:, -1]
    return values


@contextmanager
def _tuned(spark: "SparkSession") -> Iterator[None]:
    """Settings for small graphs, put back afterwards since the session may be the user's own."""
    try:
        jvm: Any = spark.sparkContext._jvm
        jvm.Thread.currentThread().getContextClassLoader().loadClass("org.graphframes.GraphFrame")
    except Exception:
        raise HemicycleError(
            "This Spark session lacks GraphFrames. "
            f"Start it with --packages {coordinate('graphframes', spark.version)}, "
            "or stop before the networks with --until trends."
        ) from None
    wanted = _SMALL_GRAPH | {"spark.sql.shuffle.partitions": str(spark.sparkContext.defaultParallelism)}
    saved = {name: spark.conf.get(name) for name in wanted}
    try:
        for name, value in wanted.items():
            spark.conf.set(name, value)
        yield
    finally:
        for name, old in saved.items():
            spark.conf.set(name, str(old))
