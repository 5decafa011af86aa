"""What is known of a speaker on the day besides the party: from the turn, then the rosters, then other turns."""

import bisect
import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from hemicycle.sources.identity.appearances import Appearance, Doubts
from hemicycle.sources.identity.rosters import Roster, columns_of, covers, facts_of, is_dated
from hemicycle.sources.labels.names import is_missing, plain_words
from hemicycle.sources.tables.fields import flag_of, holds_post, sex_key, side_of, year_of
from hemicycle.sources.turns import Role, Spell

_HALF_A_YEAR = dt.timedelta(183)  # a minister is labelled as one at least so often


def assign_roles(appearances: list[Appearance], rosters: list[Roster]) -> None:
    """Sets `minister`, to `yes`, `no` or None, and the roles that follow from the chair's spells and from seats."""
    posts = _LabelledPosts(appearances)
    listed = _by_member(rosters, lambda spell: spell.presides or bool({"minister", "is_member"} & set(facts_of(spell))))
    for each in appearances:
        spells = listed.get(each.speaker_id, ())
        if not (spells or each.minister or each.is_member or posts.formats):
            continue
        facts = [facts_of(spell) for spell in spells if covers(spell, each.date)]
        post = holds_post(each.minister)
        if post is None and any("minister" in facts_of(spell) for spell in spells):
            post = any(holds_post(own.get("minister")) for own in facts)
        post = each.label.is_minister or (posts.on_day(each) if post is None else post)
        each.minister = None if post is None else "yes" if post else "no"
        seats = {flag_of(each.is_member)} - {None} or {flag_of(own.get("is_member")) for own in facts}
        if any(spell.presides and covers(spell, each.date) for spell in spells):
            each.role = Role.CHAIR
        elif False in seats and True not in seats and each.role != Role.CHAIR:
            each.role = Role.GUEST


def assign_attributes(appearances: list[Appearance], rosters: list[Roster]) -> None:
    """Sets `house`, `sex`, `born` and `side`. Sex and birth hold on every day, wherever they are given."""
    listed = _by_member(rosters, lambda spell: bool({"house", "side", "in_government"} & set(facts_of(spell))))
    spells = [spell for roster in rosters for key, own in roster.items() if key for spell in own]
    sexes, births, houses = (_commonest(appearances, spells, name) for name in ("sex", "born", "house"))
    sides: dict[str | None, list[Spell]] = defaultdict(list)
    for spell in (spell for roster in rosters for spell in roster.get(None, ()) if "side" in facts_of(spell)):
        sides[spell.party].append(spell)
    has_sides = bool(sides) or any(each.side for each in appearances)
    is_unknown = not (has_sides or sexes or births or houses or any(listed.values()))
    for each in [each for each in appearances if each.house or each.sex or each.born] if is_unknown else appearances:
        facts = list(map(facts_of, _on_day(listed.get(each.speaker_id, ()), each.date)))
        each.sex = _given(each.sex) or sexes.get(each.speaker_id)
        each.born = each.born if year_of(each.born) else births.get(each.speaker_id)
        each.house = _given(each.house) or next(filter(None, (_given(own.get("house")) for own in facts)), None)
        each.house = each.house or houses.get(each.speaker_id)
        in_government = each.minister == "yes" or any("in_government" in own for own in facts)
        said = [each.side, *(own.get("side") for own in facts), "government" if in_government and has_sides else None]
        said += [facts_of(spell)["side"] for spell in _on_day(sides.get(each.party or "", ()), each.date)]
        each.side = side_of(next(filter(None, map(_given, said)), None))
    _one_spelling(appearances, "sex", sex_key)
    _one_spelling(appearances, "house", lambda house: " ".join(sorted(set(plain_words(house)) - {"house", "of"})))


def roster_columns(appearances: list[Appearance], rosters: list[Roster], doubts: Doubts) -> dict[str, list[str | None]]:
    """The rosters' own columns, with a value for each appearance: that of the latest spell in force that has one."""
    listed = _by_member(rosters, lambda spell: bool(columns_of(spell)))
    names = dict.fromkeys(name for spells in listed.values() for spell in spells for name in columns_of(spell))
    columns: dict[str, list[str | None]] = {name: [None] * len(appearances) for name in names}
    for row, each in enumerate(appearances if names else ()):
        for spell in _on_day(listed.get(each.speaker_id, ()), each.date):
            for name, value in columns_of(spell).items():
                if (chosen := columns[name][row]) is None:
                    columns[name][row] = value
                elif (
                    value
                    and value != chosen
                    and not is_dated(spell)
                    and not any(map(is_dated, listed[each.speaker_id]))
                ):
                    detail = f"its rows have no dates and differ in {name!r}, so {chosen!r} is used throughout"
                    doubts["roster_conflict", each.speaker or "", detail] += each.turns
    return columns


class _LabelledPosts:
    """Labels name a minister's post now and then. Between two such it is held; soon before or after, it may be."""

    def __init__(self, appearances: list[Appearance]) -> None:
        self.days: dict[str | None, list[dt.date]] = defaultdict(list)
        self.formats = set()
        for each in appearances:
            if each.label.is_minister:
                bisect.insort(self.days[each.speaker_id], each.day)
                self.formats.add(each.format)

    def on_day(self, turn: Appearance) -> bool | None:
        """None also if no label in the turn's format names a minister."""
        if not turn.speaker_id or turn.format not in self.formats:
            return None
        days = self.days.get(turn.speaker_id, [])
        places = bisect.bisect_right(days, turn.day) - 1, bisect.bisect_left(days, turn.day)
        near = [each for each in places if 0 <= each < len(days) and abs(days[each] - turn.day) <= _HALF_A_YEAR]
        return {0: False, 1: None, 2: True}[len(near)]


def _by_member(rosters: list[Roster], is_wanted: Callable[[Spell], bool]) -> Roster:
    found: Roster = defaultdict(list)
    for roster in rosters:
        for speaker_id, spells in roster.items():
            found[speaker_id] += filter(is_wanted, spells if speaker_id else ())
    return found


def _on_day(spells: Iterable[Spell], date: dt.date | None) -> Iterator[Spell]:
    """Those in force, the latest begun first. On a day of change, one that ends gives way to one that starts."""
    current = [spell for spell in spells if covers(spell, date)]
    if len(current) > 1:
        if date and any(spell.start == date for spell in current):
            current = [spell for spell in current if spell.end != date or spell.start == date]
        current.sort(key=lambda spell: spell.start or dt.date.min, reverse=True)
    return iter(current)


def _given(cell: str | None) -> str | None:
    return None if cell is None or is_missing(cell) or cell == "U" else cell  # ParlaMint's unknown sex


def _commonest(appearances: list[Appearance], spells: list[Spell], name: str) -> dict[str | None, str]:
    said: Counter[tuple[str | None, Any]] = Counter(
        (each.speaker_id, getattr(each, name)) for each in filter(attrgetter(name), appearances) if each.speaker_id
    )
    said.update((spell.speaker_id, facts_of(spell).get(name)) for spell in spells)
    ranked = sorted((count, value, speaker_id) for (speaker_id, value), count in said.items() if _given(value))
    return {speaker_id: value for _, value, speaker_id in ranked}


def _one_spelling(appearances: list[Appearance], name: str, key: Callable[[str], str]) -> None:
    uses = Counter(map(attrgetter(name), appearances))
    del uses[None]
    usual = {key(value): value for value in sorted(uses, key=lambda value: (uses[value], value))}
    shown = {value: usual[key(value)] for value in uses}
    for each in appearances if len(shown) > len(usual) else ():
        setattr(each, name, shown.get(getattr(each, name)))
