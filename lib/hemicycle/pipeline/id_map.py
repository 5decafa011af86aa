"""The table from topics' ids before a refit to their ids after it."""

from hemicycle.plan import MODEL_STAGES
from hemicycle.study.store.files import Output, keep_table
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.study import Study


def write_topic_map(before: Study, after: Study) -> Output | None:
    """A topic that the other fit lacks has an empty id on that side."""
    from hemicycle.analysis.matching import match_topics

    rows: list[tuple] = []
    for model, stage in MODEL_STAGES.items():
        if stage in before.stages and stage in after.stages:
            old, new = (study.stored_of(stage, "topics").to_pydict() for study in (before, after))
            pairs = {
                one: (new["topic_id"][other], overlap)
                for one, (other, overlap) in match_topics(old["terms"], new["terms"]).items()
            }
            rows += [(model, topic, *pairs.get(number, (None, None))) for number, topic in enumerate(old["topic_id"])]
            taken = {topic for topic, _ in pairs.values()}
            rows += [(model, None, topic, None) for topic in new["topic_id"] if topic not in taken]
    return after.store.find(keep_table(after.store, "topic_map", as_table(rows, SCHEMAS["topic_map"])))
