"""Two members who have one name and no ids, and one member who may count as two."""

import datetime as dt
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable

from hemicycle.sources.identity.appearances import Appearance, Doubts
from hemicycle.sources.identity.names import Words, party_key, plain_words
from hemicycle.sources.identity.spellings import Use, alike_names, take_turns
from hemicycle.sources.tables.fields import year_of
from hemicycle.sources.turns import Role

Days = dict[str, set[dt.date]]
_MARKS: dict[str, Callable[[Appearance], str]] = {
    "year of birth": lambda each: str(year_of(each.born) or ""),
    "seat": lambda each: "-".join(plain_words(each.seat or "")),
    "party": lambda each: party_key(each.party or ""),
}


def split_namesakes(by_name: dict[str, list[Appearance]], doubts: Doubts) -> None:
    """Adds to the id what tells them apart: two years of birth, or two seats or parties that are held side by side."""
    marks = {speaker_id: {kind: _days(own, kind) for kind in _MARKS} for speaker_id, own in by_name.items()}
    spellings = _spellings_of_parties([own["party"] for own in marks.values()])
    for speaker_id, own in by_name.items():
        births, seats, parties = marks[speaker_id].values()
        two_parties = [pair for pair in itertools.combinations(sorted(parties), 2) if pair not in spellings]
        two_seats = [pair for pair in itertools.combinations(seats, 2) if not _are_one_seat(*pair)]
        on_one_day = [day for one, other in two_parties for day in parties[one] & parties[other]]
        if len(births) > 1:
            kind = "year of birth"
        elif any(take_turns(parties[one], parties[other]) for one, other in two_parties):
            kind = "party"
        elif any(
            take_turns(seats[one], seats[other]) or seats[one] & seats[other] & set(on_one_day)
            for one, other in two_seats
        ):
            kind = "seat"
        else:
            if on_one_day:
                detail = f"in two parties on {min(on_one_day)}, and counted as one member"
                doubts["namesakes", own[0].speaker or "", detail] += sum(each.turns for each in own)
            continue
        name = min(each.speaker or "" for each in own)
        for each in own:
            each.speaker_id = "-".join(filter(None, [speaker_id, _MARKS[kind](each)]))
            doubts["namesakes", name, f"counted as several members, told apart by {kind}"] += each.turns


def report_splits(appearances: list[Appearance], names: dict[str, str], numbered: set[str], doubts: Doubts) -> None:
    """Ids that may be one member's: with alike names, unless both are `numbered`; or with one name, never together."""
    uses: dict[str, Use] = defaultdict(Use)
    for each in appearances:
        if each.speaker_id in names and each.role != Role.GUEST:
            uses[each.speaker_id].add(each)
    bearers: dict[Words, list[str]] = defaultdict(list)
    for speaker_id in sorted(uses):
        bearers[plain_words(names[speaker_id])].append(speaker_id)
    pairs = {
        (one, other)
        for name, ids in bearers.items()
        for one, other in itertools.combinations(ids, 2)
        if len(name) > 1 and not uses[one].days & uses[other].days and not take_turns(uses[one].days, uses[other].days)
    }
    pairs |= {
        (one, other)
        for first, second in alike_names(bearers)
        for one, other in itertools.product(bearers[first], bearers[second])
        if not {one, other} <= numbered
    }
    for one, other in pairs:
        if uses[one].may_share_party(uses[other]) and uses[one].days_from(uses[other]) <= 5 * 366:
            detail = f"{one} may be the same member as {other} ({names[other]})"
            doubts["split_member", names[one], detail] = min(uses[one].turns, uses[other].turns)


def _days(appearances: list[Appearance], kind: str) -> Days:
    days: Days = defaultdict(set)
    for each in appearances:
        if (each.born or each.seat or each.party) and (mark := _MARKS[kind](each)):
            days[mark].add(each.day)
    return days


def _are_one_seat(one: str, other: str) -> bool:
    first, second = set(one.split("-")), set(other.split("-"))
    return first <= second or second <= first


def _spellings_of_parties(members: list[Days]) -> set[tuple[str, ...]]:
    """Pairs that so many members have both of that they are no sign of namesakes, as with `Lab` and `Labour`."""
    sizes = Counter(party for own in members for party in own)
    both = Counter(pair for own in members for pair in itertools.combinations(sorted(own), 2))
    return {pair for pair, count in both.items() if count >= max(2, min(map(sizes.__getitem__, pair)) / 4)}
