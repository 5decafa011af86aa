"""Compiles the Numba kernels into their cache, so that no worker has to."""

import numpy as np
from scipy import sparse

from hemicycle.models import measuring
from hemicycle.models.lda import sampler as lda
from hemicycle.models.nmf import solver as nmf


def compile_kernels() -> None:
    """Run NMF, LDA and the measuring pass once on a tiny matrix, which leaves their kernels in Numba's cache."""
    counts = sparse.csr_array(np.arange(12.0).reshape(3, 4))
    nmf.weights(counts, next(nmf.fit_each_k(counts, [2], seed=0)).H)
    sampler = lda.sampler_of(counts, 2, seed=0)
    lda.converge(sampler, max_sweeps=1)
    lda.topic_shares(counts, sampler.model().word_chances(), sampler.alpha)
    measuring.learn(counts.astype(np.float32), np.eye(3), np.arange(3), seed=0)
