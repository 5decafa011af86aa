"""The driver's part of the second layer: NMF of the window topics, and the placing of later ones among its topics."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from hemicycle.keys import seed_of
from hemicycle.models.coherence import TOP_WORDS
from hemicycle.models.nmf.dynamic import place, stack
from hemicycle.models.sizes import dynamic_k, measured_k
from hemicycle.pipeline.model import Topic, word_rows, word_vectors
from hemicycle.pipeline.stage import StageContext
from hemicycle.study.results import NO_THEME
from hemicycle.study.store.files import Output
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.tasks.candidates import choose, k_values, read_weights, write_fits
from hemicycle.tasks.window_fits import LayeredWeights, dynamic_id

_KS_A_TASK = 8
_KEPT_WORDS = 200  # of a dynamic topic: enough to place later windows' topics by
WindowTopics = list[dict[str, Any]]  # rows of the table `chosen`, each with the folder of its `fit`


@dataclass
class Layer:
    """The dynamic topics, and how the window topics lie among them."""

    topics: list[Topic]
    links: list[list[float]]  # for each window topic, its weights on the dynamic topics that there then were
    scores: pa.Table  # its rows of `model_selection`
    candidates: list[Output[None]]
    new_topics: int = 0  # the last so many were found just now, by an update


def fit_layer(context: StageContext[Any], chosen: WindowTopics) -> Layer:
    """At every k in the range, keeping the most coherent."""
    B, _, vocabulary = _matrices(context, chosen, [])
    settings, sizes = context.settings.dynamic, list(Counter(row["window"] for row in chosen).values())
    usual = dynamic_k(sizes) if settings.scoring == "chained" else measured_k(sizes, context.study.text.used)
    ks, seed = k_values(*(settings.k or usual), len(chosen)), seed_of(context.settings.seed, "dynamic")
    shares = [ks[start : start + _KS_A_TASK] for start in range(0, len(ks), _KS_A_TASK)]
    tasks = [context.task("fits", write_fits, B, vocabulary, own, seed, _KEPT_WORDS, cost=sum(own)) for own in shares]
    outputs = context.distribute("Dynamic topics", tasks)
    best = choose(context.store, "dynamic", outputs, word_vectors(context.study))
    if best.k == len(chosen):  # nothing to merge, as with a single window
        M, words, weights = np.eye(best.k), [row["words"] for row in chosen], [row["weights"] for row in chosen]
    else:
        M, words, weights = read_weights(context.store, best.output, best.k)[:, best.columns], best.words, best.weights
    topics = [Topic(dynamic_id(number), *each) for number, each in enumerate(zip(words, weights, strict=True), 1)]
    return Layer(topics, M.tolist(), as_table(best.scores, SCHEMAS["model_selection"]), outputs)


def extend_layer(context: StageContext[Any], before: Output, chosen: WindowTopics) -> Layer:
    """An update: the dynamic topics stay, and so do the links of every window that was not fitted again."""
    rows, earlier, scores = (
        context.store.read(before.path(each)) for each in ("dynamic_topics", "window_links", "model_selection")
    )
    topics, earlier = [Topic(**row) for row in rows.to_pylist() if row["topic_id"] != NO_THEME], earlier.to_pylist()
    known = {(row["window_topic_id"], row["fit"]): row["links"] for row in earlier}
    fresh, founders = [row for row in chosen if (row["window_topic_id"], row["fit"]) not in known], list[int]()
    if fresh:
        B, H, _ = _matrices(context, fresh + earlier, topics)
        M, founders = place(B[: len(fresh)], H, B[len(fresh) :])
        known |= {(row["window_topic_id"], row["fit"]): links for row, links in zip(fresh, M.tolist(), strict=True)}
        top, update = context.settings.dynamic.top_words, context.study.text.updates
        for row in (fresh[founder] for founder in founders):
            topics.append(Topic(dynamic_id(len(topics) + 1), row["words"][:top], row["weights"][:top], update))
    return Layer(topics, [known[row["window_topic_id"], row["fit"]] for row in chosen], scores, [], len(founders))


def _matrices(context: StageContext[Any], chosen: WindowTopics, topics: list[Topic]) -> tuple[Any, Any, list[str]]:
    """B for the window topics, H for the dynamic topics, and the words of their columns."""
    top = context.settings.dynamic.top_words
    words = [row["words"][:top] for row in chosen] + [topic.words for topic in topics]
    weights = [row["weights"][:top] for row in chosen] + [topic.weights for topic in topics]
    vocabulary = sorted({word for each in words for word in each})
    both = stack(words, weights, vocabulary)
    return both[: len(chosen)], both[len(chosen) :], vocabulary


def placed(chosen: WindowTopics, topics: list[Topic], parts: list[Output[LayeredWeights]]) -> WindowTopics:
    """With the columns of `window_topics`."""
    by_id = {topic.topic_id: topic for topic in topics}
    places = [each for part in parts for each in zip(part.result.belongs, part.result.shares, strict=True)]
    return [
        row
        | {"terms": row["words"][:TOP_WORDS], "topic_id": topic_id, "share": share}
        | {"match": _cosine(row, by_id[topic_id]) if topic_id else 0.0}
        for row, (topic_id, share) in zip(chosen, places, strict=True)
    ]


def words_by_window(window_topics: WindowTopics) -> pa.Table:
    """A chained topic's words in a window are those of its window topics, each by its size."""
    blends: dict[tuple[str, str], Counter[str]] = {}
    for row in window_topics:
        if row["topic_id"]:
            sized = {word: weight * row["share"] for word, weight in zip(row["words"], row["weights"], strict=True)}
            blends.setdefault((row["topic_id"], row["window"]), Counter()).update(sized)
    leading = []
    for (topic_id, window), blend in sorted(blends.items(), key=lambda item: item[0][0]):
        words, weights = zip(*blend.most_common(), strict=True)
        leading += word_rows("nmf", topic_id, window, words, np.divide(weights, np.linalg.norm(weights)))
    return as_table(leading, SCHEMAS["topic_words"])


def _cosine(row: dict[str, Any], topic: Topic) -> float:
    others = dict(zip(topic.words, topic.weights, strict=True))
    shared = sum(weight * others.get(word, 0.0) for word, weight in zip(row["words"], row["weights"], strict=True))
    return float(shared / np.linalg.norm(row["weights"]) / np.linalg.norm(topic.weights))
