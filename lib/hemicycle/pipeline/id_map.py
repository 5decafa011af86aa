"""The table `topic_map`, from topics' ids before a refit to their ids after it."""

from hemicycle.study.store.files import Output, keep_tables
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.study import Study


def write_id_map(before: Study, after: Study) -> Output[None] | None:
    """A topic that the other fit lacks has an empty id on that side. None unless both studies have a model."""
    from hemicycle.analysis.matching import match_topics

    rows: list[tuple] = []
    for model in [model for model in after.models if model in before.models]:
        old, new = (each.store.read(each.models[model].tables.path("topics")).to_pydict() for each in (before, after))
        pairs = {
            one: (new["topic_id"][other], overlap)
            for one, (other, overlap) in match_topics(old["terms"], new["terms"]).items()
        }
        rows += [(model, topic, *pairs.get(number, (None, None))) for number, topic in enumerate(old["topic_id"])]
        taken = {topic for topic, _ in pairs.values()}
        rows += [(model, None, topic, None) for topic in new["topic_id"] if topic not in taken]
    return keep_tables(after.store, "topic_map", {"topic_map": as_table(rows, SCHEMAS["topic_map"])}) if rows else None
