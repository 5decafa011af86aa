"""TheyWorkForYou's XML, as ParlParse makes it: a file for each day and house, in versions a, b, c…"""

import re

from hemicycle.errors import HemicycleError
from hemicycle.sources.labels.parser import is_chair
from hemicycle.sources.markup import paragraphs_of, parse_xml, text_of
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Role, Turn

NAME = "parlparse"
VERSION = 2
_ID = re.compile(r"uk\.org\.publicwhip/(.*?)(\d{4}-\d\d-\d\d)([a-z]*)")
_HOUSES = {"debate/": "commons", "westminhall/": "commons", "lords/": "lords"}
_PARLIAMENTS = {"spor/": "Scotland", "ni/": "Northern Ireland", "senedd/": "Wales"}


def recognises(head: str) -> bool:
    """Whether it has a `publicwhip` element or document type."""
    return "<publicwhip" in head or "<!DOCTYPE publicwhip" in head


def read(data: bytes, name: str) -> Record:
    """A turn for each speech that has a speaker, less the paragraphs in italics.

    The date, sitting and version come from the speech's id. Raises HemicycleError if that has no date.
    """
    turns = []
    major = minor = ""
    for element in parse_xml(data).iter("major-heading", "minor-heading", "speech"):
        if element.tag == "major-heading":
            major, minor = text_of(element), ""
        elif element.tag == "minor-heading":
            minor = text_of(element)
        elif element.get("nospeaker") != "true":
            identifier = _ID.match(element.get("id", ""))
            if not identifier:
                raise HemicycleError(f"the speech on line {element.sourceline} has no id with a date")
            speaker, office = element.get("speakername"), element.get("speakeroffice", "")
            person, seat = (_known(element.get(name)) for name in ("person_id", "speakerid"))
            if seat and "/person/" in seat:
                person, seat = person or seat, None
            chair = is_chair(speaker or "") or is_chair(office)
            role = Role.CHAIR if chair else Role.MEMBER if person or seat else Role.GUEST
            # Italics are the reporter's own: "Question put and agreed to."
            spoken = [text_of(each) for each in paragraphs_of(element) if "italic" not in each.get("class", "")]
            kind = element.get("type", "")
            turns.append(
                Turn(
                    "\n".join(filter(None, spoken)),
                    speech_id=element.get("id"),
                    date=iso_date(identifier[2]),
                    speaker_id=person,
                    speaker=f"{speaker} ({office})" if speaker and office else speaker,
                    role=Role.WRITTEN if identifier[1] == "wms/" else role,
                    debate=": ".join(filter(None, [major, minor])) or None,
                    sitting=identifier[1] + identifier[2],
                    version=identifier[3].rjust(3),
                    interjection="Intervention" in kind,
                    seat_id=seat,
                    parliament=_PARLIAMENTS.get(identifier[1].partition("/")[0] + "/", "GB"),
                    house=_HOUSES.get(identifier[1]),
                )
            )
            if kind == "Continuation Speech":
                _mark_interruptions(turns)
    return Record(turns)


def _known(identifier: str | None) -> str | None:
    return None if identifier == "unknown" else identifier


def _mark_interruptions(turns: list[Turn]) -> None:
    """The last turn resumes a speech, so the few since its speaker's last were interruptions, typed so or not."""
    recent = turns[-6:-1]
    speakers = [turn.speaker_id or turn.seat_id for turn in recent]
    if (speaker := turns[-1].speaker_id or turns[-1].seat_id) in speakers:
        for turn in recent[len(speakers) - speakers[::-1].index(speaker) :]:
            turn.interjection = True
