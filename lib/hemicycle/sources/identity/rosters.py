"""What rosters say, the user's and the source's own, in one form."""

import datetime as dt
import json
from dataclasses import replace
from functools import lru_cache
from operator import attrgetter
from typing import Any

from hemicycle.periods import span_of
from hemicycle.sources.labels.parser import name_words, parse_label
from hemicycle.sources.tables.fields import FACTS, TERM
from hemicycle.sources.tables.header import Layout
from hemicycle.sources.turns import STATED, Record, Spell, stating
from hemicycle.wording import first_of

Roster = dict[str | None, list[Spell]]  # by member; what it says of parties themselves is under None
_FACTS = Layout(FACTS | {"post": "post position office role", "term": TERM, "year": "year jahr"}, [])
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


def dated_by_periods(spells: list[Spell], terms: dict[str, tuple[dt.date, dt.date]]) -> list[Spell]:
    """In a roster with a row for each term or year of a member, those are its dates. `terms` has the record's."""
    undated = [spell for spell in spells if not is_dated(spell)]
    for kind in ("year", "term"):
        given = {(spell.speaker_id or name_words(spell.speaker or ""), facts_of(spell).get(kind)) for spell in undated}
        periods = {period for _, period in given if period}
        spans = {period: terms.get(period) if kind == "term" else span_of(period) for period in periods}
        if len({member for member, _ in given}) < len(given) and any(spans.values()):
            found = [(spell, None if is_dated(spell) else facts_of(spell).get(kind)) for spell in spells]
            # A term that the record lacks covers no day, and still gives a member's sex and birth.
            days = [(spell, period and (spans[period] or (dt.date.max,) * 2)) for spell, period in found]
            return [replace(spell, start=span[0], end=span[1]) if span else spell for spell, span in days]
    return spells


def roster_account(rows: list[dict[str, Any]]) -> list[str]:
    """How the user's roster was read, as a line; none if there is no roster."""
    spells = [Spell(**row) for row in rows]
    own = list(dict.fromkeys(name for spell in spells for name in columns_of(spell)))
    counts = {"a party": sum(bool(spell.party) for spell in spells), "a start or end": sum(map(is_dated, spells))}
    said = [f"{len(spells):,} rows, " + " and ".join(f"{count:,} with {what}" for what, count in counts.items())]
    said += [", ".join(f"{field} = {own[place]!r}" for field, place in _FACTS.match(own).items())]
    said += [f"kept as they are: {first_of(map(repr, own), 12)}"] * bool(own)
    return [f"The roster: {'; '.join(filter(None, said))}"] * bool(spells)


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
    if parse_label(facts.get("post") or "").is_minister:
        facts["minister"] = "yes"
    return facts | {name.removeprefix(STATED): value for name, value in values.items() if name not in own}, own
