"""The axes and colours that several figures share."""

import json

import altair as alt

from hemicycle.report.figures.data import FigureData

_MOST_TICKS = 16
SHORT_NUMBERS = alt.Axis(labelExpr="format(datum.value, '~s')", tickCount=4)


def time_axis(periods: list[str], field: str = "step", most_ticks: int = _MOST_TICKS) -> alt.X:
    """Periods lie at whole numbers, so that gaps, and events between periods, have their place."""
    ticks = list(range(len(periods)))
    labels = periods
    if (
        len(periods) > most_ticks
        and (years := [at for at, each in enumerate(periods) if each.endswith(("-Q1", "-01"))])[1:]
    ):
        ticks, labels = years, [each[:4] for each in periods]
    ticks = ticks[:: -(-len(ticks) // most_ticks)]
    names = json.dumps({str(tick): labels[tick] for tick in ticks})
    axis = alt.Axis(
        values=ticks,
        labelExpr=f"{names}[datum.value]",
        grid=False,
        labelOverlap="greedy",
        labelSeparation=8,
        labelFlush=False,
    )
    return alt.X(
        f"{field}:Q", title=None, axis=axis, scale=alt.Scale(domain=[-0.5, len(periods) - 0.5], nice=False, zero=False)
    )


def cells(chart: alt.Chart, periods: list[str]) -> alt.Chart:
    """A rectangle a period wide."""
    edges = chart.transform_calculate(start="datum.step - 0.5", end="datum.step + 0.5")
    return edges.mark_rect().encode(x=time_axis(periods, "start"), x2="end:Q")


def party_legend() -> alt.Color:
    """Takes each party's colour from the rows' own `colour`, so that the legend names only those that are drawn."""
    return alt.Color(
        "party:N", scale=alt.Scale(range={"field": "colour"}), legend=alt.Legend(title=None, labelLimit=90)
    )


def party_colour(data: FigureData) -> alt.Color:
    """Colours the field `party` as in every other figure of the study, with no legend."""
    scale = alt.Scale(domain=list(data.colours), range=list(data.colours.values()))
    return alt.Color("party:N", scale=scale, legend=None)


def listed(field: str) -> alt.Y:
    """Names down the side, in the order of the rows."""
    return alt.Y(f"{field}:N", sort=None, title=None)


def percent(field: str, title: str | None = None) -> alt.Tooltip:
    """A tooltip that shows a share from 0 to 1 as a percentage, to one decimal place."""
    return alt.Tooltip(f"{field}:Q", format=".1%", title=title or field)
