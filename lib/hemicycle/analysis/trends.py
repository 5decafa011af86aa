"""A topic's share of the words in each period, for the house and for each party."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from hemicycle.analysis.tallies import Tallies, in_order, members_of

HOUSE = "*"
FEWEST_MEMBERS = 5
PRESENT = 0.002  # of the house's words: a topic with less was hardly spoken of


def shares_with_intervals(words: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each topic's share, and its 95% interval, from (members, topics).

    The jackknife leaves out one member at a time. With Student's t on the logit scale it keeps its coverage for a
    small party, where the bootstrap's percentiles do not; and it needs no seed.
    """
    words = words[words.any(axis=1)]
    members, sizes = len(words), words.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        share = words.sum(axis=0) / sizes.sum()
        if members < FEWEST_MEMBERS:
            return share, *np.full((2, len(share)), np.nan)
        without = (words.sum(axis=0) - words) / (sizes.sum() - sizes)[:, None]
        error = np.sqrt((members - 1) * without.var(axis=0))
        reach = np.nan_to_num(stdtrit(members - 1, 0.975) * error / (share * (1 - share)))
        return share, np.minimum(expit(logit(share) - reach), share), np.maximum(expit(logit(share) + reach), share)


def trends(tallies: Tallies, by: str, share_of: str) -> pd.DataFrame:
    """`by` is `window` or `year`. `share_of` is `all`, or `themes` to leave the procedural topics and words out."""
    exposure, parts = tallies.exposure, []
    places, parties = exposure.groupby(by).indices, exposure["party"].to_numpy()
    for period in in_order(exposure[by]):
        rows = places[period]
        shown = np.flatnonzero(tallies.known[rows].any(axis=0) & tallies.counted(share_of))
        topics, house = [tallies.topics[each] for each in shown], tallies.words[rows].sum(axis=0)
        present = house[shown] >= PRESENT * house.sum()
        for party in [HOUSE, *sorted(in_order(parties[rows]))]:
            _, words, speeches = tallies.sums(rows if party == HOUSE else rows[parties[rows] == party], "speaker_id")
            share, low, high = shares_with_intervals(words[:, shown])
            parts.append(
                {
                    "topic_id": topics,
                    "period": [period] * len(topics),
                    "party": [party] * len(topics),
                    "share": share,
                    "low": low,
                    "high": high,
                    "present": present,
                    "speeches": speeches[:, shown].sum(axis=0),
                    "words": words[:, shown].sum(axis=0),
                }
            )
    table = pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
    return table.assign(model=tallies.model)


def word_counts(exposure: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The words of the speeches in use, in each term: by member and party, and by party."""
    totals = exposure.groupby(["term", "speaker_id", "party"], dropna=False)[["speeches", "words"]].sum().reset_index()
    names = [members_of(rows).assign(term=term) for term, rows in exposure.groupby("term")]
    members = totals.merge(pd.concat(names)[["term", "speaker_id", "speaker"]], on=["term", "speaker_id"])
    sums = {"members": ("speaker_id", "nunique"), "speeches": ("speeches", "sum"), "words": ("words", "sum")}
    return members, totals.groupby(["term", "party"], dropna=False).agg(**sums).reset_index()
