"""Koehn's Europarl: a file a day, with tags that look like XML and are not."""

import datetime as dt
import re

from hemicycle.errors import HemicycleError
from hemicycle.sources.files.decoding import decode
from hemicycle.sources.formats.ep_labels import PARLIAMENT, group_of, is_note, term_of, without_lead
from hemicycle.sources.labels.parser import is_chair
from hemicycle.sources.turns import Record, Role, Turn

NAME = "europarl"
VERSION = 2
_TAG = re.compile(r"^<(CHAPTER|SPEAKER)\b([^\n]*)>[ \t]*$", re.M)
_ATTRIBUTE = re.compile(r'(\w+)=(?:"([^"]*)"|(\S+))')
_LONGEST_NAME = 90  # past it, NAME holds the title of a report that was voted on


def recognises(head: str) -> bool:
    """Whether the file starts with a `CHAPTER` or `SPEAKER` tag."""
    return bool(re.match(r"\s*<(CHAPTER|SPEAKER) ID=", head))


def read(data: bytes, name: str) -> Record:
    """A turn for each speaker's tag. Raises HemicycleError unless `name` has the date, as `ep-00-01-17.txt` does."""
    sitting = re.search(r"ep-(\d\d-\d\d-\d\d)[-\d]*", name.rpartition("/")[2])
    if not sitting:
        raise HemicycleError("a Europarl file's date is in its name, as in ep-00-01-17.txt, and this has none")
    date = dt.datetime.strptime(sitting[1], "%y-%m-%d").date()
    pieces = _TAG.split("\n".join(decode(data, "utf-8").text.splitlines()))
    turns, debate = [], None
    for tag, attributes, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        paragraphs = [each.replace("\n", " ").strip() for each in re.split(r"<P ?>", body)]
        if tag == "CHAPTER":
            debate = body.strip().partition("\n")[0] or None
            continue
        values = {key: quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(attributes)}
        speaker, affiliation = values.get("NAME", ""), values.get("AFFILIATION", "")
        if len(speaker) > _LONGEST_NAME or speaker.startswith("-"):
            continue
        party = group_of(affiliation) or group_of(speaker.partition("(")[2])
        role = Role.GUEST if re.search("Commission|Council", affiliation) else Role.MEMBER
        paragraphs[0] = without_lead(paragraphs[0])
        turns.append(
            Turn(
                "\n".join(each for each in paragraphs if each and not is_note(each)),
                date=date,
                speaker=speaker or None,
                party=party,
                role=Role.CHAIR if is_chair(speaker) else role,
                term=term_of(date),
                debate=debate,
                sitting=sitting[0],
                parliament=PARLIAMENT,
            )
        )
    return Record(turns)
