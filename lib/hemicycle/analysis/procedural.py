"""Procedural topics are those that every sitting day has its share of, where a theme belongs to a few.

Days tell them apart better than debates do: points of order keep to question time, but that comes every day.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.special import xlogy

# Of the median topic's divergence. NMF spreads a little of every speech over many topics, which narrows the gaps.
_EVEN = {"nmf": 1 / 3, "lda": 1 / 4}
_FEWEST_DAYS, _FEWEST_DAYS_A_WINDOW = 20, 3
_THEMED_DAYS = 1.5  # times the divergence by chance, from which days have themes of their own


def divergence_sums(by_day: sparse.csr_array, words: np.ndarray) -> np.ndarray:
    """From each speech's day and its words in each topic, three sums for each topic that add up over windows."""
    days = [by_day @ each for each in (words, np.random.default_rng(0).permutation(words))]
    logs = [xlogy(each, each / each.sum(axis=1, keepdims=True)).sum(axis=0) for each in days]
    return np.column_stack([words.sum(axis=0), *logs])


def procedural_topics(model: str, parts: Sequence[Mapping[str, Sequence[float]]], days: int) -> list[str]:
    """Each part is a window's sums for each topic: its words, their logs by day, and their logs with days shuffled.

    The measure is the Kullback-Leibler divergence of a topic's words over days from all words over days. It is held
    against the model's own median, since long documents lower every divergence.
    """
    if days < _FEWEST_DAYS or days <= _FEWEST_DAYS_A_WINDOW * len(parts):
        return []
    sums = {topic: np.sum([part[topic] for part in parts if topic in part], axis=0) for topic in parts[-1]}
    topics = [topic for topic in sums if sums[topic][0] > 0]
    words, *logs = np.array([sums[topic] for topic in topics]).T
    shares = words / words.sum()
    divergence, by_chance = np.array(logs) / words - np.log(shares)
    if np.median(divergence) <= _THEMED_DAYS * np.median(by_chance):
        divergence *= shares / np.maximum(1 - shares, 1e-9)  # chance alone makes a topic the more even the larger it is
    return [topic for topic, own in zip(topics, divergence, strict=True) if own < _EVEN[model] * np.median(divergence)]
