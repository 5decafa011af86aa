"""Gives each turn its member and their party on the day, and lists what could not be settled."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from hemicycle.sources.identity.members import Members, id_of_name, usual_name
from hemicycle.sources.identity.names import name_words, party_key
from hemicycle.sources.identity.parties import Label, LabelHistory, covers, in_force, usual_party_names
from hemicycle.sources.turns import Role, Spell

Roster = dict[str, list[Spell]]


class Appearance(NamedTuple):
    """All that decides a turn's member and party. Many turns share one, so it is worked out once."""

    speaker_id: str | None
    speaker: str | None
    date: dt.date | None
    term: str | None
    party: str | None
    role: str
    format: str


@dataclass
class Doubts:
    """What `status` reports: (kind, member, detail) -> number of turns."""

    turns: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each doubt, with `kind`, `subject`, `detail` and `turns`, sorted by the first three."""
        return [
            {"kind": kind, "subject": subject, "detail": detail, "turns": count}
            for (kind, subject, detail), count in sorted(self.turns.items())
        ]


def resolve_speakers(
    turns: pd.DataFrame, rosters: list[list[Spell]], aliases: dict[str, str]
) -> tuple[pd.DataFrame, Doubts, list[Spell]]:
    """The columns speaker_id, speaker, party and role for `turns`, the doubts, and the spells under members' ids.

    `rosters` come in order of authority.
    """
    numbers: dict[tuple[Any, ...], int] = {}
    rows = zip(*(turns[name].tolist() for name in Appearance._fields), strict=True)
    codes = [numbers.setdefault(row, len(numbers)) for row in rows]
    counts = Counter(codes)
    house = _House({Appearance(*row): counts[number] for row, number in numbers.items()}, rosters, aliases)
    resolved = pd.DataFrame(
        [house.resolve(each) for each in house.appearances], columns=["speaker_id", "speaker", "party", "role"]
    )
    spells = [spell for roster in house.rosters for own in roster.values() for spell in own]
    return resolved.iloc[codes].set_axis(turns.index), house.doubts, spells


class _House:
    def __init__(self, appearances: dict[Appearance, int], rosters: list[list[Spell]], aliases: dict[str, str]):
        self.appearances, self.doubts = appearances, Doubts()
        spells = [spell for roster in rosters for spell in roster]
        of_members = [each for each in appearances if each.role != Role.GUEST]
        self.members = Members.of({(each.speaker_id, each.speaker) for each in of_members}, spells)
        spoken_ids = {each.speaker_id for each in appearances}
        self.rosters = [self._by_member(roster, spoken_ids) for roster in rosters if roster]
        self.ids = {each: self._identify(each) for each in appearances}
        self.names = self._usual_names()

        labels = [
            Label(speaker_id, each.date, each.term, each.party)
            for each, speaker_id in self.ids.items()
            if speaker_id and each.party
        ]
        uses: Counter[str] = Counter()
        for each, count in appearances.items():
            uses[each.party or ""] += count
        spellings = [party for party in sorted(uses, key=lambda party: (-uses[party], party)) if party]
        self.parties = usual_party_names(spellings, labels, self.rosters, aliases)
        self.history = LabelHistory(labels)
        for roster in self.rosters:
            for own in roster.values():
                own[:] = [replace(spell, party=self.parties.get(spell.party or "")) for spell in own]

    def resolve(self, turn: Appearance) -> tuple[str | None, str | None, str | None, str]:
        """The turn's speaker_id, speaker, party and role. What is uncertain about them is added to `doubts`."""
        speaker_id = self.ids[turn]
        label = self.parties.get(turn.party or "")
        if speaker_id is None:
            return None, None, label, turn.role
        name = self.names.get(speaker_id, speaker_id)
        spells = [spell for roster in self.rosters for spell in roster.get(speaker_id, ())]
        role = Role.CHAIR if any(spell.presides and covers(spell, turn.date) for spell in spells) else turn.role
        party = self._party(turn, speaker_id, name, label)
        if party is None and role in (Role.MEMBER, Role.WRITTEN) and self.parties:
            self._doubt(turn, "no_party", name, "no label or roster gives a party")
        if turn.speaker and not turn.speaker_id and (near := self.members.near_matches.get(name_words(turn.speaker))):
            self._doubt(turn, "near_name", name, f"taken for the roster's {' '.join(near).title()}")
        return speaker_id, name, party, role

    def _party(self, turn: Appearance, speaker_id: str, name: str, label: str | None) -> str | None:
        listed = next(filter(None, (in_force(each.get(speaker_id, ()), turn.date) for each in self.rosters)), [])
        if len(listed) > 1:
            self._doubt(turn, "party_conflict", name, f"the roster gives {' and '.join(sorted(listed))} at once")
        if listed and label and label not in listed:
            self._doubt(turn, "party_conflict", name, f"labelled {label}, but the roster's {listed[0]} is used")
        if listed:
            return label if label in listed else listed[0]
        if label or turn.format == "table":  # a table's empty cell is the user's word that there is no party
            return label
        return self.parties.get(self.history.nearest(speaker_id, turn.date, turn.term) or "")

    def _identify(self, turn: Appearance) -> str | None:
        if turn.role == Role.GUEST and not turn.speaker_id:
            return turn.speaker and id_of_name(name_words(turn.speaker))
        found = self.members.candidates(turn.speaker_id, turn.speaker)
        if len(found) <= 1:
            return found[0] if found else None
        spells = [spell for roster in self.rosters for each in found for spell in roster.get(each, ())]
        sitting = [spell for spell in spells if covers(spell, turn.date)]
        of_party = [spell for spell in sitting if party_key(spell.party or "") == party_key(turn.party or "")]
        for fitting in ({spell.speaker_id for spell in sitting}, {spell.speaker_id for spell in of_party}):
            if len(fitting) == 1:
                return fitting.pop()
        self._doubt(turn, "unresolved", turn.speaker or "", f"could be {' or '.join(found)}")
        return id_of_name(name_words(turn.speaker or ""))

    def _by_member(self, spells: list[Spell], spoken_ids: set[str | None]) -> Roster:
        roster: Roster = defaultdict(list)
        for spell in spells:
            by_name = self.members.candidates(None, spell.speaker)
            is_own = spell.speaker_id in spoken_ids or spell.speaker_id in by_name or not by_name
            found = [spell.speaker_id] if spell.speaker_id and is_own else by_name
            if len(found) == 1:
                roster[found[0]].append(replace(spell, speaker_id=found[0]))
        return roster

    def _usual_names(self) -> dict[str, str]:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for turn, speaker_id in self.ids.items():
            if speaker_id and turn.speaker:
                spellings[speaker_id][turn.speaker] += self.appearances[turn]
        for roster in self.rosters:
            for speaker_id, spells in roster.items():
                spellings[speaker_id].update({spell.speaker: 0 for spell in spells if spell.speaker})
        return {speaker_id: usual_name(each) for speaker_id, each in spellings.items() if each}

    def _doubt(self, turn: Appearance, kind: str, subject: str, detail: str) -> None:
        self.doubts.turns[kind, subject, detail] += self.appearances[turn]
