"""The `dynamic` stage, which is the model `nmf`: topics of the window topics, and each speech's weights on them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.keys import seed_of
from hemicycle.models.coherence import NEAR_TIE
from hemicycle.pipeline.model import Description, Topic, topic_model
from hemicycle.pipeline.stage import StageContext
from hemicycle.pipeline.task import Task
from hemicycle.study.results import NO_THEME, VectorsResult
from hemicycle.study.store.files import Output
from hemicycle.study.store.schemas import SCHEMAS
from hemicycle.study.store.tokens import Words, in_token_order
from hemicycle.tasks import measuring
from hemicycle.tasks.window_fits import LayeredWeights, WindowFit, WindowsResult, score_by_chaining

Context = StageContext[Any]


@dataclass(frozen=True)
class DynamicFit:
    """What the model keeps."""

    layer: Output[None]  # dynamic_topics, window_links, and its rows of model_selection
    k: int
    candidates: list[Output[None]] = field(default_factory=list)
    measures: list[Output[measuring.Scalars]] = field(default_factory=list)  # one more for each update with new themes
    measured_by: dict[str, int] = field(default_factory=dict)  # which of them scores a window, by its tokens' digest


def _fit(context: Context, previous: DynamicFit | None) -> DynamicFit:
    from hemicycle.tasks.second_layer import extend_layer, fit_layer

    windows = context.study.result("windows", WindowsResult)
    chosen = context.store.read(windows.tables.path("chosen")).to_pylist()
    chosen = [row | {"fit": windows.choices[row["window"]].folder} for row in chosen]
    layer = extend_layer(context, previous.layer, chosen) if previous else fit_layer(context, chosen)
    linked = [row | {"links": links} for row, links in zip(chosen, layer.links, strict=True)]
    topics = layer.topics
    measures: list[Output[measuring.Scalars]] = []
    measured_by: dict[str, int] = {}
    if context.settings.dynamic.scoring == "measured":
        measures, measured_by = _measure(context, _window_fits(context, linked), previous, layer.new_topics)
        updates = {topic.topic_id: topic.update for topic in layer.topics}
        described = context.store.read(measures[-1].path("described")).to_pylist()
        topics = [Topic(**row, update=updates.get(row["topic_id"], 0)) for row in described]
    tables = {
        "dynamic_topics": pa.Table.from_pylist(list(map(vars, topics))),
        "window_links": pa.Table.from_pylist(linked),
        "model_selection": layer.scores,
    }
    k = next(row["k"] for row in layer.scores.to_pylist() if row["chosen"])
    return DynamicFit(context.keep(tables), k, layer.candidates, measures, measured_by)


def _window_fits(context: Context, linked: list[dict[str, Any]]) -> list[WindowFit]:
    choices = context.study.result("windows", WindowsResult).choices
    return [
        WindowFit(
            name, Words(tokens), choices[name], np.array([row["links"] for row in linked if row["window"] == name])
        )
        for name, tokens in context.study.text.windows.items()
    ]


def _measure(
    context: Context, fits: list[WindowFit], previous: DynamicFit | None, new_topics: int
) -> tuple[list[Output[measuring.Scalars]], dict[str, int]]:
    """One task learns from a sample. In an update it only adds themes, and old windows keep their model."""
    seed = seed_of(context.settings.seed, "measuring")
    measures, measured_by = (list(previous.measures), previous.measured_by) if previous else ([], {})
    if not previous:
        task = context.task("measure", measuring.learn_themes, fits, _days(context), seed)
        measures += context.distribute("Measuring", [task])
    elif new_topics:
        fresh = [fit for fit in fits if fit.words.fingerprint not in measured_by] or fits
        task = context.task("measure", measuring.add_themes, fresh, measures[-1], new_topics, seed)
        measures += context.distribute("New themes", [task])
    return measures, {fit.words.fingerprint: measured_by.get(fit.words.fingerprint, len(measures) - 1) for fit in fits}


def _days(context: Context) -> np.ndarray:
    """A number for each speech's sitting day, or for its window where it has no date."""
    speeches = context.study.stored("speeches", ["speech_id", "date", "window"])
    known = in_token_order(context.store, speeches, list(context.study.text.windows.values()))
    names = pc.coalesce(known["date"].cast(pa.string()), known["window"])
    return names.combine_chunks().dictionary_encode().indices.to_numpy()


def _score(context: Context, fitted: DynamicFit) -> list[Task[LayeredWeights]]:
    linked = context.store.read(fitted.layer.path("window_links"), ["window", "links"]).to_pylist()
    tasks = []
    for fit, tokens in zip(_window_fits(context, linked), context.study.text.windows.values(), strict=True):
        if fitted.measures:
            arguments = (
                replace(fit, links=np.empty(0)),
                tokens,
                fitted.measures[fitted.measured_by[tokens.result.digest]],
            )
            tasks.append(context.task("weights", measuring.score_window, *arguments, cost=tokens.result.tokens))
        else:
            tasks.append(context.task("weights", score_by_chaining, fit, tokens, cost=tokens.result.speeches))
    return tasks


def _describe(context: Context, fitted: DynamicFit, parts: list[Output[LayeredWeights]]) -> Description:
    from hemicycle.tasks.second_layer import placed, words_by_window

    topics = [Topic(**row) for row in context.store.read(fitted.layer.path("dynamic_topics")).to_pylist()]
    rows = placed(context.store.read(fitted.layer.path("window_links")).to_pylist(), topics, parts)
    tables = {"window_topics": pa.Table.from_pylist(rows, SCHEMAS["window_topics"])}
    if not fitted.measures:
        tables["topic_words.windows"] = words_by_window(rows)
    themes, new = sum(topic.topic_id != NO_THEME for topic in topics), sum(topic.update > 0 for topic in topics)
    origin = (
        f", {new} of them from updates" if new else f", measured from dynamic.k = {fitted.k}" * bool(fitted.measures)
    )
    method = _method(context, fitted, len(rows), themes - new)
    return Description(topics, fitted.k, f"{themes} dynamic topics{origin}", method, tables)


def _method(context: Context, fitted: DynamicFit, window_topics: int, themes: int) -> str:
    def span(ks: pa.ChunkedArray) -> str:
        low, high = (each.as_py() for each in pc.min_max(ks).values())
        return str(low) if low == high else f"{low} to {high}"

    study, layer = context.study, context.store.read(fitted.layer.path("model_selection"))
    ties, length = sum(layer["near_tie"].to_pylist()) - 1, study.text.adapted.window_length
    choice = f", the most coherent of {span(layer['k'])}, with {ties} others within {NEAR_TIE} of it" * (len(layer) > 1)
    matrices = "the corpus" if length == "none" else f"each of {len(study.text.windows)} windows (by {length})"
    scoring = (
        "These started a mixed-membership fit on the word counts, with a topic for general words, which joined topics "
        f"that were one subject and split those that were two, leaving {themes}. A speech's weights come from its "
        "telling words, and its general words go with its leading themes; a speech no clearer than random words has "
        "no theme."
    )
    return (
        f"Following Greene and Cross (2017), we factorised the TF-IDF matrix of {matrices} with NMF, for k = "
        f"{span(study.stored('model_selection')['k'])}, and kept the k with the highest TC-W2V coherence on word2vec "
        f"vectors of {study.result('vectors', VectorsResult).dimensions} dimensions trained on the corpus. The top "
        f"{context.settings.dynamic.top_words} words of the {window_topics:,} window topics were factorised again into "
        f"{fitted.k} dynamic topics{choice}. "
    ) + (scoring if fitted.measures else "A speech's weights chain the two layers.")


dynamic = topic_model(
    "nmf", name="dynamic", fit=_fit, score=_score, describe=_describe, needs=("windows",), settings=("seed", "dynamic")
)
