"""Gives each turn its member, with their party and attributes on the day, and lists what could not be settled."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pandas as pd

from hemicycle.sources.identity.appearances import GIVEN, Appearance, Doubts, read_labels
from hemicycle.sources.identity.attributes import assign_attributes, assign_roles, roster_columns
from hemicycle.sources.identity.members import identify
from hemicycle.sources.identity.parliaments import keep_apart, parliaments_of
from hemicycle.sources.identity.parties import assign_parties
from hemicycle.sources.identity.rosters import dated_by_periods, facts_of
from hemicycle.sources.tables.fields import flag_of, year_of
from hemicycle.sources.turns import Spell

WHO = ["speaker_id", "speaker", "party", "role", "house", "sex", "born", "side", "minister"]


@dataclass
class Rosters:
    """The user's, which goes first, and the sources' own, in order of authority."""

    given: list[Spell]
    sources: list[list[Spell]]


def resolve_speakers(turns: pd.DataFrame, rosters: Rosters, aliases: Mapping[str, str], doubts: Doubts) -> pd.DataFrame:
    """For `turns`: the columns of `WHO`, then `co_signers` if there are any, and the roster's own columns."""
    parliaments, given = parliaments_of(turns), rosters.given
    if given:
        days = turns[["term", "date"]].dropna().drop_duplicates().groupby("term")["date"]
        given = dated_by_periods(given, {term: (own.min(), own.max()) for term, own in days})
    if parliaments.nunique() == 1:
        return _of_parliament(turns, [given, *rosters.sources], aliases, doubts)
    parts = [
        _of_parliament(own, [given, *(_about(each, name, own) for each in rosters.sources)], aliases, doubts)
        for name, own in turns.groupby(parliaments)
    ]
    keep_apart(who := pd.concat(parts).loc[turns.index], parliaments)
    return who


def _of_parliament(
    turns: pd.DataFrame, spells: list[list[Spell]], aliases: Mapping[str, str], doubts: Doubts
) -> pd.DataFrame:
    codes = np.zeros(len(turns), np.int64)
    for name in GIVEN:
        own, distinct = pd.factorize(turns[name])
        codes = pd.factorize(codes * (len(distinct) + 1) + own)[0] if len(distinct) else codes
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    appearances = list(map(Appearance, *(turns[name].to_numpy()[firsts].tolist() for name in GIVEN), counts.tolist()))

    parties = [*aliases, *aliases.values(), *(spell.party for each in spells for spell in each if spell.party)]
    read_labels(appearances, parties, doubts)
    rosters = identify(appearances, spells, doubts)
    assign_roles(appearances, rosters)
    assign_parties(appearances, rosters, aliases, doubts)
    assign_attributes(appearances, rosters)

    who = pd.DataFrame({name: np.array(list(map(attrgetter(name), appearances)), object) for name in WHO}, dtype=object)
    for name, read, kind in (("born", year_of, "Int64"), ("minister", flag_of, "boolean")):
        own, distinct = pd.factorize(who[name])
        who[name] = pd.array(list(map(read, distinct)), kind).take(own, allow_fill=True)
    if any(signers := [each.signers for each in appearances]):
        who["co_signers"] = signers
    columns = {f"roster_{name}": values for name, values in roster_columns(appearances, rosters, doubts).items()}
    return who.assign(**columns).iloc[codes].set_axis(turns.index)


def _about(spells: list[Spell], parliament: str, turns: pd.DataFrame) -> list[Spell]:
    """Among several parliaments, a source's roster reaches only the ids that it names, and no namesake elsewhere."""
    ids, seats = set(turns["speaker_id"].dropna()), set(turns["seat_id"].dropna())
    ids |= {spell.speaker_id for spell in spells if facts_of(spell).get("seat_id") in seats}
    named = {None, parliament, *turns["parliament"].unique()}
    return [
        spell
        for spell in spells
        if (spell.speaker_id in ids if spell.speaker_id else facts_of(spell).get("parliament") in named)
    ]
