"""Figures of what a party or a member stresses more than the house does."""

from typing import Any

import altair as alt
import pandas as pd

from hemicycle.report.figures.channels import listed, party_colour, percent
from hemicycle.report.figures.data import GREY, INK, NO_PARTY, FigureData
from hemicycle.report.figures.figure import figure

_TOPICS = 8


def _stressed(data: FigureData, column: str) -> pd.DataFrame:
    rows = data.shares_by(column)
    rows = rows[~rows["topic_id"].isin(data.study.codebook.procedural)]
    rows = (
        rows.assign(lead=rows["share"] - rows["house"])
        .query("lead > 0")
        .sort_values("lead", ascending=False, kind="stable")
    )
    rows = data.named(
        rows.groupby(["model", column]).head(_TOPICS).sort_values("model", ascending=False, kind="stable")
    )
    if column != "party":
        rows["party"] = rows[column].map(data.members["party"].fillna(NO_PARTY))
    return rows.drop(columns=["words", "lead"])


def _against_house(chart: alt.Chart, data: FigureData) -> Any:
    base = chart.encode(listed("topic"), tooltip=["topic:N", percent("share"), percent("house")])
    share = alt.X("share:Q", title=f"Share of {data.words}", axis=alt.Axis(format="~%", tickCount=5))
    return (
        base.mark_rule(color=GREY, strokeWidth=2).encode(share, x2="house:Q")
        + base.mark_tick(color=INK, thickness=2, size=12).encode(alt.X("house:Q", title=f"Share of {data.words}"))
        + base.mark_circle(size=110, opacity=1).encode(share, party_colour(data))
    ).properties(height=alt.Step(24))


@figure("What the party stresses", "trends", "model party", lambda data: _stressed(data, "party"), of_parties=True)
def party_emphasis(chart: alt.Chart, data: FigureData) -> Any:
    """The dot is the topic's share of the party's {words}, and the tick its share of the house's."""
    return _against_house(chart, data)


@figure("What the member stresses", "trends", "model speaker_id", lambda data: _stressed(data, "speaker_id"))
def member_emphasis(chart: alt.Chart, data: FigureData) -> Any:
    """The dot is the topic's share of the member's {words}, and the tick its share of the house's."""
    return _against_house(chart, data)
