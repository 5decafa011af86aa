"""The kernel of the measuring pass: a speech's tokens shared out among fixed topics, by variational EM.

Tables are (words, padded topics), so that one word's chances under every topic lie in a few vectors.
"""

import numpy as np
from numba import njit

from hemicycle.models.lanes import LANES, fma, last, load, running_sum, spread, store

_STEPS = 3  # twelve give the same weights to two places
_PRIOR = np.float32(0.05)  # on a theme, in tokens


@njit(cache=True, nogil=True)
def attribute(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    chances: np.ndarray,
    claimed: np.ndarray,
    general_prior: float,
    of_words: np.ndarray,
) -> np.ndarray:
    """Each speech's evidence for each topic: the tokens that fall to it, each counted by the topic's claim.

    The counts are in CSR. Column 0 of `chances` is the general words, whose prior is `general_prior` times the
    speech's tokens. `claimed` is `chances` times the claims. Unless `of_words` is empty, it gains each word's tokens
    in each topic, divided by its chance there. A speech's row depends on that speech alone.
    """
    padded = chances.shape[1]
    evidence = np.zeros((len(indptr) - 1, padded), np.float32)
    ratios = np.empty(np.max(np.diff(indptr)) if len(evidence) else 0, np.float32)
    tokens, mix = np.empty(padded, np.float32), np.empty(padded, np.float32)
    for speech in range(len(evidence)):
        words, counts = indices[indptr[speech] : indptr[speech + 1]], data[indptr[speech] : indptr[speech + 1]]
        general = np.float32(general_prior * counts.sum())
        tokens[:] = 1
        for step in range(_STEPS):
            tokens[0] += general
            for topic in range(padded):
                size = tokens[topic] + _PRIOR
                mix[topic] = size * size / (size + np.float32(0.5))  # stands for exp(digamma(size))
            divide(words, counts, chances, mix, ratios)
            if step < _STEPS - 1:
                gather(words, ratios, chances, mix, tokens, 0)
        gather(words, ratios, claimed, mix, evidence, speech * padded)
        if len(of_words):
            scatter(words, ratios, mix, of_words)
    return evidence


@njit(inline="always")
def scatter(words: np.ndarray, ratios: np.ndarray, mix: np.ndarray, table: np.ndarray) -> None:
    """Adds the mix, times its ratio, to each word's row."""
    padded = len(mix)
    for entry in range(len(words)):
        ratio, base = spread(ratios[entry]), words[entry] * padded
        for panel in range(0, padded, LANES):
            store(table, base + panel, fma(ratio, load(mix, panel), load(table, base + panel)))


@njit(inline="always")
def divide(words: np.ndarray, counts: np.ndarray, chances: np.ndarray, mix: np.ndarray, ratios: np.ndarray) -> None:
    """Each word's count over its chance under the speech's mix."""
    padded = len(mix)
    for entry in range(len(words)):
        at, lanes = np.uint64(entry), spread(0)  # unsigned: no wraparound test
        base = words[at] * padded
        for panel in range(0, padded, LANES):
            lanes = fma(load(mix, panel), load(chances, base + panel), lanes)
        ratios[at] = counts[at] / (last(running_sum(lanes)) + np.float32(1e-20))


@njit(inline="always")
def gather(
    words: np.ndarray, ratios: np.ndarray, table: np.ndarray, mix: np.ndarray, target: np.ndarray, start: int
) -> None:
    """The mix times the sum of the words' rows. Two sums run side by side, since each must wait for its last step."""
    padded, size = len(mix), len(words)
    for panel in range(0, padded, LANES):
        even = odd = spread(0)
        for entry in range(0, size - 1, 2):
            one, other = np.uint64(entry), np.uint64(entry + 1)
            even = fma(spread(ratios[one]), load(table, words[one] * padded + panel), even)
            odd = fma(spread(ratios[other]), load(table, words[other] * padded + panel), odd)
        if size % 2:
            even = fma(spread(ratios[size - 1]), load(table, words[size - 1] * padded + panel), even)
        store(target, start + panel, (even + odd) * load(mix, panel))
