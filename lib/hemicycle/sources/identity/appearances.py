"""What labels say of a house's speakers, once each is read beside all the others."""

import bisect
import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from hemicycle.sources.labels.names import Words, is_placeholder, party_key, plain_words
from hemicycle.sources.labels.parser import WEAK_JOINERS, Label, looks_like_party, parse_label
from hemicycle.sources.turns import Role

Doubts = Counter[tuple[str, str, str]]  # (kind, subject, detail) -> turns
_NEARLY_ALL = 0.9
_SOME = 0.3  # of the members whose labels have notes
_ENOUGH_NAMES = 20  # to show what a record's labels are like
_MOST_WORDS = 9  # in a name
_HOLDS_OFFICE = dt.timedelta(366)  # for so long after a label names its holder
_NO_LABEL = Label()


@dataclass(slots=True)
class Appearance:
    """All that decides a turn's member and party. Many turns share one, which the steps of `speakers` fill in."""

    speaker_id: str | None
    seat_id: str | None
    speaker: str | None
    date: dt.date | None
    term: str | None
    party: str | None
    role: str
    format: str
    house: str | None
    seat: str | None
    sex: str | None
    born: str | None
    side: str | None
    minister: str | None
    is_member: str | None
    has_party_cell: bool  # it is from a table that names some speakers' parties
    turns: int = 0
    label: Label = _NO_LABEL
    name: Words = ()  # the plain words of `speaker`, if that is one person's
    signers: str | None = None  # of a joint statement

    @property
    def day(self) -> dt.date:
        """For sorting: an unknown date comes first."""
        return self.date or dt.date.min


GIVEN = Appearance.__slots__[: Appearance.__slots__.index("turns")]


def read_labels(appearances: list[Appearance], listed_parties: Iterable[str], doubts: Doubts) -> None:
    """Leaves a bare name in `speaker`, and moves the chair, parties and seats in labels to their fields."""
    labels = {text: parse_label(text or "") for text in {each.speaker for each in appearances}}
    read = {text: (label, label.name, plain_words(label.name or "")) for text, label in labels.items()}
    for each in appearances:
        each.label, each.speaker, each.name = read[each.speaker]
        if each.speaker_id and is_placeholder(each.speaker_id):
            each.speaker_id = None
        # NA is also a party's name, and is reported.
        if each.party and is_placeholder(each.party) and not (each.party == "NA" and (each.name or each.speaker_id)):
            each.party = None
        if each.label.is_chair and each.role != Role.GUEST:
            each.role = Role.CHAIR
    _find_joint_statements(appearances, labels.values(), doubts)
    _drop_headings(appearances, doubts)
    _find_office_holders(appearances, doubts)
    _read_brackets(appearances, {party_key(party) for party in listed_parties})


def _find_joint_statements(appearances: list[Appearance], labels: Collection[Label], doubts: Doubts) -> None:
    """`Lee, Tarn` is two people only if each is better known alone. An id's usual label is always one person's."""
    alone: Counter[Words] = Counter()
    of_ids: dict[str, Counter[Words]] = defaultdict(Counter)
    for each in appearances:
        alone[each.name] += each.turns
        if each.speaker_id and each.name:
            of_ids[each.speaker_id][each.name] += each.turns
    # A page may show the wrong member beside a list, and that may be all that it has of them.
    fewest = 0 if all(each.format == "table" for each in appearances) else 2
    usual = {name for own in of_ids.values() for name, turns in own.items() if turns > max(fewest, own.total() / 2)}
    surnames = {plain_words(label.name)[-1:] for label in labels if label.name and not label.is_joint}
    if not fewest:  # Trinidad and Tobago, where neither speaks alone
        pairs = (
            plain_words(label.name or "") for label in labels if not label.has_title and "," not in (label.name or "")
        )
        usual |= {name for name in pairs if len(name) <= 4 and surnames.isdisjoint((word,) for word in name)}
    names = ((label, plain_words(label.name or "")) for label in labels)
    joint = {label for label, name in names if name not in usual and _is_list(label, alone[name], alone)}
    for each in appearances if joint else ():
        if each.label in joint:
            each.signers = each.label.as_listed
            doubts["joint", each.signers or "a long list", "it counts for its party, and for no member"] += each.turns
            each.speaker_id, each.seat_id, each.speaker, each.name = None, None, None, ()


def _is_list(label: Label, turns: int, alone: Counter[Words]) -> bool:
    """Whether it says so, or can be cut into names that have as many turns alone."""
    words = plain_words(label.as_listed or "")
    most = {0: 0}  # the most names that the words up to each place make
    for start in range(len(words) if not label.is_joint else 0):
        for end in range(start + 1, len(words) + 1) if start in most else ():
            is_joiner = start > 0 and words[start:end] in WEAK_JOINERS
            if is_joiner or alone[words[start:end]] >= turns:
                most[end] = max(most.get(end, 0), most[start] + (not is_joiner))
    return label.is_joint or (len(set(words)) > len(words) / 2 and most.get(len(words), 0) >= 3 - label.may_be_joint)


def _drop_headings(appearances: list[Appearance], doubts: Doubts) -> None:
    """Where all but a few speakers have a title, or a name of a few words, those few are a scraper's slips."""
    has_title: dict[Words, bool] = defaultdict(bool)
    for each in appearances:
        if each.name:
            has_title[each.name] |= each.label.has_title
    odd = {name for name in has_title if "".join(name).isdigit() or sum(len(word) > 1 for word in name) > _MOST_WORDS}
    odd = odd if len(odd) <= (1 - _NEARLY_ALL) * len(has_title) else set()
    if sum(has_title.values()) >= max(_ENOUGH_NAMES, _NEARLY_ALL * len(has_title)):
        known = {word for name, titled in has_title.items() if titled for word in name}
        known |= {each.name[-1] for each in appearances if each.name and each.role in (Role.GUEST, Role.CHAIR)}
        odd |= {name for name, titled in has_title.items() if not titled and name[-1] not in known}
    odd -= {each.name for each in appearances if each.speaker_id or each.party}
    for each in appearances:
        if each.name in odd:
            doubts["not_a_name", each.speaker or "", "it is unlike the other labels, so it is nobody's"] += each.turns
            each.speaker, each.name = None, ()


def _find_office_holders(appearances: list[Appearance], doubts: Doubts) -> None:
    """`The Prime Minister` alone is whoever was last named with that office."""
    holders: dict[Words, list[tuple[dt.date, str]]] = defaultdict(list)
    for each in appearances:
        if each.label.office and each.speaker:
            holders[_office(each)].append((each.day, each.speaker))
    for days in holders.values():
        days.sort()
    for each in appearances:
        if each.label.office and not (each.label.name or each.speaker_id or each.seat_id):
            days = holders[_office(each)]
            earlier = days[: bisect.bisect_right(days, each.day, key=lambda pair: pair[0])]
            if earlier and each.day - earlier[-1][0] <= _HOLDS_OFFICE:
                each.speaker, each.name = earlier[-1][1], plain_words(earlier[-1][1])
            else:
                each.speaker = each.label.office
                doubts["unresolved", each.label.office, "no label names its holder"] += each.turns


def _office(appearance: Appearance) -> Words:
    return tuple(word for word in plain_words(appearance.label.office or "") if word != "the")


def _read_brackets(appearances: list[Appearance], parties: set[str]) -> None:
    """A note is a party if it is one elsewhere, or, in a source that names none, if the labels show it to be."""
    given = {(each.format, each.party) for each in appearances if each.party}
    parties |= {party_key(party) for _, party in given}
    with_parties = {kind for kind, _ in given}
    noted = [each for each in appearances if each.label.notes and (each.name or each.signers)]
    shown = _parties_in_notes({(each.name, each.label.notes) for each in noted if each.format not in with_parties})
    for each in noted:
        notes = each.label.notes
        party = next((note for note in notes if party_key(note) in parties), None)
        party = party or (shown.get(notes) if each.format not in with_parties else None)
        each.party = each.party or party
        each.seat = each.seat or next((note for note in notes if note != party), None)


def _parties_in_notes(labels: set[tuple[Words, Words]]) -> dict[Words, str]:
    """From each name with its notes. Some are parties by their look or their numbers, and show where the others are."""
    bearers: dict[str, set[Words]] = defaultdict(set)
    for name, notes in labels:
        for note in notes:
            bearers[party_key(note)].add(name)
    members = len({name for name, _ in labels})

    def signs(note: str) -> tuple[bool, bool, int]:
        many = len(bearers[party_key(note)])
        return many >= max(2, members / 5), looks_like_party(note), many

    found = {notes: best for _, notes in labels if any(signs(best := max(notes, key=signs))[:2])}
    if len({name for name, notes in labels if notes in found}) < _SOME * members:
        return {}
    usual = Counter((len(notes), notes.index(found[notes]) - len(notes)) for _, notes in labels if notes in found)
    size, place = max(sorted(usual), key=usual.__getitem__, default=(0, 0))
    has_seats = any(size > 1 for size, _ in usual)  # so a note that stands alone may be a seat
    for _, notes in labels:
        if (
            notes not in found
            and len(notes) >= size
            and (len(notes) > 1 or not has_seats or signs(notes[place])[2] > 1)
        ):
            found[notes] = notes[place]
    return found
