"""One id and one name for each member, however labels and rosters spell them."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import replace
from operator import attrgetter

from hemicycle.sources.identity.appearances import Appearance, Doubts
from hemicycle.sources.identity.namesakes import report_splits, split_namesakes
from hemicycle.sources.identity.rosters import Roster, covers, is_dated
from hemicycle.sources.identity.source_ids import check_ids, join_serial_ids, persons_for_seats
from hemicycle.sources.identity.spellings import Use, fuller_names, uses_of, usual_name
from hemicycle.sources.labels.names import Words, party_key
from hemicycle.sources.labels.parser import name_words, parse_label
from hemicycle.sources.tables.fields import holds_post
from hemicycle.sources.turns import Role, Spell

_NEARLY_ALL = 0.9


def identify(appearances: list[Appearance], rosters: list[list[Spell]], doubts: Doubts) -> list[Roster]:
    """Sets each appearance's `speaker_id` and `speaker`, and returns the rosters under those ids."""
    spells = [spell for roster in rosters for spell in roster if spell.speaker_id or spell.speaker]
    check_ids(appearances, doubts)
    join_serial_ids(appearances, spells, doubts)
    persons_for_seats(appearances, spells)
    members = _Members(appearances, spells, doubts)
    by_member = [members.by_member(roster) for roster in rosters]
    numbering = _formats_that_number(appearances)
    by_name: dict[str, list[Appearance]] = defaultdict(list)
    for each in appearances:
        if each.name and not each.speaker_id:
            each.speaker_id = members.find(each)
            if each.speaker_id in members.numbered or each.role == Role.GUEST:
                continue
            by_name[each.speaker_id].append(each)
            # A table lacks ids for many reasons, and a parliament's own record for one.
            is_outsider = each.format != "table" or _is_minister(each)
            if each.format in numbering and is_outsider and each.role != Role.CHAIR:
                each.role = Role.GUEST
    split_namesakes(by_name, doubts)
    names = _usual_names(appearances, by_member)
    report_splits(appearances, names, members.numbered, doubts)
    for each in appearances:
        if each.speaker_id:
            each.speaker = names.get(each.speaker_id, each.label.office or each.speaker_id)
    return by_member


def id_of_name(words: Words) -> str:
    """The id of a speaker whom no source numbers, from their `name_words`: `stephen-kinnock`."""
    return "-".join(words)


class _Members:
    """Who is who. The source's own id goes first, then the name, then the one fuller name that fits."""

    def __init__(self, appearances: list[Appearance], spells: list[Spell], doubts: Doubts) -> None:
        self.doubts, self.spoken_ids = doubts, {each.speaker_id for each in appearances if each.speaker_id}
        self.ids: dict[Words, set[str]] = defaultdict(set)
        # Of each id: in turns, and then in each spell.
        self.uses: dict[str, list[Use]] = defaultdict(lambda: [Use()])
        self.uses.update({key: [use] for key, use in uses_of(appearances, "speaker_id").items()})
        spoken = uses_of(appearances, "name")
        for name, speaker_id in set(map(attrgetter("name", "speaker_id"), appearances)):
            if name and speaker_id:
                self.ids[name].add(speaker_id)
        listed: dict[Words, Use] = defaultdict(lambda: Use(is_guest=False))
        self.surnamed: dict[Words, list[Spell]] = defaultdict(list)
        labelled_by_id = set(self.ids)
        for spell in spells:
            days = {spell.start or dt.date.min, spell.end or dt.date.max}
            if spell.speaker:
                self.surnamed[name_words(spell.speaker)[-1:]].append(spell)
                listed[name := name_words(spell.speaker)].days |= days
                # A roster's own numbering must not split a member whom the labels already number otherwise.
                if spell.speaker_id and name not in labelled_by_id:
                    self.ids[name].add(spell.speaker_id)
            if spell.speaker_id and (spell.party or spell.start or spell.end):
                self.uses[spell.speaker_id].append(Use(days, {party_key(spell.party or "")}))
        self.numbered = self.spoken_ids.union(*self.ids.values())
        known = set(self.ids) | set(listed)
        self.guests = uses_of((each for each in appearances if each.role == Role.GUEST and not each.speaker_id), "name")
        self.same = fuller_names(set(spoken) - known, spoken, listed, self.ids)
        self.same_guest = fuller_names([name for name in self.guests if len(name) == 1], self.guests, {}, {})
        open_to_doubt = {*self.same, *self.guests, *self.surnamed, *self.ids}
        self.plain = {name: id_of_name(name) for name in spoken if name not in open_to_doubt}

    def find(self, turn: Appearance) -> str:
        """The id of one who has only a name."""
        name = turn.name
        if name in self.plain:
            return self.plain[name]
        if turn.role == Role.GUEST and len(name) == 1:
            name = self.same_guest.get(name, name)
            # By a surname alone, a guest is a member only if they left the house a few years before, or join it soon.
            gaps = [self.uses[each][0].days_from(self.guests[name]) for each in self.ids.get(name, ())]
            if len(name) == 1 and not (len(gaps) == 1 and 0 < gaps[0] <= 5 * 366):
                return id_of_name(name)
        name = self._sitting(turn) or self.same.get(name, name)
        if name != turn.name:
            self.doubts["near_name", turn.speaker or "", f"counted as {' '.join(name).title()}"] += turn.turns
        found = self._candidates(name)
        if len(found) == 1:
            return found[0]
        then = Use({turn.date} if turn.date else set(), {party_key(turn.party)} if turn.party else set())
        sitting = [(each, use) for each in found for use in self.uses[each] if use.days and not use.days_from(then)]
        of_party = [each for each, use in sitting if use.parties & then.parties]
        ever_of_party = [each for each in found for use in self.uses[each] if use.parties & then.parties]
        for fitting in ({each for each, _ in sitting}, set(of_party), set(ever_of_party)):
            if len(fitting) == 1:
                return fitting.pop()
        self.doubts["unresolved", turn.speaker or "", f"could be {' or '.join(found)}"] += turn.turns
        return id_of_name(name)

    def by_member(self, spells: list[Spell]) -> Roster:
        """A roster under the ids that its members have in the turns. What it says of parties is under None."""
        roster: Roster = defaultdict(list)
        for spell in spells:
            by_name = self._candidates(name_words(spell.speaker)) if spell.speaker else []
            is_own = spell.speaker_id in self.spoken_ids or spell.speaker_id in by_name or not by_name
            found = [spell.speaker_id] if is_own else by_name
            if len(found) == 1:
                roster[found[0]].append(replace(spell, speaker_id=found[0]))
        return dict(roster)

    def _sitting(self, turn: Appearance) -> Words | None:
        """For a surname that a roster has: the one who bears it on the day, or else itself."""
        if turn.role == Role.GUEST or turn.name in self.ids or not any(map(is_dated, self.surnamed[turn.name])):
            return None
        sitting = [spell for spell in self.surnamed[turn.name] if covers(spell, turn.date)]
        of_party = [spell for spell in sitting if party_key(spell.party or "") == party_key(turn.party or "")]
        options = ({name_words(spell.speaker or "") for spell in each} for each in (sitting, of_party))
        return next((each.pop() for each in options if len(each) == 1), turn.name)

    def _candidates(self, name: Words) -> list[str]:
        return sorted(self.ids.get(name) or [id_of_name(name)])


def _formats_that_number(appearances: list[Appearance]) -> set[str]:
    """Those that give nearly all members' turns an id, so that one who has none is no member."""
    if not any(each.speaker_id for each in appearances):
        return set()
    named, numbered = Counter[str](), Counter[str]()
    for each in appearances:
        if each.name and each.role in (Role.MEMBER, Role.WRITTEN) and not _is_minister(each) and not each.seat_id:
            named[each.format] += each.turns
            numbered[each.format] += each.turns * bool(each.speaker_id)
    seated = {each.format for each in appearances if each.seat_id}
    return {name for name in named if numbered[name] >= _NEARLY_ALL * named[name]} - seated


def _is_minister(turn: Appearance) -> bool:
    return turn.label.is_minister or bool(holds_post(turn.minister))


def _usual_names(appearances: list[Appearance], rosters: list[Roster]) -> dict[str, str]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for each in appearances:
        if each.speaker_id and each.speaker:
            spellings[each.speaker_id][each.speaker] += each.turns
    for roster in rosters:
        for speaker_id, spells in roster.items():
            names = {parse_label(spell.speaker).name for spell in spells if spell.speaker}
            if speaker_id:
                spellings[speaker_id].update({name: 0 for name in names if name})
    return {speaker_id: usual_name(each) for speaker_id, each in spellings.items() if each}
