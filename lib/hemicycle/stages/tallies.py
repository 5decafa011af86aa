"""The `tallies` stage: one member × party × period × topic table, which trends, links and the panel all read.

Each window's task makes its part, so every sum runs in a fixed order. The topics' flags and doubts rest on those.
"""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.pipeline.stage import MODELS, StageContext, stage
from hemicycle.pipeline.weights import words_by_topic
from hemicycle.study.results import NO_THEME, ModelFlags, TalliesResult, WindowTallies
from hemicycle.study.store.files import Output
from hemicycle.study.store.schemas import own_names

Terms = dict[str, dict[str, list[str]]]  # each topic's top words, by model


@stage("tallies", needs=("text", MODELS), settings=("text",), version=2)
def tallies(context: StageContext[TalliesResult]) -> TalliesResult:
    """A model keeps its flags through updates, since they shape earlier networks."""
    from hemicycle.analysis.doubts import doubt_about
    from hemicycle.tasks.topic_sums import flag_topics, read_sums

    study, earlier = context.study, context.stored.models if context.stored else {}
    terms: Terms = {model: {} for model in study.models}
    for row in study.stored("topics").to_pylist():
        terms[row["model"]][row["topic_id"]] = row["terms"]
    kept = {
        name: earlier[name]
        for name, each in study.models.items()
        if each.updates and name in earlier and earlier[name].fit_id == each.fit_id
    }
    flags = {
        name: kept.get(name) or ModelFlags([], [], model.fit_id, NO_THEME in terms[name])
        for name, model in study.models.items()
    }
    windows, doubts = _tally(context, terms, flags), dict[str, str]()
    text = context.settings.text.model_copy(update={"language": study.text.adapted.language})
    for name, own in terms.items():
        sums = read_sums(context.store, windows, name)
        doubts |= {topic: doubt for topic, each in sums.items() if (doubt := doubt_about(own[topic], each))}
        found = kept[name].procedural if name in kept else flag_topics(context.store, windows, name, sums, own, text)
        procedural = [topic for topic in dict.fromkeys([NO_THEME, *found]) if topic in own]
        flags[name] = replace(flags[name], topics=list(own), procedural=procedural)
    summary = (
        f"{sum(len(each.procedural) for each in flags.values())} topics flagged as procedural, {len(doubts)} in doubt"
    )
    return TalliesResult(summary=summary, windows=windows, models=flags, doubts=doubts)


def _of_members(speeches: pa.Table) -> list[str]:
    """The user's columns that describe a member and not a speech: on average, they change at most once a year."""
    keys = ["speaker_id", "term", "year"]
    speeches = speeches.append_column("year", pc.year(speeches["date"]))
    rows = len(speeches.group_by(keys).aggregate([]))
    return [name for name in own_names(speeches) if len(speeches.group_by([*keys, name]).aggregate([])) <= 2 * rows]


def _tally(
    context: StageContext[TalliesResult], terms: Terms, flags: dict[str, ModelFlags]
) -> list[Output[WindowTallies]]:
    from hemicycle.tasks.tallies import tally

    study, tasks = context.study, []
    speeches = study.stored("speeches").filter(pc.field("excluded") == "")
    of_speeches = set(own_names(speeches)) - set(_of_members(speeches))
    speeches = speeches.drop_columns(["excluded", "folder", "delivery", *of_speeches])
    places = speeches["window"].to_pandas().groupby(speeches["window"].to_pandas()).indices
    for window, tokens in study.text.scored.items():
        own = speeches.take(places[window]).sort_by("speech_id")
        parts = {name: model.parts(window) for name, model in study.models.items()}
        # Where the topic of no theme first comes with an update, it must add none to the windows that do without it.
        tallied = {
            name: {
                topic: [] if topic == NO_THEME else terms[name][topic]
                for topic, spoken in words_by_topic(own_parts).items()
                if topic in terms[name] and (topic != NO_THEME or flags[name].has_no_theme or spoken)
            }
            for name, own_parts in parts.items()
        }
        tasks.append(context.task("tallies", tally, window, tokens, own, parts, tallied, cost=len(own)))
    return context.distribute("Tallies", tasks)
