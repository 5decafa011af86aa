"""Why a topic's figures should not be trusted: it is incoherent, mixed, or at odds with its own words."""

import itertools
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add

import numpy as np

from hemicycle.analysis.topic_sums import TopicSums

_COHERENT = 0.075  # mean NPMI
_FEWEST_IN_GROUP, _TIGHT, _APART = 3, 0.15, 0.3  # words; NPMI within each group; and between them, as a part of that
_FEWEST_WINDOWS, _IN_STEP, _MOVING = 6, 0.5, 0.25  # windows; correlation; deviation over mean
_NAMED = 3  # words of each group


def doubt_about(terms: Sequence[str], windows: Mapping[str, TopicSums]) -> str:
    """From a topic's top words and its sums in each window. Empty, or reasons that each start with their kind."""
    whole = reduce(add, windows.values())
    npmi = _npmi(whole.together.reshape(len(terms), len(terms)), whole.speeches)
    reasons = [_mixed(terms, npmi) or _incoherent(npmi), _at_odds(windows, whole)]
    return "; ".join(filter(None, reasons))


def _npmi(together: np.ndarray, speeches: float) -> np.ndarray:
    """Each pair has one more speech than it really has, as does its chance count, so that rare words prove little."""
    by_chance = np.outer(together.diagonal(), together.diagonal()) / speeches
    npmi = np.log((together + 1) / (by_chance + 1)) / -np.log((together + 1) / (speeches + 2))
    np.fill_diagonal(npmi, 0)
    return npmi


def _incoherent(npmi: np.ndarray) -> str:
    pairs = len(npmi) * (len(npmi) - 1)
    return "incoherent: its top words seldom come in the same speech" * bool(npmi.sum() < _COHERENT * pairs)


def _mixed(terms: Sequence[str], npmi: np.ndarray) -> str:
    """Tries every way of parting the words in two."""
    one = np.array([(1, *rest) for rest in itertools.product((0, 1), repeat=max(len(terms) - 1, 0))], float)
    one = one[np.minimum(one.sum(axis=1), (1 - one).sum(axis=1)) >= _FEWEST_IN_GROUP]
    if not len(one):
        return ""

    def mean(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        pairs = first.sum(axis=1) * second.sum(axis=1) - (first * second).sum(axis=1)
        return np.einsum("ni,ij,nj->n", first, npmi, second) / pairs

    within, between = np.minimum(mean(one, one), mean(1 - one, 1 - one)), mean(one, 1 - one)
    margin = np.where(within >= _TIGHT, _APART * within - between, 0)
    if margin.max() <= 0:
        return ""
    groups = (" ".join(np.array(terms)[one[margin.argmax()] == side][:_NAMED]) for side in (1, 0))
    return "mixed: ({}) and ({}) come in different speeches".format(*groups)


def _at_odds(windows: Mapping[str, TopicSums], whole: TopicSums) -> str:
    """Holds the topic's share against the mean of its top words' rates, each beside its own usual level."""
    if len(windows) < _FEWEST_WINDOWS or not whole.words or not whole.tokens.any():
        return ""
    spoken, seen = np.array([each.all_words for each in windows.values()]), whole.tokens > 0
    share = np.array([each.words / whole.words for each in windows.values()]) / (spoken / spoken.sum())
    rate = np.array([np.mean(each.tokens[seen] / whole.tokens[seen]) for each in windows.values()]) / (
        spoken / spoken.sum()
    )
    spread = np.cov(share, rate, aweights=spoken)
    r = spread[0, 1] / max(np.sqrt(spread.diagonal().prod()), 1e-12)
    if r >= _IN_STEP or spread.diagonal().max() < _MOVING**2:
        return ""
    worst = list(windows)[int(np.argmax(spoken * (share - rate) ** 2))]
    return f"at odds: its trend does not follow the rate of its top words (r = {r:.2f}), least of all in {worst}"
