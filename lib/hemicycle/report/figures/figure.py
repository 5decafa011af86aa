"""A figure is rows and a chart of them. The page keeps all the rows and one chart; Python picks one selection."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from hemicycle.errors import HemicycleError
from hemicycle.report.figures.data import ACCENT, INK, FigureData
from hemicycle.study.study import Study

ROWS = "rows"
FIGURES: dict[str, "Figure"] = {}
DAGGER = "† marks a topic in doubt: mixed, incoherent, or at odds with its own words."
_WIDTH = 640
_TEXT = {"labelColor": INK, "titleColor": INK, "labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal"}
STYLE = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "mark": {"color": ACCENT},
    "axis": _TEXT | {"gridColor": "#e8ecef", "domainColor": "#a9b1b8", "tickColor": "#a9b1b8", "labelLimit": 220},
    "axisYDiscrete": {"ticks": False, "domain": False, "labelPadding": 6},
    "legend": _TEXT | {"orient": "bottom", "columns": 5, "gradientThickness": 8, "symbolOpacity": 1},
    "header": {
        "labelColor": INK,
        "labelFontSize": 12,
        "labelFontWeight": "bold",
        "labelAnchor": "start",
        "labelLimit": 220,
        "title": None,
    },
    "title": {"anchor": "start", "color": INK, "fontSize": 14},
}
_KEYS = {
    "model": "`nmf` or `lda`.",
    "topic_id": "A topic's id, such as `D03`.",
    "term": "A term, as in the table `networks`.",
    "party": "A party, as in the table `trends`.",
    "speaker_id": "A member's id.",
}
_DOCSTRING = """{figure.title}.

{caption}

Parameters
----------
study : Study
    One that has the table `{figure.needs}`.
{choices}
Returns
-------
altair.Chart
    Show it in a notebook, or save it with ``.save("figure.pdf")``.

Raises
------
HemicycleError
    If the study has nothing to draw in it.

Examples
--------
>>> chart = hemicycle.figures.{figure.name}(hemicycle.load("study"))
"""


@dataclass
class Figure:
    """What `hemicycle.figures` offers under its name. Calling it gives a chart."""

    name: str
    title: str
    needs: str  # the table without which there is nothing to draw
    keys: tuple[str, ...]  # the columns that pick one drawing's rows
    rows: Callable[[FigureData], pd.DataFrame]
    draw: Callable[[alt.Chart, FigureData], Any]
    of_parties: bool = False  # it compares them, and so carries the study's doubts about them

    def caption(self, words: str = "words") -> str:
        """`words` says what the study's shares are of."""
        return " ".join((self.draw.__doc__ or "").split()).format(words=words)

    def chart(self, data: FigureData) -> Any:
        """Without its rows, which it takes from the dataset `ROWS`."""
        return self.draw(alt.Chart(alt.NamedData(ROWS)), data).configure(**STYLE)

    def __call__(self, study: Study, **selection: str) -> Any:
        """An Altair chart. A key that is not given takes its first value."""
        if unknown := set(selection) - set(self.keys):
            raise HemicycleError(
                f"The figure {self.name} takes {', '.join(self.keys) or 'no keys'}, not {unknown.pop()}."
            )
        data = FigureData(study)
        for found, chart in self.drawings(data, selection):
            title = self._title(data, found)
            return chart.properties(
                title=alt.Title(title, subtitle=chart.title.subtitle) if chart.title is not alt.Undefined else title
            )
        raise HemicycleError(
            f"The study has nothing to draw in {self.name}" + (f" for {selection}." if selection else ".")
        )

    def drawings(self, data: FigureData, selection: dict[str, str]) -> Iterator[tuple[dict[str, str], Any]]:
        """A chart for each value of the keys that `selection` leaves open. Doubts are its subtitle."""
        data.table(self.needs)
        rows, chart = self.rows(data), self.chart(data)
        for key, value in selection.items():
            rows = rows[rows[key] == str(value)]
        groups = rows.groupby(list(self.keys), sort=False) if self.keys else [((), rows)] * bool(len(rows))
        for values, own in groups:
            records = own.astype(object).where(own.notna(), None).to_dict("records")
            sized = chart if isinstance(chart, alt.FacetChart) else chart.properties(width=_WIDTH)
            of_parties = data.study.party_doubts if self.of_parties else []
            if note := self._doubt(data, own) + [line for each in of_parties for line in textwrap.wrap(each, 110)]:
                sized = sized.properties(title=alt.Title("", subtitle=note))
            yield dict(zip(self.keys, values, strict=True)), sized.properties(datasets={ROWS: records})

    def _doubt(self, data: FigureData, rows: pd.DataFrame) -> list[str]:
        doubts = [data.study.doubts.get(topic) for topic in set(rows.get("topic_id", ()))]
        if not any(doubts):
            return []
        return (
            textwrap.wrap(f"† This topic is in doubt. It is {doubts[0]}.", 110) if "topic_id" in self.keys else [DAGGER]
        )

    def _title(self, data: FigureData, selection: dict[str, str]) -> str:
        names: dict[str, Callable[[str], str]] = {
            "model": str.upper,
            "topic_id": data.topics["name"].get,
            "term": "term {}".format,
            "speaker_id": lambda each: data.members["speaker"][each],
        }
        return ", ".join([self.title, *(names.get(key, str)(value) for key, value in selection.items())])


def figure(
    title: str, needs: str, keys: str, rows: Callable[[FigureData], pd.DataFrame], of_parties: bool = False
) -> Callable[..., Figure]:
    """Makes a figure of a function that draws. Its docstring is the caption."""

    def register(draw: Callable[[alt.Chart, FigureData], Any]) -> Figure:
        made = FIGURES[draw.__name__] = Figure(draw.__name__, title, needs, tuple(keys.split()), rows, draw, of_parties)
        choices = "".join(f"{key} : str, optional\n    {_KEYS[key]} By default, the first.\n" for key in made.keys)
        made.__doc__ = _DOCSTRING.format(figure=made, caption=textwrap.fill(made.caption(), 110), choices=choices)
        return made

    return register
