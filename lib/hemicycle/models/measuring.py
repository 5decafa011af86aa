"""The measuring pass: from rough weights to topics that measure, and from those to any speech's weights.

NMF finds topics well and measures them badly, since it spreads a little of every speech over many. Here its weights
only start a mixed-membership fit on the counts X, (speeches, words). Row 0 of every table is the general words, which
belong to no theme; column 0 of a speech's weights is its having none. docs/method.md gives the steps.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from hemicycle.models.attribution import attribute
from hemicycle.models.lanes import padded_rows
from hemicycle.models.regrouping import merged, shares_of, signatures, sizes_of, split, word_counts

_ROUNDS, _PASSES_A_ROUND, _REFINING_PASSES = 3, 2, 4
_START_POWER, _POWER = 4, 2  # of NMF's weights, and of the evidence
_EXCESS = 2  # a word starts in a topic with what it has there beyond this many times its share elsewhere
_UNCLAIMED = 50  # tokens of each word, so that a rare one proves little
_NEGLIGIBLE = 0.02  # of the largest
_MANY_TOPICS = 64  # with fewer, topics are larger and their words commoner, so the general words must take less
_NOT_GENERAL = 0.9  # the cosine from which the general words are just one topic's words
_WINDOW_PULL = 0.25  # the power of a topic's lift in the window
_AVERAGE_SPEECHES = 20  # added to a day or window, so that a thin one says little
_CHANCE_LENGTHS, _CHANCE_DRAWS, _CHANCE_QUANTILE = (1, 4, 16, 64, 256, 1024), 200, 0.9
_THEMED = (0.4, 0.8)  # of that quantile of clarity: where a speech begins to have a theme, and where it wholly has
_STANDS_OUT = (2.5, 3.5)  # likewise, in standard deviations, which random words seldom reach
_TEACHING = (0.1, 0.3)  # likewise, for its teaching a topic its words


@dataclass(frozen=True)
class Topics:
    """Both tables are (1 + themes, words)."""

    chances: np.ndarray  # of each word under each topic
    claims: np.ndarray  # the share of the word's tokens that lie in the topic's speeches
    general_prior: float  # times a speech's tokens


@dataclass(frozen=True)
class Measure:
    """All that scoring needs."""

    topics: Topics
    sure: np.ndarray  # (1 + themes, words): near 1 for a word that is the topic's alone, and else near 0
    purity: float  # the share of the themes' tokens that are such words
    usual: list[float]  # each theme's mean weight
    rates: list[float]  # each theme's evidence for each token of the corpus
    by_chance: list[float]  # the clarity that random words seldom pass, at each of a few lengths


def learn(X: sparse.csr_array, start: np.ndarray, days: np.ndarray, seed: int) -> Measure:
    """No more themes than `start` has, the largest first. It has rough weights, and `days` a number for each speech."""
    weights, totals = _sharpened(start, _START_POWER), X.sum(axis=0)
    usual, most = shares_of(totals), start.shape[1]
    noise = _random_speeches(usual, seed)
    for number in range(_ROUNDS):
        weights = merged(X, _settled(X, weights, days, noise))
        if number < _ROUNDS - 1:
            unexplained = np.maximum(1 - weights.sum(axis=1), 0)  # these speeches may share a theme that has no topic
            weights = np.column_stack([split(X, weights, most), unexplained])[:, :most]
    weights = _settled(X, weights, days, noise)
    sizes = sizes_of(X, weights)
    counts = word_counts(X, weights[:, np.argsort(-sizes, kind="stable")[: max(np.count_nonzero(sizes), 1)]])

    first = _of_speeches(counts, totals)
    topics, evidence, tokens = _refined(X, first)
    if (signatures(counts, usual) @ signatures(tokens[0], usual)).max() > _NOT_GENERAL:
        first.chances[0] = 0
        topics, evidence, tokens = _refined(X, first)
    sure = _sure(tokens)
    purity = float((sure * tokens)[1:].sum() / max(tokens[1:].sum(), 1))
    return Measure(topics, sure, purity, _mean_weights(evidence), _rates(evidence, X), _by_chance(topics, noise))


def extend(old: Measure, X: sparse.csr_array, start: np.ndarray, new_themes: int) -> Measure:
    """`old` as it is, and then a theme for each of the last columns of `start`. X may have further words."""
    known, totals = old.sure.shape[1], X.sum(axis=0)
    chances, claims, sure = (
        np.pad(table, [(0, 0), (0, X.shape[1] - known)]) for table in (old.topics.chances, old.topics.claims, old.sure)
    )
    chances[0, known:] = shares_of(totals)[known:] * chances[0].any()
    weights = _sharpened(start, _START_POWER)[:, -new_themes:]
    for _ in range(_REFINING_PASSES):
        new = _of_speeches(word_counts(X, weights), totals, rivals=chances[1:].max(axis=0))
        topics = replace(
            old.topics, chances=np.vstack([chances, new.chances[1:]]), claims=np.vstack([claims, new.claims[1:]])
        )
        evidence, tokens = _attributed(X, topics, with_words=True)
        weights = _sharpened(evidence)[:, -new_themes:]
    sure, usual = np.vstack([sure, _sure(tokens)[-new_themes:]]), old.usual + _mean_weights(evidence)[-new_themes:]
    return replace(old, topics=topics, sure=sure, usual=usual, rates=old.rates + _rates(evidence, X)[-new_themes:])


def score(X: sparse.csr_array, measure: Measure, lengths: np.ndarray) -> np.ndarray:
    """The weights of one window's speeches, (speeches, 1 + themes). `lengths` counts unknown tokens too.

    Topics share words, so each speech gives stray evidence to many, and squaring it leaves the leading themes. Only
    as far as topics share no words are tokens counted as they fall. A speech whose evidence is no clearer than that
    of random words has no theme, unless one stands out far beyond its usual rate, as in a long speech on many.
    """
    evidence, _ = _attributed(X, measure.topics)
    own = _sharpened(evidence)
    lift = _lift(own.sum(axis=0) - own, np.array(measure.usual, np.float32))
    counted = shares_of((X @ sparse.csr_array(measure.sure[1:].T)).toarray())
    trust = measure.purity**4
    themes = shares_of((trust * counted + (1 - trust) * _sharpened(evidence * lift**_WINDOW_PULL)).astype(np.float64))
    expected = np.outer(lengths, measure.rates)
    stands_out = np.interp(((evidence - expected) / np.sqrt(expected + 0.1)).max(axis=1), _STANDS_OUT, (0, 1))
    themed = np.maximum(_themed(evidence, lengths, measure.by_chance, _THEMED), stands_out)
    return np.column_stack([1 - themed, themed[:, None] * themes])


def telling_words(X: sparse.csr_array, measure: Measure) -> np.ndarray:
    """(1 + themes, words): what sets each theme's speeches apart, after the commonest of the general words.

    The chances would not do, since they give a word that two themes share to only one.
    """
    usual, (evidence, _) = shares_of(X.sum(axis=0)), _attributed(X, measure.topics)
    themes = _sharpened(evidence) * _themed(evidence, X.sum(axis=1), measure.by_chance, _TEACHING)[:, None]
    marks = signatures(counts := word_counts(X, themes), usual)
    plain = ~marks.any(axis=1)  # as the only theme is
    marks[plain] = shares_of(counts[plain] + measure.topics.chances[1:][plain])
    general = measure.topics.chances[0]
    return np.vstack([general if general.any() else usual, marks])


def _settled(X: sparse.csr_array, weights: np.ndarray, days: np.ndarray, noise: sparse.csr_array) -> np.ndarray:
    """Lets topics learn from their speeches, and speeches choose their topics, in turn.

    A speech leans to the topics of the day's other speeches, so that topics form around what was debated. One
    with plainly no theme teaches none, or such speeches would take a small topic over.
    """
    totals, lengths = X.sum(axis=0), X.sum(axis=1)
    by_day = sparse.csr_array((np.ones(len(days), np.float32), (days, np.arange(len(days)))))
    for _ in range(_PASSES_A_ROUND):
        topics = _of_speeches(word_counts(X, weights), totals)
        evidence, _ = _attributed(X, topics)
        own = _sharpened(evidence)
        weights = _sharpened(evidence * _lift((by_day @ own)[days] - own, own.mean(axis=0)))
        voice = _themed(evidence, lengths, _by_chance(topics, noise), _TEACHING)
        weights *= voice[:, None] if voice.any() else 1
    return weights


def _of_speeches(counts: np.ndarray, totals: np.ndarray, rivals: np.ndarray | float = 0.0) -> Topics:
    """From the words of each theme's speeches, beside each word's `totals`."""
    own, elsewhere = shares_of(counts), shares_of(np.maximum(totals - counts, 0))
    excess = np.maximum(own - _EXCESS * elsewhere, 0)
    faint = ~excess.any(axis=1)  # a theme without such a word still has its commonest
    excess[faint] = own[faint]
    chances = np.vstack([shares_of(totals), _exclusive(excess, rivals)])
    claims = np.vstack([0 * totals, counts / (totals + _UNCLAIMED)])
    return Topics(chances, claims, min(len(counts) / _MANY_TOPICS, 1))


def _refined(X: sparse.csr_array, topics: Topics) -> tuple[Topics, np.ndarray, np.ndarray]:
    """EM on the tokens, which frees a topic of the words that only come with it; and what its last pass found."""
    for _ in range(_REFINING_PASSES):
        evidence, tokens = _attributed(X, topics, with_words=True)
        topics = replace(topics, chances=np.vstack([shares_of(tokens[0]), _exclusive(tokens[1:])]))
    return topics, evidence, tokens


def _exclusive(amounts: np.ndarray, rivals: np.ndarray | float = 0.0) -> np.ndarray:
    """Each theme's chances, a word's cut by how far another theme's exceed it. So a subject's words stay in one."""
    chances = shares_of(amounts)
    relative = chances / np.maximum(np.maximum(chances.max(axis=0), rivals), 1e-20)
    return shares_of(chances * relative * ((relative > _NEGLIGIBLE) & (chances > 1e-8)))


def _attributed(X: sparse.csr_array, topics: Topics, with_words: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Each speech's evidence for each theme and, if asked for, each topic's tokens of each word."""
    rows = len(topics.chances)
    chances, claimed = padded_rows(topics.chances.T), padded_rows((topics.chances * topics.claims).T)
    of_words = padded_rows(np.zeros((len(chances) * with_words, rows), np.float32))
    evidence = attribute(X.indptr, X.indices, X.data, chances, claimed, float(topics.general_prior), of_words)
    return evidence[:, 1:rows], topics.chances * of_words[:, :rows].T if with_words else of_words


def _sharpened(evidence: np.ndarray, power: float = _POWER) -> np.ndarray:
    relative = (evidence / np.maximum(evidence.max(axis=1, keepdims=True), 1e-20)).astype(np.float32, copy=False)
    return shares_of((relative * (relative > _NEGLIGIBLE)) ** power)


def _lift(others: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """How many times its usual weight each theme has in the `others` of a day or window, up to a common factor."""
    return np.maximum(others, 0) / np.maximum(usual, 1e-6) + _AVERAGE_SPEECHES


def _mean_weights(evidence: np.ndarray) -> list[float]:
    return _sharpened(evidence).mean(axis=0).tolist()


def _rates(evidence: np.ndarray, X: sparse.csr_array) -> list[float]:
    return (evidence.sum(axis=0) / max(X.sum(), 1)).tolist()


def _sure(tokens: np.ndarray) -> np.ndarray:
    shares = tokens / (tokens.sum(axis=0) + 1)
    return (shares * (shares > 0.5)) ** 8


def _clarity(evidence: np.ndarray) -> np.ndarray:
    """The leading theme's evidence, times its weight: low where there is little, and where it points every way."""
    return evidence.max(axis=1) * _sharpened(evidence).max(axis=1)


def _random_speeches(usual: np.ndarray, seed: int) -> sparse.csr_array:
    """Counts for speeches of each of a few lengths, whose words are drawn from the whole corpus."""
    lengths = np.repeat(_CHANCE_LENGTHS, _CHANCE_DRAWS)
    words = np.random.default_rng(seed).choice(len(usual), lengths.sum(), p=shares_of(usual.astype(np.float64)))
    cells = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths), words.astype(np.int32)
    return sparse.csr_array((np.ones(len(words), np.float32), cells), (len(lengths), len(usual)))


def _by_chance(topics: Topics, noise: sparse.csr_array) -> list[float]:
    clarity = _clarity(_attributed(noise, topics)[0]).reshape(len(_CHANCE_LENGTHS), -1)
    return np.quantile(clarity, _CHANCE_QUANTILE, axis=1).tolist()


def _themed(evidence: np.ndarray, lengths: np.ndarray, by_chance: list[float], ramp: tuple[float, float]) -> np.ndarray:
    """From 0 to 1, as a speech's clarity climbs the `ramp`, in parts of what random words of its length seldom pass."""
    chance = np.interp(lengths, _CHANCE_LENGTHS, by_chance) * np.maximum(lengths / _CHANCE_LENGTHS[-1], 1)
    return np.interp(_clarity(evidence) / np.maximum(chance, 1e-9), ramp, (0, 1)).astype(np.float32)
