"""The tables of the `findings` stage, which the driver makes."""

from collections import defaultdict
from typing import Any

import pandas as pd
import pyarrow as pa

from hemicycle.analysis.bursts import bursts
from hemicycle.analysis.lineage import lifetimes, lineage
from hemicycle.analysis.panel import attributes, panel
from hemicycle.models.nmf.dynamic import stack
from hemicycle.study.results import NO_THEME
from hemicycle.study.store.schemas import ATTRIBUTES, SCHEMAS, as_table, own_names
from hemicycle.study.study import Study

_DRIVERS = 5  # words, for each burst


def lineage_tables(study: Study) -> dict[str, pa.Table]:
    """`lifetimes` and `lineage`, which only a model with topics of its own in each window has."""
    if "window_topics" not in study.tables:
        return {}
    window_topics, chosen = study.table("window_topics"), study.stored("window_links", ["words", "weights"]).to_pydict()
    B = stack(chosen["words"], chosen["weights"], sorted({word for each in chosen["words"] for word in each}))
    shares, mains = (
        study.layered_tallies.by_window(main).drop(columns=NO_THEME, errors="ignore") for main in (False, True)
    )
    return {
        "lifetimes": as_table(lifetimes(shares, window_topics), SCHEMAS["lifetimes"]),
        "lineage": as_table(lineage(shares, mains, window_topics, B), SCHEMAS["lineage"]),
    }


def bursts_table(study: Study) -> pa.Table:
    """Of every model's topics that are not procedural."""
    themes = study.table("trends")[lambda rows: ~rows["topic_id"].isin(study.codebook.procedural)]
    found = [row | {"model": model} for model, trends in themes.groupby("model", sort=False) for row in bursts(trends)]
    _add_drivers(found, study)
    return pa.Table.from_pylist(found, SCHEMAS["bursts"])


def panel_table(study: Study) -> pa.Table | None:
    """None for a corpus without speakers."""
    parts = [part for tallies in study.all_tallies for part in panel(tallies)]
    return _with_attributes(pd.concat(parts, ignore_index=True), study) if parts else None


def _add_drivers(found: list[dict[str, Any]], study: Study) -> None:
    """The words that gained most on the topic's earlier windows, and the debates with most of its words."""
    by, exposure = study.settings.trends.period, study.all_tallies[0].exposure
    windows = {period: list(dict.fromkeys(rows["window"])) for period, rows in exposure.groupby(by)}
    order = list(dict.fromkeys(exposure["window"]))
    words: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for _, topic, window, word, weight in study.table("topic_words").itertuples(index=False):
        words[topic][window][word] = weight
    debates = study.leading("debates").dropna(subset="debate").sort_values("words", ascending=False, kind="stable")
    places = debates.groupby(["topic_id", by]).indices
    for burst in found:
        own, now = words[burst["topic_id"]], windows[burst["period"]]
        gains: dict[str, float] = defaultdict(float)
        earlier = [window for window in order[: order.index(now[0])] if window in own][-8:]
        for group, sign in [([window for window in now if window in own], 1), (earlier, -1)]:
            for window in group:
                for word, weight in own[window].items():
                    gains[word] += sign * weight / len(group)
        burst["terms"] = sorted((word for word in gains if gains[word] > 0), key=lambda word: -gains[word])[:_DRIVERS]
        burst["debates"] = list(
            dict.fromkeys(debates["debate"].to_numpy()[places.get((burst["topic_id"], burst["period"]), [])])
        )[:3]


def _with_attributes(cells: pd.DataFrame, study: Study) -> pa.Table:
    """Those that the study knows for anyone."""
    table, exposure = as_table(cells, SCHEMAS["panel"]), study.stored("exposure")
    names = [name for name in [*ATTRIBUTES.names, *own_names(exposure)] if exposure[name].null_count < len(exposure)]
    if names:
        values = attributes(study.all_tallies[0].exposure, names)
        for name, column in values.reindex(pd.MultiIndex.from_frame(cells[["term", "speaker_id"]])).items():
            bare = name.removeprefix("roster_")  # a name that is taken in `speeches` may be free here
            shown = name if bare in [*table.column_names, *names] else bare
            table = table.append_column(shown, pa.array(column, exposure[name].type, from_pandas=True))
    return table
