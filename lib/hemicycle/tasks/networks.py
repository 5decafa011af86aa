"""One network's tables: its members, communities, degrees and homophily."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hemicycle.analysis.communities import adjacency_of, by_size, louvain, modularity
from hemicycle.analysis.homophily import homophily
from hemicycle.analysis.links import Interests
from hemicycle.keys import seed_of
from hemicycle.settings.analysis import Networks
from hemicycle.spark.graphs import Graph
from hemicycle.study.results import NetworkName
from hemicycle.study.store.files import Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table


def describe_network(out: Writer, network: Interests, settings: Networks, seed: int, graph: Graph) -> NetworkName:
    """`graph` is the projection of the network's links."""
    seed = seed_of(seed, network.model, network.term)
    adjacency = adjacency_of(len(network.members), graph.member_edges)
    if graph.propagated is None:
        labels, agreement = louvain(adjacency, [seed + number for number in range(settings.seeds)])
    else:
        labels, agreement = graph.propagated, np.nan
    assert graph.components is not None
    linked = network.shares > 0
    members = network.members.assign(
        degree=graph.degrees, community=by_size(labels), component=by_size(graph.components), topics=linked.sum(axis=1)
    )
    mixing = homophily(adjacency, members["party"].tolist(), settings.rewirings, settings.permutations, seed)
    whole: dict[str, Any] = {
        "nodes": len(members),
        "edges": len(graph.member_edges),
        "mean_degree": graph.degrees.mean(),
        "modularity": modularity(adjacency, members["community"].to_numpy()),
        "communities": (members["community"].value_counts() > 1).sum(),
        "agreement": agreement,
        "components": members["component"].max(),
        "threshold": network.threshold,
    }
    ids, topics = members["speaker_id"].to_numpy(), np.array(network.topics, object)
    rows, columns = np.nonzero(linked)
    degrees = {"members_a_topic": linked.sum(axis=0), "topics_a_member": members["topics"], "neighbours": graph.degrees}
    tables = {
        "networks": pd.DataFrame([whole | mixing._asdict()]),
        "members": members,
        "links": pd.DataFrame({"speaker_id": ids[rows], "topic_id": topics[columns], "share": network.shares[linked]}),
        "communities": members.groupby(["community", "party"], dropna=False).size().reset_index(name="members"),
        "party_degrees": members.groupby("party")["degree"].agg(members="size", mean_degree="mean").reset_index(),
        "degrees": pd.DataFrame(
            [
                (kind, *pair)
                for kind, each in degrees.items()
                for pair in zip(*np.unique(each, return_counts=True), strict=True)
            ],
            columns=["kind", "degree", "count"],
        ),
    }
    for name, table in tables.items():
        out.write(
            name, as_table(table.assign(model=network.model, term=network.term, house=network.house), SCHEMAS[name])
        )
    for name, names, edges in [("edges", ids, graph.member_edges), ("topic_edges", topics, graph.topic_edges)]:
        ends = [pa.array(names, pa.string()).take(edges[:, end]) for end in (0, 1)]
        constants = [pa.repeat(value, len(edges)) for value in (network.model, network.term)]
        out.write(name, pa.table([*constants, *ends, edges[:, 2].astype(np.int64)], schema=SCHEMAS[name]))
    return NetworkName(network.model, network.term)
