"""A source's ids for speakers count only as far as each stands for one person."""

import datetime as dt
import itertools
from collections import Counter, defaultdict
from operator import attrgetter

from hemicycle.sources.identity.appearances import Appearance, Doubts
from hemicycle.sources.identity.rosters import facts_of
from hemicycle.sources.identity.spellings import take_turns, uses_of
from hemicycle.sources.labels.names import Words
from hemicycle.sources.turns import Spell

_MANY = 0.3  # of the names
_OWNS = 0.9  # of an id's turns, for one person to own it and the other names to be slips


def check_ids(appearances: list[Appearance], doubts: Doubts) -> None:
    """Takes away an id that a table gives to several people, and one that stands beside another member's name."""
    named = [each for each in appearances if each.speaker_id and each.name]
    names: dict[str | None, Counter[Words]] = defaultdict(Counter)
    for each in named:
        names[each.speaker_id][each.name] += each.turns
    usual = {speaker_id: max(sorted(own), key=own.__getitem__) for speaker_id, own in names.items()}
    taken = set(usual.values())
    strays = {
        speaker_id: {name for name in own if not _may_be_one(name, usual[speaker_id])}
        for speaker_id, own in names.items()
    }
    for each in named:
        own, others = names[each.speaker_id], strays[each.speaker_id]
        if not others:
            continue
        if each.format == "table" and sum(own[name] for name in others) > (1 - _OWNS) * own.total():
            detail = f"it has {len(own)} names, so they are told apart by name"
            doubts["shared_id", each.speaker_id or "", detail] += each.turns
            each.speaker_id = None
        elif each.name in others and each.name in taken:
            each.speaker_id = None


def join_serial_ids(appearances: list[Appearance], spells: list[Spell], doubts: Doubts) -> None:
    """A table that gives many members a new id from time to time numbers their seats. Each keeps their first."""
    listed = {spell.speaker_id for spell in spells}
    named = [each for each in appearances if each.speaker_id and each.format == "table" and len(each.name) > 1]
    ids: dict[Words, set[str]] = defaultdict(set)
    for name, speaker_id in set(map(attrgetter("name", "speaker_id"), named)):
        ids[name].add(speaker_id)
    several = {name: own for name, own in ids.items() if len(own) > 1 and not own & listed}
    uses = uses_of((each for each in named if each.name in several), "speaker_id")
    firsts = {}
    for name, own in several.items():
        serial = sorted(own, key=lambda each: (min(uses[each].days, default=dt.date.min), each))
        pairs = [(uses[one], uses[other]) for one, other in itertools.pairwise(serial)]
        if all(one.days_from(other) and one.may_be(other) for one, other in pairs):
            firsts[name] = serial[0]
    if len(firsts) >= _MANY * len(ids) and sum(len(several[name]) for name in firsts) > 2:
        for each in (each for each in named if each.name in firsts):
            each.speaker_id = firsts[each.name]
            doubts["serial_ids", each.speaker or "", f"counted as one, under {each.speaker_id}"] += each.turns


def persons_for_seats(appearances: list[Appearance], spells: list[Spell]) -> None:
    """A seat's id leads to its holder through the roster. Else the name does, unless two of that name sit at once."""
    seated = [each for each in appearances if each.seat_id and not each.speaker_id]
    if not seated:
        return
    holders = {facts_of(spell).get("seat_id", spell.speaker_id): spell.speaker_id for spell in spells}
    seats: dict[Words, dict[str | None, list[Appearance]]] = defaultdict(lambda: defaultdict(list))
    for each in seated:
        each.speaker_id = holders.get(each.seat_id)
        if not each.speaker_id:
            seats[each.name][each.seat_id].append(each)
    for name, own in seats.items():
        days = [{each.day for each in turns} for turns in own.values()]
        if not name or any(one & other or take_turns(one, other) for one, other in itertools.combinations(days, 2)):
            for each in itertools.chain(*own.values()):
                each.speaker_id = each.seat_id


def _may_be_one(first: Words, second: Words) -> bool:
    """A marriage or a typing slip leaves a word, and a number tells `Member 1` from `Member 2`."""
    numbers = [[word for word in name if word.isdigit()] for name in (first, second)]
    is_other_script = "".join(first).isascii() != "".join(second).isascii()
    shared = {word[:4] for word in first} & {word[:4] for word in second}
    return numbers[0] == numbers[1] and (is_other_script or bool(shared))
