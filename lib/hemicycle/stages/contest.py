"""The `contest` stage: NMF against LDA in each window, on the same tokens and k, beside random words."""

import numpy as np

from hemicycle.keys import key_of, seed_of
from hemicycle.models.coherence import TOP_WORDS, diversity, npmi
from hemicycle.models.lda import sampler as lda
from hemicycle.models.nmf import solver as nmf
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task
from hemicycle.plan import STAGES
from hemicycle.stages.vectors import read_vectors
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.tasks.candidates import leading_words
from hemicycle.tasks.tokens import read_tokens
from hemicycle.text.tfidf import counts_of, frequent_words, tfidf


def build(work: Work) -> Built:
    vectors, settings = work.stages["windows"].outputs[0], work.settings
    how = seed_of(settings.seed, "contest"), settings.lda.max_sweeps, settings.lda.tolerance
    tasks = []
    for window, tokens in work.windows().items():
        if ks := sorted({k for k in settings.contest.k if k <= min(tokens.facts["speeches"], tokens.facts["words"])}):
            key = key_of(STAGES["contest"].version, window, tokens.facts["digest"], vectors.folder, ks, how)
            tasks.append(Task("contest", key, _hold, (window, tokens, vectors, ks, *how), tokens.facts["tokens"]))
    outputs = work.distribute("Contest", tasks)
    if not outputs:
        return Built([], "skipped: every window is too small for contest.k")
    scores = work.store.read_table(outputs, "contest").to_pandas().pivot(index=["window", "k"], columns="model")
    wins = {name: (scores[name]["nmf"] > scores[name]["lda"]).mean() for name in ("tc_w2v", "npmi")}
    return Built(
        outputs,
        f"NMF leads in {wins['tc_w2v']:.1%} of {len(scores)} pairs by TC-W2V, and in {wins['npmi']:.1%} by NPMI",
    )


def _hold(
    out: Writer, window: str, source: Output, trained: Output, ks: list[int], seed: int, sweeps: int, tolerance: float
) -> None:
    tokens, vectors, random = (
        read_tokens(out.store, source),
        read_vectors(out.store, trained),
        np.random.default_rng(seed),
    )
    X, words = tfidf(tokens, source.facts["min_df"])
    counts = counts_of(tokens)
    counts = counts[:, frequent_words(counts, source.facts["min_df"])]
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
