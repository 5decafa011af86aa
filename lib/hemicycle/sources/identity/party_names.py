"""One name for each party."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from hemicycle.sources.identity.appearances import Appearance
from hemicycle.sources.identity.rosters import Roster, covers
from hemicycle.sources.labels.names import is_placeholder, party_key
from hemicycle.sources.turns import Spell

_MOSTLY = 2 / 3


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
    appearances: list[Appearance], rosters: list[Roster], aliases: Mapping[str, str]
) -> dict[str | None, str | None]:
    """Every spelling -> the name to show, which is the labels' commonest; None for one that stands for no party."""
    uses: Counter[str] = Counter()
    for each in appearances:
        uses[each.party or ""] += each.turns
    listed = {spell.party for each in rosters for own in each.values() for spell in own if spell.party}
    spellings = [party for party in sorted(uses, key=lambda party: (-uses[party], party)) if party]
    spellings += sorted(party for party in listed if party == "NA" or not is_placeholder(party))
    shown: dict[str, str] = {}
    for spelling in [*aliases.values(), *spellings]:
        shown.setdefault(party_key(spelling), spelling)
    labels = [each for each in appearances if each.speaker_id and each.party]
    same = {key: other for roster in rosters if roster for key, other in _long_and_short(labels, roster).items()}
    chosen = {party_key(spelling): party_key(name) for spelling, name in aliases.items()}

    def usual(key: str) -> str | None:
        key = key if key in chosen else same.get(key, key)
        return shown[chosen.get(key, key)] or None

    return {spelling: usual(party_key(spelling)) for spelling in spellings}


def _long_and_short(labels: list[Appearance], roster: Roster) -> dict[str, str]:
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
