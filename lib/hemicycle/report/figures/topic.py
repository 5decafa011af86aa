"""Figures of one topic."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from hemicycle.analysis.trends import HOUSE
from hemicycle.report.figures.channels import SHORT_NUMBERS, cells, listed, party_colour, percent, time_axis
from hemicycle.report.figures.data import ACCENT, INK, NO_PARTY, FigureData, steps
from hemicycle.report.figures.figure import figure

_WORDS, _CHANGING_WORDS, _MEMBERS = 15, 22, 12
_FAINTEST = 0.002  # of a period's words: a party with fewer is not drawn there
_TREND_TIP = ["period:N", percent("share"), percent("low"), percent("high"), "speeches:Q", "note:N"]


def _words(data: FigureData) -> pd.DataFrame:
    return (
        data.table("topic_words").query("window == ''").groupby("topic_id").head(_WORDS)[["topic_id", "word", "weight"]]
    )


@figure("Words", "topic_words", "topic_id", _words)
def topic_words(chart: alt.Chart, data: FigureData) -> Any:
    """The topic's heaviest words."""
    weight = alt.X("weight:Q", title="Weight", axis=alt.Axis(tickCount=4))
    return (
        chart.mark_bar()
        .encode(weight, listed("word"), tooltip=["word:N", alt.Tooltip("weight:Q", format=".3f")])
        .properties(height=alt.Step(17))
    )


def _changes(data: FigureData) -> pd.DataFrame:
    rows = data.table("topic_words").query("window != ''")
    weight = rows["weight"] / rows.groupby(["topic_id", "window"])["weight"].transform("max")
    rows = rows.assign(weight=weight, step=steps(rows["window"], data.windows), strength=weight**3)
    words = (
        rows.assign(moment=rows["strength"] * rows["step"]).groupby(["topic_id", "word"])[["strength", "moment"]].sum()
    )
    words = words.sort_values("strength", ascending=False, kind="stable").groupby("topic_id").head(_CHANGING_WORDS)
    rows = rows.merge((words["moment"] / words["strength"]).reset_index(name="when"), on=["topic_id", "word"])
    return rows.sort_values(["topic_id", "when", "word"])[["topic_id", "word", "window", "step", "weight"]]


@figure("Words from window to window", "topic_words", "topic_id", _changes)
def word_changes(chart: alt.Chart, data: FigureData) -> Any:
    """Each word's weight beside the window's leading word. Words of the early windows come first."""
    shade = alt.Color("weight:Q", scale=alt.Scale(scheme="blues", domain=[0, 1]), legend=None)
    return (
        cells(chart, data.windows)
        .encode(listed("word"), shade, tooltip=["word:N", "window:N", percent("weight")])
        .properties(height=alt.Step(15))
    )


def _trends(data: FigureData, house: bool) -> pd.DataFrame:
    rows = data.table("trends")
    rows = rows[(rows["party"] == HOUSE) == house].dropna(subset="share")
    if not house:  # one stray speech, or one very wide interval, would flatten every other party's panel
        words = rows.groupby(["model", "period", "party"])["words"].transform("sum")
        rows = rows[words >= _FAINTEST * rows.groupby(["model", "period"])["words"].transform("sum")]
        rows = rows.assign(top=np.minimum(rows["high"], 1.25 * rows.groupby("topic_id")["share"].transform("max")))
    rows = rows.assign(step=steps(rows["period"], data.periods)).sort_values(["topic_id", "party", "step"])
    is_break = rows["step"].diff() != 1  # a gap in the record
    partial = rows["period"].isin(data.table("windows").query("partial")["window"])
    note = np.where(partial, "the record covers part of this period", "")
    rows = rows.assign(run=is_break.groupby([rows["topic_id"], rows["party"]]).cumsum(), note=note)
    return rows.drop(columns=["model", "words", "present"])


def _lines(chart: alt.Chart, x: alt.X, colour: Any, title: str | None, size: int, top: str) -> Any:
    y = alt.Y("share:Q", title=title, axis=alt.Axis(format="~%", tickCount=4))
    base = chart.encode(x, color=colour)
    reach = base.encode(alt.Y("low:Q", title=title), y2=f"{top}:Q")
    return (
        reach.mark_area(opacity=0.18).encode(detail="run:N")
        + reach.mark_rule(opacity=0.3)
        + base.mark_line(strokeWidth=1.8).encode(y, detail="run:N")
        + base.mark_circle(size=size, opacity=1).encode(y, tooltip=_TREND_TIP)
    )


def _events(data: FigureData) -> list[dict[str, Any]]:
    return [
        {
            "step": data.periods.index(period) - 0.5 + (event["date"] - first).days / ((last - first).days + 1),
            "event": event["label"],
            "date": str(event["date"]),
        }
        for event in data.study.side_table("events")
        for period, (first, last) in data.spans.items()
        if first <= event["date"] <= last
    ]


@figure("Trend", "trends", "topic_id", lambda data: _trends(data, house=True))
def trend(chart: alt.Chart, data: FigureData) -> Any:
    """The topic's share of the house's {words}, with a 95% interval over members."""
    x = time_axis(data.periods)
    layers = _lines(chart, x, alt.value(ACCENT), f"Share of {data.words}", 36, "high")
    if events := _events(data):
        marks = alt.Chart(alt.InlineData(events)).encode(x)
        names = marks.mark_text(
            angle=270, align="right", baseline="bottom", dy=-3, y=0, color=INK, fontSize=10, limit=170
        )
        layers += marks.mark_rule(color=INK, strokeDash=[3, 3], opacity=0.6) + names.encode(text="event:N")
    columns = (
        cells(chart, data.periods).mark_rect(opacity=0.001, cursor="pointer", aria=False).encode(tooltip=_TREND_TIP)
    )
    return (layers + columns).properties(height=260)


@figure("Trend by party", "trends", "topic_id", lambda data: _trends(data, house=False), of_parties=True)
def party_trends(chart: alt.Chart, data: FigureData) -> Any:
    """The topic's share of each party's {words}. There is no interval where fewer than five members spoke, and very
    wide ones are cut off at the top."""
    lines = _lines(
        chart,
        time_axis(data.periods, most_ticks=4),
        party_colour(data),
        f"Share of {data.words}",
        12,
        "top",
    )
    by_party = alt.Facet("party:N", sort=list(data.colours))
    return lines.properties(width=220, height=100).facet(by_party, columns=3).resolve_axis(x="independent")


def _members(data: FigureData) -> pd.DataFrame:
    rows = (
        data.shares_by("speaker_id")
        .sort_values("words", ascending=False, kind="stable")
        .groupby("topic_id")
        .head(_MEMBERS)
    )
    rows = rows.join(data.members[["speaker", "party"]], "speaker_id").fillna({"party": NO_PARTY})
    rows["member"] = rows["speaker"].fillna(rows["speaker_id"]) + (" (" + rows["party"] + ")").where(
        rows["party"] != NO_PARTY, ""
    )
    return rows.assign(words=rows["words"].astype(float).round())[
        ["topic_id", "speaker_id", "member", "party", "words", "share"]
    ]


@figure("Leading members", "trends", "topic_id", _members)
def leading_members(chart: alt.Chart, data: FigureData) -> Any:
    """The members who spoke the most words on it."""
    words = alt.X("words:Q", title="Words on the topic", axis=SHORT_NUMBERS, stack=None)
    tip = ["member:N", alt.Tooltip("words:Q", format=","), percent("share", f"of their {data.words}")]
    return (
        chart.mark_bar()
        .encode(words, listed("member"), party_colour(data), tooltip=tip)
        .properties(height=alt.Step(21))
    )
