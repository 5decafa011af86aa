"""One name for each party, and each member's party on the day."""

import bisect
import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from hemicycle.sources.identity.names import party_key
from hemicycle.sources.turns import Spell

_MOSTLY = 2 / 3


class Label(NamedTuple):
    """A party named beside a member's turn."""

    speaker_id: str
    date: dt.date | None
    term: str | None
    party: str


def covers(spell: Spell, date: dt.date | None) -> bool:
    """Whether the day lies within the spell, both ends included. Every spell covers an unknown date."""
    return date is None or (spell.start or dt.date.min) <= date <= (spell.end or dt.date.max)


def in_force(spells: Iterable[Spell], date: dt.date | None) -> list[str]:
    """The parties of a member's spells on a day, the latest joined first. On a day of change the new one counts."""
    current = sorted(
        (spell for spell in spells if spell.party and covers(spell, date)),
        key=lambda spell: (spell.start or dt.date.min, spell.party),
        reverse=True,
    )
    staying = [spell for spell in current if date is None or spell.end != date]
    return list(dict.fromkeys(spell.party for spell in staying or current if spell.party))


def usual_party_names(
    spellings: Iterable[str], labels: list[Label], rosters: list[dict[str, list[Spell]]], aliases: Mapping[str, str]
) -> dict[str, str]:
    """Every spelling -> the name to show. `spellings` are the labels', the preferred first."""
    listed = sorted({spell.party for each in rosters for own in each.values() for spell in own if spell.party})
    spellings = [*spellings, *listed]
    shown: dict[str, str] = {}
    for spelling in [*aliases.values(), *spellings]:
        shown.setdefault(party_key(spelling), spelling)
    same = {key: other for roster in rosters for key, other in _long_and_short(labels, roster).items()}
    chosen = {party_key(spelling): party_key(name) for spelling, name in aliases.items()}

    def usual(key: str) -> str:
        key = key if key in chosen else same.get(key, key)
        return shown[chosen.get(key, key)]

    return {spelling: usual(party_key(spelling)) for spelling in spellings}


def _long_and_short(labels: list[Label], roster: dict[str, list[Spell]]) -> dict[str, str]:
    """A roster's party that no label names -> the label that its members mostly carry, and others mostly lack."""
    pairs: Counter[tuple[str, str]] = Counter()
    listed_totals: Counter[str] = Counter()
    days: dict[str, set[dt.date | None]] = defaultdict(set)
    on_day: Counter[tuple[str, dt.date | None]] = Counter()
    for label in labels:
        for listed in map(party_key, in_force(roster.get(label.speaker_id, ()), label.date)[:1]):
            pairs[listed, party_key(label.party)] += 1
            listed_totals[listed] += 1
            days[listed].add(label.date)
            on_day[party_key(label.party), label.date] += 1
    labelled = {party_key(label.party) for label in labels}
    # The second test looks only at the days on which the roster's name was in use, since names change.
    return {
        listed: short
        for (listed, short), count in pairs.items()
        if listed not in labelled
        and count >= _MOSTLY * listed_totals[listed]
        and count >= _MOSTLY * sum(on_day[short, day] for day in days[listed])
    }


class LabelHistory:
    """For formats that name a party on some turns only: the member's last label in the term, or else the next."""

    def __init__(self, labels: Iterable[Label]) -> None:
        self.seen: dict[tuple[str, str | None], list[tuple[dt.date, str]]] = defaultdict(list)
        for label in labels:
            self.seen[label.speaker_id, label.term].append((label.date or dt.date.min, label.party))
        for days in self.seen.values():
            days.sort()

    def nearest(self, speaker_id: str, date: dt.date | None, term: str | None) -> str | None:
        """The party last named for the member in the term by that day, or else the first after it. None if none is."""
        days = self.seen.get((speaker_id, term))
        if not days:
            return None
        return days[max(bisect.bisect_right(days, date or dt.date.min, key=lambda day: day[0]) - 1, 0)][1]
