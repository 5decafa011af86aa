"""The member × topic × term panel, with its zeros."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from hemicycle.analysis.tallies import Tallies, in_order, members_of


def panel(tallies: Tallies) -> list[pd.DataFrame]:
    """A part for each term that has members."""
    exposure, parts = tallies.exposure, []
    for term in in_order(exposure["term"]):
        if not len(rows := np.flatnonzero(tallies.by_members(term))):
            continue
        ids, words, speeches = tallies.sums(rows, "speaker_id")
        members = members_of(exposure.iloc[rows]).set_index("speaker_id").loc[ids].reset_index()
        known = np.flatnonzero(tallies.known[rows].any(axis=0))
        cells = members.rename(columns={"speeches": "all_speeches", "words": "all_words"}).loc[
            members.index.repeat(len(known))
        ]
        topics = np.tile(np.array(tallies.topics, object)[known], len(members))
        parts.append(
            cells.assign(
                model=tallies.model,
                term=term,
                topic_id=topics,
                speeches=speeches[:, known].ravel(),
                words=words[:, known].ravel(),
            )
        )
    return parts


def attributes(spells: list[dict[str, Any]], days: dict[str, tuple[Any, Any]]) -> pd.DataFrame:
    """The roster's own columns for each term and member, from the member's last spell that touches the term.

    `days` has each term's first and last day. A column of numbers becomes numbers.
    """
    found: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for spell in sorted(spells, key=lambda spell: str(spell["start"] or "")):
        values = {name: value for name, value in json.loads(spell["attributes"]).items() if value is not None}
        for term, (first, last) in days.items():
            if first is None or ((spell["start"] or first) <= last and first <= (spell["end"] or last)):
                found[term, spell["speaker_id"]] |= values
    table = pd.DataFrame(list(found.values()), pd.MultiIndex.from_tuples(list(found), names=["term", "speaker_id"]))
    for name, column in table.items():
        numbers = pd.to_numeric(column, errors="coerce")
        table[name] = numbers if numbers.count() == column.count() else column
    return table
