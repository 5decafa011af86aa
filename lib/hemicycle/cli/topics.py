"""`hemicycle topics`."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.study.results import NO_THEME
from hemicycle.study.study import Study


def topics_lines(study: Study, model: str | None) -> Iterator[str]:
    """A line for each topic, model by model and the largest first."""
    topics = study.arrow("topics").to_pylist()
    models = list(dict.fromkeys(topic["model"] for topic in topics))
    if model and model.lower() not in models:
        raise HemicycleError(f"The study has no model {model!r}. It has: {', '.join(models)}.")
    if study.manifest.label:
        yield study.manifest.label
    for name in [model.lower()] if model else models:
        yield f"{name.upper():<5} share  words"
        for topic in sorted((each for each in topics if each["model"] == name), key=lambda each: -each["share"]):
            yield _line(study, topic)


def topic_lines(study: Study, topic_id: str) -> Iterator[str]:
    """One topic's share and words in each window."""
    topic = study.topic(topic_id)
    yield _line(study, topic)
    own = pc.field("topic_id") == topic["topic_id"]
    words, matches = defaultdict(list), defaultdict(list)
    for row in study.arrow("topic_words").filter(own).to_pylist():
        words[row["window"]].append(row["word"])
    if "window_topics" in study.tables:
        for row in study.arrow("window_topics").filter(own).to_pylist():
            matches[row["window"]].append(f"match {row['match']:.2f}  {' '.join(row['terms'])}")
    shares = study.tallies(topic["model"]).by_window()[topic["topic_id"]] if "tallies" in study.stages else {}
    for window in study.text.windows:
        if math.isnan(shares.get(window, 0)):
            yield f"  {window:<9} not measured: the topic came with a later update"
            continue
        share = f"{shares[window]:6.1%}  " if window in shares else ""
        for line in matches[window] or [" ".join(words[window][:10])]:
            yield f"  {window:<9} {share}{line}".rstrip()
            share = " " * len(share)


def _line(study: Study, topic: dict[str, Any]) -> str:
    kind = "no theme" if topic["topic_id"] == NO_THEME else "procedural"
    notes = [study.codebook.labels.get(topic["topic_id"]), topic["procedural"] and kind]
    notes += [topic["update"] and f"new in update {topic['update']}", topic["doubt"]]
    return f"{topic['topic_id']:<5}{topic['share']:6.1%}  {' '.join(topic['terms'])}" + "".join(
        f"  [{note}]" for note in notes if note
    )
