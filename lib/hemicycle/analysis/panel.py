"""The member × topic × term panel, with its zeros."""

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


def attributes(exposure: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """By term and member, the value of each attribute under which the member spoke most. Having none is a value."""
    keys, columns = ["term", "speaker_id"], {}
    rows = exposure[exposure["role"] != "guest"].dropna(subset=keys)
    for name in names:
        words = rows.groupby([*keys, name], dropna=False)["words"].sum().sort_values(kind="stable").reset_index()
        columns[name] = words.drop_duplicates(keys, keep="last").set_index(keys)[name]
    return pd.DataFrame(columns)
