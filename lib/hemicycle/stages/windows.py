"""The `windows` stage: NMF of every window at every k, and then the choice of k."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from hemicycle.keys import key_of, seed_of
from hemicycle.models.sizes import window_k
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task
from hemicycle.plan import STAGES
from hemicycle.settings import Settings
from hemicycle.stages.vectors import read_vectors, vectors_task
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.tasks.candidates import choose, k_values, write_fits
from hemicycle.tasks.tokens import read_tokens
from hemicycle.text.tfidf import tfidf

_TOKENS_A_TASK = 1_500_000  # a larger window shares its k out among tasks, so that it leaves no core idle
_TOP_WORDS = 50


def build(work: Work) -> Built:
    windows = work.windows()
    tasks = {window: list(sweep_tasks(tokens, work.settings)) for window, tokens in windows.items()}
    queue = list(itertools.chain(*tasks.values()))
    if work.before:
        outputs = [work.before.outputs[0], *work.distribute("Windows", queue)]
    else:
        training = vectors_task(list(windows.values()), work.settings.vectors, work.settings.seed)
        outputs = work.distribute("Windows", [training, *queue])
    made = iter(outputs[1:])
    fits = {window: [next(made) for _ in each] for window, each in tasks.items()}
    chosen = work.on_driver("chosen", _choose, fits, outputs[0])
    summary = f"{chosen.facts['topics']:,} window topics, from {chosen.facts['candidates']:,} fits"
    return Built([*outputs, chosen], summary, chosen.facts)


def sweep_tasks(tokens: Output, settings: Settings) -> Iterator[Task]:
    facts = tokens.facts
    ks = k_values(*(settings.windows.k or window_k(facts["speeches"])), min(facts["speeches"], facts["words"]))
    parts = min(len(ks), -(-facts["tokens"] // _TOKENS_A_TASK))
    seed = seed_of(settings.seed, "window")
    for own in (ks[part::parts] for part in range(parts)):
        key = key_of(STAGES["windows"].version, facts["digest"], own, seed)
        yield Task("fits", key, _fit, (tokens, own, seed), facts["tokens"] * len(own))


def _fit(out: Writer, tokens: Output, ks: list[int], seed: int) -> None:
    X, words = tfidf(read_tokens(out.store, tokens), tokens.facts["min_df"])
    write_fits(out, X, words, ks, seed, _TOP_WORDS)


def _choose(out: Writer, fits: dict[str, list[Output]], trained: Output) -> dict[str, Any]:
    vectors = read_vectors(out.store, trained)
    scores, topics, chosen = [], [], {}
    for window, outputs in fits.items():
        best = choose(out.store, window, outputs, vectors)
        scores += best.scores
        chosen[window] = {"folder": best.output.folder, "k": best.k, "columns": best.columns}
        columns = {
            "window": [window] * len(best.words),
            "window_topic_id": [f"{window}_{number:02d}" for number in range(1, len(best.words) + 1)],
            "words": best.words,
            "weights": best.weights,
            "coherence": list(map(vectors.coherence, best.words)),
            "share": np.divide(best.totals, sum(best.totals)),
        }
        topics.append(pa.table(columns))
    out.write("model_selection", as_table(scores, SCHEMAS["model_selection"]))
    out.write("chosen", pa.concat_tables(topics))
    return {"topics": sum(map(len, topics)), "candidates": len(scores), "chosen": chosen}
