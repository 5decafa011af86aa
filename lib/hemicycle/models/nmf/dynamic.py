"""The second layer: window topics as the rows of a matrix B, and speeches' weights chained through both layers."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from hemicycle.text.tfidf import unit_rows

NEW_THEME = 0.2  # a window topic whose cosine with every dynamic topic is lower is a theme of its own
SEEN_BEFORE = 0.4  # unless its cosine with an earlier window topic reaches this


def stack(
    words: Sequence[Sequence[str]], weights: Sequence[Sequence[float]], vocabulary: Sequence[str]
) -> sparse.csr_array:
    """A row of unit length for each topic."""
    numbers = {word: number for number, word in enumerate(vocabulary)}
    columns = np.array([numbers[word] for each in words for word in each], np.int32)
    starts = np.cumsum([0, *map(len, words)], dtype=np.int32)
    data = np.concatenate([np.asarray(each, np.float64) for each in weights])
    return unit_rows(sparse.csr_array((data, columns, starts), (len(words), len(vocabulary))))


def place(B: sparse.csr_array, H: sparse.csr_array, earlier: sparse.csr_array) -> tuple[np.ndarray, list[int]]:
    """Weights for new window topics on the dynamic topics H, and then on the new themes among them.

    Also returns the rows of B that stand for those themes. One that repeats a row of `earlier`, the window topics
    so far, is a small theme that the dynamic layer has passed over before, and no new one.
    """
    from hemicycle.models.nmf.solver import weights  # Numba is slow to import, and the driver seldom needs it

    closest = (B @ H.T).max(axis=1).toarray()
    is_known = (B @ earlier.T).max(axis=1).toarray() >= SEEN_BEFORE
    alike = (B @ B.T).toarray()
    founders: list[int] = []
    for row in np.flatnonzero((closest < NEW_THEME) & ~is_known):
        if alike[row, founders].max(initial=0) < NEW_THEME:
            founders.append(int(row))
    return weights(B, sparse.vstack([H, B[founders]]).toarray()).astype(np.float64), founders


def chain(W: np.ndarray, M: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each speech's weights on the dynamic topics, and its main one.

    W is (speeches, window topics), and M (window topics, dynamic topics). The main topic is the heaviest window
    topic's heaviest. A speech that no topic explains takes the window's own mix.
    """
    W = W * M.any(axis=1)
    if not W.any():
        return np.ones((len(W), M.shape[1])), np.zeros(len(W), np.int64)
    W[~W.any(axis=1)] = W.mean(axis=0)
    return sparse.csr_array(W) @ M, M.argmax(axis=1)[W.argmax(axis=1)]  # sparse: sums in a fixed order, unlike BLAS
