"""Candidate fits, one for each k, as both layers of NMF store them and choose among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.models.coherence import NEAR_TIE, TOP_WORDS, WordVectors
from hemicycle.study.store.files import Output, Store, Writer


@dataclass
class Choice:
    """The best fit. Topics that came out empty, as they do when k exceeds the matrix's rank, are left out."""

    k: int
    output: Output
    columns: list[int]  # of the fit's W
    words: list[list[str]]
    weights: list[list[float]]
    totals: list[float]  # of W's columns
    scores: list[tuple[Any, ...]]  # a row of `model_selection` for each candidate


def write_fits(out: Writer, X: Any, words: list[str], ks: Sequence[int], seed: int, top: int) -> None:
    """Each topic's `top` words, and W in half precision: 16 whole fits a window would outweigh the corpus."""
    from threadpoolctl import threadpool_limits

    from hemicycle.models.nmf.solver import fit_each_k

    with threadpool_limits(1):  # the SVD's sums then fall in one order on any executor
        fits = list(fit_each_k(X, ks, seed))
    vocabulary = pa.array(words, pa.string())
    topics, by_speech = [], {}
    for k, fit in zip(ks, fits, strict=True):
        leading = [leading_words(row, top) for row in fit.H]
        offsets = np.cumsum([0, *map(len, leading)], dtype=np.int32)
        weights = np.concatenate([row[each] for row, each in zip(fit.H, leading, strict=True)])
        columns = {
            "k": [k] * k,
            "error": [fit.error] * k,
            "total": fit.W.sum(axis=0, dtype=np.float64),
            "words": pa.ListArray.from_arrays(offsets, vocabulary.take(np.concatenate(leading))),
            "weights": pa.ListArray.from_arrays(offsets, weights),
        }
        topics.append(pa.table(columns))
        by_speech[str(k)] = pa.array([fit.W.astype("<f2").tobytes()], pa.large_binary())
    out.write("candidates", pa.concat_tables(topics))
    out.write("weights", pa.table(by_speech), use_dictionary=False, write_statistics=False)


def read_weights(store: Store, output: Output, k: int) -> np.ndarray:
    """W of the fit with k topics."""
    stored = store.read(output.path("weights"), [str(k)])[0][0].as_py()
    return np.frombuffer(stored, "<f2").reshape(-1, k).astype(np.float64)


def choose(store: Store, window: str, outputs: list[Output], vectors: WordVectors) -> Choice:
    """The k with the highest mean TC-W2V; of equals, the smallest."""
    fits: dict[int, tuple[Output, pa.Table]] = {}
    for output in outputs:
        table = store.read(output.path("candidates"))
        ks = table["k"].to_numpy()
        fits |= {int(k): (output, table.slice(int(np.argmax(ks == k)), k)) for k in np.unique(ks)}
    scores, coverage = {}, {}
    for k, (_, table) in fits.items():
        leading = pc.list_slice(table["words"], 0, TOP_WORDS).to_pylist()
        scores[k], coverage[k] = float(np.mean(list(map(vectors.coherence, leading)))), vectors.coverage(leading)
    best = max(sorted(scores), key=scores.__getitem__)
    rows = [
        (window, k, score, fits[k][1]["error"][0].as_py(), k == best, scores[best] - score <= NEAR_TIE, coverage[k])
        for k, score in sorted(scores.items())
    ]
    output, table = fits[best]
    alive = [topic for topic, total in enumerate(table["total"].to_pylist()) if total > 0]
    topics = table.take(alive).to_pydict()
    return Choice(best, output, alive, topics["words"], topics["weights"], topics["total"], rows)


def k_values(low: int, high: int, most: int) -> list[int]:
    """From `low` to `high`, but no more than a matrix with `most` rows or columns can hold."""
    return list(range(min(low, most), min(high, most) + 1))


def leading_words(weights: np.ndarray, top: int) -> np.ndarray:
    """The places of the `top` largest weights above zero, the largest first."""
    floor = np.partition(weights, -top)[-top] if len(weights) > top else 0
    found = np.flatnonzero((weights >= floor) & (weights > 0))
    return found[np.argsort(-weights[found], kind="stable")][:top]
