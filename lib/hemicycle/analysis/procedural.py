"""Procedural topics are those that every sitting day has its share of, where a theme belongs to a few.

Days tell them apart better than debates do: points of order keep to question time, but that comes every day.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import xlogy

_EVEN = 1 / 3  # of the median topic's divergence
_FEWEST_DAYS = 20


def divergence_sums(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From each topic's words on each day, (days, topics), two sums that add up over windows."""
    return words.sum(axis=0), xlogy(words, words / words.sum(axis=1, keepdims=True)).sum(axis=0)


def divergences(parts: Sequence[Mapping[str, Sequence[float]]]) -> dict[str, float]:
    """The Kullback-Leibler divergence of each topic's words over days from all words over days."""
    topics = sorted({topic for part in parts for topic in part})
    words, logs = np.array([np.sum([part[topic] for part in parts if topic in part], axis=0) for topic in topics]).T
    return {
        topic: float(log / own - np.log(own / words.sum()))
        for topic, own, log in zip(topics, words, logs, strict=True)
        if own
    }


def procedural_topics(divergence: Mapping[str, float], days: int) -> list[str]:
    """Measured against the model's own median, since long documents lower every divergence."""
    if days < _FEWEST_DAYS:
        return []
    limit = _EVEN * float(np.median(list(divergence.values())))
    return [topic for topic, value in divergence.items() if value < limit]
