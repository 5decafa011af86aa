"""Debates in Akoma Ntoso, in any version of its namespace."""

import re
from functools import cache, lru_cache

from hemicycle.errors import HemicycleError
from hemicycle.sources.labels.parser import is_chair
from hemicycle.sources.markup import XML_LANG, Element, paragraphs_of, parse_xml, remove, text_of
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Role, Turn

NAME = "akoma-ntoso"
VERSION = 2
_INTERJECTION_WORDS = 25  # the format does not mark them, so a turn this short counts as one


def recognises(head: str) -> bool:
    """Whether an `akomaNtoso` element opens, under any prefix."""
    return bool(re.search(r"<(\w+:)?akomaNtoso\b", head))


@lru_cache(maxsize=2**14)
def person_of(href: str) -> str:
    """The Oireachtas writes `…/member/X`, `…/member/id/X` and `…/member/X/dail/31` for one person."""
    member = re.search(r"/member/(?:id/)?([^/]+)", href)
    return member[1] if member else href


def read(data: bytes, name: str) -> Record:
    """A turn for each speech, question and answer. A short one between two of one speaker's is an interjection.

    Raises HemicycleError if no FRBRWork gives the sitting's date and address.
    """
    root = parse_xml(data)
    remove(root, "{*}remark", "{*}recordedTime", "{*}authorialNote")
    work, day = root.find(".//{*}FRBRWork/{*}FRBRuri"), root.find(".//{*}FRBRWork/{*}FRBRdate")
    if work is None or day is None:
        raise HemicycleError("it has no FRBRWork with a date and an address")
    date = iso_date(day.get("date"))
    sitting = re.sub(r"(/debate)?(/main)?/?$", "", work.get("value", "")).strip("/")
    place = re.match(r"(?:akn/)?([a-z]{2})/(?:debateRecord/([^/\d][^/]*))?", sitting)
    meta = next(work.iterancestors("{*}meta"), root)
    version = " ".join(each.get("date", "") for each in meta.iter("{*}FRBRdate"))
    people = {
        f"#{each.get('eId') or each.get('id')}": (person_of(each.get("href", "")), each.get("showAs"))
        for each in meta.iter("{*}TLCPerson")
    }
    turns: list[Turn] = []
    headings = cache(_heading)
    for speech in root.iter("{*}speech", "{*}question", "{*}answer"):
        label = text_of(next(speech.iterchildren("{*}from"), None))
        person, speaker = people.get(speech.get("by"), (None, None))
        own_id = speech.get("eId") or speech.get("id")
        turns.append(
            Turn(
                "\n".join(filter(None, map(text_of, paragraphs_of(speech)))),
                speech_id=own_id and f"{sitting}#{own_id}",
                date=date,
                speaker_id=person or None,
                speaker=speaker or label or None,
                role=_role(speech, label, person is not None),
                debate=headings(speech.getparent()),
                language=speech.get(XML_LANG),
                sitting=sitting,
                version=version,
                parliament=place[1].upper() if place else None,
                house=place[2] if place and "committee" not in sitting else None,
            )
        )
    for before, turn, after in zip(turns, turns[1:], turns[2:], strict=False):
        resumed = before.speaker == after.speaker != turn.speaker and not before.interjection
        turn.interjection = resumed and (turn.text or "").count(" ") < _INTERJECTION_WORDS
    return Record(turns)


def _role(speech: Element, label: str, is_known: bool) -> Role:
    if is_chair(label) or is_chair(speech.get("as", "").lstrip("#").replace("_", " ")):
        return Role.CHAIR
    if not is_known:
        return Role.GUEST
    return Role.WRITTEN if speech.tag.endswith("question") and not label else Role.MEMBER


def _heading(section: Element) -> str | None:
    headings = (each.find("{*}heading") for each in [section, *section.iterancestors()])
    return next((text_of(each) for each in headings if each is not None), None)
