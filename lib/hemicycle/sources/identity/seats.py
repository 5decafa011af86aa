"""The parties of members whom no label gives one, from the numbers in which the parties vote."""

import datetime as dt
from collections import Counter, defaultdict

from hemicycle.sources.identity.appearances import Appearance
from hemicycle.sources.identity.rosters import facts_of
from hemicycle.sources.labels.names import party_key, plain_words
from hemicycle.sources.turns import Spell

Member = tuple[str | None, str | None]  # an id and a term


def parties_by_seats(members: list[Appearance], spells: list[Spell]) -> dict[Member, str]:
    """If the whole house votes, and known members fill all parties' seats but one's, the unknown sit in that one.

    A member counts as sitting between their first and last turns for a party. All such days must agree.
    """
    votes: dict[dt.date, dict[str, int]] = defaultdict(dict)
    for spell in spells:
        if spell.party and spell.start and (seats := facts_of(spell).get("seats")):
            votes[spell.start][spell.party] = max(int(seats), votes[spell.start].get(spell.party, 0))
    spans: dict[tuple[Member, str | None], tuple[dt.date, dt.date]] = {}
    for each in members if votes else ():
        first, last = spans.get(key := ((each.speaker_id, each.term), each.party), (each.day, each.day))
        spans[key] = min(first, each.day), max(last, each.day)
    parties = {party for _, party in spans if party}
    found: dict[Member, set[str | None]] = defaultdict(set)
    for day, voted in votes.items():
        sitting = [key for key, (first, last) in spans.items() if first <= day <= last]
        free: Counter[str | None] = Counter()
        for name, count in voted.items():
            free[_party_called(name, parties)] += count
        is_whole_house = free.total() >= len(sitting)
        free.subtract(party for _, party in sitting if party)
        unknown = [member for member, party in sitting if not party]
        if is_whole_house and len(+free) == 1 and min(free.values()) >= 0:
            for member in unknown:
                found[member].update(+free)
    return {member: party for member, own in found.items() if len(own) == 1 and (party := own.pop())}


def _party_called(name: str, parties: set[str]) -> str | None:
    """Votes give `New Zealand National` where labels give `National`."""
    words = {party_key(name), *plain_words(name)}
    fitting = [party for party in parties if party_key(party) in words]
    return fitting[0] if len(fitting) == 1 else None
