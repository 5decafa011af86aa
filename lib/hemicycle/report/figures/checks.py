"""Figures of how far the findings can be trusted: the choice of k, lineage, the contest and robustness."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from hemicycle.analysis.trends import PRESENT
from hemicycle.report.figures.channels import cells, listed, percent, time_axis
from hemicycle.report.figures.data import ACCENT, GREY, INK, PALETTE, FigureData, steps
from hemicycle.report.figures.figure import figure

_VERDICTS = alt.Color(
    "verdict:N",
    title=None,
    scale=alt.Scale(domain=["Chosen", "Near tie", "Other"], range=[PALETTE[1], ACCENT, "#dde2e6"]),
)
_K_TIP = ["window:N", "k:Q", alt.Tooltip("coherence:Q", format=".4f"), "verdict:N"]
_MEASURES = {"tc_w2v": "TC-W2V", "npmi": "NPMI", "diversity": "Diversity"}


def _candidates(data: FigureData, dynamic: bool) -> pd.DataFrame:
    rows = data.table("model_selection")
    rows = rows[(rows["window"] == "dynamic") == dynamic]
    rows = rows if rows["k"].nunique() > 1 else rows[:0]  # a fixed k was no choice
    verdict = np.select([rows["chosen"], rows["near_tie"]], ["Chosen", "Near tie"], "Other")
    return rows.assign(verdict=verdict, step=steps(rows["window"], data.windows))[
        ["window", "step", "k", "coherence", "verdict"]
    ]


@figure("Number of dynamic topics", "model_selection", "", lambda data: _candidates(data, dynamic=True))
def dynamic_k(chart: alt.Chart, data: FigureData) -> Any:
    """Mean coherence for each k′. A near tie is within 0.005 of the best, and would serve as well."""
    k = alt.X(
        "k:Q",
        title="k′",
        scale=alt.Scale(zero=False, padding=10, nice=False),
        axis=alt.Axis(tickMinStep=1, format="d", grid=False),
    )
    base = chart.encode(k, alt.Y("coherence:Q", title="TC-W2V", scale=alt.Scale(zero=False)))
    return (
        base.mark_line(color=GREY, strokeWidth=1)
        + base.mark_circle(size=60, opacity=1).encode(_VERDICTS, tooltip=_K_TIP)
    ).properties(height=220)


@figure("Number of topics in each window", "model_selection", "", lambda data: _candidates(data, dynamic=False))
def window_k(chart: alt.Chart, data: FigureData) -> Any:
    """The k that was chosen for each window, and those that came within 0.005 of its coherence."""
    tiles = cells(chart, data.windows).mark_rect(stroke="white", strokeWidth=0.5)
    return tiles.encode(alt.Y("k:O", sort="descending"), _VERDICTS, tooltip=_K_TIP).properties(height=alt.Step(14))


def _lives(data: FigureData) -> pd.DataFrame:
    shares = data.study.layered_tallies.by_window()[data.table("lifetimes")["topic_id"]]
    rows = shares.rename_axis("window").reset_index().melt("window", var_name="topic_id", value_name="share")
    rows = rows[rows["share"] >= PRESENT]
    events = data.table("lineage")
    events = events.assign(other=events["other_topic_id"].map(data.topics["name"]))[
        ["topic_id", "window", "event", "other"]
    ]
    rows = data.named(pd.concat([rows, events]) if len(events) else rows.assign(event=None, other=None))
    rows["step"] = steps(rows["window"], data.windows)
    return (
        rows.assign(born=rows.groupby("topic_id")["step"].transform("min"))
        .sort_values(["born", "topic_id"])
        .drop(columns="born")
    )


@figure("Lineage of the dynamic topics", "lifetimes", "", _lives)
def lineage(chart: alt.Chart, data: FigureData) -> Any:
    """The windows in which each NMF topic has at least 0.2% of all words, darker where it has more."""
    scale = alt.Scale(range=["#e3eef6", "#6aaed6"], domain=[0, 0.05], clamp=True)
    shade = alt.Color("share:Q", title="Share", scale=scale, legend=alt.Legend(format="%", values=[0, 0.05]))
    tiles = cells(chart.transform_filter("isValid(datum.share)"), data.windows).encode(
        listed("topic"), shade, tooltip=["topic:N", "window:N", percent("share")]
    )
    shapes = alt.Scale(
        domain=["birth", "split", "merge", "end"], range=["circle", "triangle-right", "triangle-left", "square"]
    )
    marks = chart.transform_filter("isValid(datum.event)").mark_point(filled=True, color=INK, size=48, opacity=1)
    marks = marks.encode(
        time_axis(data.windows),
        listed("topic"),
        alt.Shape("event:N", scale=shapes, title=None),
        tooltip=["topic:N", "event:N", "window:N", "other:N"],
    )
    return (tiles + marks).properties(height=alt.Step(16))


def _contest(data: FigureData) -> pd.DataFrame:
    rows = (
        data.table("contest")
        .rename(columns=_MEASURES)
        .melt(["window", "k", "model"], var_name="measure", value_name="score")
    )
    rows = rows.assign(method=rows["model"].map({"nmf": "NMF", "lda": "LDA", "random": "Random words"}))
    return rows.groupby(["measure", "method", "k"])["score"].agg(score="mean", low="min", high="max").reset_index()


@figure("NMF against LDA", "contest", "", _contest)
def contest(chart: alt.Chart, data: FigureData) -> Any:
    """On the same tokens and k: the mean over windows, and their range."""
    colour = alt.Color(
        "method:N", title=None, scale=alt.Scale(domain=["NMF", "LDA", "Random words"], range=[*PALETTE[:2], GREY])
    )
    base = chart.encode(alt.X("k:Q", scale=alt.Scale(zero=False), axis=alt.Axis(grid=False)), colour)
    band = base.mark_area(opacity=0.15).encode(alt.Y("low:Q", title=None), y2="high:Q")
    line = base.mark_line(point=True).encode(
        alt.Y("score:Q", title=None), tooltip=["method:N", "k:Q", alt.Tooltip("score:Q", format=".3f")]
    )
    return (band + line).properties(width=220, height=170).facet("measure:N", columns=3).resolve_scale(y="independent")


@figure(
    "How often each topic comes back",
    "robustness",
    "model",
    lambda data: data.named(data.table("robustness").sort_values(["model", "recurrence"], ascending=False)),
)
def recurrence(chart: alt.Chart, data: FigureData) -> Any:
    """The share of refits, over other seeds and nearby k, that have a topic with at least half its top words."""
    share = alt.X(
        "recurrence:Q", title=None, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", orient="top", tickCount=5)
    )
    return (
        chart.mark_bar()
        .encode(share, listed("topic"), tooltip=["topic:N", "found:Q", "refits:Q"])
        .properties(height=alt.Step(16))
    )


def _homophily_checks(data: FigureData) -> pd.DataFrame:
    rows = data.table("homophily_checks").dropna(subset="homophily")
    pooling = rows["shares"].map({"term": "pooled over the term", "year": "in any one year"})
    return rows.assign(fit=rows["model"].str.upper() + (" on " + rows["documents"]).fillna(""), shares=pooling)


@figure("Homophily under other choices", "homophily_checks", "", _homophily_checks, of_parties=True)
def homophily_checks(chart: alt.Chart, data: FigureData) -> Any:
    """For each term: by the link threshold, the model and its documents, and how a member's shares are taken."""
    lines = chart.mark_line(point=True).encode(
        alt.X("threshold:Q", title="Threshold, times 1/K", scale=alt.Scale(zero=False), axis=alt.Axis(grid=False)),
        alt.Y("homophily:Q", title="Assortativity"),
        alt.Color("fit:N", title=None, scale=alt.Scale(range=PALETTE), legend=alt.Legend(direction="vertical")),
        alt.StrokeDash("shares:N", title=None, sort="descending", legend=alt.Legend(direction="vertical")),
        tooltip=["fit:N", "shares:N", alt.Tooltip("homophily:Q", format=".3f"), alt.Tooltip("p_value:Q", format=".3f")],
    )
    return lines.properties(width=220, height=180).facet("term:N", columns=3)


def _regression(data: FigureData) -> pd.DataFrame:
    rows = data.table("regression").query("variable != 'intercept'")
    contrast = (rows["level"] + " against " + rows["reference"]).fillna(rows["variable"] + ", one more")
    return rows.assign(contrast=contrast)[["topic_id", "contrast", "ratio", "low", "high", "p_value"]]


@figure("Who speaks on it more", "regression", "topic_id", _regression)
def regression(chart: alt.Chart, data: FigureData) -> Any:
    """Ratios of the rate of speeches on the topic, by negative binomial regression, with 95% intervals from errors
    clustered by member."""
    base, title = chart.encode(listed("contrast")), "Rate ratio"
    tip = ["contrast:N", alt.Tooltip("ratio:Q", format=".2f"), alt.Tooltip("p_value:Q", format=".3f")]
    even = (
        chart.transform_aggregate(rows="count()")
        .transform_calculate(one="1")
        .mark_rule(color=GREY)
        .encode(alt.X("one:Q", title=title))
    )
    reach = base.mark_rule(color=ACCENT).encode(
        alt.X(
            "low:Q",
            title=title,
            scale=alt.Scale(type="log", nice=False, padding=12),
            axis=alt.Axis(grid=False, format="~g"),
        ),
        x2="high:Q",
    )
    return (
        reach + even + base.mark_circle(size=70, opacity=1).encode(alt.X("ratio:Q", title=title), tooltip=tip)
    ).properties(height=alt.Step(22))
