"""Runs a study's tasks in the tests' own process, unless a test asks for the fixture `spark`."""

import pickle
from contextlib import contextmanager

import numpy as np
import pytest
from hemicycle.spark.executor import Executor
from hemicycle.spark.graphs import Graph
from scipy.sparse.csgraph import connected_components

ON_SPARK = {"map": Executor.map, "project": Executor.project}


def map_here(executor, label, function, items, costs):
    return [function(pickle.loads(pickle.dumps(item))) for item in items]


def project_here(executor, links, components=True, propagate=False):
    assert not propagate, "label propagation needs the fixture `spark`"
    return [graph_of((each != 0).astype(np.int32)) for each in links]


def graph_of(linked):
    def edges(shared):
        pairs = np.argwhere(np.triu(shared, 1))
        return np.column_stack([pairs, shared[tuple(pairs.T)]]).astype(np.int32)

    members = linked @ linked.T
    np.fill_diagonal(members, 0)
    labels = connected_components(members)[1]
    return Graph(edges(members), edges(linked.T @ linked), (members > 0).sum(axis=1), labels, None)


def install():
    Executor.map, Executor.project = map_here, project_here


@contextmanager
def on_spark():
    with pytest.MonkeyPatch.context() as patch:
        for name, method in ON_SPARK.items():
            patch.setattr(Executor, name, method)
        yield
