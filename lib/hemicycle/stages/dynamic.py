"""The `dynamic` stage: NMF of the window topics, and each speech's weights on the result."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from hemicycle.keys import key_of, seed_of
from hemicycle.plan import STAGES
from hemicycle.stages.candidates import choose, k_values, read_weights, write_fits
from hemicycle.stages.model_tables import word_rows, write_speech_topics, write_topics
from hemicycle.stages.task import Task
from hemicycle.stages.text_tasks import read_tokens
from hemicycle.stages.vectors import read_vectors
from hemicycle.stages.work import Built, Work
from hemicycle.store.files import Output, Writer
from hemicycle.store.schemas import SCHEMAS, as_table
from hemicycle.text.tfidf import tfidf
from hemicycle.topics.coherence import TOP_WORDS, WordVectors
from hemicycle.topics.dynamic import chain, place, score_directly, stack
from hemicycle.topics.sizes import dynamic_k

_KS_A_TASK = 8
_KEPT_WORDS = 200  # of a dynamic topic: enough to place later windows' topics by


@dataclass
class _Layer:
    topics: list[dict[str, Any]]  # topic_id, words, weights, update
    links: list[list[float]]  # for each window topic, its weights on the dynamic topics that there then were
    scores: pa.Table
    outputs: list[Output]


def build(work: Work) -> Built:
    chosen = work.read("windows", "chosen").to_pylist()
    for row in chosen:
        row["fit"] = work.stages["windows"].facts["chosen"][row["window"]]["folder"]
    vectors = read_vectors(work.store, work.stages["windows"].outputs[0])
    layer = _extend(work, work.before.outputs, chosen) if work.before else _fit(work, chosen, vectors)

    scoring, topics, tasks = work.settings.dynamic.scoring, pa.Table.from_pylist(layer.topics), []
    digests = list(map(key_of, layer.topics))
    for window, tokens in work.windows().items():
        fit = work.stages["windows"].facts["chosen"][window]
        M = np.array([links for row, links in zip(chosen, layer.links, strict=True) if row["window"] == window])
        key = key_of(STAGES["dynamic"].version, tokens.folder, fit, M.tobytes(), digests[: M.shape[1]], scoring)
        arguments = tokens, work.output("windows", fit["folder"]), fit, M, topics.slice(0, M.shape[1]), scoring
        tasks.append(Task("weights", key, _score, arguments, tokens.facts["speeches"]))
    parts = work.distribute("Speeches' topics", tasks)

    whole = work.on_driver("dynamic", _write, layer, chosen, parts, vectors)
    new = sum(topic["update"] == len(work.history) - 1 for topic in layer.topics) if work.before else 0
    summary = f"{len(layer.topics)} dynamic topics" + (f", {new} of them new" if new else "")
    folders = {window: part.folder for window, part in zip(work.windows(), parts, strict=True)}
    return Built([*layer.outputs, *parts, whole], summary, {"windows": folders})


def _matrices(work: Work, chosen: list[dict[str, Any]], topics: list[dict[str, Any]]) -> tuple[Any, Any, list[str]]:
    """B for the window topics, H for the dynamic topics, and the words of their columns."""
    top = work.settings.dynamic.top_words
    words = [row["words"][:top] for row in chosen] + [topic["words"] for topic in topics]
    weights = [row["weights"][:top] for row in chosen] + [topic["weights"] for topic in topics]
    vocabulary = sorted({word for each in words for word in each})
    both = stack(words, weights, vocabulary)
    return both[: len(chosen)], both[len(chosen) :], vocabulary


def _fit(work: Work, chosen: list[dict[str, Any]], vectors: WordVectors) -> _Layer:
    B, _, vocabulary = _matrices(work, chosen, [])
    sizes = list(Counter(row["window"] for row in chosen).values())
    ks = k_values(*(work.settings.dynamic.k or dynamic_k(sizes)), len(chosen))
    if ks == [len(chosen)]:  # nothing to merge, as with a single window
        words, weights = [row["words"] for row in chosen], [row["weights"] for row in chosen]
        coherence = float(np.mean(list(map(vectors.coherence, words))))
        M, outputs, scores = (
            np.eye(len(chosen)),
            [],
            [("dynamic", ks[0], coherence, 0.0, True, True, vectors.coverage(words))],
        )
    else:
        seed = seed_of(work.settings.seed, "dynamic")
        content = key_of(STAGES["dynamic"].version, vocabulary, B.indices.tobytes(), B.data.tobytes(), ks[-1], seed)
        shares = [ks[start : start + _KS_A_TASK] for start in range(0, len(ks), _KS_A_TASK)]
        tasks = [
            Task("fits", key_of(content, own), write_fits, (B, vocabulary, own, ks[-1], seed, _KEPT_WORDS), sum(own))
            for own in shares
        ]
        outputs = work.distribute("Dynamic topics", tasks)
        best = choose(work.store, "dynamic", outputs, vectors)
        M, words, weights, scores = (
            read_weights(work.store, best.output, best.k)[:, best.columns],
            best.words,
            best.weights,
            best.scores,
        )
    topics = [_topic(number, *topic, 0) for number, topic in enumerate(zip(words, weights, strict=True))]
    return _Layer(topics, M.tolist(), as_table(scores, SCHEMAS["model_selection"]), outputs)


def _extend(work: Work, before: list[Output], chosen: list[dict[str, Any]]) -> _Layer:
    """An update: the dynamic topics stay, and so do the links of every window that was not fitted again."""
    topics = work.store.read_table(before, "dynamic_topics").to_pylist()
    earlier = work.store.read_table(before, "window_links").to_pylist()
    known = {(row["window_topic_id"], row["fit"]): row["links"] for row in earlier}
    fresh = [row for row in chosen if (row["window_topic_id"], row["fit"]) not in known]
    if fresh:
        B, H, _ = _matrices(work, fresh + earlier, topics)
        M, founders = place(B[: len(fresh)], H, B[len(fresh) :])
        known |= {(row["window_topic_id"], row["fit"]): links for row, links in zip(fresh, M.tolist(), strict=True)}
        top = work.settings.dynamic.top_words
        for row in (fresh[founder] for founder in founders):
            topics.append(_topic(len(topics), row["words"][:top], row["weights"][:top], len(work.history) - 1))
    links = [known[row["window_topic_id"], row["fit"]] for row in chosen]
    return _Layer(topics, links, work.store.read_table(before, "model_selection"), [])


def _topic(number: int, words: list[str], weights: list[float], update: int) -> dict[str, Any]:
    return {"topic_id": f"D{number + 1:02d}", "words": words, "weights": weights, "update": update}


def _score(
    out: Writer, tokens: Output, fits: Output, fit: dict[str, Any], M: np.ndarray, topics: pa.Table, scoring: str
) -> dict[str, Any]:
    weights, main = chain(read_weights(out.store, fits, fit["k"])[:, fit["columns"]], M)
    if scoring == "blended":
        weights += score_directly(*tfidf(read_tokens(out.store, tokens), tokens.facts["min_df"]), topics.to_pylist())
        main = weights.argmax(axis=1)
    return write_speech_topics(out, "nmf", tokens, topics["topic_id"].to_pylist(), weights, main)


def _write(out: Writer, layer: _Layer, chosen: list[dict[str, Any]], parts: list[Output], vectors: WordVectors) -> None:
    topics = pa.Table.from_pylist(layer.topics)
    write_topics(out, "nmf", topics, parts, vectors)
    out.write("dynamic_topics", topics)
    out.write("model_selection", layer.scores)
    kept = [row | {"links": links} for row, links in zip(chosen, layer.links, strict=True)]
    out.write("window_links", pa.Table.from_pylist(kept))

    rows = []
    blends: dict[tuple[str, str], Counter[str]] = {}
    for row, links in zip(chosen, layer.links, strict=True):
        topic = layer.topics[int(np.argmax(links))] if max(links) > 0 else None
        topic_id, match = (topic["topic_id"], _cosine(row, topic)) if topic else (None, 0.0)
        rows.append(
            (
                row["window"],
                row["window_topic_id"],
                row["words"][:TOP_WORDS],
                row["coherence"],
                topic_id,
                match,
                row["share"],
            )
        )
        if topic:  # a topic's words in a window are those of its window topics, each by its size
            blend = blends.setdefault((topic["topic_id"], row["window"]), Counter())
            blend.update(
                {word: weight * row["share"] for word, weight in zip(row["words"], row["weights"], strict=True)}
            )
    out.write("window_topics", as_table(rows, SCHEMAS["window_topics"]))
    leading = []
    for (topic_id, window), blend in sorted(blends.items(), key=lambda item: item[0][0]):
        words, weights = zip(*blend.most_common(), strict=True)
        leading += word_rows("nmf", topic_id, window, words, np.divide(weights, np.linalg.norm(weights)))
    out.write("topic_words.windows", as_table(leading, SCHEMAS["topic_words"]))


def _cosine(first: dict[str, Any], second: dict[str, Any]) -> float:
    others = dict(zip(second["words"], second["weights"], strict=True))
    shared = sum(weight * others.get(word, 0.0) for word, weight in zip(first["words"], first["weights"], strict=True))
    return float(shared / np.linalg.norm(first["weights"]) / np.linalg.norm(second["weights"]))
