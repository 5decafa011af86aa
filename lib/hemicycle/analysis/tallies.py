"""The member × party × period × topic table, with the codebook's flags and merges applied."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

WHOLE_CORPUS = "all"  # the term of a corpus that has none


@dataclass
class Tallies:
    """One model's. The matrices have `exposure`'s rows: one for each window, year, term, speaker, party and role,
    and each value of the speaker's attributes.
    """

    model: str
    exposure: pd.DataFrame
    topics: list[str]
    procedural: np.ndarray  # (topics,)
    words: np.ndarray  # (rows, topics)
    speeches: np.ndarray  # (rows, topics): those with it as their main topic
    known: np.ndarray  # (rows, topics): false where the topic came with a later update than the row's weights

    def by_members(self, term: str) -> pd.Series:
        """A mask of the rows of a term that belong to a member of the house, and not to a guest or to nobody."""
        return (
            (self.exposure["term"] == term) & self.exposure["speaker_id"].notna() & (self.exposure["role"] != "guest")
        )

    def counted(self, share_of: str) -> np.ndarray:
        """A mask of the topics whose words a share is of, under that value of `trends.share_of`."""
        return ~self.procedural if share_of == "themes" else np.ones(len(self.topics), bool)

    def by_window(self, main: bool = False) -> pd.DataFrame:
        """Each topic's share of all words or, with `main`, of speeches' main topics: windows, in order, by topics.

        It is NaN where the window was scored before an update found the topic.
        """
        names, words, speeches = self.sums(np.arange(len(self.exposure)), "window")
        amounts = speeches if main else words
        shares = pd.DataFrame(amounts / amounts.sum(axis=1, keepdims=True), names, self.topics)
        known = pd.DataFrame(self.known, columns=self.topics).groupby(self.exposure["window"].to_numpy()).any()
        return shares.where(known).loc[in_order(self.exposure["window"])]

    def sums(self, rows: np.ndarray, by: str) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The distinct values of a column among `rows`, in order, and the words and speeches of each."""
        names, group = np.unique(self.exposure[by].to_numpy()[rows].astype(str), return_inverse=True)
        order = np.argsort(group, kind="stable")
        starts = np.searchsorted(group[order], np.arange(len(names)))
        words, speeches = (np.add.reduceat(each[rows[order]], starts) for each in (self.words, self.speeches))
        return names.tolist(), words, speeches


def tallies_of(
    model: str,
    exposure: pd.DataFrame,
    cells: list[pa.Table],
    ids: list[str],
    scored_on: dict[str, list[str]],
    merges: dict[str, str],
    procedural: list[str],
) -> Tallies:
    """`cells` has each window's sums, and `scored_on` the topics that there were when each window was scored."""
    topics = [topic for topic in ids if topic not in merges]
    shape = len(exposure), len(topics)
    words, speeches, is_known = np.zeros(shape), np.zeros(shape, np.int32), np.zeros(shape, bool)
    places = exposure.groupby("window").indices
    for (window, own), table in zip(scored_on.items(), cells, strict=True):
        column_of = pd.Index(topics).get_indexer([merges.get(topic, topic) for topic in own])
        at = places[window][table["row"].to_numpy()], column_of[table["topic"].to_numpy()]
        np.add.at(words, at, table["words"].to_numpy())
        np.add.at(speeches, at, table["speeches"].to_numpy().astype(np.int32))
        is_known[np.ix_(places[window], column_of)] = True
    return Tallies(model, with_terms(exposure), topics, np.isin(topics, procedural), words, speeches, is_known)


def with_terms(exposure: pd.DataFrame) -> pd.DataFrame:
    """A corpus that names no terms gets one for all of it."""
    return exposure if exposure["term"].notna().any() else exposure.assign(term=WHOLE_CORPUS)


def members_of(exposure: pd.DataFrame) -> pd.DataFrame:
    """A row for each member, in order of id, with their totals and the name and party under which they spoke most."""
    rows = exposure.dropna(subset="speaker_id")
    members = rows.groupby("speaker_id")[["speeches", "words"]].sum()
    for column in ("speaker", "party"):
        words = rows.groupby(["speaker_id", column])["words"].sum().sort_values(kind="stable").reset_index()
        members[column] = words.groupby("speaker_id")[column].last().reindex(members.index).astype(object)
    return members.where(members.notna(), None).reset_index()


def in_order(values: Iterable[str | None]) -> list[str]:
    """The distinct values, as they first appear."""
    return [value for value in dict.fromkeys(values) if value is not None]
