"""The contract for a topic model: it fits, scores speeches, and describes its topics. No later stage names a model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from hemicycle.models.coherence import TOP_WORDS, WordVectors
from hemicycle.pipeline.fingerprints import fingerprint
from hemicycle.pipeline.other_languages import languages_table, score_other_languages
from hemicycle.pipeline.stage import Stage, StageContext
from hemicycle.pipeline.task import Task
from hemicycle.pipeline.weights import words_by_topic, write_weights
from hemicycle.study.results import NO_THEME, ModelResult, VectorsResult, WindowWeights
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, STORED_TOPICS, as_table
from hemicycle.study.store.tokens import Tokens, Words
from hemicycle.study.study import Study

F = TypeVar("F")
LEADING_WORDS = 20
_LABEL_WORDS = 3


@dataclass(frozen=True)
class Topic:
    """Its id starts with a letter that no other model uses."""

    topic_id: str
    words: list[str]  # the most telling first
    weights: list[float]
    update: int = 0  # the one that found it


@dataclass(frozen=True)
class Description:
    """What a model says of its fit."""

    topics: list[Topic]
    k: int  # the number of topics that was asked for or chosen
    summary: str  # for the run's line
    method: str  # sentences for the report
    tables: dict[str, pa.Table] = field(default_factory=dict)  # of its own, if any


def topic_model(
    model: str,
    *,
    fit: Callable[[StageContext[Any], F | None], F],
    score: Callable[[StageContext[Any], F], Sequence[Task[Any]]],
    describe: Callable[[StageContext[Any], F, list[Output[Any]]], Description],
    name: str | None = None,
    needs: tuple[str, ...] = (),
    **declaration: Any,
) -> Stage:
    """Declares a model's stage. It needs `text` and `vectors` without saying so.

    It sees only the main language. The stage then carries its topics to the speeches in any other.

    Parameters
    ----------
    model : str
        Its name in the setting `models` and in the tables, and that of its stage unless `name` gives another.
    fit : function of (context, previous)
        Returns what the model must keep, of the type that it is annotated with: outputs, and whatever JSON can hold.
        In an update `previous` is what it returned before, and its topics must then keep their ids.
    score : function of (context, fitted)
        Returns a task for each of `context.study.text.windows`, which ends with `write_speech_topics`.
    describe : function of (context, fitted, the outputs of those tasks)
        Returns a `Description`.
    **declaration
        Further fields of `Stage`, such as `settings` and `version`.
    """

    def build(context: StageContext[ModelResult[F]]) -> ModelResult[F]:
        previous, text = context.previous, context.study.text
        fitted = fit(context, previous.fitted if previous else None)
        weights = context.distribute("Speeches' topics", score(context, fitted))
        described = describe(context, fitted, weights)
        of_windows = dict(zip(text.windows, weights, strict=True))
        others = score_other_languages(context, model, of_windows, previous.others if previous else None)
        parts = [*weights, *(others.weights.values() if others else ())]
        tables = _tables(model, described.topics, parts, word_vectors(context.study))
        tables["languages"] = languages_table(context, model, others)
        first_update = previous.first_update if previous else text.updates
        return ModelResult(
            summary=described.summary,
            tables=context.keep(tables | described.tables),
            model=model,
            weights=of_windows,
            others=others,
            fitted=fitted,
            fit_id=previous.fit_id if previous else fingerprint(fitted),
            first_update=first_update,
            updates=text.updates - first_update,
            k=described.k,
            method=described.method,
        )

    result_type = ModelResult.__class_getitem__(fit.__annotations__["return"])  # type: ignore[attr-defined]
    needs = ("text", "vectors", *needs)
    return Stage(name or model, build, result_type, needs, extends=True, model=model, **declaration)


def word_vectors(study: Study) -> WordVectors:
    """Those by which coherence is measured."""
    return WordVectors.of_table(study.store.read(study.result("vectors", VectorsResult).vectors.path("vectors")))


def write_speech_topics(
    out: Writer, model: str, tokens: Tokens, topic_ids: list[str], weights: np.ndarray, main: np.ndarray | None = None
) -> WindowWeights:
    """One window's part of `speech_topics`. `weights` is (speeches, topics); `main` defaults to rows' largest."""
    return write_weights(out, model, Words(tokens).speeches(out.store), topic_ids, weights, main)


def word_rows(model: str, topic_id: str, window: str, words: Sequence[str], weights: Iterable[float]) -> list[tuple]:
    """Rows of `topic_words` for a topic's leading words in a window or, if that is empty, as a whole."""
    return [(model, topic_id, window, *pair) for pair in zip(words[:LEADING_WORDS], weights, strict=False)]


def _tables(model: str, topics: list[Topic], parts: Sequence[Output[Any]], vectors: WordVectors) -> dict[str, pa.Table]:
    words = words_by_topic(parts)
    topics = [topic for topic in topics if topic.topic_id != NO_THEME or words[NO_THEME] > 0]
    rows = [
        (
            model,
            topic.topic_id,
            "no theme" if topic.topic_id == NO_THEME else ", ".join(topic.words[:_LABEL_WORDS]).replace("_", " "),
            topic.words[:TOP_WORDS],
            vectors.coherence(topic.words),
            words[topic.topic_id] / words.total(),
            False,
            topic.update,
        )
        for topic in topics
    ]
    leading = [row for topic in topics for row in word_rows(model, topic.topic_id, "", topic.words, topic.weights)]
    return {"topics": as_table(rows, STORED_TOPICS), "topic_words": as_table(leading, SCHEMAS["topic_words"])}
