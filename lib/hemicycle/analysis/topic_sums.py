"""What the flags and doubts of a topic rest on: sums over speeches, which add up from window to window."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import xlogy


@dataclass
class TopicSums:
    """One topic's, in one window or in several. The arrays follow its top words."""

    speeches: float  # of all topics, as are the next two
    all_words: float
    all_tokens: float
    words: float  # the topic's own
    day_logs: float  # the sum over days of its words times the log of their share of the day
    tokens: np.ndarray  # of each top word, in any speech
    word_logs: np.ndarray  # as `day_logs`, for each top word
    shuffled_logs: np.ndarray  # the same with the speeches dealt to days at random
    together: np.ndarray  # for each pair of top words, flat, the speeches that have both

    def __add__(self, other: Self) -> Self:
        return type(self)(*(np.add(getattr(self, each.name), getattr(other, each.name)) for each in fields(self)))


def topic_sums(
    words: np.ndarray, counts: Any, top_words: list[np.ndarray], by_day: sparse.csr_array
) -> list[TopicSums]:
    """For each column of `words`, which has each speech's words in each topic.

    `counts` is sparse, (speeches, vocabulary). `top_words` has each topic's columns of it, with -1 for a word that
    it lacks. `by_day` sums the speeches of each day.
    """
    lengths, tokens = words.sum(axis=1), counts.sum(axis=1)
    wanted, places = np.unique(np.concatenate(top_words), return_inverse=True)
    chosen = (counts[:, np.maximum(wanted, 0)] * (wanted >= 0)).tocsc()
    shuffled = by_day[:, np.random.default_rng(0).permutation(len(words))]
    word_logs, shuffled_logs = (_logs((days @ chosen).toarray(), days @ tokens) for days in (by_day, shuffled))
    has_word = (chosen > 0).astype(np.float32)
    day_logs, totals, found = _logs(by_day @ words, by_day @ lengths), chosen.sum(axis=0), []
    for topic, own in enumerate(np.split(places, np.cumsum(list(map(len, top_words)))[:-1])):
        held = has_word[:, own].toarray()
        whole = len(words), lengths.sum(), tokens.sum(), words[:, topic].sum(), day_logs[topic]
        of_words = totals[own], word_logs[own], shuffled_logs[own], (held.T @ held).ravel()
        found.append(TopicSums(*map(float, whole), *(each.astype(np.float64) for each in of_words)))  # type: ignore[arg-type]
    return found


def _logs(amounts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return xlogy(amounts, amounts / np.maximum(totals, 1e-9)[:, None]).sum(axis=0)
