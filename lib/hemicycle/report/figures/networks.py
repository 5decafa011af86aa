"""Figures of the members' networks."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from hemicycle.report.figures.channels import listed, party_colour, party_legend
from hemicycle.report.figures.data import ACCENT, GREY, INK, NO_PARTY, PALETTE, FigureData
from hemicycle.report.figures.figure import figure
from hemicycle.report.figures.seating import seats

_MOST_LINES = 1200
_KINDS = {
    "members_a_topic": "Members for each topic",
    "topics_a_member": "Topics for each member",
    "neighbours": "Neighbours for each member",
}


def _network(data: FigureData) -> pd.DataFrame:
    """A row for each member, and one for each line: every member's heaviest ties, as many as stay legible."""
    parts = []
    for (model, term), members in data.table("members").groupby(["model", "term"], sort=False):
        x, y = seats(members).T
        edges = data.study.edges(model, term)
        ends = [pd.Index(members["speaker_id"]).get_indexer(edges[end]) for end in ("source", "target")]
        one, other, weight = np.concatenate(ends), np.concatenate(ends[::-1]), np.tile(edges["weight"], 2)
        order = np.lexsort((np.random.default_rng(0).random(len(one)), -weight, one))
        rank = np.arange(len(order)) - np.searchsorted(one[order], one[order])
        drawn = order[rank < np.clip(_MOST_LINES // len(members), 1, 4)]
        one, other = np.unique(np.sort([one[drawn], other[drawn]], axis=0), axis=1)
        lines = pd.DataFrame({"model": model, "term": term, "x": x[one], "y": y[one], "x2": x[other], "y2": y[other]})
        size = 45_000 / max(len(members), 80) * np.clip(members["words"] / members["words"].median(), 0.15, 2.6) * 0.75
        parts += [lines, members.assign(x=x, y=y, size=size.round(), party=members["party"].fillna(NO_PARTY))]
    rows = pd.concat(parts).drop(columns=["component", "topics"])
    return rows.assign(colour=rows["party"].map(data.colours))


def _draw(chart: alt.Chart, colour: alt.Color) -> Any:
    x, y = (axis(f"{name}:Q", axis=None, scale=alt.Scale(domain=[0, 1])) for axis, name in [(alt.X, "x"), (alt.Y, "y")])
    lines = chart.transform_filter("isValid(datum.x2)").mark_rule(color=GREY, opacity=0.3, strokeWidth=0.6, aria=False)
    nodes = chart.transform_filter("isValid(datum.size)").transform_calculate(area="datum.size * pow(width / 640, 2)")
    tip = [
        "speaker:N",
        "party:N",
        "community:Q",
        alt.Tooltip("words:Q", format=","),
        alt.Tooltip("degree:Q", title="neighbours"),
    ]
    dots = nodes.mark_circle(opacity=1, stroke="white", strokeWidth=0.6, aria=False).encode(
        x, y, colour, alt.Size("area:Q", scale=None), tooltip=tip
    )
    return (lines.encode(x, y, x2="x2:Q", y2="y2:Q") + dots).properties(height=640, usermeta={"square": True})


@figure("Network by party", "members", "model term", _network, of_parties=True)
def network(chart: alt.Chart, data: FigureData) -> Any:
    """Each disc is a community, and each dot a member, sized by words. Lines are each member's strongest ties: the
    members with whom they share most topics."""
    return _draw(chart, party_legend())


@figure("Network by community", "members", "model term", _network)
def network_communities(chart: alt.Chart, data: FigureData) -> Any:
    """The same network, coloured by community."""
    return _draw(
        chart,
        alt.Color(
            "community:N",
            scale=alt.Scale(range=PALETTE),
            legend=alt.Legend(title="Community", columns=10, symbolLimit=20),
        ),
    )


def _communities(data: FigureData) -> pd.DataFrame:
    rows = data.table("communities").fillna({"party": NO_PARTY})
    rows["colour"] = rows["party"].map(data.colours)
    return rows[rows.groupby(["model", "term", "community"])["members"].transform("sum") > 1]


@figure("Make-up of communities", "communities", "model term", _communities, of_parties=True)
def communities(chart: alt.Chart, data: FigureData) -> Any:
    """The members of each community, by party."""
    members = alt.X("members:Q", title="Members", axis=alt.Axis(tickMinStep=1))
    bars = chart.mark_bar(stroke="white", strokeWidth=0.5).encode(
        members, alt.Y("community:O", title="Community"), party_legend(), tooltip=["party:N", "members:Q"]
    )
    return bars.properties(height=alt.Step(24))


def _degrees(data: FigureData) -> pd.DataFrame:
    rows = data.table("degrees")
    width = rows.groupby(["model", "term", "kind"])["degree"].transform("max") // 20 + 1
    rows = rows.assign(kind=rows["kind"].map(_KINDS), start=rows["degree"] // width * width - 0.5)
    return (
        rows.assign(end=rows["start"] + width)
        .groupby(["model", "term", "kind", "start", "end"], sort=False)["count"]
        .sum()
        .reset_index()
    )


@figure("Degree distributions", "degrees", "model term", _degrees)
def degrees(chart: alt.Chart, data: FigureData) -> Any:
    """How many topics or members have each number of links."""
    x = alt.X("start:Q", title=None, axis=alt.Axis(tickMinStep=1, grid=False, format="d"), scale=alt.Scale(nice=False))
    y = alt.Y("count:Q", title=None, axis=alt.Axis(tickMinStep=1, tickCount=4))
    bars = chart.mark_bar(stroke="white", strokeWidth=0.5).encode(
        x, y, x2="end:Q", y2=alt.datum(0), tooltip=["count:Q"]
    )
    by_kind = alt.Facet("kind:N", sort=list(_KINDS.values()))
    return (
        bars.properties(width=220, height=130).facet(by_kind, columns=3).resolve_scale(x="independent", y="independent")
    )


@figure(
    "Mean degree by party",
    "party_degrees",
    "model term",
    lambda data: data.table("party_degrees").sort_values(["model", "mean_degree"], ascending=False),
    of_parties=True,
)
def party_degrees(chart: alt.Chart, data: FigureData) -> Any:
    """How many other members a party's members share a topic with."""
    tip = ["party:N", "members:Q", alt.Tooltip("mean_degree:Q", format=".1f", title="neighbours")]
    bars = chart.mark_bar().encode(
        alt.X("mean_degree:Q", title="Neighbours"), listed("party"), party_colour(data), tooltip=tip
    )
    return bars.properties(height=alt.Step(20))


def _homophily(data: FigureData) -> pd.DataFrame:
    rows = data.table("networks").dropna(subset="homophily")
    reach = 2 * rows["null_sd"]
    rows = rows.assign(
        low=rows["null_mean"] - reach,
        high=rows["null_mean"] + reach,
        p="p = " + rows["p_value"].map("{:.3f}".format).astype(str),
    )
    return rows[["model", "term", "homophily", "low", "high", "p"]]


@figure("Homophily against its null", "networks", "model", _homophily, of_parties=True)
def homophily(chart: alt.Chart, data: FigureData) -> Any:
    """The dot is assortativity by party. The band is the mean of the rewired networks, give or take two deviations;
    p comes from shuffling the parties."""
    base, title = chart.encode(alt.Y("term:N", sort=None, title="Term")), "Assortativity by party"
    dots = base.encode(
        alt.X("homophily:Q", title=title, scale=alt.Scale(padding=36)),
        tooltip=[alt.Tooltip("homophily:Q", format=".3f"), "p:N"],
    )
    band = base.mark_bar(color=GREY, opacity=0.5, size=14).encode(alt.X("low:Q", title=title), x2="high:Q")
    return (
        band
        + dots.mark_circle(size=100, opacity=1, color=ACCENT)
        + dots.mark_text(dy=-14, color=INK).encode(text="p:N")
    ).properties(height=alt.Step(46))
