"""What every figure of a study draws on: its tables, its topics' names, its periods and its parties' colours."""

import itertools
from functools import cached_property

import numpy as np
import pandas as pd

from hemicycle.analysis.tallies import in_order, members_of
from hemicycle.periods import CALENDAR, periods_between, span_of
from hemicycle.sources.labels.names import party_key
from hemicycle.study.results import TrendsResult
from hemicycle.study.study import Study

NO_PARTY = "No party"
INK, ACCENT, GREY = "#22303c", "#0b6aa2", "#a9b1b8"
# Okabe and Ito's colours, then Tol's: both sets are told apart under the usual kinds of colour blindness.
PALETTE = (
    "#0072b2 #d55e00 #009e73 #e69f00 #cc79a7 #56b4e9 #332288 #999933 #882255 #44aa99 #ddcc77 #117733 #aa4499 "
    "#661100 #6699cc #cc6677 #222222"
).split()


class FigureData:
    """Worked out on first use, and shared by the figures of one page."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """As `Study.table`, read once."""
        if name not in self._tables:
            self._tables[name] = self.study.table(name)
        return self._tables[name]

    @cached_property
    def topics(self) -> pd.DataFrame:
        """By id, the largest first, with a `name` to show, in which a dagger marks a doubt."""
        topics, places = self.table("topics"), {model: -place for place, model in enumerate(self.study.models)}
        topics = topics.assign(place=topics["model"].map(places)).sort_values(["place", "share"], ascending=False)
        topics = topics.drop(columns="place").set_index("topic_id")
        return topics.assign(
            name=topics.index + topics["doubt"].map(lambda doubt: "† " if doubt else " ") + topics["label"]
        )

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With each `topic_id`'s name as `topic`."""
        return rows.assign(topic=rows["topic_id"].map(self.topics["name"]))

    @property
    def share_of(self) -> str:
        """The value of `trends.share_of` with which the study's trends were made."""
        has_trends = "trends" in self.study.stages
        return (self.study.result("trends", TrendsResult) if has_trends else self.study.settings.trends).share_of

    @property
    def words(self) -> str:
        """What a share is of, for captions and axes."""
        return "words on themes" if self.share_of == "themes" else "words"

    @cached_property
    def exposure(self) -> pd.DataFrame:
        """The speeches and words of each member, by window, year, term and party."""
        return self.study.all_tallies[0].exposure

    @cached_property
    def colours(self) -> dict[str, str]:
        """Every party's, the one that spoke most first. A party keeps its colour in every figure."""
        parties = self.exposure.groupby("party")["words"].sum().sort_values(ascending=False, kind="stable").index
        chosen = {party_key(party): colour for party, colour in self.study.settings.report.colours.items()}
        spare = itertools.cycle([each for each in PALETTE if each not in chosen.values()] or PALETTE)
        return {party: chosen.get(party_key(party)) or next(spare) for party in parties} | {NO_PARTY: GREY}

    @cached_property
    def windows(self) -> list[str]:
        """In order, with any calendar periods between them in which nothing was said."""
        return self._with_gaps(list(self.study.text.scored), self.window_length)

    @cached_property
    def periods(self) -> list[str]:
        """Those of the trends, in order, with any calendar periods between them in which nothing was said."""
        by_year = self.study.settings.trends.period == "year"
        return self._with_gaps(sorted(in_order(self.exposure["year"])), "year") if by_year else self.windows

    @property
    def window_length(self) -> str:
        """The value of `windows.length` in use."""
        return self.study.text.adapted.window_length

    @cached_property
    def spans(self) -> dict[str, tuple]:
        """Each period's first and last day, where it has any."""
        windows = self.study.arrow("windows").to_pylist()
        if self.periods is self.windows and self.window_length not in CALENDAR:
            return {row["window"]: (row["start"], row["end"]) for row in windows if row["start"]}
        return {period: span for period in self.periods if (span := span_of(period))}

    @cached_property
    def members(self) -> pd.DataFrame:
        """By id, with their totals, name and party."""
        return members_of(self.exposure).set_index("speaker_id")

    def shares_by(self, column: str) -> pd.DataFrame:
        """For each member or party and each topic that has a trend: words, share, and the house's share."""
        parts = []
        for tallies in self.study.all_tallies:
            rows, kept = np.flatnonzero(tallies.exposure[column].notna()), tallies.counted(self.share_of)
            if len(rows):
                names, words, _ = tallies.sums(rows, column)
                words, house = words[:, kept], tallies.words[:, kept].sum(axis=0)
                cells = pd.MultiIndex.from_product([names, np.array(tallies.topics)[kept]], names=[column, "topic_id"])
                share = words / np.maximum(words.sum(axis=1, keepdims=True), 1e-9)
                values = {
                    "words": words.ravel(),
                    "share": share.ravel(),
                    "house": np.tile(house / house.sum(), len(names)),
                }
                parts.append(pd.DataFrame(values, cells).reset_index().assign(model=tallies.model))
        return (
            pd.concat(parts)
            if parts
            else pd.DataFrame(columns=[column, "topic_id", "words", "share", "house", "model"])
        )

    @staticmethod
    def _with_gaps(names: list[str], length: str) -> list[str]:
        spans = [span for name in names if length in CALENDAR and (span := span_of(name))]
        return periods_between(spans[0][0], spans[-1][0], length) if spans else names


def steps(values: pd.Series, order: list[str]) -> np.ndarray:
    """Each period's place on the axis."""
    return pd.Index(order).get_indexer(values)
