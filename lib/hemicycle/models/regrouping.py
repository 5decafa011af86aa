"""Makes topics one to a subject: joins those that are one, and parts those that are two.

A topic is its speeches here: a column of `weights`, which is (speeches, topics). X has the speeches' counts.
"""

import numpy as np
from scipy import sparse

SMALL = 0.003  # of the tokens: the least that a split may leave to either side
_LARGE = 0.015
_EMPTY = 0.001
_ONE_SUBJECT = (0.25, 0.38)  # the cosine from which two topics are joined, if the lesser is small and if it is large
_TWO_SUBJECTS = 0.2  # the cosine under which two halves are parted
_FEWEST_SPEECHES = 10  # in a half; fewer differ by chance alone
_SPLIT_WORDS, _SPLIT_STEPS = 100, 8
_FAINT = 0.05


def word_counts(X: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """(topics, words): the words of each topic's speeches."""
    rows, columns = np.nonzero(weights > _FAINT)
    return (sparse.csr_array((weights[rows, columns], (columns, rows)), weights.shape[::-1]) @ X).toarray()


def shares_of(amounts: np.ndarray) -> np.ndarray:
    """Each row rescaled to a sum of one, or left as zeros."""
    return amounts / np.maximum(amounts.sum(axis=-1, keepdims=True), 1e-20)


def signatures(counts: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """What sets each row of counts apart from the `usual` shares: p log(p / usual) where positive, at unit length."""
    shares = shares_of(counts)
    marks = shares * np.log(np.maximum(shares / np.maximum(usual, 1e-20), 1))
    return marks / np.maximum(np.linalg.norm(marks, axis=-1, keepdims=True), 1e-20)


def sizes_of(X: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """Each topic's share of the tokens."""
    return shares_of(X.sum(axis=1)) @ weights


def merged(X: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """Drops the topics that are all but empty, and joins the others pair by pair, the most alike first."""
    sizes, usual = sizes_of(X, weights), shares_of(X.sum(axis=0))
    kept = sizes >= min(_EMPTY, sizes.mean() / 10)
    weights, sizes = weights[:, kept], sizes[kept]
    counts = word_counts(X, weights)
    marks, alive = signatures(counts, usual), np.ones(len(sizes), bool)
    alike = marks @ marks.T
    while True:
        margin = alike - np.interp(np.minimum.outer(sizes, sizes), (SMALL, _LARGE), _ONE_SUBJECT)
        margin = np.triu(margin * np.outer(alive, alive), 1)
        one, other = np.unravel_index(margin.argmax(), margin.shape)
        if margin[one, other] <= 0:
            return weights[:, alive]
        for amounts in (weights.T, counts, sizes):
            amounts[one] += amounts[other]
        alive[other], marks[one] = False, signatures(counts[one], usual)
        alike[one] = alike[:, one] = marks @ marks[one]


def split(X: sparse.csr_array, weights: np.ndarray, most: int) -> np.ndarray:
    """Parts the topics whose halves have little in common, the least alike first, up to `most` topics.

    Where there is no room, a half takes the place of a topic that is too small to have been split off itself.
    """
    lengths, usual, main = shares_of(X.sum(axis=1)), shares_of(X.sum(axis=0)), weights.argmax(axis=1)
    found = []
    for topic in np.flatnonzero((sizes := lengths @ weights) >= 2 * SMALL):
        rows = np.flatnonzero((main == topic) & (weights[:, topic] > 0))
        if len(rows) < 2 * _FEWEST_SPEECHES:
            continue
        own = X[rows]
        side = _halve(own, signatures(weights[rows, topic] @ own, usual))
        halves = np.column_stack([side, ~side]) * weights[rows, topic, None]
        alike = np.dot(*signatures(halves.T @ own, usual))
        is_large = (lengths[rows] @ halves).min() >= SMALL and min(side.sum(), (~side).sum()) >= _FEWEST_SPEECHES
        if is_large and alike < _TWO_SUBJECTS:
            found.append((alike, topic, rows, halves))
    found = sorted(found, key=lambda each: each[:2])[: most - np.count_nonzero(sizes >= SMALL)]
    result = np.pad(weights, [(0, 0), (0, len(found))])
    for new, (_, topic, rows, halves) in enumerate(found, weights.shape[1]):
        result[:, topic] = 0
        result[rows, topic], result[rows, new] = halves.T
    return result[:, np.argsort(-(lengths @ result), kind="stable")[:most]]


def _halve(X: sparse.csr_array, marks: np.ndarray) -> np.ndarray:
    """A side for each of a topic's speeches: spherical 2-means on its own words, from their first principal axis."""
    words = np.argsort(-marks, kind="stable")[:_SPLIT_WORDS]
    points = np.log1p(X[:, words].toarray()) * marks[words] ** 0.25
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-20)
    pull = np.sqrt(X.sum(axis=1))[:, None]
    centred = points - (points * pull).sum(axis=0) / pull.sum()
    side = centred @ np.linalg.eigh((centred * pull).T @ centred)[1][:, -1] > 0
    for _ in range(_SPLIT_STEPS):
        centres = np.stack([side, ~side]) @ (points * pull)
        one, other = centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-20)
        side = points @ one > points @ other
    return side
