"""The European Parliament's verbatim report as XML, one file a day, in the speakers' own languages."""

import datetime as dt

from hemicycle.sources.formats.ep_labels import group_of, is_aside, term_of, turn_of
from hemicycle.sources.markup import Element, parse_xml, remove, text_of
from hemicycle.sources.turns import Record, Role, Turn

NAME = "ep-xml"
VERSION = 2


def recognises(head: str) -> bool:
    """Whether a `DEBATS` element opens."""
    return "<DEBATS" in head


def read(data: bytes, name: str) -> Record:
    """A turn for each intervention that has a speaker, with its chapter's English title as the debate."""
    root = parse_xml(data)
    remove(root, "BRK")
    for styled in root.xpath("//PARA/EMPHAS[@NAME='I'][contains(., '(')]"):
        if is_aside(text_of(styled)):
            styled.clear(keep_tail=True)
    date = dt.datetime.strptime(text_of(root.find(".//META")), "%d-%m-%Y").date()
    sitting = f"CRE-{term_of(date)}-{date}"
    turns = []
    for chapter in root.iter("CHAPTER"):
        debate = text_of(chapter.find("TL-CHAP[@VL='EN']")) or None
        number = None
        for element in chapter.iterchildren("NUMERO", "INTERVENTION"):
            if element.tag == "NUMERO":
                number = element.get("ACT")
            elif (speaker := element.find("ORATEUR")) is not None:
                turn = _turn(element, speaker, date)
                turn.speech_id = number and f"{sitting}_{number}"
                turn.sitting, turn.debate, number = sitting, debate, None
                turns.append(turn)
    return Record(turns)


def _turn(intervention: Element, speaker: Element, date: dt.date) -> Turn:
    label = " ".join(text_of(each) for each in speaker.iterchildren("EMPHAS"))
    member_id = speaker.get("MEPID", "").lstrip("0") or None
    turn = turn_of(label, [text_of(each) for each in intervention.iter("PARA")], member_id, date)
    turn.speaker = " ".join(speaker.get("LIB", "").replace("|", " ").split()) or turn.speaker
    group = speaker.get("PP")
    turn.party = turn.party if group in (None, "", "NULL") else group_of(group) or group
    if member_id and speaker.get("SPEAKER_TYPE", "").casefold() == "ecrit":
        turn.role = Role.WRITTEN
    # LG is the language spoken, and is often wrong for the chair. The text itself decides.
    return turn
