"""The one parser of speakers' labels: `The Minister for Health (Dr Ann Lee)`, `LEE, Ann (Green—Northport):`."""

import itertools
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from hemicycle.sources.labels import vocabulary
from hemicycle.sources.labels.names import Words, is_placeholder, plain_words


class Label(NamedTuple):
    """What a label says. It is nobody's if it has no name, or is joint."""

    name: str | None = None  # given names first, without titles
    is_chair: bool = False
    office: str | None = None
    is_minister: bool = False
    is_joint: bool = False  # a list of names
    may_be_joint: bool = False  # as `Lee, Tarn` and `Ribeiro e Castro` may
    notes: tuple[str, ...] = ()  # seats and parties, from its brackets
    has_title: bool = False
    as_listed: str | None = None  # its names in their own order


def _any_of(*lists: str) -> str:
    entries = {" ".join(plain_words(entry.replace("_", " "))) for each in lists for entry in each.split()}
    return f"(?:{'|'.join(sorted(entries, key=lambda entry: (-len(entry), entry)))})"


# The patterns are matched against a label's plain words, each followed by a space.
_TITLES = rf"(?:(?:{_any_of(vocabulary.ARTICLES)} )?{_any_of(vocabulary.TITLES)} |the |m (?=\w\w+ \w))*"
_RANK, _HOUSE = _any_of(vocabulary.RANKS), _any_of(vocabulary.AFTER_CHAIRS)
_OPENING = rf"(?:{_any_of(vocabulary.TITLES, vocabulary.ARTICLES, 'pan m')} |\d )*(?:{_RANK} ?){{0,4}}"
_CHAIR_WORD = _any_of(vocabulary.CHAIRS)
_MINISTER = rf"(?:\w{{0,25}}(?:minister(?:in|n|en)?|kanzler(?:in)?|radherra)|{_any_of(vocabulary.MINISTERS)})"
_PREMIER = rf"{_CHAIR_WORD} (?:{_HOUSE} )*{_any_of(vocabulary.GOVERNMENTS)}"
_OFFICE_WORD = rf"(?:{_PREMIER}|{_MINISTER}|{_CHAIR_WORD}|{_any_of(vocabulary.OFFICES)})"
_BEFORE_OFFICE = rf"{_OPENING}(?:(?:{_any_of(vocabulary.BEFORE_OFFICES)}|{_RANK}) )*"

_TITLED = re.compile(_TITLES)
_CHAIR = re.compile(rf"{_OPENING}(?:{_HOUSE} ){{0,3}}?(?:{_RANK} ?){{0,3}}{_CHAIR_WORD} (?P<house>(?:{_HOUSE} )*)")
_OFFICE = re.compile(rf"{_BEFORE_OFFICE}(?:{_OFFICE_WORD} )+(?:(?:y|a|e|et|und) {_OFFICE_WORD} )*")
_HAS_OFFICE = re.compile(rf"(?<!\S){_OFFICE_WORD} ")
_IS_MINISTER = re.compile(rf"{_BEFORE_OFFICE}(?:{_PREMIER}|{_MINISTER}) ")
_OF = re.compile(rf"{_any_of(vocabulary.PREPOSITIONS)} ")
_PARTICLE = _any_of(vocabulary.PARTICLES)
_NO_NAME = re.compile(rf"(?:(?:{_PARTICLE} )*(?!{_PARTICLE} )\w+ )*")  # all but the particles at the end
_ENDS_IN_POST = re.compile(rf"(?:\w+ ){{2,}}{_MINISTER} ")
_NO_ONE = rf"(?:{_any_of(vocabulary.NOBODY)} )+(?:{_any_of(vocabulary.AFTER_NOBODY)} )*"
_NOBODY = re.compile(rf"(?:{_any_of(vocabulary.BEFORE_NOBODY)} )*{_TITLES}(?:{_NO_ONE})?")
_LETTERS_AFTER = re.compile(rf"(?:{_any_of(vocabulary.AFTER_NAMES)} )+")
_PARTY_WORD = re.compile(rf"(?<!\S){_any_of(vocabulary.PARTY_WORDS)} ")
_JOINERS, WEAK_JOINERS = (
    {plain_words(word) for word in each.split()} for each in (vocabulary.JOINERS, vocabulary.WEAK_JOINERS)
)
_COMMITTEE = re.compile(rf"{_any_of(vocabulary.COMMITTEES)} ")

_NUMBERING = re.compile(r"^(?:\d+[.)]|anf\.? ?\d+) ?(?=[^\W\d])", re.I)  # of a question, or a Swedish speech
_ON_BEHALF = re.compile(r" (?:on behalf of|au nom d[eu]|im Namen de[rs]|namens) ", re.I)
_STRAY = ' \t.,;:–—−‒-‐‑()[]*•"“”!?/'
_LONGEST = 400  # characters; what is longer is no label


@lru_cache(maxsize=2**16)
def parse_label(label: str) -> Label:
    """Spacing has no say in what it finds. Case has only where nothing else parts a name from a portfolio or party."""
    text = " ".join(unicodedata.normalize("NFC", label).replace("\ufeff", "").split())
    if len(text) > _LONGEST and len(text := text.partition(":")[0]) > _LONGEST:
        return Label(is_joint=text.count(",") > 2)
    if is_placeholder(text):
        return Label()
    if re.fullmatch("[A-Z]{2,3}", text):  # a code, though SEN and COL are titles too
        return Label(text, as_listed=text)
    text = re.sub(_NUMBERING, "", re.sub(r"\.(?=[^\W\d]{2})", ". ", text))
    outside, brackets = _without_brackets(_ON_BEHALF.split(text)[0] or text)
    head, *rest = [piece for each in re.split(r",|;| [–—−-] ", outside) if (piece := each.strip(_STRAY))] or [""]
    if presiding := re.fullmatch("(.+) in the chair", head, re.I):
        head, brackets = presiding[1], [*brackets, "chair"]
    of_chair = None if _COMMITTEE.search(_plain(" ".join(rest))) else _of_chair(head, brackets)
    return of_chair or _of_office(head, rest, brackets) or _of_names(head, rest, brackets)


def is_chair(label: str) -> bool:
    """`Mdm Deputy Speaker`, `The CHAIRPERSON (Eric Roy)`, `Vizepräsidentin Ann Lee`, or a role such as `talman`."""
    return parse_label(label).is_chair


def name_words(label: str) -> Words:
    """Given names first, without case, accents or titles: `Kinnock, Stephen` is `Mr STEPHEN KINNOCK (Aberavon)`."""
    return plain_words(parse_label(label).name or label) or (label,)


def looks_like_party(note: str) -> bool:
    """Whether it has a word such as `Party` or `Liberal`, or is an abbreviation, such as `CDU/CSU` or `PvdA`."""
    return bool(_PARTY_WORD.search(_plain(note))) or all(
        len(word) <= 5 and word[0].isupper() and word[-1].isupper() for word in re.findall(r"[^\W\d]+", note) or [" "]
    )


def _plain(text: str) -> str:
    return "".join(f"{word} " for word in plain_words(text.replace("'", " ").replace("’", " ")))


def _after(text: str, opening: str) -> str:
    """`text` as it is spelt, less the whole words whose plain form is within `opening`."""
    words, left = text.split(), opening.count(" ")
    while words and (size := _plain(words[0]).count(" ")) <= left:
        words, left = words[1:], left - size
    return " ".join(words)


def _without_brackets(text: str) -> tuple[str, list[str]]:
    """A label wholly in brackets is the label. What follows a bracket and a comma counts as one more bracket."""
    outside, depth = "", 0
    brackets: list[str] = []
    for place, letter in enumerate(text):
        if letter in "([" and not depth:
            brackets.append("")
        elif not depth and letter == "," and brackets and text[:place].rstrip()[-1] in ")]":
            brackets.append(text[place:])
            break
        depth = max(0, depth + (letter in "([") - (letter in ")]"))
        if depth:
            brackets[-1] += letter
        else:
            outside += " " if letter in ")]" else letter
    if len(brackets) == 1 and not outside.strip(_STRAY):
        return _without_brackets(brackets[0][1:])
    return " ".join(outside.split()), [own for each in brackets if (own := each.strip(_STRAY))]


def _of_chair(head: str, brackets: list[str]) -> Label | None:
    plain = _plain(head)
    if not (found := _CHAIR.match(plain)) or _IS_MINISTER.match(plain):
        return None
    rest, house = plain[found.end() :], found["house"]
    if not rest:
        return Label(_holder(brackets, least=1), is_chair=True)
    # `Speaker 2` is a transcriber's, `President Lee` a head of state, and `President of the Council` another office.
    is_other = rest[0].isdigit() or plain.startswith(("president ", "vice president ")) or _OF.match(house + rest)
    if is_other or house.startswith(("de la ", "del ", "der ", "van de ")):
        return None
    name = _after(head, plain[: found.start("house")] + _NO_NAME.match(house)[0])  # type: ignore[index]
    return Label(None if _CHAIR.fullmatch(_plain(name)) else _name(name), is_chair=True)


def _of_office(head: str, rest: list[str], brackets: list[str]) -> Label | None:
    plain = _plain(head)
    found = _OFFICE.match(plain)
    if not found or plain[found.end() : found.end() + 1].isdigit():
        return None
    office, name = ", ".join([head, *rest]), _after(head, found[0])
    if not name or _OF.match(_plain(name)) or _plain(name).startswith(("de la ", "del ", "der ", "van de ")):
        # In `Minister for Health Dr Ann Lee`, only the title shows where the name starts.
        words = office.split()
        ends = (" ".join(words[place:]) for place in range(2, len(words) - 1))
        name = next((end for end in ends if _has_title(end) and not _HAS_OFFICE.search(_plain(end))), "")
    else:
        name = _without_portfolio(name)
    # What follows the office in `Ministra de Hacienda (Ana Lee)` is no name, as it is in `Minister De Lee (CDA)`.
    may_be_portfolio = re.match(rf"{_PARTICLE} |$", _plain(name))
    holder = _holder(brackets, least=2) if may_be_portfolio or any(map(_has_title, brackets)) else None
    office = office if holder or not name else office.removesuffix(name).strip(_STRAY)
    notes = _notes([each for each in brackets if not holder or _name(each) != holder])
    is_minister = bool(_IS_MINISTER.match(plain))
    return Label(holder or _name(name.partition(",")[0]), False, office, is_minister, notes=notes, has_title=True)


def _without_portfolio(text: str) -> str:
    """In `vnitra ČR Jan Lee`, only the capitals show where the name starts."""
    words = text.split()
    if words[0].islower() and not re.match(f"{_PARTICLE} ", _plain(text)):
        return " ".join(itertools.dropwhile(lambda word: word.islower() or len(word) <= 2, words)) or text
    return text


def _of_names(head: str, rest: list[str], brackets: list[str]) -> Label:
    if _ENDS_IN_POST.fullmatch(_plain(head)):  # as in Hungarian: `Lee Anna igazságügyi miniszter`
        name = " ".join(itertools.takewhile(lambda word: not word.islower(), head.split()[:-1])) or head
        head, brackets = name, [*brackets, head.split()[-1]]
    pieces = [head]
    for place, piece in enumerate(rest):
        plain = _plain(piece)
        is_party = " " in head and not head.isupper() and looks_like_party(piece) and " " not in piece
        if plain.strip() in vocabulary.GENERATIONS.split():
            pieces[-1] += f" {piece}"
        elif _OFFICE.match(plain) or is_party:
            brackets = [*brackets, ", ".join(rest[place:])]
            break
        elif not _TITLED.fullmatch(plain) and not _LETTERS_AFTER.fullmatch(plain):
            pieces.append(piece)
    offices = [each for each in brackets if _OFFICE.match(_plain(each))]
    said = Label(
        is_chair=any(_of_chair(each, []) == Label(is_chair=True) for each in brackets),
        office=offices[0] if offices else None,
        is_minister=any(_IS_MINISTER.match(_plain(each)) for each in offices),
        notes=_notes(brackets),
        has_title=any(map(_has_title, pieces)),
        as_listed=", ".join(pieces),
    )
    words = " , ".join(pieces).split()
    own = [plain_words(word) for word in words]
    before_seat = own[: own.index(("of",))] if ("of",) in own else own  # the Bishop of Bath and Wells is one
    joins_full_names = ("und",) in own[2:-2] and ("zu",) not in own  # unlike Thun und Hohenstein
    if len(pieces) > 2 or _JOINERS.intersection(before_seat[1:-1]) or "&" in words[1:-1] or joins_full_names:
        return said._replace(name=said.as_listed, is_joint=True)
    may_be_joint = "," in words or not WEAK_JOINERS.isdisjoint(own[1:-1])
    return said._replace(
        name=_name(" ".join(map(_untitled, dict.fromkeys(reversed(pieces))))), may_be_joint=may_be_joint
    )


def _has_title(text: str) -> bool:
    found = _TITLED.match(_plain(text))
    return bool(found and found[0].replace("the ", ""))


def _untitled(text: str) -> str:
    """`Deputy 7` keeps its title, which is all the name that it has."""
    found = _TITLED.match(_plain(text))
    rest = _after(text, found[0] if found else "")
    return " ".join(text.split()[-2:]) if rest.isdigit() else rest


def _name(text: str) -> str | None:
    if _NOBODY.fullmatch(_plain(text)):
        return None
    words = _untitled(text).split()
    while len(words) > 2 and _LETTERS_AFTER.fullmatch(_plain(words[-1])):
        words.pop()
    return " ".join(words).strip(_STRAY) or None


def _holder(brackets: list[str], least: int) -> str | None:
    """The name in the first bracket that has a title, or else `least` words that are no office or party."""
    for each in brackets:
        plain = _plain(each)
        is_name = len(each.split()) >= least and not _PARTY_WORD.search(plain)
        if not _HAS_OFFICE.search(plain) and not _OF.match(plain) and (_has_title(each) or is_name):
            return parse_label(each).name
    return None


def _notes(brackets: list[str]) -> tuple[str, ...]:
    parts = [part for each in brackets for part in re.split(r"[—–]| - ", each)]
    parts = [part for part in parts if not _HAS_OFFICE.search(_plain(part)) and not _OF.match(_plain(part))]
    notes = [note.strip(_STRAY) for part in parts for note in re.split(r",|(?<=^[DRI])-(?=[A-Z])", part)]
    return tuple(note for note in notes if re.search(r"[^\W\d]", note))
