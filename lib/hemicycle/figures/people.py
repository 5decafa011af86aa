"""Figures of what a party or a member stresses more than the house does."""

from typing import Any

import altair as alt
import pandas as pd

from hemicycle.figures.channels import listed, party_colour, percent
from hemicycle.figures.figure import figure
from hemicycle.figures.material import GREY, INK, NO_PARTY, Material

_TOPICS = 8


def _stressed(material: Material, column: str) -> pd.DataFrame:
    rows = material.shares_by(column)
    rows = rows[~rows["topic_id"].isin(material.study.codebook["procedural"])]
    rows = (
        rows.assign(lead=rows["share"] - rows["house"])
        .query("lead > 0")
        .sort_values("lead", ascending=False, kind="stable")
    )
    rows = material.named(
        rows.groupby(["model", column]).head(_TOPICS).sort_values("model", ascending=False, kind="stable")
    )
    if column != "party":
        rows["party"] = rows[column].map(material.members["party"].fillna(NO_PARTY))
    return rows.drop(columns=["words", "lead"])


def _against_house(chart: alt.Chart, material: Material) -> Any:
    base = chart.encode(listed("topic"), tooltip=["topic:N", percent("share"), percent("house")])
    share = alt.X("share:Q", title=f"Share of {material.words}", axis=alt.Axis(format="~%", tickCount=5))
    return (
        base.mark_rule(color=GREY, strokeWidth=2).encode(share, x2="house:Q")
        + base.mark_tick(color=INK, thickness=2, size=12).encode(alt.X("house:Q", title=f"Share of {material.words}"))
        + base.mark_circle(size=110, opacity=1).encode(share, party_colour(material))
    ).properties(height=alt.Step(24))


@figure("What the party stresses", "trends", "model party", lambda material: _stressed(material, "party"))
def party_emphasis(chart: alt.Chart, material: Material) -> Any:
    """The dot is the topic's share of the party's {words}, and the tick its share of the house's."""
    return _against_house(chart, material)


@figure("What the member stresses", "trends", "model speaker_id", lambda material: _stressed(material, "speaker_id"))
def member_emphasis(chart: alt.Chart, material: Material) -> Any:
    """The dot is the topic's share of the member's {words}, and the tick its share of the house's."""
    return _against_house(chart, material)
