"""One id and one name for each member, however labels and rosters spell them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from hemicycle.sources.identity.names import name_words
from hemicycle.sources.turns import Spell

Words = tuple[str, ...]


@dataclass
class Members:
    """Who is who. The source's own id goes first, then the name, then a name that only one roster entry fits."""

    ids: dict[Words, set[str]] = field(default_factory=lambda: defaultdict(set))
    near_matches: dict[Words, Words] = field(default_factory=dict)

    @classmethod
    def of(cls, labels: Iterable[tuple[str | None, str | None]], spells: list[Spell]) -> "Members":
        """`labels` holds the (id, name) pairs of members' turns."""
        members, spoken = cls(), set()
        for speaker_id, name in labels:
            if name:
                spoken.add(name_words(name))
                if speaker_id:
                    members.ids[name_words(name)].add(speaker_id)
        listed = {name_words(spell.speaker) for spell in spells if spell.speaker}
        labelled_by_id = set(members.ids)
        for spell in spells:
            # A roster's own numbering must not split a member whom the labels already number otherwise.
            if spell.speaker and spell.speaker_id and name_words(spell.speaker) not in labelled_by_id:
                members.ids[name_words(spell.speaker)].add(spell.speaker_id)
        by_surname = defaultdict(list)
        for words in listed - spoken:
            by_surname[words[-1]].append(words)
        fits = {
            words: [each for each in by_surname[words[-1]] if _may_be_one(words, each)] for words in spoken - listed
        }
        members.near_matches = {words: each[0] for words, each in fits.items() if len(each) == 1}
        return members

    def candidates(self, speaker_id: str | None, name: str | None) -> list[str]:
        """The ids that a label or roster entry may stand for: several if members share the name."""
        if speaker_id or not name:
            return [speaker_id] if speaker_id else []
        words = name_words(name)
        words = self.near_matches.get(words, words)
        return sorted(self.ids.get(words) or [id_of_name(words)])


def id_of_name(words: Words) -> str:
    """The id of a speaker whom no source numbers, from their `name_words`: `stephen-kinnock`."""
    return "-".join(words)


def usual_name(spellings: Counter[str]) -> str:
    """The commonest full name: a surname alone, or one in capitals, only if there is no other."""

    def rank(name: str) -> tuple[bool, bool, int]:
        return " " in name, not any(word.isupper() and len(word) > 2 for word in name.split()), spellings[name]

    return max(sorted(spellings), key=rank)


def _may_be_one(first: Words, second: Words) -> bool:
    """With one surname: `Chris` fits `Christopher`, and `William` fits `Aupito William`."""
    return any(
        min(len(one), len(other)) >= 3 and (one == other or _is_short_for(one, other) or _is_short_for(other, one))
        for one in first[:-1]
        for other in second[:-1]
        if one not in _NOT_GIVEN_NAMES
    )


def _is_short_for(short: str, long: str) -> bool:
    return long.startswith(short) and len(long) > len(short) + 1  # Paul is not Paula


_NOT_GIVEN_NAMES = {"van", "von", "der", "den", "del", "dos", "lord", "baroness"}
