"""Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers 2004).

Documents and words are each cut into bands, which makes a grid of cells. The cells of one diagonal share no
document and no word, so they run side by side. The grid depends on the corpus alone and each cell has its own seed,
so the number of cores changes nothing.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from hemicycle.models.lanes import aligned_zeros, padded_rows, whole_lanes
from hemicycle.models.lda import gibbs

MAX_SWEEPS = 1000
TOLERANCE = 1e-3
_ALPHA_SUM, BETA = 5.0, 0.01  # MALLET's starting values
_CHECK_EVERY, _BURN_IN, _PATIENCE = 10, 50, 5
_MOST_STARTS, _STARTS_BUDGET = 8, 1_500_000  # tokens: only a small corpus can afford several starts
_USUAL_SWEEPS = 300  # until convergence; only the progress bar goes by it
_TOKENS_A_CELL = 20_000
_HISTOGRAM_TOP = 2048


class Part(NamedTuple):
    """Some of the corpus. Speech i is `ids[offsets[i] : offsets[i + 1]]`, and belongs to `documents[i]`."""

    offsets: np.ndarray
    ids: np.ndarray
    documents: np.ndarray
    words: np.ndarray  # each id's word in the model's vocabulary, or -1


@dataclass
class Model:
    """A fitted LDA: each topic's tokens of each word, and the priors on topics (`alpha`) and on words (`beta`)."""

    word_counts: np.ndarray  # (k, words)
    alpha: np.ndarray  # (k,)
    beta: float

    def word_chances(self) -> np.ndarray:
        """Each topic's probabilities over the words."""
        smoothed = self.word_counts.astype(np.float64) + self.beta
        return smoothed / smoothed.sum(axis=1, keepdims=True)


class Sampler:
    """The state of the chain. `parts` is called twice, so that only one part need be in memory at a time."""

    totals: np.ndarray  # each topic's tokens

    def __init__(
        self,
        parts: Callable[[], Iterable[Part]],
        lengths: np.ndarray,
        frequencies: np.ndarray,
        k: int,
        seed: int,
        cores: int | None = None,
    ) -> None:
        """`lengths` has each document's tokens, at least roughly, and `frequencies` each word's."""
        self.k, self.random, self.cores = k, np.random.default_rng(seed), cores or os.cpu_count() or 1
        self.alpha, self.beta = np.full(k, _ALPHA_SUM / k), BETA
        total = int(frequencies.sum())
        self.bands = bands = min(8 if total < 10**8 else 16, 2 ** int(np.log2(max(total / _TOKENS_A_CELL, 1)) / 2))
        document_bands = (np.cumsum(lengths) - lengths) * bands // (int(lengths.sum()) + 1)
        self.rows, word_bands = _word_rows(frequencies, bands)

        sizes, self.tokens = np.zeros((bands, bands), np.int64), np.empty((0, 2), np.int32)
        self._fill(parts(), word_bands, document_bands, sizes)
        self.edges = np.append(0, np.cumsum(sizes))
        self.tokens, self.topics = np.empty((self.edges[-1], 2), np.int32), np.empty(self.edges[-1], np.uint16)
        self._fill(parts(), word_bands, document_bands, self.edges[:-1].reshape(bands, bands).copy())

        self.by_document, self.by_word = (
            aligned_zeros(len(lengths), whole_lanes(k)),
            aligned_zeros(len(frequencies), whole_lanes(k)),
        )
        self._start()
        self.lengths = np.unique(self.by_document.sum(axis=1, dtype=np.float64), return_counts=True)

    def best_start(self, starts: int, sweeps: int) -> None:
        """Go on from the likeliest of several short chains. One that joins two themes early seldom parts them."""
        best = None
        for number in range(starts):
            if number:
                self._start()
            self.sweep(sweeps)
            if (level := self.log_likelihood()) > (best[0] if best else -np.inf):
                best = level, [each.copy() for each in self._state()]
        for array, kept in zip(self._state(), best[1] if best else self._state(), strict=True):
            array[:] = kept

    def sweep(self, times: int = 1) -> None:
        """Draw a new topic for every token, `times` over, one diagonal of the grid after another."""
        alpha, cores = padded_rows(self.alpha), min(self.cores, self.bands)

        def sample(cells: list[int]) -> np.ndarray:
            change = np.zeros(self.k, np.int64)
            for cell in cells:
                totals = self.totals.copy()
                gibbs.sample_cell(
                    *self._cell(cell), self.by_document, self.by_word, totals, alpha, self.beta, states[cell]
                )
                change += totals - self.totals
            return change

        with ThreadPoolExecutor(cores) as pool:
            for _ in range(times):
                states = self._states()
                for shift in range(self.bands):
                    cells = [band * self.bands + (band + shift) % self.bands for band in range(self.bands)]
                    others = [pool.submit(sample, cells[core::cores]) for core in range(1, cores)]
                    self.totals = self.totals + sample(cells[::cores]) + sum(other.result() for other in others)

    def log_likelihood(self) -> float:
        """log p(words, topics), for each token."""
        (lengths, documents), words = self.lengths, len(self.by_word)
        total = _Counts(self.by_document, self.k).rise(gammaln, self.alpha).sum()
        total -= (documents * (gammaln(lengths + self.alpha.sum()) - gammaln(self.alpha.sum()))).sum()
        total += _Counts(self.by_word, self.k).rise(gammaln, np.full(self.k, self.beta)).sum()
        total -= (gammaln(self.totals + words * self.beta) - gammaln(words * self.beta)).sum()
        return float(total) / max(len(self.topics), 1)

    def learn_priors(self) -> None:
        """Minka's fixed point, as in MALLET: an alpha for each topic, and one beta (Wallach 2008)."""
        (lengths, documents), words = self.lengths, len(self.by_word)
        in_documents, in_words = _Counts(self.by_document, self.k), _Counts(self.by_word, self.k)
        for _ in range(5):
            whole = (documents * (digamma(lengths + self.alpha.sum()) - digamma(self.alpha.sum()))).sum()
            self.alpha = np.maximum(self.alpha * in_documents.rise(digamma, self.alpha) / whole, 1e-5)
            whole = (digamma(self.totals + words * self.beta) - digamma(words * self.beta)).sum()
            self.beta *= float(in_words.rise(digamma, np.full(self.k, self.beta)).sum() / (words * whole))

    def model(self) -> Model:
        """With the topics in order of size."""
        order = np.argsort(-self.totals, kind="stable")
        return Model(self.by_word[self.rows][:, order].T.copy(), self.alpha[order], self.beta)

    def _start(self) -> None:
        self.by_document[:] = self.by_word[:] = 0
        for cell, state in enumerate(self._states()):
            gibbs.start_cell(*self._cell(cell), self.k, self.by_document, self.by_word, state)
        self.totals = self.by_word[:, : self.k].sum(axis=0, dtype=np.float64).astype(np.int64)

    def _state(self) -> list[np.ndarray]:
        return [self.tokens, self.topics, self.by_document, self.by_word, self.totals]

    def _fill(
        self, parts: Iterable[Part], word_bands: np.ndarray, document_bands: np.ndarray, places: np.ndarray
    ) -> None:
        for part in parts:
            rows = np.append(self.rows, -1)[part.words]
            gibbs.fill_cells(
                part.offsets, part.ids, part.documents, rows, word_bands, document_bands, places, self.tokens
            )

    def _states(self) -> np.ndarray:
        return self.random.integers(2**64, size=self.bands**2, dtype=np.uint64)

    def _cell(self, cell: int) -> tuple[np.ndarray, np.ndarray]:
        start, end = self.edges[cell : cell + 2]
        return self.tokens[start:end], self.topics[start:end]


class _Counts:
    """A table of counts by how often each occurs, since a few small values make up nearly all of it."""

    def __init__(self, counts: np.ndarray, k: int) -> None:
        found = gibbs.histogram(counts, k, _HISTOGRAM_TOP)
        values, topics = np.nonzero(found)
        rows, large = np.nonzero(counts >= _HISTOGRAM_TOP)
        self.values, self.topics = np.append(values, counts[rows, large]), np.append(topics, large)
        self.times = np.append(found[values, topics], np.ones(len(large)))

    def rise(self, function: Callable[[np.ndarray], np.ndarray], prior: np.ndarray) -> np.ndarray:
        """For each topic, the sum over its counts of function(count + prior) - function(prior)."""
        own = prior[self.topics]
        return np.bincount(self.topics, self.times * (function(self.values + own) - function(own)), len(prior))


def converge(
    sampler: Sampler,
    max_sweeps: int = MAX_SWEEPS,
    tolerance: float = TOLERANCE,
    learn_priors: bool = True,
    report: Callable[[float], None] = lambda done: None,
) -> tuple[int, float]:
    """Sample until 50 sweeps raise the log-likelihood by less than `tolerance` of itself.

    Returns the number of sweeps and the log-likelihood. `report` is told the share of the work that seems done.
    """
    levels, done = [], 0
    if (starts := min(_MOST_STARTS, _STARTS_BUDGET // max(len(sampler.topics), 1))) > 1 and max_sweeps > _BURN_IN:
        sampler.best_start(starts, done := _BURN_IN - _CHECK_EVERY)
    while done < max_sweeps and len(sampler.topics):
        sampler.sweep(step := min(_CHECK_EVERY, max_sweeps - done))
        done += step
        if learn_priors and done >= _BURN_IN:
            sampler.learn_priors()
        levels.append(sampler.log_likelihood())
        is_judged = done >= _BURN_IN + _PATIENCE * _CHECK_EVERY
        if is_judged and levels[-1] - levels[-1 - _PATIENCE] <= tolerance * abs(levels[-1]):
            break
        report(done / min(max_sweeps, max(_USUAL_SWEEPS, done + _BURN_IN)))
    return done, levels[-1] if levels else 0.0


def sampler_of(X: Any, k: int, seed: int, cores: int | None = None) -> Sampler:
    """From a matrix of counts, (documents, words)."""
    counts = sparse.csr_array(X)
    repeats = np.rint(counts.data).astype(np.int64)
    offsets, ids = np.append(0, np.cumsum(repeats))[counts.indptr], np.repeat(counts.indices, repeats).astype(np.int32)
    part = Part(offsets, ids, np.arange(counts.shape[0]), np.arange(counts.shape[1]))
    return Sampler(lambda: [part], np.diff(offsets), np.bincount(ids, minlength=counts.shape[1]), k, seed, cores)


def topic_shares(X: Any, topic_words: np.ndarray, alpha: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of each document's tokens in each topic, and each topic's tokens of each word.

    A document without any takes the prior's mix.
    """
    counts = sparse.csr_array(X, dtype=np.float32)
    expected, of_words = gibbs.score(
        counts.indptr, counts.indices, counts.data, padded_rows(topic_words.T), padded_rows(alpha)
    )
    shares = expected[:, : len(alpha)].astype(np.float64)
    shares[~shares.any(axis=1)] = alpha
    return shares / shares.sum(axis=1, keepdims=True), of_words[:, : len(alpha)].T


def _word_rows(frequencies: np.ndarray, bands: int) -> tuple[np.ndarray, np.ndarray]:
    """Each word's row, and each row's band. A band's words lie together, the commonest first, to stay in cache."""
    ranked = np.argsort(-frequencies, kind="stable")
    turn = np.arange(len(ranked)) % (2 * bands)
    band = np.minimum(turn, 2 * bands - 1 - turn)  # dealt to and fro, so that bands get about as many tokens
    order = np.argsort(band, kind="stable")
    return np.argsort(ranked[order]), band[order]
