"""What rosters say, the user's and the source's own, in one form."""

import datetime as dt
import json
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter

from hemicycle.sources.tables.fields import FACTS
from hemicycle.sources.tables.header import Layout
from hemicycle.sources.turns import STATED, Record, Spell, stating

Roster = dict[str | None, list[Spell]]  # by member; what it says of parties themselves is under None
_FACTS = Layout(FACTS, [])
_NEARLY_ALL = 0.8


def covers(spell: Spell, date: dt.date | None) -> bool:
    """Whether the day lies within the spell, both ends included. Every spell covers an unknown date."""
    return date is None or (spell.start or dt.date.min) <= date <= (spell.end or dt.date.max)


def is_dated(spell: Spell) -> bool:
    """Whether it has a start or an end."""
    return bool(spell.start or spell.end)


def facts_of(spell: Spell) -> dict[str, str | None]:
    """What a reader states in it, or the user's columns do, by the names of `Turn`'s fields."""
    return _split(spell.attributes)[0]


def columns_of(spell: Spell) -> dict[str, str | None]:
    """The user's own."""
    return _split(spell.attributes)[1]


def rosters_of(record: Record) -> list[list[Spell]]:
    """A source's spells under their parties' names: first those in parliamentary groups, then the others."""
    groups, spells = set(record.groups), _with_seats(record.spells)
    seated = {spell.speaker_id for spell in spells if facts_of(spell).get("is_member") == "yes"}
    in_groups = {spell.speaker_id for spell in spells if spell.party in groups and is_dated(spell)}
    # Where the source dates its members' groups, one who sits in none is independent, whatever they once joined.
    dates_groups = bool(seated) and len(seated & in_groups) >= _NEARLY_ALL * len(seated)

    def named(spell: Spell) -> Spell:
        if dates_groups and spell.party and spell.speaker_id and not is_dated(spell):
            spell = replace(spell, attributes=stating(unless_seated="yes"))
        return replace(spell, party=record.parties.get(spell.party or "", spell.party))

    return [[named(spell) for spell in spells if (spell.party in groups) == wanted] for wanted in (True, False)]


def _with_seats(spells: list[Spell]) -> list[Spell]:
    """A place in a body that the source lists as a house is a seat. Where seats are known, a post is none.

    Nor is anyone a member who has never had a seat or a party.
    """
    houses = {facts["body"]: facts.get("house") for facts in map(facts_of, spells) if "is_house" in facts}
    seats = [each for each in spells if "is_member" in facts_of(each) or facts_of(each).get("body") in houses]
    knows_seats = any(each.speaker_id for each in seats)
    placed = {each.speaker_id for each in [*seats, *filter(attrgetter("party"), spells)]}
    found = []
    for spell in spells:
        facts = facts_of(spell)
        if knows_seats and ("in_government" in facts or ("is_listed" in facts and spell.speaker_id not in placed)):
            found.append(replace(spell, attributes=stating(**facts, is_member="no")))
        elif "body" not in facts:
            found.append(spell)
        elif facts["body"] in houses and "is_house" not in facts:
            found.append(replace(spell, attributes=stating(is_member="yes", house=houses[facts["body"]])))
    return found


@lru_cache(maxsize=2**16)
def _split(attributes: str) -> tuple[dict[str, str | None], dict[str, str | None]]:
    values = json.loads(attributes)
    own = {name: value for name, value in values.items() if not name.startswith(STATED)}
    names = list(own)
    facts = {field: own[names[place]] for field, place in _FACTS.match(names).items()}
    return facts | {name.removeprefix(STATED): value for name, value in values.items() if name not in own}, own
