"""Each speaker's party on the day, from the surest thing that the record holds."""

import bisect
import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

from hemicycle.sources.identity.appearances import Appearance, Doubts
from hemicycle.sources.identity.party_names import in_force, usual_party_names
from hemicycle.sources.identity.rosters import Roster, facts_of, is_dated
from hemicycle.sources.identity.seats import parties_by_seats
from hemicycle.sources.tables.fields import holds_post
from hemicycle.sources.turns import Role

Labelled = tuple[dt.date, str, str]  # the day, term and party of a label


def assign_parties(
    appearances: list[Appearance], rosters: list[Roster], aliases: Mapping[str, str], doubts: Doubts
) -> None:
    """Sets `party`, and puts the rosters' parties under the same names. `minister` must be settled first."""
    names = usual_party_names(appearances, rosters, aliases)
    for roster in rosters:
        for own in roster.values():
            own[:] = [replace(spell, party=names.get(spell.party)) for spell in own]
    for each in appearances:
        each.party = names.get(each.party)
    record = _Record(appearances, rosters, doubts)
    listed = {speaker_id for roster in rosters for speaker_id in roster}
    for each in appearances:
        if each.speaker_id and (not each.party or each.speaker_id in listed):
            each.party = record.party_of(each)
    members = [each for each in appearances if each.speaker_id and each.role != Role.GUEST]
    inferred = parties_by_seats(members, [spell for roster in rosters for spell in roster.get(None, ())])
    has_parties = any(each.party for each in appearances)
    for each in members:
        if not each.party and (party := inferred.get((each.speaker_id, each.term))):
            each.party = party
            detail = f"counted as {party}, the only party whose votes leave seats for members without a label"
            doubts["inferred_party", each.speaker or "", detail] += each.turns
        elif not each.party and has_parties and each.role != Role.CHAIR:
            doubts["no_party", each.speaker or "", "no label or roster gives a party"] += each.turns
    _report_odd_names(appearances, doubts)


class _Record:
    """All that labels and rosters say of members' parties."""

    def __init__(self, appearances: list[Appearance], rosters: list[Roster], doubts: Doubts) -> None:
        self.doubts = doubts
        self.labels: dict[str | None, list[Labelled]] = defaultdict(list)
        labelled = [each for each in appearances if each.speaker_id and each.party and each.role != Role.GUEST]
        self.in_term = {(term or "", party) for term, party in set(map(attrgetter("term", "party"), labelled))}
        in_need = {each.speaker_id for each in appearances if not each.party}
        for each in labelled:
            if each.party and each.speaker_id in in_need:
                self.labels[each.speaker_id].append((each.day, each.term or "", each.party))
        self.dated: list[Roster] = [defaultdict(list) for _ in rosters]
        self.undated: list[Roster] = [defaultdict(list) for _ in rosters]
        for roster, dated, undated in zip(rosters, self.dated, self.undated, strict=True):
            for speaker_id, spell in ((key, spell) for key, own in roster.items() for spell in own if key):
                if spell.party and spell.start and (term := facts_of(spell).get("labelled_in")):
                    self.labels[speaker_id].append((spell.start, term, spell.party))
                elif spell.party:
                    (dated if is_dated(spell) else undated)[speaker_id].append(spell)
        for days in self.labels.values():
            days.sort()

    def party_of(self, turn: Appearance) -> str | None:
        """A dated spell, the turn's label, the last label in the term, an undated spell, or else any other label."""
        if listed := self._listed(self.dated, turn):
            if turn.party and turn.party not in listed:
                self._conflict(turn, f"labelled {turn.party}, but the roster's {listed[0]} is used")
            return self._one_of(listed, turn)
        undated = self._listed(self.undated, turn)
        if turn.party:
            if undated and turn.party not in undated:
                self._conflict(turn, f"the label's {turn.party} is used, and not the roster's undated {undated[0]}")
            return turn.party
        earlier, later = self._other_labels(turn)
        term = turn.term or ""
        if earlier and earlier[1] == term:
            return earlier[2]
        if undated:
            return self._one_of(undated, turn)
        if later and later[1] == term:
            return later[2]
        return next((each[2] for each in (earlier, later) if each and (term, each[2]) in self.in_term), None)

    def _listed(self, rosters: list[Roster], turn: Appearance) -> list[str]:
        for roster in rosters:
            if spells := roster.get(turn.speaker_id):
                if turn.role != Role.GUEST and not holds_post(turn.minister):
                    spells = [spell for spell in spells if "unless_seated" not in facts_of(spell)]
                if parties := in_force(spells, turn.date):
                    return parties
        return []

    def _other_labels(self, turn: Appearance) -> tuple[Labelled | None, Labelled | None]:
        """The member's last by that day, and their next."""
        # A table's empty cell is the user's word that there is no party, unless it is one for an office.
        in_office = turn.role == Role.CHAIR or turn.label.office or holds_post(turn.minister)
        if turn.role == Role.GUEST or (turn.has_party_cell and not in_office):
            return None, None
        days = self.labels.get(turn.speaker_id, [])
        place = bisect.bisect_right(days, turn.day, key=lambda label: label[0])
        return days[place - 1] if place else None, days[place] if place < len(days) else None

    def _one_of(self, listed: list[str], turn: Appearance) -> str:
        if len(listed) > 1:
            self._conflict(turn, f"the roster gives {' and '.join(sorted(listed))} at once")
        return turn.party if turn.party in listed else listed[0]

    def _conflict(self, turn: Appearance, detail: str) -> None:
        self.doubts["party_conflict", turn.speaker or "", detail] += turn.turns


def _report_odd_names(appearances: list[Appearance], doubts: Doubts) -> None:
    for each in appearances:
        if each.party == "NA":
            detail = "it counts as a party. If it means none, set parties.aliases = { NA = '' }"
            doubts["odd_party", each.party, detail] += each.turns
        elif each.party and each.party.isdigit():
            doubts["odd_party", each.party, "it is a number. Name it in parties.aliases"] += each.turns
