"""ParlaMint's lists of persons and organisations, as spells."""

import re
from collections.abc import Iterator

from hemicycle.sources.markup import XML_ID, Element, text_of
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Spell, stating

TEI = "{http://www.tei-c.org/ns/1.0}"
_PARTY_ID = re.compile(r"party|politicalParty|parliamentaryGroup|group", re.I)
_GROUP = "parliamentaryGroup"
_SEATS = {"MP", "substituteMP"}
_MINISTERS = {"minister", "primeMinister", "deputyPrimeMinister"}
_JUNIOR_POSTS = {"secretaryOfState", "ministerDelegate", "deputyMinister", "ministerOfState"}
_SIDES = {"coalition": ("government", "mutual"), "opposition": ("opposition", "active")}


def country_of(identifier: str) -> str | None:
    """`AT` or `ES-CT`, from the id of a corpus, a list or a sitting."""
    found = re.search(r"ParlaMint-([A-Z]{2}(?:-[A-Z]{2})?)\b", identifier.replace("_", " "))
    return found[1] if found else None


def house_of(pointers: str) -> str | None:
    """`lower` or `upper`, from an `ana` attribute or a name in English."""
    found = re.search(r"(?:parla\.|^)(lower|upper)\b", pointers, re.I)
    return found[1].lower() if found else None


def read_lists(root: Element) -> Record:
    """The parties and houses, the parties' sides, and all that is said of persons."""
    record = Record()
    for org in root.iter(TEI + "org"):
        identifier = org.get(XML_ID, "")
        if org.get("role") in (_GROUP, "politicalParty") or _PARTY_ID.match(identifier):
            names = sorted(org.iterchildren(TEI + "orgName"), key=lambda each: each.get("full") in ("yes", None))
            record.parties[identifier] = text_of(names[0]) if names else identifier
            record.groups += [identifier] if org.get("role") == _GROUP else []
        elif org.get("role") == "parliament":
            facts = stating(body=identifier, is_house="yes", house=house_of(org.get("ana", "")))
            record.spells.append(Spell(None, None, None, attributes=facts))
    record.spells += _sides(list(root.iter(TEI + "relation")), country_of(root.get(XML_ID, "")))
    persons = list(root.iter(TEI + "person"))
    has_posts = any(each.get("role") in _MINISTERS for person in persons for each in person.iter(TEI + "affiliation"))
    for person in persons:
        record.spells += _spells(person, record.parties, has_posts)
    return record


def _pointers(element: Element, attribute: str) -> list[str]:
    return [each.removeprefix("#") for each in element.get(attribute, "").split()]


def _sides(relations: list[Element], country: str | None) -> Iterator[Spell]:
    """A group is on the side of the party that it represents."""
    represents = [
        (group, party)
        for each in relations
        if each.get("name") == "representing"
        for group in _pointers(each, "active")
        for party in _pointers(each, "passive")
    ]
    for each in relations:
        if each.get("name") in _SIDES:
            side, attribute = _SIDES[each.get("name")]
            parties, span = _pointers(each, attribute), (iso_date(each.get("from")), iso_date(each.get("to"), True))
            for party in [*parties, *(group for group, party in represents if party in parties)]:
                yield Spell(None, None, party, *span, attributes=stating(side=side, parliament=country))


def _spells(person: Element, parties: dict[str, str], has_posts: bool) -> Iterator[Spell]:
    full, sex, birth = (person.find(TEI + tag) for tag in ("persName", "sex", "birth"))
    tags = [] if full is None else ["forename", "nameLink", "surname"]
    name = " ".join(text_of(part) for tag in tags for part in full.iterchildren(TEI + tag)) or text_of(full)
    who = person.get(XML_ID), name or None
    facts = {"sex": None if sex is None else sex.get("value"), "born": None if birth is None else birth.get("when")}
    yield Spell(*who, None, attributes=stating(**facts, is_listed="yes", minister="no" if has_posts else None))
    for each in person.iterchildren(TEI + "affiliation"):
        body, role = each.get("ref", "").removeprefix("#"), each.get("role")
        span = iso_date(each.get("from")), iso_date(each.get("to"), last=True)
        leads_government = role in ("head", "deputyHead") and re.match("gov", body, re.I)
        if body in parties or _PARTY_ID.match(body):
            yield from [Spell(*who, body, *span)] * (role != "candidateMP")
        elif role in _MINISTERS or role in _JUNIOR_POSTS or leads_government:
            post = stating(in_government="yes", minister="no" if role in _JUNIOR_POSTS else "yes")
            yield from [Spell(*who, None, *span, attributes=post)] * any(span)  # an undated post says nothing of a day
        elif role in _SEATS:
            yield Spell(*who, None, *span, attributes=stating(is_member="yes"))
        elif body:
            yield Spell(*who, None, *span, attributes=stating(body=body))
