"""Counts and TF-IDF. Both are sparse, and belong to one window."""

import numpy as np
from scipy import sparse

from hemicycle.text.forms import Stream


def counts_of(tokens: Stream) -> sparse.csr_array:
    """(speeches, words)"""
    shape = (len(tokens.offsets) - 1, len(tokens.words))
    index = np.int32 if len(tokens.ids) < 2**31 else np.int64
    ones = np.ones(len(tokens.ids), np.int32)
    # Transposing sorts each row in linear time, which beats sorting them one by one.
    columns = sparse.csr_array((ones, tokens.ids.astype(index), tokens.offsets.astype(index)), shape).tocsc()
    columns.sum_duplicates()
    return columns.tocsr()


def usual_min_df(speeches: int) -> int:
    """The paper's five, except in a window so small that few words would reach it."""
    return int(np.clip(speeches // 20, 2, 5))


def frequent_words(counts: sparse.csr_array, min_df: int) -> np.ndarray:
    """A mask of the words that are in at least `min_df` speeches."""
    return np.bincount(counts.indices, minlength=counts.shape[1]) >= min_df


def tfidf(tokens: Stream, min_df: int) -> tuple[sparse.csr_array, list[str]]:
    """(1 + ln tf) × (1 + ln((1 + n) / (1 + df))), in rows of unit length, and the words of its columns."""
    counts = counts_of(tokens)
    kept = np.flatnonzero(frequent_words(counts, min_df))
    X = counts[:, kept].astype(np.float64)
    idf = 1 + np.log((1 + X.shape[0]) / (1 + np.bincount(X.indices, minlength=len(kept))))
    X.data = (1 + np.log(X.data)) * idf[X.indices]
    return unit_rows(X), [tokens.words[word] for word in kept]


def unit_rows(X: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to a Euclidean length of one. A row of zeros stays as it is."""
    lengths = np.sqrt(X.power(2).sum(axis=1))
    data = X.data / np.repeat(np.where(lengths > 0, lengths, 1), np.diff(X.indptr))
    return sparse.csr_array((data, X.indices, X.indptr), X.shape)
