"""`hemicycle topics`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.selection import find_topic
from hemicycle.study import Study


def topics_lines(study: Study, model: str | None) -> Iterator[str]:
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
    topic = find_topic(study, topic_id)
    yield _line(study, topic)
    found = defaultdict(list)
    if topic["model"] == "nmf":
        for row in study.arrow("window_topics").to_pylist():
            if row["topic_id"] == topic["topic_id"]:
                found[row["window"]].append(f"match {row['match']:.2f}  {' '.join(row['terms'])}")
    else:
        words = defaultdict(list)
        for row in study.arrow("topic_words").to_pylist():
            if row["topic_id"] == topic["topic_id"]:
                words[row["window"]].append(row["word"])
        found.update({window: [" ".join(each[:10])] for window, each in words.items()})
    for window in study.stages["text"].facts["windows"]:
        yield from (f"  {window:<9} {line}" for line in found[window] or ["not found"])


def _line(study: Study, topic: dict[str, Any]) -> str:
    notes = [study.codebook.get("labels", {}).get(topic["topic_id"]), topic["procedural"] and "procedural"]
    notes.append(topic["update"] and f"new in update {topic['update']}")
    return f"{topic['topic_id']:<5}{topic['share']:6.1%}  {' '.join(topic['terms'])}" + "".join(
        f"  [{note}]" for note in notes if note
    )
