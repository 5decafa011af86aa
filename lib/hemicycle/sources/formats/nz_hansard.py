"""New Zealand's Hansard as web pages: one for each debate, and one more for each oral question."""

import datetime as dt
import re
from collections import Counter

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.sources.labels.parser import name_words, parse_label
from hemicycle.sources.markup import Element, meta_of, parse_html, raw_text, text_of, tidy
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Role, Spell, Turn, stating

NAME = "nz-hansard"
VERSION = 2
_LABELLED = re.compile(r"Speech|Inter(jection|vention)|(Subs|Sup)(Question|Answer)|Continue\w+")
_NOTE = re.compile(r"\[\s*(?:Interruption|Authorised |An interpretation|Subsequent authorised)[^\]]*\]\.?")
_REST_OF_LABEL = re.compile(r"(\s*\([^)]*\))?(?:\s*(?:on behalf of|to)\b[^:]{0,250}:|\s*:)?\s*")
_ON_BEHALF = re.compile(r"[^:]{0,200}? on behalf of ([^:()]{3,80}\([^()]*\))")
_VOTES = re.compile(r"([^;:\d]+?) (\d+)\s*(?:[;.(]|$)")
_PARLIAMENT = "NZ"


def recognises(head: str) -> bool:
    """Whether the page has the New Zealand government's `NZGLS` metadata."""
    return "NZGLS." in head


def read(data: bytes, name: str) -> Record:
    """A turn for each labelled paragraph and those that go on from it, up to a heading or a vote.

    Each oral question is a `sitting` of its own, so that its two published copies count once. Raises HemicycleError if
    the page has no Hansard identifier or no text.
    """
    page = parse_html(data)
    meta = meta_of(page)
    # DC.Date is the day on which the sitting began, which under urgency is not the day of the speech.
    identifier = re.match(r"(\d+)Hans([A-Z])_(\d{8})", meta.get("nzgls.identifier", ""))
    body = page.find(".//div[@class='copy']")
    if not identifier or body is None:
        raise HemicycleError("the page has no Hansard identifier or no text")
    date, debate = iso_date(identifier[3]), tidy(meta.get("dc.title", "")) or None
    version = "0" if identifier[2] == "Q" else "1" if "[Advance Copy" in text_of(body.find(".//p")) else "2"
    # A debate is sometimes published again under a new identifier, but its title and time stay.
    time = next((a.get("name") for a in body.iter("a") if a.get("name", "").startswith("time_")), None)
    sitting = f"NZ-{date}-{key_of(debate, time or meta['nzgls.identifier'])[:6]}"

    turns: list[Turn] = []
    texts: list[list[str]] = []
    spells = _seats(body, date)
    is_open = False
    for element in body.iter("p", "h1", "h2", "h3", "h4", "ul", "div"):
        kind = element.get("class", "")
        if element.tag == "div":
            is_open &= not kind.endswith("Vote")
        elif element.tag != "p":  # a heading or a result: whatever follows is no longer the speech
            is_open = False
            debate = text_of(element) if kind.lower().startswith("qsubject") else debate
        elif _LABELLED.fullmatch(kind) and (turn := _turn(element, kind)):
            if kind == "SubsQuestion":  # published twice, so each question is a unit of its own
                number = re.match(r"\d*", text_of(element))
                asker = "-".join(name_words(turn.speaker or ""))
                sitting = f"NZ-{date}-Q{number[0] if number else ''}-{asker}"
                spells += _absent_asker(text_of(element), date, identifier[1])
            turn.date, turn.term, turn.debate = date, identifier[1], debate
            turn.sitting, turn.version = sitting, version
            turn.parliament = _PARLIAMENT
            turns.append(turn)
            texts.append([turn.text or ""])
            is_open = True
        elif is_open and (kind == "a" or _LABELLED.fullmatch(kind)):
            texts[-1].append(text_of(element))
    for turn, paragraphs in zip(turns, texts, strict=True):
        turn.text = "\n".join(
            filter(None, (tidy(_NOTE.sub(" ", each)) if "[" in each else each for each in paragraphs))
        )
    return Record(turns, spells)


def _turn(paragraph: Element, kind: str) -> Turn | None:
    """None if the paragraph does not open with a label in bold."""
    if (paragraph.text or "").strip():
        return None
    bold = ""
    for part in paragraph:  # the label is often in several pieces, even within a name
        if part.tag not in ("a", "strong", "b"):
            break
        bold += raw_text(part)
        if (part.tail or "").strip() or ":" in bold:
            break
        bold += part.tail or ""
    label = tidy(bold.partition(":")[0])
    if not re.search(r"[^\W\d]", label):
        return None
    after = text_of(paragraph)[len(label) :]
    rest = _REST_OF_LABEL.match(after)
    assert rest is not None  # every part of the pattern is optional
    label = re.sub(r"^\d+\.?\s*", "", label) + (rest[1] or "")
    who = parse_label(label)
    role = Role.CHAIR if who.is_chair else Role.MEMBER if who.name else Role.GUEST
    party = next(iter(who.notes), None)  # `National—Napier` or `Co-Leader—Green`; a portfolio is no note
    return Turn(after[rest.end() :], speaker=label, party=party, role=role, interjection=kind.startswith("Inter"))


def _absent_asker(question: str, date: dt.date | None, term: str) -> list[Spell]:
    """The label of one on whose behalf it is asked may be the only one that names their party."""
    who = parse_label(found[1] if (found := _ON_BEHALF.match(question)) else "")
    facts = stating(labelled_in=term, parliament=_PARLIAMENT)
    return [Spell(None, who.name, party, date, date, attributes=facts) for party in who.notes[:1] if who.name]


def _seats(body: Element, date: dt.date | None) -> list[Spell]:
    """The most votes that each party cast in one of the page's party votes."""
    seats: Counter[str] = Counter()
    for vote in body.iterfind(".//div[@class='partyVote']"):
        cast: Counter[str] = Counter()
        for cell in vote.iterfind(".//td[@class='VoteText']"):
            cast.update({party.strip(): int(count) for party, count in _VOTES.findall(text_of(cell))})
        seats |= cast
    return [
        Spell(None, None, party, date, date, attributes=stating(seats=count, parliament=_PARLIAMENT))
        for party, count in seats.items()
    ]
