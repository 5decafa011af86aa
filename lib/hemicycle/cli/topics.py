"""`hemicycle topics`."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.languages import language_code
from hemicycle.study.results import NO_THEME
from hemicycle.study.study import Study


def topics_lines(study: Study, model: str | None, language: str | None = None) -> Iterator[str]:
    """A line for each topic, model by model and the largest first."""
    topics = study.arrow("topics").to_pylist()
    models = list(dict.fromkeys(topic["model"] for topic in topics))
    if model and model.lower() not in models:
        raise HemicycleError(f"The study has no model {model!r}. It has: {', '.join(models)}.")
    topics = _in_language(study, topics, language)
    if study.manifest.label:
        yield study.manifest.label
    for name in [model.lower()] if model else models:
        yield f"{name.upper():<5} share  words"
        for topic in sorted((each for each in topics if each["model"] == name), key=lambda each: -each["share"]):
            yield _line(study, topic)


def topic_lines(study: Study, topic_id: str, language: str | None = None) -> Iterator[str]:
    """One topic's share and words in each window, and then its words in each other language unless one is named."""
    (topic,) = _in_language(study, [study.topic(topic_id)], language)
    yield _line(study, topic)
    if language and language_code(language) != (main := study.text.adapted.language):
        yield f"  Its words in each window are those of the main language ({main})."
    own = pc.field("topic_id") == topic["topic_id"]
    words, matches = defaultdict(list), defaultdict(list)
    for row in study.arrow("topic_words").filter(own).to_pylist():
        words[row["window"]].append(row["word"])
    if "window_topics" in study.tables:
        for row in study.arrow("window_topics").filter(own).to_pylist():
            matches[row["window"]].append(f"match {row['match']:.2f}  {' '.join(row['terms'])}")
    shares = study.tallies(topic["model"]).by_window()[topic["topic_id"]] if "tallies" in study.stages else {}
    for window in study.text.scored:
        if math.isnan(shares.get(window, 0)):
            yield f"  {window:<9} not measured: the topic came with a later update"
            continue
        share = f"{shares[window]:6.1%}  " if window in shares else ""
        for line in matches[window] or [" ".join(words[window][:10])]:
            yield f"  {window:<9} {share}{line}".rstrip()
            share = " " * len(share)
    for (_, code), terms in _other_words(study, own).items() if not language else ():
        yield f"  {code:<9} {' '.join(terms)}"


def _other_words(study: Study, wanted: pc.Expression) -> dict[tuple[str, str], list[str]]:
    """By topic and language."""
    words = defaultdict(list)
    for row in study.arrow("language_words").filter(wanted).to_pylist() if "language_words" in study.tables else []:
        words[row["topic_id"], row["language"]].append(row["word"])
    return words


def _in_language(study: Study, topics: list[dict[str, Any]], language: str | None) -> list[dict[str, Any]]:
    """With that language's words as their `terms`. A topic that is too seldom spoken of in it keeps its own, marked."""
    main = study.text.adapted.language
    if not language or (code := language_code(language)) == main:
        return topics
    if not (words := _other_words(study, pc.field("language") == code)):
        known = sorted({main, *(each for _, each in _other_words(study, pc.scalar(True)))})
        raise HemicycleError(
            f"The topics have no words in {language!r}, as only a language with enough speeches to learn from gets "
            f"any. Give one of these codes: {', '.join(known)}."
        )
    return [each | {"terms": words.get((each["topic_id"], code)) or [f"({main})", *each["terms"]]} for each in topics]


def _line(study: Study, topic: dict[str, Any]) -> str:
    kind = "no theme" if topic["topic_id"] == NO_THEME else "procedural"
    notes = [study.codebook.labels.get(topic["topic_id"]), topic["procedural"] and kind]
    notes += [topic["update"] and f"new in update {topic['update']}", topic["doubt"]]
    return f"{topic['topic_id']:<5}{topic['share']:6.1%}  {' '.join(topic['terms'])}" + "".join(
        f"  [{note}]" for note in notes if note
    )
