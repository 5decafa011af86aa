"""The Oireachtas's dated list of members' parties, parties.json, which goes with its Akoma Ntoso."""

import json

from hemicycle.sources.files.decoding import decode
from hemicycle.sources.formats.akoma_ntoso import person_of
from hemicycle.sources.tables.dates import iso_date
from hemicycle.sources.turns import Record, Spell

NAME = "oireachtas-roster"


def recognises(head: str) -> bool:
    """Whether it is a JSON list with the keys `party` and `member`, and a member's address."""
    return head.lstrip().startswith("[") and '"party"' in head and '"member"' in head and '"/member/' in head


def read(data: bytes, name: str) -> Record:
    """A spell for each row, under the id that the debates give the member. The file has no members' names."""
    spells = []
    for row in json.loads(decode(data, "utf-8").text):
        party = (row.get("party") or "").replace("_", " ") or None
        start, end = iso_date(row.get("start")), iso_date(row.get("end"), last=True)
        spells.append(Spell(person_of(row["member"]), None, party, start, end))
    return Record(spells=spells)
