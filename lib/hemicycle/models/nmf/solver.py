"""Non-negative matrix factorisation, X ≈ WH, under the Frobenius norm.

HALS (Cichocki and Phan 2009) from an NNDSVD start (Boutsidis and Gallopoulos 2008), with extrapolation and
restarts (Ang and Gillis 2019). All arithmetic is float32.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from hemicycle.models.lanes import LANES, aligned_zeros
from hemicycle.models.nmf import hals
from hemicycle.models.nmf.hals import BLOCK

TOLERANCE = 3e-6
MAX_ITERATIONS = 200
_SWEEPS = 2  # for each sparse product, which costs more than a sweep does
_SETTLING_SWEEPS = 25
_RANK_STEP = 25
_SETBACK = 0.002  # of the squared error


@dataclass
class Fit:
    """H's rows have unit length, and W carries the scale. Topics come in order of their total weight."""

    W: np.ndarray  # (documents, k)
    H: np.ndarray  # (k, words)
    error: float  # ||X - WH||
    iterations: int


def fit_each_k(
    X: Any,
    ks: Iterable[int],
    seed: int,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> Iterator[Fit]:
    """A fit for each k, which is the same whatever other k are asked for.

    A randomised SVD depends on its rank. So every k starts from the SVD of the next multiple of 25, which it shares.
    """
    from sklearn.utils.extmath import randomized_svd  # slow to import, and scoring does without it

    rows, scale = _scaled_rows(X)
    columns = rows.T.tocsr()
    for rank, own in itertools.groupby(ks, lambda k: -(-k // _RANK_STEP) * _RANK_STEP):
        U, S, Vt = randomized_svd(rows, min(rank, *rows.shape), n_iter=4, random_state=seed)
        W, H = nndsvd(U, S, Vt, rank)
        for k in own:
            fit = _factorise(rows, columns, W[:, :k], H[:k], tolerance, max_iterations)
            yield Fit(fit.W * scale, fit.H, fit.error * scale, fit.iterations)


def weights(X: Any, H: np.ndarray) -> np.ndarray:
    """The W ≥ 0 that brings WH closest to X. Each row depends on its own row of X alone."""
    rows, scale = _scaled_rows(X)
    W = _Factor(np.zeros((rows.shape[0], len(H)), np.float32))
    W.update(rows, _Factor(H.T), 4 * _SETTLING_SWEEPS)
    return W.values() * scale


def nndsvd(U: np.ndarray, S: np.ndarray, Vt: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Of each pair of singular vectors, the positive or the negative parts, whichever are the larger."""
    W, H = np.zeros((len(U), k), np.float32), np.zeros((k, Vt.shape[1]), np.float32)
    for topic in range(min(k, len(S))):
        parts = [(np.maximum(sign * U[:, topic], 0), np.maximum(sign * Vt[topic], 0)) for sign in (1, -1)]
        u, v = max(parts, key=lambda part: float(np.linalg.norm(part[0]) * np.linalg.norm(part[1])))
        u_size, v_size = np.linalg.norm(u), np.linalg.norm(v)
        if u_size * v_size > 0:
            size = np.sqrt(S[topic] * u_size * v_size)
            W[:, topic], H[topic] = u * (size / u_size), v * (size / v_size)
    return W, H


def _scaled_rows(X: Any) -> tuple[sparse.csr_array, float]:
    """X in float32 with its largest entry near 1, so that no square overflows. A power of two divides exactly."""
    rows = sparse.csr_array(X)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    scale = float(2.0 ** np.frexp(float(rows.data.max(initial=0)))[1])
    return sparse.csr_array(((rows.data / scale).astype(np.float32), rows.indices, rows.indptr), rows.shape), scale


class _Factor:
    """W or Hᵀ, in the layouts that `hals` describes."""

    def __init__(self, values: np.ndarray) -> None:
        self.rows, self.k = values.shape
        count, panels = -(-self.rows // BLOCK), -(-self.k // LANES)
        padded = np.zeros((self.k, count * BLOCK), np.float32)
        padded[:, : self.rows] = values.T
        self.blocks, self.previous = (aligned_zeros(count, panels * LANES, BLOCK) for _ in range(2))
        self.blocks[:, : self.k] = padded.reshape(self.k, count, BLOCK).transpose(1, 0, 2)
        self.panels = aligned_zeros(panels, count * BLOCK, LANES)
        self.gram = np.zeros((self.k, self.k), np.float32)
        self.tile, self.sums = aligned_zeros((panels + 1) * LANES * BLOCK), aligned_zeros(self.k**2 * LANES)
        self.extrapolate(0.0)

    def update(self, X: sparse.csr_array, other: "_Factor", sweeps: int) -> float:
        """Run `sweeps` sweeps of HALS with `other` held fixed, and return the squared error less ||X||²."""
        return hals.update(X.indptr, X.indices, X.data, other.panels, other.gram, self.blocks, sweeps, self.tile)

    def extrapolate(self, step: float) -> None:
        """Move on by `step` times the last change, and refresh what the other factor's update reads."""
        hals.extrapolate(self.blocks, self.previous, step, self.panels, self.gram, self.sums)

    def values(self) -> np.ndarray:
        """The factor as a plain array without padding, (rows, k)."""
        return self.blocks[:, : self.k].transpose(1, 0, 2).reshape(self.k, -1)[:, : self.rows].T


def _factorise(
    rows: sparse.csr_array,
    columns: sparse.csr_array,
    W0: np.ndarray,
    H0: np.ndarray,
    tolerance: float,
    max_iterations: int,
    step: float = 0.5,
) -> Fit:
    """Stops when the squared error has fallen by less than `tolerance` of itself twice running.

    An overshoot can wipe a topic out for good. A fit that ends with an empty topic, and above its own lowest error, is
    therefore made again with no extrapolation, under which the error never rises.
    """
    total = float(np.square(rows.data, dtype=np.float64).sum())
    W, H = _Factor(W0), _Factor(H0.T)
    ceiling, loss, lowest, calm, iteration = 1.0, np.inf, np.inf, 0, 0
    while calm < 2 and iteration < max_iterations:
        iteration += 1
        H.update(columns, W, _SWEEPS)
        H.extrapolate(step if iteration > 1 else 0.0)
        before, loss = loss, total + W.update(rows, H, _SWEEPS)
        lowest = min(lowest, loss)
        if loss > before:  # the step overshot: restart from here, with a shorter one
            ceiling, step = step, step / 1.5
        else:
            ceiling, step = min(1.0, ceiling * 1.02), min(ceiling, step * 1.1)
        W.extrapolate(step if iteration > 1 and loss <= before else 0.0)
        calm = calm + 1 if abs(before - loss) <= tolerance * max(loss, 1e-3 * total) else 0
    loss = total + W.update(rows, H, _SETTLING_SWEEPS)
    has_empty = not (H.gram.diagonal().all() and W.values().any(axis=0).all())
    if step and has_empty and loss - lowest > _SETBACK * max(lowest, 1e-3 * total):
        return _factorise(rows, columns, W0, H0, tolerance, max_iterations, step=0.0)

    sizes = np.sqrt(H.gram.diagonal())
    speeches, words = W.values() * sizes, H.values().T / np.where(sizes > 0, sizes, 1)[:, None]
    order = np.argsort(-speeches.sum(axis=0, dtype=np.float64), kind="stable")
    return Fit(speeches[:, order], words[order], float(np.sqrt(max(loss, 0))), iteration)
