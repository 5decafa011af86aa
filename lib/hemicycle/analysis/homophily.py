"""Newman's assortativity by party, and two null models for it. Weights play no part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

_AT_ONCE = 4_000_000  # entries of the matrix of shuffled parties


class Homophily(NamedTuple):
    """The assortativity by party, and what chance would give.

    `null_mean` and `null_sd` are over random rewirings that keep each member's degree. `p_value` is one-sided, from
    shuffling the parties among the members.
    """

    homophily: float = np.nan
    null_mean: float = np.nan
    null_sd: float = np.nan
    p_value: float = np.nan


def homophily(
    adjacency: sparse.csr_matrix, parties: Sequence[str | None], rewirings: int, permutations: int, seed: int
) -> Homophily:
    """Members without a party are left out. All is NaN unless edges touch at least two parties."""
    kept = np.flatnonzero([party is not None for party in parties])
    _, party = np.unique(np.array(parties, object)[kept], return_inverse=True)
    joined = (adjacency[kept][:, kept] > 0).astype(np.float32).toarray()
    ends = np.bincount(party, joined.sum(axis=1)).astype(np.int64)  # of edges, in each party
    if np.count_nonzero(ends) < 2:
        return Homophily()
    random = np.random.default_rng(seed)
    rewired = _coefficient(_rewired(ends, rewirings, random), ends)
    labellings = np.vstack([party, random.permuted(np.tile(party, (permutations, 1)), axis=1)])
    observed, *shuffled = _assortativities(joined, labellings)
    as_high = int(np.sum(np.array(shuffled) >= observed - 1e-12))
    return Homophily(
        float(observed), float(rewired.mean()), float(rewired.std(ddof=1)), (as_high + 1) / (permutations + 1)
    )


def _coefficient(inside: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """From the ends of edges that lie within a party, and each party's ends."""
    total = ends.sum(axis=-1)
    chance = np.square(ends).sum(axis=-1) / np.square(total)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (inside / total - chance) / (1 - chance)


def _assortativities(joined: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """One for each row of `labellings`. The products are of small whole numbers, so float32 is exact."""
    members, parties = len(joined), int(labellings.max()) + 1
    found = []
    for batch in np.array_split(labellings, 1 + labellings.size * parties // _AT_ONCE):
        belongs = np.eye(parties, dtype=np.float32)[batch.T]  # (members, labellings, parties)
        neighbours = (joined @ belongs.reshape(members, -1)).reshape(belongs.shape)
        inside = np.take_along_axis(neighbours, batch.T[:, :, None], 2).sum(axis=(0, 2), dtype=np.float64)
        found.append(_coefficient(inside, neighbours.sum(axis=0, dtype=np.float64)))
    return np.concatenate(found)


def _rewired(ends: np.ndarray, times: int, random: np.random.Generator) -> np.ndarray:
    """The ends that stay within a party when all are paired at random, as in the configuration model.

    Only an end's party matters, so the pairing is drawn as counts: which ends are edges' first, and then which
    second ends each party's get.
    """
    firsts = random.multivariate_hypergeometric(ends, ends.sum() // 2, size=times)
    seconds, inside = ends - firsts, np.zeros(times, np.int64)
    for party in range(len(ends)):
        wanted, left = firsts[:, party].copy(), seconds.sum(axis=1)
        for other in range(len(ends)):
            left -= seconds[:, other]
            drawn = random.hypergeometric(seconds[:, other], left, wanted)
            seconds[:, other] -= drawn
            wanted -= drawn
            inside += 2 * drawn * (party == other)
    return inside
