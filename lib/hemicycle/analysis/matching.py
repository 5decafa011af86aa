"""Pairs the topics of two fits by their words."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

SAME_TOPIC = 0.5  # the share of their top words that two topics must have in common
_NAME = 3  # words
_FURTHER = 0.5  # what a word counts for that has only slipped out of the top


def match_topics(
    old: Sequence[Sequence[str]], new: Sequence[Sequence[str]], further: Sequence[Sequence[str]] | None = None
) -> dict[int, tuple[int, float]]:
    """Old topic -> new topic and their overlap: one to one, with the most overlap in all.

    `further` may give each new topic's next words after its top ones. With it, two topics whose first three words are
    the same also match.
    """

    def overlap_of(one: Sequence[str], other: Sequence[str], rest: Sequence[str]) -> float:
        shared = len(set(one) & set(other)) + _FURTHER * len(set(one) & set(rest) - set(other))
        same_name = SAME_TOPIC * (bool(further) and set(one[:_NAME]) == set(other[:_NAME]))
        return max(shared / max(len(one), len(other), 1), same_name)

    others = list(zip(new, further or [()] * len(new), strict=True))
    overlap = np.array([[overlap_of(one, *other) for other in others] for one in old])
    overlap = overlap.reshape(len(old), len(new))
    same_order = np.array([[list(one) == list(other) for other in new] for one in old]).reshape(overlap.shape)
    # An unchanged topic must find itself, even where trading it away would pair more of the others.
    rows, columns = linear_sum_assignment((overlap >= SAME_TOPIC) * overlap + 10 * same_order, maximize=True)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return {row: (column, float(overlap[row, column])) for row, column in pairs if overlap[row, column] >= SAME_TOPIC}
