"""Which spellings of a name are one person's, and which only may be."""

import datetime as dt
import difflib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from hemicycle.sources.identity.appearances import Appearance
from hemicycle.sources.labels.names import Words, party_key, plain_words
from hemicycle.sources.labels.vocabulary import TELL_APART
from hemicycle.sources.tables.fields import sex_key, year_of
from hemicycle.sources.turns import Role

_NOT_GIVEN_NAMES = {"van", "von", "der", "den", "del", "dos", "lord", "baroness"}
_TELL_APART = set(TELL_APART.split())
_ALIKE = 0.8
TURN_ABOUT = 4  # changes from one to the other and back, which show two things going on side by side


@dataclass
class Use:
    """When and how a name or an id occurs, in turns or in a roster."""

    days: set[dt.date] = field(default_factory=set)
    parties: set[str] = field(default_factory=set)
    turns: int = 0
    is_guest: bool = True  # in all its turns
    spelt: str = ""
    traits: set[tuple[str, object]] = field(default_factory=set)  # its sexes and years of birth

    def days_from(self, other: "Use") -> int:
        """Between the two spans; 0 if they overlap, or if either has no dates."""
        if not self.days or not other.days:
            return 0
        return max((min(self.days) - max(other.days)).days, (min(other.days) - max(self.days)).days, 0)

    def may_be(self, other: "Use") -> bool:
        """Unless each has a party, a sex or a year of birth, and they have none in common."""
        both = {kind for kind, _ in self.traits} & {kind for kind, _ in other.traits}
        shares_party = not self.parties or not other.parties or bool(self.parties & other.parties)
        return shares_party and both == {kind for kind, _ in self.traits & other.traits}


def uses_of(appearances: Iterable[Appearance], by: str) -> dict[Any, Use]:
    """By the values that they have in a field."""
    groups = defaultdict(list)
    for each in filter(key := attrgetter(by), appearances):
        groups[key(each)].append(each)
    return {value: _use(own) for value, own in groups.items()}


def _use(appearances: list[Appearance]) -> Use:
    days, parties, roles, spellings, sexes, births = (
        set(map(attrgetter(name), appearances)) - {None} for name in ("date", "party", "role", "speaker", "sex", "born")
    )
    traits: set[tuple[str, object]] = {("sex", key) for key in map(sex_key, sexes) if key in ("F", "M")}
    traits |= {("born", year) for year in map(year_of, births) if year}
    turns = sum(map(attrgetter("turns"), appearances))
    return Use(days, set(map(party_key, parties)), turns, roles == {Role.GUEST}, max(spellings, default=""), traits)


def take_turns(first: set[dt.date], second: set[dt.date]) -> bool:
    """Whether the two go on side by side, and do not follow one another."""
    if len(first & second) > 1:
        return True
    which = [side for _, side in sorted([*((day, 0) for day in first), *((day, 1) for day in second)])]
    return sum(one != other for one, other in itertools.pairwise(which)) >= TURN_ABOUT


def fuller_names(
    open_names: Iterable[Words], spoken: dict[Words, Use], listed: dict[Words, Use], ids: dict[Words, set[str]]
) -> dict[Words, Words]:
    """For each of `open_names` that fits just one person, their usual name. `listed` are the rosters' names."""
    uses, having = listed | spoken, defaultdict(list)
    for name in sorted(uses):
        for word in {*name, "".join(name)}:
            having[word].append(name)

    def rank(name: Words) -> tuple[object, ...]:
        return len(name), name in ids or name in listed, len("".join(name)), uses[name].turns, name

    same: dict[Words, Words] = {}
    for name in sorted(open_names, key=rank, reverse=True):
        fitting = [
            same.get(other, other)
            for other in {*having[name[-1]], *having["".join(name)]}
            if other != name
            and (
                (rank(other) > rank(name) and _is_short_form(name, other, uses))
                or (other not in spoken and other[-1] == name[-1] and _share_given_name(name, other))
            )
        ]
        if len({frozenset(ids.get(other, [other])) for other in fitting}) == 1:
            same[name] = max(fitting, key=rank)
    groups: dict[Words, list[Words]] = defaultdict(list)
    for name, fullest in same.items():
        groups[fullest].append(name)
    for fullest, names in groups.items():
        if fullest not in ids and fullest not in listed:  # so that one stray label gives no member another id
            usual = max([fullest, *names], key=lambda name: (len(name) > 1, uses[name].turns, rank(name)))
            same |= dict.fromkeys([fullest, *names], usual)
    return same


def alike_names(names: Iterable[Words]) -> Iterator[tuple[Words, Words]]:
    """Pairs that differ by one word: one that is misspelt, shortened, or there in only one of them."""
    blocks: dict[Words, list[tuple[Words, str]]] = defaultdict(list)
    for name in sorted(names):
        blocks[name].append((name, ""))
        for place, word in enumerate(name if len(name) > 1 else ()):
            if word.isalpha():
                blocks[name[:place] + name[place + 1 :]].append((name, word))
    for block in blocks.values():
        by_initial = itertools.groupby(sorted(block, key=lambda pair: pair[1]), lambda pair: pair[1][:1])
        groups = {initial: list(own) for initial, own in by_initial}
        yield from ((whole, name) for whole, _ in groups.get("", ()) for name, word in block if word)
        for (first, one), (second, other) in (
            pair for own in groups.values() for pair in itertools.combinations(own, 2)
        ):
            if first != second and _are_alike(one, other):
                yield first, second


def usual_name(spellings: Counter[str]) -> str:
    """The commonest full name that has a word of the very commonest; one in capitals only if there is no other."""
    commonest = set(plain_words(max(sorted(spellings), key=spellings.__getitem__)))

    def rank(name: str) -> tuple[bool, bool, bool, int]:
        in_capitals = any(len(word) > 2 and word[2:].isupper() for word in name.split())
        is_in_case = not in_capitals and not name.islower()
        return bool(commonest & set(plain_words(name))), " " in name, is_in_case, spellings[name]

    return max(sorted(spellings), key=rank)


def _is_short_form(short: Words, full: Words, uses: dict[Words, Use]) -> bool:
    """`Lee`, `A Lee`, `Lee Ann` and `Ann Lee` for `Ann Lee Wei`, in the same years and party."""
    one, other = uses[short], uses[full]
    if "".join(short) == "".join(full):  # a space was lost
        return True
    turned = [short[place:] + short[:place] for place in range(1, len(short))]
    orders = [short, *(each for each in turned if (each[0], each[-1]) == (full[0], full[-1]))]
    found = (_left_over(each, full) for each in orders)
    if (left := next((each for each in found if each is not None), None)) is None or len(left) > 3:
        return False
    if _TELL_APART.intersection(left) or any(map(str.isdigit, left)) or not one.may_be(other):
        return False
    if len(short) == 1 or full[-len(short) :] == short:  # a surname alone
        barrels = [plain_words(word) for word in other.spelt.split() if "-" in word]
        is_half = any(pair == full[-len(short) - 1 :][:2] for words in barrels for pair in itertools.pairwise(words))
        is_surname = full[-len(short) :] == short and not short[0].isdigit() and not is_half
        return is_surname and one.is_guest == other.is_guest and one.days_from(other) <= 366
    # A record that has both `David Davies` and `David T C Davies` means to tell them apart.
    by_initials = left and all(len(word) == 1 for word in left) and short[-1] == full[-1]
    return one.days_from(other) <= 4 * 366 and not (
        by_initials and (len(short) > 2 or take_turns(one.days, other.days))
    )


def _left_over(short: Words, full: Words) -> list[str] | None:
    """The other words of `full`, if it has those of `short` or their initials in order, with its first or its last."""
    places: list[int] = []
    for word in short:
        later = range(places[-1] + 1 if places else 0, len(full))
        found = [each for each in later if full[each] == word or (word.isalpha() and full[each][0] == word)]
        if not found:
            return None
        places.append(found[0] if len(places) < len(short) - 1 else found[-1])
    is_at_an_end = places[0] == 0 or places[-1] == len(full) - 1
    return [word for place, word in enumerate(full) if place not in places] if is_at_an_end else None


def _share_given_name(first: Words, second: Words) -> bool:
    """With one surname: `Chris` fits `Christopher`, and `William` fits `Aupito William`."""
    return any(
        min(len(one), len(other)) >= 3 and (one == other or _is_short_for(one, other) or _is_short_for(other, one))
        for one in first[:-1]
        for other in second[:-1]
        if one not in _NOT_GIVEN_NAMES
    )


def _is_short_for(short: str, long: str) -> bool:
    return long.startswith(short) and len(long) > len(short) + 1  # Paul is not Paula


def _are_alike(one: str, other: str) -> bool:
    is_cut = _is_short_for(one, other) or _is_short_for(other, one)
    return is_cut or (min(len(one), len(other)) > 3 and difflib.SequenceMatcher(None, one, other).ratio() >= _ALIKE)
