"""Figures of the corpus and of all its topics at once."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from hemicycle.analysis.trends import HOUSE
from hemicycle.models.coherence import WordVectors
from hemicycle.report.figures.channels import SHORT_NUMBERS, cells, listed, party_colour, percent
from hemicycle.report.figures.data import ACCENT, GREY, INK, NO_PARTY, FigureData, steps
from hemicycle.report.figures.figure import figure


def _lengths(data: FigureData) -> pd.DataFrame:
    speeches = data.study.stored("speeches", ["n_words", "excluded"]).to_pandas()
    speeches = speeches[speeches["excluded"].isin(["", "too_short"])]
    width = max(1, round(speeches["n_words"].quantile(0.99) / 60))
    cut = data.study.text.adapted.min_words
    start = np.maximum(np.minimum((speeches["n_words"] - cut) // width, 60) * width + cut, 0)  # a bar starts at the cut
    rows = start.value_counts().sort_index().rename_axis("start").reset_index(name="speeches")
    return rows.assign(
        end=rows["start"] + width - (rows["start"] - cut) % width,
        kind=np.where(rows["start"] < cut, "Too short", "Used"),
    )


@figure("Speech lengths", "windows", "", _lengths)
def lengths(chart: alt.Chart, data: FigureData) -> Any:
    """Speeches left of the line are too short to model. The last bar takes in all longer ones."""
    colour = alt.Color("kind:N", scale=alt.Scale(domain=["Used", "Too short"], range=[ACCENT, GREY]), title=None)
    bars = chart.mark_bar().encode(
        alt.X("start:Q", title="Words", axis=alt.Axis(grid=False)),
        alt.X2("end:Q"),
        alt.Y("speeches:Q", title="Speeches"),
        alt.Y2(datum=0),
        colour,
        tooltip=[alt.Tooltip("start:Q", title="words from"), alt.Tooltip("speeches:Q", format=",")],
    )
    cut = data.study.text.adapted.min_words
    line = chart.transform_aggregate(rows="count()").mark_rule(color=INK, strokeDash=[4, 3]).encode(x=alt.datum(cut))
    return (bars + line).properties(height=200)


def _party_words(data: FigureData) -> pd.DataFrame:
    rows = data.table("party_words")
    rows = rows.fillna({"party": NO_PARTY}) if rows["party"].notna().any() else rows[:0]
    return rows.sort_values("words", ascending=False).assign(
        term=lambda each: each["term"].map(lambda term: "Whole corpus" if term == "all" else f"Term {term}")
    )


@figure("Words by party and term", "party_words", "", _party_words, of_parties=True)
def party_words(chart: alt.Chart, data: FigureData) -> Any:
    """The words of the speeches that were modelled."""
    bars = chart.mark_bar().encode(
        alt.X("words:Q", title="Words", axis=SHORT_NUMBERS),
        listed("party"),
        party_colour(data),
        tooltip=["party:N", alt.Tooltip("words:Q", format=","), alt.Tooltip("speeches:Q", format=","), "members:Q"],
    )
    return bars.properties(width=210, height=alt.Step(17)).facet("term:N", columns=3).resolve_scale(y="independent")


def _shares(data: FigureData) -> pd.DataFrame:
    topics = data.topics.reset_index()
    kind = np.where(topics["procedural"], "Procedural", "Theme")
    return topics.assign(topic=topics["name"], kind=kind, words=topics["terms"].str.join(" "))[
        ["model", "topic_id", "topic", "kind", "share", "words", "doubt"]
    ]


@figure("Topics by share", "topics", "model", _shares)
def topic_shares(chart: alt.Chart, data: FigureData) -> Any:
    """Each topic's share of all words. Procedure, and speeches with no theme, are left out of the networks."""
    colour = alt.Color("kind:N", scale=alt.Scale(domain=["Theme", "Procedural"], range=[ACCENT, GREY]), title=None)
    share = alt.X("share:Q", title=None, axis=alt.Axis(format="%", orient="top", tickCount=5))
    return (
        chart.mark_bar()
        .encode(share, listed("topic"), colour, tooltip=["topic:N", percent("share"), "words:N", "doubt:N"])
        .properties(height=alt.Step(18))
    )


def _map(data: FigureData) -> pd.DataFrame:
    rows = data.table("trends").query("party == @HOUSE", local_dict={"HOUSE": HOUSE})
    rows = data.named(rows.assign(step=steps(rows["period"], data.periods)))
    by_topic = rows.groupby("topic_id")["share"]
    peak = rows["step"].where(rows["share"] == by_topic.transform("max")).groupby(rows["topic_id"]).transform("min")
    rows = rows.assign(relative=rows["share"] / by_topic.transform("max"), peak=peak).sort_values(["peak", "topic_id"])
    return rows[["model", "topic_id", "topic", "period", "step", "share", "relative"]]


@figure("Topics over time", "trends", "model", _map)
def topic_map(chart: alt.Chart, data: FigureData) -> Any:
    """Each topic's share of the house's {words}. Each row is shaded against its own peak, and rows come in order of
    their peaks."""
    shade = alt.Color(
        "relative:Q",
        title="Share of its peak",
        scale=alt.Scale(scheme="blues", domain=[0, 1]),
        legend=alt.Legend(format="%", values=[0, 0.5, 1]),
    )
    tiles = cells(chart, data.periods).encode(listed("topic"), shade, tooltip=["topic:N", "period:N", percent("share")])
    return tiles.properties(height=alt.Step(16))


def _tree(data: FigureData) -> pd.DataFrame:
    """A row for each topic's name, and one for each straight piece of the tree."""
    rows: list[dict[str, Any]] = []
    vectors = WordVectors.of_table(data.study.stored("vectors"))
    whole = data.table("topic_words").query("window == ''")
    for model, words in whole.groupby("model", sort=False):
        topics = words.groupby("topic_id")[["word", "weight"]].agg(list)
        if len(topics) < 2:
            continue
        centres = np.array([vectors.centre(*topic) for topic in topics.itertuples(index=False)])
        distances = np.nan_to_num(pdist(centres - centres.mean(axis=0), "cosine"), nan=1)
        tree = hierarchy.dendrogram(hierarchy.linkage(distances, "average"), no_plot=True, labels=list(topics.index))
        rows += [{"model": model, "topic_id": topic, "x": 0, "y": place} for place, topic in enumerate(tree["ivl"])]
        for xs, ys in zip(tree["dcoord"], (np.array(tree["icoord"]) - 5) / 10, strict=True):
            rows += [{"model": model, "x": xs[at], "x2": xs[at + 1], "y": ys[at], "y2": ys[at + 1]} for at in range(3)]
    return data.named(pd.DataFrame(rows, columns=["model", "topic_id", "x", "x2", "y", "y2"]))


@figure("Related topics", "topic_words", "model", _tree)
def dendrogram(chart: alt.Chart, data: FigureData) -> Any:
    """Topics whose words lie close in the corpus's word vectors join early (average linkage on the cosine distance)."""
    x = alt.X("x:Q", title="Distance", axis=alt.Axis(grid=False, tickCount=5))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(reverse=True, nice=False, padding=8))
    branches = (
        chart.transform_filter("isValid(datum.x2)")
        .mark_rule(color=GREY, strokeWidth=1.5)
        .encode(x, y, x2="x2:Q", y2="y2:Q")
    )
    names = (
        chart.transform_filter("isValid(datum.topic)")
        .mark_text(align="right", dx=-6, color=INK, limit=200)
        .encode(x, y, text="topic:N")
    )
    return (branches + names).properties(height=17 * int(data.topics["model"].value_counts().max()) + 30)
