"""The statistics on simulated parliaments' planted weights, where the truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hemicycle.analysis.bursts import bursts
from hemicycle.analysis.communities import adjacency_of, louvain
from hemicycle.analysis.homophily import homophily
from hemicycle.analysis.lineage import lifetimes, lineage
from hemicycle.analysis.links import interests
from hemicycle.analysis.regression import regress
from hemicycle.analysis.tallies import Tallies
from hemicycle.analysis.trends import shares_with_intervals, trends
from hemicycle.demo.simulation import simulate
from hemicycle.periods import period_of
from hemicycle.settings.analysis import Networks
from scipy import sparse
from sklearn.metrics import adjusted_rand_score


def planted(seed, **options):
    simulation = simulate(seed, text=False, changes=False, **options)
    speeches, words = simulation.speeches, simulation.weights.mul(simulation.speeches["sentences"], axis=0)
    windows = speeches["date"].map({day: period_of(day, "quarter") for day in speeches["date"].unique()})
    who = {
        "speaker_id": speeches["speaker"],
        "speaker": speeches["speaker"],
        "party": speeches["party"],
        "role": "member",
        "house": None,
    }
    exposure = pd.DataFrame(
        {"window": windows, "year": "", "term": "1", **who, "speeches": 1, "words": speeches["sentences"]}
    )
    matrices = words.to_numpy(), np.zeros(words.shape, int), np.ones(words.shape, bool)
    return Tallies("lda", exposure, list(words), np.array(words.columns == "procedure"), *matrices)


def network(seed, **options):
    (found,) = interests(planted(seed, speeches_a_day=12, **options), Networks())
    shared = np.triu((found.shares > 0).astype(int) @ (found.shares > 0).T, 1)
    edges = np.column_stack([*np.nonzero(shared), shared[shared > 0]])
    return adjacency_of(len(shared), edges), found.members["party"].tolist()


@pytest.mark.parametrize("members", [8, 30, 150])
def test_intervals_cover_the_truth_about_as_often_as_they_claim(members):
    """The truth is a huge party's share in a year. Each trial sees only some of its members."""
    tallies = planted(0, members=6000, speeches_a_day=1500)
    rows = np.flatnonzero(
        tallies.exposure["window"].str.startswith("2020") & (tallies.exposure["party"] == "Northern Party")
    )
    words = tallies.sums(rows, "speaker_id")[1][:, ~tallies.procedural]
    truth, random, covered = words.sum(axis=0) / words.sum(), np.random.default_rng(0), []
    for _ in range(400):
        _, low, high = shares_with_intervals(random.choice(words, members))
        covered.append((low <= truth) & (truth <= high))
    assert 0.90 <= np.mean(covered) <= 0.98


def test_there_is_no_interval_for_fewer_than_five_members():
    share, low, high = shares_with_intervals(np.array([[1.0, 3], [2, 2], [1, 1], [4, 2]]))
    assert share.tolist() == [0.5, 0.5]
    assert np.isnan([low, high]).all()


def test_a_topics_interval_does_not_depend_on_the_other_topics_asked_for():
    words = np.random.default_rng(0).gamma(1, size=(20, 6))
    alone = np.column_stack([words[:, 0], words[:, 1:].sum(axis=1)])
    np.testing.assert_allclose(
        np.array(shares_with_intervals(words))[:, 0], np.array(shares_with_intervals(alone))[:, 0]
    )


def test_with_no_homophily_planted_the_test_seldom_rejects():
    rejected = [homophily(*network(seed, homophily=1), 2, 199, seed).p_value <= 0.05 for seed in range(200)]
    assert 0 < np.mean(rejected) <= 0.08


def test_planted_homophily_and_communities_are_found():
    adjacency, parties = network(0, homophily=12)
    found = homophily(adjacency, parties, 200, 999, 0)
    assert found.p_value == 0.001
    assert found.homophily > found.null_mean + 5 * found.null_sd
    assert adjusted_rand_score(parties, louvain(adjacency, [0, 1, 2])[0]) > 0.8


def test_with_no_shock_few_cells_are_bursts():
    tables = [trends(planted(seed), "window", "all") for seed in range(8)]
    assert sum(len(bursts(each)) for each in tables) <= 0.05 * sum((each["party"] == "*").sum() for each in tables)


def test_a_rise_from_nothing_is_a_burst_unless_it_is_tiny():
    def periods(shares):
        rows = pd.DataFrame({"topic_id": "D01", "period": list("abcd"), "party": "*", "share": shares})
        return [burst["period"] for burst in bursts(rows.assign(low=rows["share"] * 0.9, high=rows["share"] * 1.1))]

    assert periods([0.0, 0.0, 0.0, 0.1]) == ["d"]
    assert periods([0.0, 0.0, 0.0, 0.005]) == []


def test_a_topic_ends_when_its_share_does_and_not_when_its_window_topics_do():
    shares = pd.DataFrame({"D01": [0.1] * 3 + [0.001] * 3, "D02": [0.1] * 3 + [0.03] * 3}, list("abcdef"))
    window_topics = pd.DataFrame({"window": list("aabbccd"), "topic_id": ["D01", "D02"] * 3 + [None], "match": 1.0})
    assert lineage(shares, shares, window_topics, sparse.eye_array(7).tocsr()) == [("D01", "end", "c", None, None)]
    assert lifetimes(shares, window_topics)["last"].tolist() == ["c", "f"]


def test_with_many_topics_a_link_still_needs_the_papers_share():
    tallies = planted(0, speeches_a_day=4)
    five_times = {name: np.tile(getattr(tallies, name), 5) for name in ("procedural", "words", "speeches", "known")}
    assert interests(tallies, Networks())[0].threshold == 2 / 13
    assert interests(replace(tallies, topics=tallies.topics * 5, **five_times), Networks())[0].threshold == 2 / 30


def test_the_regression_recovers_planted_effects():
    random = np.random.default_rng(0)
    members = pd.DataFrame(
        {"speaker_id": range(900), "party": ["A", "A", "B"] * 300, "age": random.integers(25, 75, 900)}
    )
    members["rate"] = (
        0.1 * np.where(members["party"] == "B", 2, 1) * 0.98 ** (members["age"] - 50) * random.gamma(3, 1 / 3, 900)
    )
    cells = pd.concat([members] * 3).assign(all_speeches=random.integers(20, 400, 2700))
    cells["speeches"] = random.poisson(cells["rate"] * cells["all_speeches"])
    _, party, age = regress(cells, ["party", "age"])
    assert (party["level"], party["reference"]) == ("B", "A")
    assert party["low"] < 2 < party["high"] < 2.4
    assert age["low"] < 0.98 < age["high"] < 0.99
    unclustered = regress(cells.assign(speaker_id=range(2700)), ["party", "age"])[1]
    assert party["se"] > 1.3 * unclustered["se"]
