"""ParlaMint as text: `X.txt` has each turn's id and words, and `X-meta.tsv` the rest. Ids bring them together."""

import re
from typing import Any

from hemicycle.sources.files.decoding import decode
from hemicycle.sources.formats.parlamint import sitting_of
from hemicycle.sources.formats.parlamint_lists import country_of, house_of
from hemicycle.sources.markup import tidy
from hemicycle.sources.tables.fields import holds_post, role_of
from hemicycle.sources.tables.header import Layout
from hemicycle.sources.tables.rosters import read_rows
from hemicycle.sources.turns import Record, Role, Turn

NAME = "parlamint-text"
VERSION = 2
_META = Layout(
    {
        "speech_id": "ID",
        "date": "Date From",
        "term": "Term",
        "debate": "Agenda",
        "role": "Speaker_role",
        "party": "Speaker_party",
        "speaker_id": "Speaker_ID",
        "speaker": "Speaker_name",
        "house": "Body",
        "sex": "Speaker_gender",
        "born": "Speaker_birth",
        "side": "Party_status",
        "minister": "Speaker_minister",
        "is_member": "Speaker_MP",
    },
    ["speech_id", "date"],
)


def recognises(head: str) -> bool:
    """Whether it starts with a ParlaMint id and a tab, or with the header of a `-meta.tsv` file."""
    return bool(re.match(r"ParlaMint-\S+\t", head)) or _is_meta(head)


def _is_meta(head: str) -> bool:
    header = head.partition("\n")[0].strip().split("\t")
    return {"ID", "Speaker_role", "Subcorpus"} <= set(header) and "text" not in map(str.casefold, header)


def read(data: bytes, name: str) -> Record:
    """From a text file, turns with ids and words, less `[[notes]]`. From a meta file, turns whose `text` is None."""
    text = decode(data, "utf-8").text
    if not _is_meta(text):
        lines = [line.partition("\t") for line in text.split("\n") if line.strip()]
        return Record(
            [
                Turn(tidy(re.sub(r"\[\[.{0,2000}?\]\]", " ", words)), speech_id, sitting=sitting_of(name), version="0")
                for speech_id, _, words in lines
            ]
        )
    turns = []
    for row in read_rows(data, name, _META, encoding="utf-8"):
        fields: dict[str, Any] = {field: None if row[field] == "-" else row[field] for field in _META.names}
        fields["party"] = fields["party"] and fields["party"].partition(";")[0]
        fields["role"] = role_of(fields["role"] or "") or Role.MEMBER
        fields["house"] = house_of(fields["house"] or "") or fields["house"]
        if not holds_post(fields["minister"]):  # `notMP` is also what a member gets whose seat the corpus lacks
            fields["is_member"] = None
        in_english = "1" if "-meta-en" in name else "0"
        turns.append(Turn(None, **fields, version=in_english, parliament=country_of(fields["speech_id"] or "")))
    return Record(turns)
