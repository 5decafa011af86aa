"""Flags and doubts, on speeches in which each topic has ten words of its own."""

from functools import reduce
from operator import add

import numpy as np
import pandas as pd
import pytest
from hemicycle.analysis.doubts import doubt_about
from hemicycle.analysis.procedural import procedural_topics
from hemicycle.analysis.topic_sums import topic_sums
from hemicycle.text.word_lists import listed
from scipy import sparse
from scipy.stats import entropy

SPEECHES, DAYS, WINDOWS = 8000, 160, 8
DAY, PARTY = np.arange(SPEECHES) * DAYS // SPEECHES, np.arange(SPEECHES) % 4
WINDOW = DAY * WINDOWS // DAYS
RANDOM = np.random.default_rng(0)
DEBATED = np.eye(8)[RANDOM.integers(8, size=DAYS)][DAY]  # each day has one theme
EVERY_DAY = (RANDOM.random(SPEECHES) < 0.2).astype(float)
PROCEDURE = "bill committee act amendment clause select reading provision time work".split()


def spoken(weights, seed=1):
    """Each topic's ten words, at a rate that follows its weight."""
    return np.random.default_rng(seed).poisson(np.repeat(weights, 10, axis=1))


def sums_of(weights, counts):
    """For each topic, its sums in each window."""
    columns, found = list(np.arange(counts.shape[1]).reshape(-1, 10)), []
    for rows in (window == WINDOW for window in range(WINDOWS)):
        by_day = sparse.csr_array(np.eye(DAYS)[DAY[rows]].T[np.unique(DAY[rows])])
        found.append(topic_sums(100 * weights[rows], sparse.csr_array(counts[rows]), columns, by_day))
    return [{f"window {window}": each for window, each in enumerate(own)} for own in zip(*found, strict=True)]


def flagged(last, terms=None, its_words=None, days=DAYS // WINDOWS, themes=DEBATED):
    """Whether a topic with those weights is flagged beside eight themes, which must never be."""
    weights = np.column_stack([themes * (1 - last[:, None]), last])
    counts = spoken(weights if its_words is None else np.column_stack([weights[:, :-1], its_words]))
    sums = {topic: reduce(add, own.values()) for topic, own in enumerate(sums_of(weights, counts))}
    words = {topic: [f"word {topic} {number}" for number in range(10)] for topic in sums} | (
        {8: terms} if terms else {}
    )
    by_party = pd.DataFrame(weights).groupby(PARTY).sum()
    found = procedural_topics(words, sums, listed("en", "procedure"), by_party, [days] * WINDOWS)
    assert set(found) <= {8}
    return bool(found)


def test_the_sums_give_the_divergence_over_days():
    (whole, *_) = (reduce(add, own.values()) for own in sums_of(DEBATED, spoken(DEBATED)))
    ours = whole.day_logs / whole.words - np.log(whole.words / whole.all_words)
    assert ours == pytest.approx(entropy(np.bincount(DAY, DEBATED[:, 0]), np.bincount(DAY)))


def test_talk_that_fills_every_day_is_flagged_in_any_language():
    assert flagged(EVERY_DAY)


def test_a_policy_that_comes_every_day_is_not_flagged_since_its_words_have_their_own_days():
    assert not flagged(EVERY_DAY, its_words=EVERY_DAY + 2 * DEBATED[:, 0])


def test_a_partys_own_cause_is_not_flagged_though_it_comes_every_day():
    assert not flagged(0.8 * (PARTY == 0))


def test_procedure_is_flagged_by_its_words_even_where_it_keeps_to_some_days_or_there_are_no_days():
    assert flagged(0.5 * (DAY % 9 == 0), PROCEDURE)
    assert flagged(EVERY_DAY, PROCEDURE, days=1)
    assert not flagged(EVERY_DAY, days=1)


def test_a_policy_with_some_words_of_procedure_is_not_flagged():
    assert not flagged(0.5 * (DAY % 9 == 0), "bill vote electoral referendum act mmp ballot donation seat roll".split())


def test_a_large_theme_is_not_flagged_merely_because_days_have_no_themes():
    themes = np.eye(8)[RANDOM.choice(8, SPEECHES, p=[0.51, *[0.07] * 7])]
    assert flagged(np.full(SPEECHES, 0.1), PROCEDURE, themes=themes)


def doubt(counts, weights=DEBATED):
    return doubt_about(list("abcdefghij"), sums_of(weights, counts)[0])


def test_a_sound_topic_has_no_doubt():
    assert doubt(spoken(DEBATED)) == ""


def test_a_topic_of_two_themes_is_mixed_and_both_are_named():
    counts = spoken(DEBATED)
    counts[:, 1:10:2] = counts[:, 11:20:2]
    weights = np.column_stack([DEBATED[:, 0] + DEBATED[:, 1], 0 * DEBATED[:, 1], DEBATED[:, 2:]])
    assert doubt(counts, weights) == "mixed: (a c e) and (b d f) come in different speeches"


def test_a_topic_of_unrelated_words_is_incoherent():
    counts = spoken(DEBATED)
    counts[:, :10] = RANDOM.permuted(counts[:, :10], axis=0)
    assert doubt(counts).startswith("incoherent")


def test_a_topic_that_takes_in_another_subject_is_at_odds_with_its_words_in_that_window():
    weights = DEBATED.copy()
    weights[WINDOW == 5] = np.eye(8)[0]
    found = doubt(spoken(DEBATED * np.where(WINDOW == 5, 0.5, 1)[:, None]), weights)
    assert found.startswith("at odds") and found.endswith("window 5")
