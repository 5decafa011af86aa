"""The one shape in which every model writes its topics and its speeches' weights."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from hemicycle.models.coherence import TOP_WORDS, WordVectors
from hemicycle.plan import NO_THEME
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, STORED_TOPICS, as_table

SMALLEST_WEIGHT = 0.005  # smaller ones are dropped, which leaves a third of the rows
LEADING_WORDS = 20
_LABEL_WORDS = 3


def dynamic_id(number: int) -> str:
    return f"D{number:02d}"


def write_speech_topics(
    out: Writer, model: str, tokens: Output, topic_ids: list[str], weights: np.ndarray, main: np.ndarray
) -> dict[str, Any]:
    """One window's part of `speech_topics`. Returns each topic's words in it."""
    speeches = out.store.read(tokens.path("tokens"), ["speech_id", "n_words"])
    kept = weights >= min(SMALLEST_WEIGHT, 0.5 / len(topic_ids)) * weights.sum(axis=1, keepdims=True)
    kept[np.arange(len(main)), main] = True
    weights = weights * kept
    rows, columns = np.nonzero(kept)
    shares = (weights / weights.sum(axis=1, keepdims=True))[rows, columns]
    table = {
        "model": pa.DictionaryArray.from_arrays(np.zeros(len(rows), np.int32), [model]),
        "speech_id": pa.DictionaryArray.from_arrays(rows.astype(np.int32), speeches["speech_id"].combine_chunks()),
        "topic_id": pa.DictionaryArray.from_arrays(columns.astype(np.int32), topic_ids),
        "weight": shares,
        "is_main": columns == main[rows],
    }
    out.write(
        "speech_topics", pa.table(table), use_dictionary=list(table)[:3], compression="lz4", write_statistics=False
    )
    words = np.bincount(columns, shares * speeches["n_words"].to_numpy()[rows], len(topic_ids))
    return {"words": dict(zip(topic_ids, words.tolist(), strict=True))}


def write_topics(out: Writer, model: str, topics: pa.Table, parts: Sequence[Output], vectors: WordVectors) -> None:
    """`topics` has topic_id, words, weights and update; `parts` are the windows' `speech_topics`."""
    words: Counter[str] = Counter()
    for part in parts:
        words.update(part.facts["words"])
    rows = [row for row in topics.to_pylist() if row["topic_id"] != NO_THEME or words[NO_THEME] > 0]
    described = [
        (
            model,
            row["topic_id"],
            "no theme" if row["topic_id"] == NO_THEME else label_of(row["words"]),
            row["words"][:TOP_WORDS],
            vectors.coherence(row["words"]),
            words[row["topic_id"]] / words.total(),
            False,
            row["update"],
        )
        for row in rows
    ]
    out.write("topics", as_table(described, STORED_TOPICS))
    leading = [each for row in rows for each in word_rows(model, row["topic_id"], "", row["words"], row["weights"])]
    out.write("topic_words", as_table(leading, SCHEMAS["topic_words"]))


def word_rows(model: str, topic_id: str, window: str, words: Sequence[str], weights: Iterable[float]) -> list[tuple]:
    return [(model, topic_id, window, *pair) for pair in zip(words[:LEADING_WORDS], weights, strict=False)]


def label_of(words: Sequence[str]) -> str:
    return ", ".join(words[:_LABEL_WORDS]).replace("_", " ")
