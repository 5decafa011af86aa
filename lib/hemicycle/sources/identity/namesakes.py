"""Two members who have one name and no ids, and one member who may count as two."""

import datetime as dt
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable
from operator import attrgetter

from hemicycle.sources.identity.appearances import Appearance, Doubts
from hemicycle.sources.identity.spellings import Use, alike_names, take_turns, uses_of
from hemicycle.sources.labels.names import Words, party_key, plain_words
from hemicycle.sources.tables.fields import sex_key, year_of
from hemicycle.sources.turns import Role

Days = dict[str, set[dt.date]]
_A_GENERATION = dt.timedelta(20 * 365)
# What may tell namesakes apart: the field, and its value as part of an id.
_MARKS: dict[str, tuple[str, Callable[[str], str]]] = {
    "year of birth": ("born", lambda cell: str(year_of(cell) or "")),
    "sex": ("sex", lambda cell: {"F": "f", "M": "m"}.get(sex_key(cell), "")),
    "house": ("house", lambda cell: "-".join(word for word in plain_words(cell) if word not in ("house", "of"))),
    "seat": ("seat", lambda cell: "-".join(plain_words(cell))),
    "party": ("party", party_key),
}


def split_namesakes(by_name: dict[str, list[Appearance]], doubts: Doubts) -> None:
    """Adds to the id what tells them apart: two years of birth, or two of anything else at the same time."""
    marks = {speaker_id: {kind: _days(own, kind) for kind in _MARKS} for speaker_id, own in by_name.items()}
    spellings = _spellings_of_parties([own["party"] for own in marks.values()])
    for speaker_id, own in by_name.items():
        kind, doubt = _difference(marks[speaker_id], spellings, sorted({each.date for each in own if each.date}))
        if not kind:
            if doubt:
                doubts["namesakes", own[0].speaker or "", f"{doubt}, yet counts as one member"] += sum(
                    each.turns for each in own
                )
            continue
        name, (field, mark_of) = min(each.speaker or "" for each in own), _MARKS[kind]
        for each in own:
            each.speaker_id = "-".join(filter(None, [speaker_id, mark_of(getattr(each, field) or "")]))
            doubts["namesakes", name, f"counted as several members, told apart by {kind}"] += each.turns


def report_splits(appearances: list[Appearance], names: dict[str, str], numbered: set[str], doubts: Doubts) -> None:
    """Ids that may be one member's: with alike names, unless both are `numbered`; or with one name, never together."""
    uses = uses_of((each for each in appearances if each.speaker_id in names and each.role != Role.GUEST), "speaker_id")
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
        if uses[one].may_be(uses[other]) and uses[one].days_from(uses[other]) <= 5 * 366:
            detail = f"{one} may be the same member as {other} ({names[other]})"
            doubts["split_member", names[one], detail] = min(uses[one].turns, uses[other].turns)


def _difference(marks: dict[str, Days], spellings: set[Words], days: list[dt.date]) -> tuple[str | None, str | None]:
    """The kind of mark that shows a name to be two people's, or else what suggests that it is."""
    if len(marks["year of birth"]) > 1:
        return "year of birth", None
    pairs = [
        (kind, own[one], own[other])
        for kind, own in marks.items()
        for one, other in itertools.combinations(sorted(own), 2)
        if ((one, other) not in spellings if kind == "party" else not _are_one_place(one, other))
    ]
    on_one_day = Counter(day for _, one, other in pairs for day in one & other)
    for kind, one, other in pairs:
        is_another_age = kind == "party" and Use(one).days_from(Use(other)) > _A_GENERATION.days
        if take_turns(one, other) or is_another_age or any(on_one_day[day] > 1 for day in one & other):
            return kind, None
    if both := [f"has a second {kind} on {min(one & other)}" for kind, one, other in pairs if one & other]:
        return None, both[0]
    if {"seat", "party"} <= {kind for kind, _, _ in pairs}:
        return None, "has two seats and two parties"
    gaps = [(one, other) for one, other in itertools.pairwise(days) if other - one > _A_GENERATION]
    return None, f"is silent from {gaps[0][0]} to {gaps[0][1]}" if gaps else None


def _days(appearances: list[Appearance], kind: str) -> Days:
    name, mark_of = _MARKS[kind]
    days: Days = defaultdict(set)
    for cell in set(map(attrgetter(name), appearances)) - {None}:
        if mark := mark_of(cell):
            days[mark].update(each.date or dt.date.min for each in appearances if getattr(each, name) == cell)
    return days


def _are_one_place(one: str, other: str) -> bool:
    first, second = set(one.split("-")), set(other.split("-"))
    return first <= second or second <= first


def _spellings_of_parties(members: list[Days]) -> set[tuple[str, ...]]:
    """Pairs that so many members have both of that they are no sign of namesakes, as with `Lab` and `Labour`."""
    sizes = Counter(party for own in members for party in own)
    both = Counter(pair for own in members for pair in itertools.combinations(sorted(own), 2))
    return {pair for pair, count in both.items() if count >= max(2, min(map(sizes.__getitem__, pair)) / 4)}
