"""ParlaMint's TEI, plain or annotated: sittings, and the lists of persons and organisations."""

import re

from hemicycle.sources.markup import XML_ID, XML_LANG, Element, parse_xml, remove, text_of
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Role, Spell, Turn

NAME = "parlamint"
_TEI = "{http://www.tei-c.org/ns/1.0}"
_NOT_SPEECH = [_TEI + tag for tag in ("note", "gap", "vocal", "kinesic", "incident", "linkGrp", "head")]
_PARTY_ID = re.compile(r"party|politicalParty|parliamentaryGroup|group", re.I)
_GROUP = "parliamentaryGroup"


def recognises(head: str) -> bool:
    """Whether it is a TEI document, corpus, or list of persons or organisations, be it ParlaMint's or not."""
    return "www.tei-c.org/ns/1.0" in head and bool(re.search(r"<(TEI|teiCorpus|listPerson|listOrg)\b", head))


def sitting_of(identifier: str) -> str:
    """The same for a sitting's plain, annotated and text files."""
    return re.sub(r"(\.ana)?(\.xml|\.txt|-meta(-en)?\.tsv)?$", "", identifier.rpartition("/")[2])


def read(data: bytes, name: str) -> Record:
    """Whichever the file holds: parties and groups, persons' spells in them, and a turn for each utterance."""
    root = parse_xml(data)
    record = Record()
    for org in root.iter(_TEI + "org"):
        identifier = org.get(XML_ID, "")
        if org.get("role") in (_GROUP, "politicalParty") or _PARTY_ID.match(identifier):
            names = sorted(org.iterchildren(_TEI + "orgName"), key=lambda each: each.get("full") in ("yes", None))
            record.parties[identifier] = text_of(names[0]) if names else identifier
            record.groups += [identifier] if org.get("role") == _GROUP else []
    for person in root.iter(_TEI + "person"):
        record.spells += _spells(person, record.parties)
    for sitting in root.iter(_TEI + "TEI"):
        record.turns += _turns(sitting, name)
    return record


def _spells(person: Element, parties: dict[str, str]) -> list[Spell]:
    full = person.find(_TEI + "persName")
    tags = [] if full is None else ["forename", "nameLink", "surname"]
    name = " ".join(text_of(part) for tag in tags for part in full.iterchildren(_TEI + tag)) or text_of(full)
    spells = [Spell(person.get(XML_ID), name or None, None)]
    for each in person.iterchildren(_TEI + "affiliation"):
        party = each.get("ref", "").removeprefix("#")
        if (party in parties or _PARTY_ID.match(party)) and each.get("role") != "candidateMP":
            start, end = iso_date(each.get("from")), iso_date(each.get("to"), last=True)
            spells.append(Spell(person.get(XML_ID), name or None, party, start, end))
    return spells


def _turns(sitting: Element, name: str) -> list[Turn]:
    body = sitting.find(_TEI + "text")
    if body is None or next(body.iter(_TEI + "u"), None) is None:
        return []
    when = sitting.find(f".//{_TEI}settingDesc//{_TEI}date")
    date = None if when is None else iso_date(when.get("when") or when.get("from"))
    terms = [each.get("n") for each in sitting.iter(_TEI + "meeting") if "parla.term" in each.get("ana", "")]
    term = re.sub(r"-(lower|upper)$", "", terms[0]) if terms and terms[0] else None
    annotated = next(body.iter(_TEI + "w"), None) is not None
    unit = sitting_of(sitting.get(XML_ID) or name)
    turns, debate = [], None
    for element in list(body.iter(_TEI + "u", _TEI + "head")):
        if element.tag == _TEI + "head":
            debate = text_of(element) or None
            continue
        remove(element, *_NOT_SPEECH)
        segments = element.findall(_TEI + "seg") or [element]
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
            )
        )
    return turns


def _annotated_text(segment: Element) -> str:
    """Words within a word are its parts for the grammar, and were not spoken."""
    tokens = (each for each in segment.iter(_TEI + "w", _TEI + "pc") if each.getparent().tag != _TEI + "w")
    return "".join((each.text or "").strip() + ("" if each.get("join") == "right" else " ") for each in tokens).strip()
