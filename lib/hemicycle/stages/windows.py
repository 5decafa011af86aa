"""The `windows` stage: NMF of every window at every k, and then the choice of k."""

from typing import Any

import numpy as np
import pyarrow as pa

from hemicycle.keys import seed_of
from hemicycle.models.sizes import window_k
from hemicycle.pipeline.model import word_vectors
from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.pipeline.task import Task
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.store.tokens import Words
from hemicycle.tasks.candidates import choose, k_values, write_fits
from hemicycle.tasks.window_fits import WindowChoice, WindowsResult

_TOKENS_A_TASK = 1_500_000  # a larger window shares its k out among tasks, so that it leaves no core idle
_TOP_WORDS = 50


def _tasks(context: StageContext[Any], words: Words) -> list[Task[None]]:
    counts, seed = words.counts, seed_of(context.settings.seed, "window")
    ks = k_values(*(context.settings.windows.k or window_k(counts.speeches)), min(counts.speeches, counts.words))
    parts = min(len(ks), -(-counts.tokens // _TOKENS_A_TASK))
    shares = [ks[part::parts] for part in range(parts)]
    return [context.task("fits", _fit, words, own, seed, cost=counts.tokens * len(own)) for own in shares]


def _all_tasks(context: StageContext[Any]) -> list[Task]:
    return [task for tokens in context.study.text.windows.values() for task in _tasks(context, Words(tokens))]


@stage("windows", needs=("text", "vectors"), settings=("seed", "windows.k"), extends=True, early_tasks=_all_tasks)
def windows(context: StageContext[WindowsResult]) -> WindowsResult:
    """An update fits only the windows whose tokens it has changed."""
    words = {window: Words(tokens) for window, tokens in context.study.text.windows.items()}
    earlier = context.previous.choices if context.previous else {}
    fits = {
        window: choice.fits
        for window, choice in earlier.items()
        if window in words
        and choice.words == words[window].fingerprint
        and all(map(context.store.is_whole, choice.fits))
    }
    tasks = {window: _tasks(context, each) for window, each in words.items() if window not in fits}
    made = iter(context.distribute("Windows", [task for each in tasks.values() for task in each]))
    fits |= {window: [next(made) for _ in each] for window, each in tasks.items()}
    return _choose(context, words, fits)


def _fit(out: Writer, window: Words, ks: list[int], seed: int) -> None:
    from hemicycle.text.tfidf import tfidf

    X, words = tfidf(window.read(out.store), window.counts.min_df)
    write_fits(out, X, words, ks, seed, _TOP_WORDS)


def _choose(context: StageContext[Any], words: dict[str, Words], fits: dict[str, list[Output[None]]]) -> WindowsResult:
    vectors = word_vectors(context.study)
    scores, topics, choices = [], [], {}
    for window in words:
        best = choose(context.store, window, fits[window], vectors)
        scores += best.scores
        choices[window] = WindowChoice(
            words[window].fingerprint, fits[window], best.output.folder, best.k, best.columns
        )
        columns = {
            "window": [window] * len(best.words),
            "window_topic_id": [f"{window}_{number:02d}" for number in range(1, len(best.words) + 1)],
            "words": best.words,
            "weights": best.weights,
            "coherence": list(map(vectors.coherence, best.words)),
            "share": np.divide(best.totals, sum(best.totals)),
        }
        topics.append(pa.table(columns))
    tables = {"model_selection": as_table(scores, SCHEMAS["model_selection"]), "chosen": pa.concat_tables(topics)}
    summary = f"{len(tables['chosen']):,} window topics, from {len(scores):,} fits"
    return WindowsResult(summary=summary, tables=context.keep(tables), choices=choices)
