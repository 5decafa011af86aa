"""One window's contest of NMF, LDA and random words."""

import numpy as np

from hemicycle.models.coherence import TOP_WORDS, WordVectors, diversity, npmi
from hemicycle.models.lda import sampler as lda
from hemicycle.models.nmf import solver as nmf
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.store.tokens import Words
from hemicycle.tasks.candidates import leading_words
from hemicycle.text.tfidf import counts_of, frequent_words, tfidf


def compare_models(
    out: Writer, window: str, source: Words, trained: Output, ks: list[int], seed: int, sweeps: int, tolerance: float
) -> None:
    """Writes its rows of `contest`."""
    tokens, random = source.read(out.store), np.random.default_rng(seed)
    vectors = WordVectors.of_table(out.store.read(trained.path("vectors")))
    X, words = tfidf(tokens, source.counts.min_df)
    counts = counts_of(tokens)
    counts = counts[:, frequent_words(counts, source.counts.min_df)]
    presence, rows = (counts > 0).astype(np.int32).tocsc(), []
    for k, fit in zip(ks, nmf.fit_each_k(X, ks, seed), strict=True):
        sampler = lda.sampler_of(counts, k, seed, cores=1)
        lda.converge(sampler, sweeps, tolerance)
        weights = {"nmf": fit.H, "lda": sampler.model().word_counts, "random": random.random((k, len(words)))}
        for model, H in weights.items():
            topics = [leading_words(row, TOP_WORDS) for row in H]
            coherence = np.mean([vectors.coherence([words[each] for each in topic]) for topic in topics])
            rows.append(
                (window, k, model, coherence, np.mean([npmi(presence, topic) for topic in topics]), diversity(topics))
            )
    out.write("contest", as_table(rows, SCHEMAS["contest"]))
