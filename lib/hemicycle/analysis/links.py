"""Who takes an interest in what: the member–topic graph of one term."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hemicycle.analysis.tallies import Tallies, in_order, members_of
from hemicycle.settings.analysis import Networks

_USUAL_MIN_WORDS = 10_000
MOST_TOPICS = 30  # the paper's K. Beyond it, 2/K would link each member to so many topics that all were joined


@dataclass
class Interests:
    """One model's member–topic graph in one term. A link is a share of a member's words of at least `threshold`."""

    model: str
    term: str  # followed by the house in brackets, where the study has several
    house: str | None
    members: pd.DataFrame  # in order of id, so that the order of the input cannot matter
    topics: list[str]
    shares: np.ndarray  # (members, topics): zero where there is no link
    threshold: float


def interests(tallies: Tallies, settings: Networks) -> list[Interests]:
    """One for each term and house that has members."""
    exposure, found = tallies.exposure, []
    named = in_order(exposure["house"])
    houses = exposure["house"].fillna(named[0] if len(named) == 1 else "")
    for term, house in itertools.product(in_order(exposure["term"]), sorted(set(houses))):
        of_term = tallies.by_members(term) & (houses == house)
        members = members_of(exposure[of_term])
        least = settings.min_words
        if least is None:  # the paper's 10,000 words, unless that would leave out half the house
            least = min(_USUAL_MIN_WORDS, members["words"].median() / 2)
        members = members[members["words"] >= least].reset_index(drop=True)
        if members.empty:
            continue
        rows = np.flatnonzero(of_term & exposure["speaker_id"].isin(members["speaker_id"]))
        known = tallies.known[rows].any(axis=0)
        years = exposure["year"].fillna("").to_numpy()[rows]
        shares = np.zeros((len(members), len(tallies.topics)))
        for own in [rows[years == year] for year in np.unique(years)] if settings.shares == "year" else [rows]:
            ids, words, _ = tallies.sums(own, "speaker_id")
            places = pd.Index(members["speaker_id"]).get_indexer(ids)
            shares[places] = np.maximum(shares[places], words / words[:, known].sum(axis=1, keepdims=True))
        threshold = settings.threshold / min(known.sum(), MOST_TOPICS)
        kept = np.flatnonzero(known & ~tallies.procedural)
        linked = (shares * (shares >= threshold))[:, kept]
        topics = [tallies.topics[each] for each in kept]
        found.append(Interests(tallies.model, term, house or None, members, topics, linked, threshold))
    if len({each.house for each in found}) > 1:
        for each in found:
            each.term += f" ({each.house})" if each.house else ""
    return found
