"""ParlaMint's TEI, plain or annotated: sittings, and the lists of persons and organisations."""

import re

from hemicycle.sources.formats.parlamint_lists import TEI, country_of, house_of, read_lists
from hemicycle.sources.markup import XML_ID, XML_LANG, Element, parse_xml, remove, text_of
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Role, Turn

NAME = "parlamint"
VERSION = 2
_NOT_SPEECH = [TEI + tag for tag in ("note", "gap", "vocal", "kinesic", "incident", "linkGrp", "head")]


def recognises(head: str) -> bool:
    """Whether it is a TEI document, corpus, or list of persons or organisations, be it ParlaMint's or not."""
    return "www.tei-c.org/ns/1.0" in head and bool(re.search(r"<(TEI|teiCorpus|listPerson|listOrg)\b", head))


def sitting_of(identifier: str) -> str:
    """The same for a sitting's plain, annotated and text files."""
    return re.sub(r"(\.ana)?(\.xml|\.txt|-meta(-en)?\.tsv)?$", "", identifier.rpartition("/")[2])


def read(data: bytes, name: str) -> Record:
    """Whichever the file holds: parties and groups, persons' spells in them, and a turn for each utterance."""
    root = parse_xml(data)
    record = read_lists(root)
    for sitting in root.iter(TEI + "TEI"):
        record.turns += _turns(sitting, name)
    return record


def _turns(sitting: Element, name: str) -> list[Turn]:
    body = sitting.find(TEI + "text")
    if body is None or next(body.iter(TEI + "u"), None) is None:
        return []
    when = sitting.find(f".//{TEI}settingDesc//{TEI}date")
    date = None if when is None else iso_date(when.get("when") or when.get("from"))
    meetings = list(sitting.iter(TEI + "meeting"))
    houses = {house_of(each.get("ana", "")) for each in [sitting, *meetings]} - {None}
    terms = [each.get("n") for each in meetings if "parla.term" in each.get("ana", "")]
    term = re.sub(r"-(lower|upper)$", "", terms[0]) if terms and terms[0] else None
    annotated = next(body.iter(TEI + "w"), None) is not None
    unit = sitting_of(sitting.get(XML_ID) or name)
    country, house = country_of(unit), houses.pop() if len(houses) == 1 else None
    turns, debate = [], None
    for element in list(body.iter(TEI + "u", TEI + "head")):
        if element.tag == TEI + "head":
            debate = text_of(element) or None
            continue
        remove(element, *_NOT_SPEECH)
        segments = element.findall(TEI + "seg") or [element]
        kinds = element.get("ana", "")
        turns.append(
            Turn(
                "\n".join(filter(None, map(_annotated_text if annotated else text_of, segments))),
                speech_id=element.get(XML_ID),
                date=date,
                speaker_id=element.get("who", "").removeprefix("#") or None,
                role=Role.CHAIR if "#chair" in kinds else Role.GUEST if "#guest" in kinds else Role.MEMBER,
                term=term,
                debate=debate,
                language=element.get(XML_LANG),
                sitting=unit,
                version="1" if annotated else "2",  # the plain file is the one that was annotated
                parliament=country,
                house=house,
            )
        )
    return turns


def _annotated_text(segment: Element) -> str:
    """Words within a word are its parts for the grammar, and were not spoken."""
    tokens = (each for each in segment.iter(TEI + "w", TEI + "pc") if each.getparent().tag != TEI + "w")
    return "".join((each.text or "").strip() + ("" if each.get("join") == "right" else " ") for each in tokens).strip()
