"""ParlParse's roster, people.json."""

import json
import re
from typing import Any

from hemicycle.sources.files.decoding import decode
from hemicycle.sources.labels.parser import is_chair
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Spell, stating

NAME = "parlparse-people"
VERSION = 2


def recognises(head: str) -> bool:
    """Whether it is a JSON object whose first key is one of the roster's four lists."""
    return bool(re.match(r'\s*\{\s*"(memberships|organizations|persons|posts)"', head))


def read(data: bytes, name: str) -> Record:
    """A spell for each membership, with its own id: files before 2015 give that, where later ones give the person's."""
    people = json.loads(decode(data, "utf-8").text)
    names = {person["id"]: _name(person) for person in people.get("persons", [])}
    parties = {org["id"]: org["name"] for org in people.get("organizations", []) if "name" in org}
    spells = []
    for membership in people.get("memberships", []):
        if person := membership.get("person_id"):
            party = membership.get("on_behalf_of_id")
            party = parties.get(party, party)
            start, end = iso_date(membership.get("start_date")), iso_date(membership.get("end_date"), last=True)
            presides = is_chair((party or membership.get("role", "")).replace("-", " "))
            seat = stating(seat_id=membership.get("id"))
            spells.append(Spell(person, names.get(person), party, start, end, presides, seat))
    return Record(spells=spells)


def _name(person: dict[str, Any]) -> str | None:
    main = [each for each in person.get("other_names", []) if each.get("note") == "Main"]
    if not main:
        return None
    name = max(main, key=lambda each: each.get("start_date", ""))
    parts = [name.get("given_name"), name.get("family_name") or name.get("surname") or name.get("lordname")]
    return name.get("name") or " ".join(filter(None, parts)) or None
