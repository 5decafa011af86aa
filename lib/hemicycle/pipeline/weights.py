"""A window's part of `speech_topics`, as it is written and read."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.study.results import WindowWeights
from hemicycle.study.store.files import Output, Store, Writer

SMALLEST_WEIGHT = 0.005  # smaller ones are dropped, which leaves a third of the rows


def write_weights(
    out: Writer, model: str, speeches: pa.Table, topic_ids: list[str], weights: np.ndarray, main: np.ndarray | None
) -> WindowWeights:
    """`speeches` has the `speech_id` and `n_words` of each row of `weights`."""
    main = weights.argmax(axis=1) if main is None else main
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
    return WindowWeights(dict(zip(topic_ids, words.tolist(), strict=True)))


def words_by_topic(parts: Iterable[Output[Any]]) -> Counter[str]:
    """The sum of the parts' `WindowWeights.words`."""
    words: Counter[str] = Counter()
    for part in parts:
        words.update(part.result.words)
    return words


def read_speech_topics(
    store: Store, parts: list[Output[WindowWeights]], speech_ids: pa.ChunkedArray, topic_ids: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, (speeches, topics), and a mask of the main topics. Both have zeros for a speech in no part."""
    weights = np.zeros((len(speech_ids), len(topic_ids)))
    is_main = np.zeros(weights.shape, bool)
    for part in parts:
        table = store.read(part.path("speech_topics"))
        rows = pc.index_in(table["speech_id"].cast(pa.string()), speech_ids).to_numpy()
        columns = pc.index_in(table["topic_id"].cast(pa.string()), pa.array(topic_ids)).to_numpy()
        weights[rows, columns], is_main[rows, columns] = table["weight"].to_numpy(), table["is_main"].to_numpy()
    return weights, is_main
