"""Compiles the Numba kernels into their cache, so that no worker has to."""

import numpy as np
from scipy import sparse

from hemicycle.models import measuring
from hemicycle.models.lda import sampler as lda
from hemicycle.models.nmf import solver as nmf
from hemicycle.models.transfer import learning as transfer
from hemicycle.models.transfer.stems import Stemmed


def compile_kernels() -> None:
    """Run every kernel once on a tiny matrix, which leaves it in Numba's cache."""
    counts = sparse.csr_array(np.arange(12.0).reshape(3, 4))
    nmf.weights(counts, next(nmf.fit_each_k(counts, [2], seed=0)).H)
    sampler = lda.sampler_of(counts, 2, seed=0)
    lda.converge(sampler, max_sweeps=1)
    lda.topic_shares(counts, sampler.model().word_chances(), sampler.alpha)
    measuring.learn(counts.astype(np.float32), np.eye(3), np.arange(3), seed=0)

    rows = np.arange(2 * transfer.FEWEST_LINKED)
    stems, weights, is_main = counts.astype(np.float32)[rows % 3], np.eye(3, dtype=np.float32)[rows % 3], rows % 2 == 0
    hidden = rows % 5 == 0
    transfer.learn(transfer.Sample(Stemmed(stems, stems), rows % 2, is_main, weights, weights, hidden, hidden, rows), 0)
