"""Learns each language's words for a model's topics, and scores speeches by them.

Two learners are averaged. A mixture for each language shares a speech's tokens out among the topics; it keeps a
speech's own emphasis, and finds its way where debates are mixed. One classifier for all languages learns from the main
language too, through words that are spelt alike, and so needs far fewer speeches of each.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse
from scipy.special import softmax

from hemicycle.languages import Check
from hemicycle.models.lanes import padded_rows
from hemicycle.models.regrouping import shares_of
from hemicycle.models.transfer.kernels import descend, share_out
from hemicycle.models.transfer.stems import Stemmed, weighted

FEWEST_LINKED = 100  # speeches with others around them in the main language, to learn a language from
_FEWEST_SPEECHES = 3  # of a language, that have a stem
_PASSES = 3  # of the classifier
_ROUNDS, _LATER_ROUNDS = 8, 2  # of the mixture: without the hidden debates, and then with them
_PULL_IN_LEARNING, _PULL_IN_SCORING = 50, 10  # of a speech's debate, in tokens
_UNUSUAL, _STRAY = 0.02, 0.02  # the prior beside the debate's: the usual weights' share in it, and tokens on any topic
_SMOOTHING = 50  # tokens of the language's usual words, in every topic
_SCORING_STEPS = 6
# The factors on the classifier's evidence, which its noisy targets leave too faint, and on the logarithm of the usual
# weights. They go from the first to the second as a model's speeches grow purer, or large topics would take too much.
_PURITIES, _BOLDNESS, _USUAL_PULL = (0.35, 0.7), (1.5, 2.0), (1.0, 0.6)
_AVERAGE_SPEECHES = 100  # added to a window, so that a thin one says little
_CALIBRATING = 3000  # speeches of a language
_FEWEST_CHECKED = 50  # speeches, to tell that they do no better than chance
_GOOD_ENOUGH = 0.5  # of the main language's agreement on hidden debates, above chance


@dataclass(frozen=True)
class Sample:
    """The speeches to learn from, in all languages."""

    counts: Stemmed
    languages: np.ndarray
    is_main: np.ndarray  # these have `weights`
    weights: np.ndarray  # (speeches, topics)
    around: np.ndarray  # likewise, of the main language's speeches around each; zeros if there are none
    is_hidden: np.ndarray  # whole debates, which a first fit does without
    is_checked: np.ndarray  # those of them that have a main topic, and speeches in other languages
    n_words: np.ndarray


@dataclass(frozen=True)
class Language:
    """What is known of one."""

    speeches: int  # in the sample
    speeches_with: np.ndarray  # each beginning
    stems: np.ndarray = field(default_factory=lambda: np.empty(0, np.int32))  # the mixture's, if it has one
    lifts: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))  # (stems, topics), to a factor
    sharpness: float = 1.0


@dataclass(frozen=True)
class Transfer:
    """All that scoring needs."""

    table: np.ndarray  # the classifier's: (beginnings, topics)
    usual: np.ndarray  # each topic's mean weight in the main language
    purity: float  # the mean sum of a speech's squared weights there
    languages: dict[str, Language]


@dataclass(frozen=True)
class Verdicts:
    """How each language is to be scored."""

    checks: dict[str, Check]  # of those with enough to learn from
    of_main: Check
    by_words: list[str]  # those that pass
    are_misleading: bool  # the speeches around say nothing of a speech, as when the rows are out of order


def learn(sample: Sample, seed: int) -> tuple[Transfer, Verdicts]:
    """A first fit does without the hidden debates, and the second takes only the teachers that passed on those."""
    rows = {language: np.flatnonzero(sample.languages == language) for language in sorted(set(sample.languages))}
    untrained, train = _classifier(sample, rows, seed)
    is_taught, languages = (sample.around.sum(axis=1) > 0) & ~sample.is_main, dict(untrained.languages)
    taught = {name: own[is_taught[own]] for name, own in rows.items() if is_taught[own].sum() >= FEWEST_LINKED}
    blind, checks, learnt = train((sample.is_main | is_taught) & ~sample.is_hidden) if taught else untrained, {}, {}
    for name, own in taught.items():
        parts = sample.counts.stems[own], sample.around[own], sample.is_hidden[own]
        first, learnt[name] = _mixtures(languages[name], *parts, blind.usual)
        hidden = own[sample.is_checked[own]]
        guesses = _scores(blind, first, sample.counts[hidden], np.zeros_like(sample.around[hidden]))
        checks[name] = _check(guesses, sample.around[hidden])
    hidden = sample.is_main & sample.is_checked
    verdicts = judge(checks, _check(sample.weights[hidden], sample.around[hidden]))

    if verdicts.are_misleading:
        is_taught &= np.isin(sample.languages, verdicts.by_words)
    model = train(sample.is_main | is_taught)
    languages |= {name: learnt[name] for name in verdicts.by_words}
    for name, own in rows.items():
        if len(own := own[~sample.is_main[own]][:_CALIBRATING]):
            scores = _scores(model, languages[name], sample.counts[own], sample.around[own])
            languages[name] = replace(languages[name], sharpness=_sharpness(scores, sample.n_words[own], model.purity))
    return replace(model, languages=languages), verdicts


def judge(checks: dict[str, Check], of_main: Check) -> Verdicts:
    """A language fails if it is no better than chance, or clearly far worse than the main one."""

    def gain(own: Check) -> float:
        return (own.agreement or 0) - (own.by_chance or 0)

    def is_chance(own: Check) -> bool:
        chance = own.by_chance or 0
        return own.speeches >= _FEWEST_CHECKED and gain(own) < 2 * np.sqrt(chance * (1 - chance) / own.speeches)

    def is_far_worse(own: Check) -> bool:
        return own.speeches > 0 and gain(own) + 1 / np.sqrt(own.speeches) < _GOOD_ENOUGH * gain(of_main)

    by_words = [name for name, own in checks.items() if not (is_chance(own) or is_far_worse(own))]
    # One that fails with so many speeches does not lack for them, so its teachers are to blame.
    has_failed = any(own.speeches >= _FEWEST_CHECKED for name, own in checks.items() if name not in by_words)
    return Verdicts(checks, of_main, by_words, has_failed or is_chance(of_main))


def in_window(model: Transfer, weights: np.ndarray) -> Transfer:
    """The model leaning to the topics of a window, whose speeches in the main language have these weights."""
    lift = weights.sum(axis=0) / model.usual + _AVERAGE_SPEECHES
    return replace(model, usual=shares_of(model.usual * lift))


def score(model: Transfer, language: str, counts: Stemmed, around: np.ndarray) -> np.ndarray:
    """The weights of some speeches of one language, (speeches, topics)."""
    own = model.languages.get(language) or Language(
        counts.starts.shape[0], np.bincount(counts.starts.indices, minlength=len(model.table))
    )
    return softmax(own.sharpness * _scores(model, own, counts, around).astype(np.float64), axis=1)


def _check(weights: np.ndarray, around: np.ndarray) -> Check:
    """Of speeches that all have others around them."""
    if not len(weights):
        return Check(0, None, None)
    own, theirs = weights.argmax(axis=1), around.argmax(axis=1)
    shares = [np.bincount(each, minlength=weights.shape[1]) / len(own) for each in (own, theirs)]
    return Check(len(own), float((own == theirs).mean()), float(np.dot(*shares)))


def _classifier(
    sample: Sample, rows: dict[str, np.ndarray], seed: int
) -> tuple[Transfer, Callable[[np.ndarray], Transfer]]:
    """A model that knows nothing yet, and a function that trains its classifier on the speeches of a mask."""
    weights, languages, parts = sample.weights[sample.is_main], {}, []
    purity = float(shares_of(sample.n_words[sample.is_main]) @ (weights**2).sum(axis=1))
    usual, order = weights.mean(axis=0) + np.float32(1e-5), np.concatenate(list(rows.values()))
    for name, own in rows.items():
        starts = sample.counts.starts[own]
        languages[name] = Language(len(own), np.bincount(starts.indices, minlength=starts.shape[1]))
        parts.append(weighted(starts, languages[name].speeches_with, len(own)))
    X, targets = (
        sparse.vstack(parts, format="csr"),
        np.where(sample.is_main[:, None], sample.weights, sample.around)[order],
    )
    untrained = Transfer(np.zeros((X.shape[1], len(usual)), np.float32), usual, purity, languages)

    def train(speeches: np.ndarray) -> Transfer:
        random, table = np.random.default_rng(seed), padded_rows(untrained.table)
        passes = np.concatenate([random.permutation(np.flatnonzero(speeches[order])) for _ in range(_PASSES)])
        descend(X.indptr, X.indices, X.data, targets, passes, np.log(usual), table)
        return replace(untrained, table=np.ascontiguousarray(table[:, : len(usual)]))

    return untrained, train


def _mixtures(
    language: Language, counts: sparse.csr_array, around: np.ndarray, is_hidden: np.ndarray, usual: np.ndarray
) -> tuple[Language, Language]:
    """The language with its stems' lifts, as learnt without the hidden speeches and then with them."""
    stems = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) >= _FEWEST_SPEECHES).astype(np.int32)
    counts, priors = counts[:, stems], padded_rows(_priors(around, usual, _PULL_IN_LEARNING))
    tokens = padded_rows(around * counts.sum(axis=1)[:, None])
    common = shares_of(counts.sum(axis=0))[:, None]
    of_words, found = counts[~is_hidden].T @ padded_rows(around)[~is_hidden], []

    def chances() -> np.ndarray:
        smoothed = of_words + _SMOOTHING * common
        return padded_rows(smoothed / smoothed.sum(axis=0))

    for rows, rounds in ((~is_hidden, _ROUNDS), (np.ones_like(is_hidden), _LATER_ROUNDS)):
        X, own_tokens, own_priors = counts[rows], padded_rows(tokens[rows]), padded_rows(priors[rows])
        for _ in range(rounds):
            table = chances()
            of_words = padded_rows(np.zeros_like(table))
            share_out(X.indptr, X.indices, X.data, table, own_priors, 2, own_tokens, of_words)
            of_words *= table
        tokens[rows] = own_tokens
        lifts = chances()[:, : len(usual)]
        found.append(replace(language, stems=stems, lifts=lifts / lifts.max(axis=1, keepdims=True)))
    return found[0], found[1]


def _priors(around: np.ndarray, usual: np.ndarray, pull: float) -> np.ndarray:
    return pull * shares_of(around + _UNUSUAL * usual) + _STRAY


def _scores(model: Transfer, language: Language, counts: Stemmed, around: np.ndarray) -> np.ndarray:
    """Logarithms of weights, which are yet to be sharpened."""
    evidence = weighted(counts.starts, language.speeches_with, language.speeches) @ model.table
    boldness, pull = (float(np.interp(model.purity, _PURITIES, each)) for each in (_BOLDNESS, _USUAL_PULL))
    shares = softmax(boldness * evidence + pull * np.log(model.usual), axis=1)
    if len(language.stems):
        X, priors = counts.stems[:, language.stems], padded_rows(_priors(around, model.usual, _PULL_IN_SCORING))
        tokens, nothing = padded_rows(np.ones_like(around)), padded_rows(np.zeros((0, len(model.usual)), np.float32))
        share_out(X.indptr, X.indices, X.data, padded_rows(language.lifts), priors, _SCORING_STEPS, tokens, nothing)
        shares += shares_of(tokens[:, : len(model.usual)])
    return np.log(shares + 1e-6)


def _sharpness(scores: np.ndarray, n_words: np.ndarray, purity: float) -> float:
    """The factor on `scores` that makes the speeches as pure in their topics as the main language's are."""
    low, high = 0.1, 8.0
    for _ in range(10):
        middle = float(np.sqrt(low * high))
        is_purer = shares_of(n_words) @ (softmax(middle * scores, axis=1) ** 2).sum(axis=1) > purity
        low, high = (low, middle) if is_purer else (middle, high)
    return middle
