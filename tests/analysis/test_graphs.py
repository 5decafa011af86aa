import networkx as nx
import numpy as np
import pytest
from hemicycle.analysis.communities import adjacency_of, by_size, modularity
from hemicycle.analysis.homophily import homophily
from hemicycle.spark.graphs import project
from hypothesis import given
from hypothesis import strategies as st


def random_graph(seed):
    random, graph = np.random.default_rng(seed), nx.gnp_random_graph(30, 0.25, seed)
    nx.set_edge_attributes(graph, {edge: int(random.integers(1, 4)) for edge in graph.edges}, "weight")
    labels = random.integers(3, size=30)
    nx.set_node_attributes(graph, dict(enumerate(labels)), "party")
    return graph, adjacency_of(30, np.array(list(graph.edges(data="weight")))), labels


def test_projections_degrees_and_components_match_networkx(spark):
    random = np.random.default_rng(0)
    matrices = [
        random.random((members, topics)) < density
        for members, topics, density in [(40, 9, 0.2), (25, 14, 0.06), (3, 2, 0), (60, 5, 0.5)]
    ]
    for links, ours in zip(matrices, project(spark, matrices), strict=True):
        members, topics = range(len(links)), range(len(links), sum(links.shape))
        graph = nx.empty_graph(sum(links.shape))
        graph.add_edges_from((member, topics[topic]) for member, topic in np.argwhere(links))
        for nodes, edges in [(members, ours.member_edges), (topics, ours.topic_edges)]:
            theirs = nx.bipartite.weighted_projected_graph(graph, nodes).edges(data="weight")
            assert edges.tolist() == sorted(
                [*sorted([one - nodes[0], other - nodes[0]]), weight] for one, other, weight in theirs
            )
        projected = nx.bipartite.projected_graph(graph, members)
        assert ours.degrees.tolist() == [projected.degree[member] for member in members]
        components = {frozenset(np.flatnonzero(ours.components == each)) for each in ours.components}
        assert components == set(map(frozenset, nx.connected_components(projected)))


def test_label_propagation_finds_separate_groups(spark):
    (graph,) = project(spark, [np.repeat(np.eye(2), [6, 4], axis=0)], propagate=True)
    assert by_size(graph.propagated).tolist() == [1] * 6 + [2] * 4


@given(st.integers(0, 9999))
def test_modularity_and_assortativity_match_networkx(seed):
    graph, adjacency, labels = random_graph(seed)
    groups = [np.flatnonzero(labels == each) for each in set(labels)]
    assert modularity(adjacency, labels) == pytest.approx(nx.community.modularity(graph, groups))
    assert homophily(adjacency, labels.tolist(), 2, 1, 0).homophily == pytest.approx(
        nx.attribute_assortativity_coefficient(graph, "party")
    )


def test_the_null_matches_networkxs_configuration_model():
    graph, adjacency, labels = random_graph(0)
    theirs = []
    for seed in range(1500):
        ends = labels[np.array(list(nx.configuration_model([degree for _, degree in graph.degree], seed=seed).edges()))]
        chance = np.square(np.bincount(ends.ravel()) / ends.size).sum()
        theirs.append(((ends[:, 0] == ends[:, 1]).mean() - chance) / (1 - chance))
    ours = homophily(adjacency, labels.tolist(), 5000, 1, 0)
    assert (ours.null_mean, ours.null_sd) == pytest.approx((np.mean(theirs), np.std(theirs)), abs=0.006)


def test_homophily_needs_two_parties():
    _, adjacency, _ = random_graph(0)
    assert np.isnan(homophily(adjacency, ["A", None] * 15, 2, 1, 0)).all()
