"""The `findings` stage: lineage, bursts and the panel. It runs on the driver."""

from collections import defaultdict
from typing import Any

import pandas as pd
import pyarrow as pa

from hemicycle.analysis.bursts import bursts
from hemicycle.analysis.lineage import lifetimes, lineage
from hemicycle.analysis.panel import attributes, panel
from hemicycle.analysis.tallies import with_terms
from hemicycle.models.nmf.dynamic import stack
from hemicycle.pipeline.stage import Built, Work
from hemicycle.plan import MODEL_STAGES, NO_THEME
from hemicycle.study.store.files import Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.study import Study

_DRIVERS = 5  # words, for each burst


def build(work: Work) -> Built:
    output = work.on_driver("findings", _write, work.study())
    return Built(
        [output], f"{output.facts['bursts']:,} bursts, {output.facts['events']:,} births, splits, merges and ends"
    )


def _write(out: Writer, study: Study) -> dict[str, Any]:
    window_topics, chosen = study.table("window_topics"), study.stored("chosen").to_pydict()
    B = stack(chosen["words"], chosen["weights"], sorted({word for each in chosen["words"] for word in each}))
    shares, mains = (
        study.tallies("nmf").by_window(main).drop(columns=NO_THEME, errors="ignore") for main in (False, True)
    )
    events = lineage(shares, mains, window_topics, B)
    out.write("lifetimes", as_table(lifetimes(shares, window_topics), SCHEMAS["lifetimes"]))
    out.write("lineage", as_table(events, SCHEMAS["lineage"]))

    themes = study.table("trends")[lambda rows: ~rows["topic_id"].isin(study.codebook["procedural"])]
    found = [row | {"model": model} for model, trends in themes.groupby("model", sort=False) for row in bursts(trends)]
    _add_drivers(found, study)
    out.write("bursts", pa.Table.from_pylist(found, SCHEMAS["bursts"]))
    if parts := [part for model in MODEL_STAGES for part in panel(study.tallies(model))]:
        out.write("panel", _with_attributes(pd.concat(parts, ignore_index=True), study))
    return {"bursts": len(found), "events": len(events)}


def _add_drivers(found: list[dict[str, Any]], study: Study) -> None:
    """The words that gained most on the topic's earlier windows, and the debates with most of its words."""
    by, exposure = study.settings["trends"]["period"], study.tallies("nmf").exposure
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
    table = as_table(cells, SCHEMAS["panel"])
    if spells := study.stored("roster").to_pylist():
        dated = (
            with_terms(study.stored("speeches", ["term", "date"]).to_pandas()).drop_duplicates().groupby("term")["date"]
        )
        days = {term: (min(each.dropna(), default=None), max(each.dropna(), default=None)) for term, each in dated}
        extra = attributes(spells, days).reindex(pd.MultiIndex.from_frame(cells[["term", "speaker_id"]]))
        for name, column in extra.items():
            table = table.append_column(
                f"roster_{name}" if name in table.column_names else name, pa.array(column, from_pandas=True)
            )
    return table
