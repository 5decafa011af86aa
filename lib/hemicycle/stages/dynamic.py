"""The `dynamic` stage: NMF of the window topics, and each speech's weights on the result."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from hemicycle.keys import key_of, seed_of
from hemicycle.models.coherence import TOP_WORDS, WordVectors
from hemicycle.models.nmf.dynamic import chain, place, stack
from hemicycle.models.sizes import dynamic_k, measured_k
from hemicycle.pipeline.model import dynamic_id, word_rows, write_topics
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task
from hemicycle.plan import NO_THEME, STAGES
from hemicycle.stages.vectors import read_vectors
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.tasks.candidates import choose, k_values, read_weights, write_fits
from hemicycle.tasks.measuring import measure
from hemicycle.tasks.window_fits import WindowFit, write_window_weights

_KS_A_TASK = 8
_KEPT_WORDS = 200  # of a dynamic topic: enough to place later windows' topics by


@dataclass
class _Layer:
    topics: list[dict[str, Any]]  # topic_id, words, weights, update
    links: list[list[float]]  # for each window topic, its weights on the dynamic topics that there then were
    scores: pa.Table
    outputs: list[Output]


def build(work: Work) -> Built:
    chosen, choices = work.read("windows", "chosen").to_pylist(), work.stages["windows"].facts["chosen"]
    for row in chosen:
        row["fit"] = choices[row["window"]]["folder"]
    vectors = read_vectors(work.store, work.stages["windows"].outputs[0])
    layer = _extend(work, work.before.outputs, chosen) if work.before else _fit(work, chosen, vectors)
    fits = []
    for window, tokens in work.windows().items():
        M = np.array([links for row, links in zip(chosen, layer.links, strict=True) if row["window"] == window])
        fits.append(WindowFit(window, tokens, work.output("windows", choices[window]["folder"]), choices[window], M))

    update = len(work.history) - 1 if work.before else 0
    new = sum(topic["update"] == update for topic in layer.topics) if work.before else 0
    is_chained, facts = work.settings.dynamic.scoring == "chained", {}
    if is_chained:
        parts = work.distribute("Speeches' topics", list(map(_chaining_task, fits)))
    else:
        topics, parts, models, facts["scored_by"] = measure(work, fits, new)
        updates = {topic["topic_id"]: topic["update"] for topic in layer.topics}
        topics = [topic | {"update": updates.get(topic["topic_id"], 0)} for topic in topics]
        layer = replace(layer, topics=topics, outputs=layer.outputs + models)

    whole = work.on_driver("dynamic", _write, layer, chosen, parts, vectors, is_chained)
    facts["windows"] = {fit.window: part.folder for fit, part in zip(fits, parts, strict=True)}
    facts["k"] = next(row["k"] for row in layer.scores.to_pylist() if row["chosen"])
    themes = sum(topic["topic_id"] != NO_THEME for topic in layer.topics)
    origin = f", {new} of them new" if new else f", measured from dynamic.k = {facts['k']}" * (not is_chained)
    return Built([*layer.outputs, *parts, whole], f"{themes} dynamic topics{origin}", facts)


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
    settings, sizes = work.settings.dynamic, list(Counter(row["window"] for row in chosen).values())
    usual = dynamic_k(sizes) if settings.scoring == "chained" else measured_k(sizes, work.stages["text"].facts["used"])
    ks = k_values(*(settings.k or usual), len(chosen))
    seed = seed_of(work.settings.seed, "dynamic")
    content = key_of(STAGES["dynamic"].version, vocabulary, B.indices.tobytes(), B.data.tobytes(), seed)
    shares = [ks[start : start + _KS_A_TASK] for start in range(0, len(ks), _KS_A_TASK)]
    tasks = [
        Task("fits", key_of(content, own), write_fits, (B, vocabulary, own, seed, _KEPT_WORDS), sum(own))
        for own in shares
    ]
    outputs = work.distribute("Dynamic topics", tasks)
    best = choose(work.store, "dynamic", outputs, vectors)
    if best.k == len(chosen):  # nothing to merge, as with a single window
        M, words, weights = np.eye(best.k), [row["words"] for row in chosen], [row["weights"] for row in chosen]
    else:
        M, words, weights = read_weights(work.store, best.output, best.k)[:, best.columns], best.words, best.weights
    topics = [_topic(number, *topic, 0) for number, topic in enumerate(zip(words, weights, strict=True))]
    return _Layer(topics, M.tolist(), as_table(best.scores, SCHEMAS["model_selection"]), outputs)


def _extend(work: Work, before: list[Output], chosen: list[dict[str, Any]]) -> _Layer:
    """An update: the dynamic topics stay, and so do the links of every window that was not fitted again."""
    topics = [row for row in work.store.read_table(before, "dynamic_topics").to_pylist() if row["topic_id"] != NO_THEME]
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
    return {"topic_id": dynamic_id(number + 1), "words": words, "weights": weights, "update": update}


def _chaining_task(fit: WindowFit) -> Task:
    key = key_of(STAGES["dynamic"].version, fit.tokens.folder, fit.key)
    return Task("weights", key, _chain, (fit,), fit.tokens.facts["speeches"])


def _chain(out: Writer, fit: WindowFit) -> dict[str, Any]:
    W, ids = fit.weights(out.store), [dynamic_id(number + 1) for number in range(fit.links.shape[1])]
    return write_window_weights(out, fit, W, ids, *chain(W, fit.links), fit.links)


def _write(
    out: Writer,
    layer: _Layer,
    chosen: list[dict[str, Any]],
    parts: list[Output],
    vectors: WordVectors,
    is_chained: bool,
) -> None:
    topics = pa.Table.from_pylist(layer.topics)
    write_topics(out, "nmf", topics, parts, vectors)
    out.write("dynamic_topics", topics)
    out.write("model_selection", layer.scores)
    kept = [row | {"links": links} for row, links in zip(chosen, layer.links, strict=True)]
    out.write("window_links", pa.Table.from_pylist(kept))

    by_id = {topic["topic_id"]: topic for topic in layer.topics}
    places = [each for part in parts for each in zip(part.facts["belongs"], part.facts["shares"], strict=True)]
    rows = [
        row
        | {"terms": row["words"][:TOP_WORDS], "topic_id": topic_id, "share": share}
        | {"match": _cosine(row, by_id[topic_id]) if topic_id else 0.0}
        for row, (topic_id, share) in zip(chosen, places, strict=True)
    ]
    out.write("window_topics", pa.Table.from_pylist(rows, SCHEMAS["window_topics"]))
    if is_chained:
        out.write("topic_words.windows", _words_by_window(rows))


def _words_by_window(window_topics: list[dict[str, Any]]) -> pa.Table:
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


def _cosine(first: dict[str, Any], second: dict[str, Any]) -> float:
    others = dict(zip(second["words"], second["weights"], strict=True))
    shared = sum(weight * others.get(word, 0.0) for word, weight in zip(first["words"], first["weights"], strict=True))
    return float(shared / np.linalg.norm(first["weights"]) / np.linalg.norm(second["weights"]))
