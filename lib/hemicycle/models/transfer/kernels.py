"""The two inner loops. Counts are in CSR, and tables are (words, padded topics), as `lanes.padded_rows` makes them."""

import numpy as np
from numba import njit

from hemicycle.models.attribution import divide, gather, scatter
from hemicycle.models.lanes import LANES, prefetch

_RATE, _DAMPING = 2.0, 0.1  # of AdaGrad, whose step also falls to nothing over the passes


@njit(cache=True, nogil=True)
def descend(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    bias: np.ndarray,
    table: np.ndarray,
) -> None:
    """Fits `table` in place, so that the softmax of a row times it, plus `bias`, nears the row's `targets`.

    The rows are taken one by one in the `order` given.
    """
    topics, padded = len(bias), table.shape[1]
    squares, moves = np.full(len(table), _DAMPING, np.float32), np.empty(len(table), np.float32)
    ones, scores, error = np.ones(padded, np.float32), np.zeros(padded, np.float32), np.zeros(padded, np.float32)
    for step, row in enumerate(order):
        words, values = indices[indptr[row] : indptr[row + 1]], data[indptr[row] : indptr[row + 1]]
        for word in words:
            for panel in range(0, padded, LANES):
                prefetch(table, word * padded + panel)
        gather(words, values, table, ones, scores, 0)
        chances = np.exp(scores[:topics] + bias - scores[:topics].max())
        error[:topics] = targets[row] - chances / chances.sum()
        size, rate = (error * error).sum(), np.float32(_RATE * (1 - step / len(order)))
        for entry in range(len(words)):
            squares[words[entry]] += values[entry] ** 2 * size
            moves[entry] = rate * values[entry] / np.sqrt(squares[words[entry]])
        scatter(words, moves, error, table)


@njit(cache=True, nogil=True)
def share_out(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    chances: np.ndarray,
    priors: np.ndarray,
    steps: int,
    tokens: np.ndarray,
    of_words: np.ndarray,
) -> None:
    """Steps of variational EM on each speech's `tokens` in each topic, in place, under a prior of the speech's own.

    Unless `of_words` is empty, it gains each word's tokens in each topic, divided by its chance there.
    """
    padded = chances.shape[1]
    ratios = np.empty(np.max(np.diff(indptr)) if len(tokens) else 0, np.float32)
    mix = np.empty(padded, np.float32)
    for speech in range(len(tokens)):
        words, counts = indices[indptr[speech] : indptr[speech + 1]], data[indptr[speech] : indptr[speech + 1]]
        for _ in range(steps):
            for topic in range(padded):
                size = tokens[speech, topic] + priors[speech, topic]
                mix[topic] = size * size / (size + np.float32(0.5))  # stands for exp(digamma(size))
            divide(words, counts, chances, mix, ratios)
            gather(words, ratios, chances, mix, tokens, speech * padded)
        if len(of_words):
            scatter(words, ratios, mix, of_words)
