"""Pairs the topics of two fits by their words."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

SAME_TOPIC = 0.5  # the share of their top words that two topics must have in common


def match_topics(old: Sequence[Sequence[str]], new: Sequence[Sequence[str]]) -> dict[int, tuple[int, float]]:
    """Old topic -> new topic and their overlap: one to one, with the most overlap in all."""
    overlap = np.array([[len(set(one) & set(other)) / max(len(one), len(other), 1) for other in new] for one in old])
    overlap = overlap.reshape(len(old), len(new))
    same_order = np.array([[list(one) == list(other) for other in new] for one in old]).reshape(overlap.shape)
    # An unchanged topic must find itself, even where trading it away would pair more of the others.
    rows, columns = linear_sum_assignment((overlap >= SAME_TOPIC) * overlap + 10 * same_order, maximize=True)
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return {row: (column, float(overlap[row, column])) for row, column in pairs if overlap[row, column] >= SAME_TOPIC}
