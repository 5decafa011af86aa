"""The measuring pass on counts with planted themes. Unlike the demo's, most of their words are general."""

from functools import cache

import numpy as np
import pytest
from hemicycle.models.attribution import attribute
from hemicycle.models.lanes import padded_rows
from hemicycle.models.measuring import extend, learn, score, telling_words
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

SIZES = np.array([0.3, 0.2, 0.14, 0.1, 0.08, 0.06, 0.05, 0.034, 0.02, 0.01, 0.006])
GENERAL, OWN = 400, 40  # words
WORDS = GENERAL + OWN * (len(SIZES) + 1)  # the last theme's are kept for an update


def zipf(size):
    return (ranks := 1 / np.arange(3, size + 3)) / ranks.sum()


def speeches(seed, count=6000, sizes=SIZES, themeless=0.1, themed_words=0.35):
    """Counts, and each speech's planted weights, with having no theme first. One in five has two themes."""
    random = np.random.default_rng(seed)
    first, second = np.eye(len(sizes))[random.choice(len(sizes), (2, count), p=sizes)]
    weights = np.where(random.random((count, 1)) < 0.2, 0.6 * first + 0.4 * second, first)
    weights[random.random(count) < themeless] = 0
    chances = np.zeros((count, WORDS))
    chances[:, GENERAL : GENERAL + OWN * len(sizes)] = themed_words * np.kron(weights, zipf(OWN))
    chances[:, :GENERAL] = (1 - chances.sum(axis=1, keepdims=True)) * zipf(GENERAL)
    counts = random.multinomial(random.integers(40, 200, count), chances)
    return sparse.csr_array(counts.astype(np.float32)), np.column_stack([~weights.any(axis=1), weights])


def rough(weights, seed=0):
    """As NMF's are: a little of every speech on every topic."""
    return weights[:, 1:] + np.random.default_rng(seed).gamma(1, 0.12, weights[:, 1:].shape)


def learnt(X, start):
    return learn(X, start, np.arange(X.shape[0]) // 50, seed=0)


def themes_of(X, measure):
    """The planted theme that each topic's first word belongs to."""
    return ((telling_words(X, measure)[1:].argmax(axis=1) - GENERAL) // OWN).tolist()


def shares(X, weights):
    return X.sum(axis=1) @ weights / X.sum()


@cache
def fitted():
    X, truth = speeches(0)
    return X, truth, learnt(X, rough(truth))


@pytest.mark.parametrize("seed", range(3))
def test_every_planted_share_is_recovered_within_a_tenth_down_to_half_a_percent(seed):
    X, truth = speeches(seed)
    measure = learnt(X, rough(truth))
    found = shares(X, score(X, measure, X.sum(axis=1)))
    order = themes_of(X, measure)
    assert sorted(order) == list(range(len(SIZES)))
    np.testing.assert_allclose(found, shares(X, truth)[[0, *np.add(order, 1)]], rtol=0.1)


def test_a_speech_of_general_words_or_of_none_has_no_theme():
    X, truth, measure = fitted()
    weights = score(X, measure, X.sum(axis=1))
    assert (weights[truth[:, 0] == 1, 0] > 0.95).all()
    assert weights[truth[:, 0] == 0, 0].mean() < 0.02
    assert score(sparse.csr_array((1, WORDS), dtype=np.float32), measure, np.array([50]))[0, 0] == 1


def test_a_speech_of_words_drawn_from_the_whole_record_seldom_has_a_theme():
    X, _, measure = fitted()
    drawn = np.random.default_rng(1).multinomial(100, X.sum(axis=0).astype(float) / X.sum(dtype=float), 500)
    weights = score(sparse.csr_array(drawn.astype(np.float32)), measure, drawn.sum(axis=1))
    assert (weights.argmax(axis=1) == 0).mean() > 0.6


def test_a_long_speech_on_every_theme_keeps_them_if_one_stands_out():
    X, _, measure = fitted()
    counts = np.random.default_rng(0).multinomial(3000, X.sum(axis=0).astype(float) / X.sum(dtype=float), 1)
    counts[0, GENERAL + 7 * OWN : GENERAL + 7 * OWN + 10] += 6
    assert score(sparse.csr_array(counts.astype(np.float32)), measure, counts.sum(axis=1))[0, 0] == 0


def test_a_move_is_drawn_at_its_true_size():
    X, _, measure = fitted()
    sizes = np.append(0.7 * SIZES[:-1] / SIZES[:-1].sum(), 0.3)
    later, truth = speeches(5, 2000, sizes)
    found = shares(later, score(later, measure, later.sum(axis=1)))[1 + themes_of(X, measure).index(len(SIZES) - 1)]
    assert found == pytest.approx(shares(later, truth)[-1], rel=0.1)


def test_two_topics_of_one_theme_are_joined_and_a_topic_of_two_is_split():
    X, truth, _ = fitted()
    start, odd = truth.copy(), np.arange(len(truth)) % 2
    start[:, 8] += start[:, 9]
    start[:, 9], start[:, 1] = truth[:, 1] * odd, truth[:, 1] * (1 - odd)
    assert sorted(themes_of(X, learnt(X, rough(start)))) == list(range(len(SIZES)))


def test_there_are_never_more_topics_than_at_the_start():
    X, truth, _ = fitted()
    start = np.column_stack([truth[:, 1 + part :: 3].sum(axis=1) for part in range(3)])
    assert len(learnt(X, start).usual) == 3


def test_a_new_theme_leaves_the_old_topics_and_takes_its_own_speeches():
    *_, old = fitted()
    later, truth = speeches(6, 1000, np.append(0.8 * SIZES, 0.2))
    assert score(later, old, later.sum(axis=1))[truth[:, -1] == 1, 0].mean() > 0.95
    new = extend(old, later, rough(truth), 1)
    np.testing.assert_array_equal(new.topics.chances[:-1], old.topics.chances)
    assert shares(later, score(later, new, later.sum(axis=1)))[-1] == pytest.approx(shares(later, truth)[-1], rel=0.1)


@given(st.integers(0, 2**16), st.integers(1, 5), st.integers(1, 30), st.integers(1, 12))
def test_any_counts_get_weights_that_sum_to_one(seed, topics, rows, words):
    random = np.random.default_rng(seed)
    counts = random.poisson(0.7, (rows, words))
    counts[0, 0] += 1
    X = sparse.csr_array(counts.astype(np.float32))
    measure = learnt(X, random.random((rows, topics)))
    weights = score(X, measure, X.sum(axis=1))
    assert weights.min() >= 0
    np.testing.assert_allclose(weights.sum(axis=1), 1)
    assert telling_words(X, measure).any(axis=1).all()


@given(st.integers(0, 2**16), st.integers(1, 40))
def test_the_kernel_agrees_with_plain_numpy(seed, k):
    random = np.random.default_rng(seed)
    counts, chances, claims = random.poisson(0.5, (6, 30)), random.dirichlet(np.ones(30), k).T, random.random((30, k))
    tokens, prior = np.ones((6, k)), 0.05 + 0.7 * np.outer(counts.sum(axis=1), np.eye(k)[0])
    for _ in range(3):
        mix = (tokens + prior) ** 2 / (tokens + prior + 0.5)
        falls = mix[:, None, :] * chances * (counts / (mix @ chances.T))[:, :, None]
        tokens = falls.sum(axis=1)

    X, of_words = sparse.csr_array(counts.astype(np.float32)), padded_rows(0 * chances)
    found = attribute(X.indptr, X.indices, X.data, padded_rows(chances), padded_rows(chances * claims), 0.7, of_words)
    np.testing.assert_allclose(found[:, :k], (falls * claims).sum(axis=1), rtol=1e-3, atol=1e-6)
    np.testing.assert_allclose(of_words[:, :k] * chances, falls.sum(axis=0), rtol=1e-3, atol=1e-6)
