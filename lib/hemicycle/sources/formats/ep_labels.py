"""What the European Parliament's three formats share: labels, groups, notes and terms.

A turn opens `Name (GROUP), capacity. – (DE) Mr President`. All before `Mr President` is label.
"""

import bisect
import datetime as dt
import re
from functools import lru_cache

from hemicycle.sources.labels.parser import is_chair
from hemicycle.sources.turns import Role, Turn

PARLIAMENT = "EP"
_TERM_STARTS = [
    dt.date.fromisoformat(day)
    for day in (
        "1979-07-17 1984-07-24 1989-07-25 1994-07-19 1999-07-20 2004-07-20 2009-07-14 2014-07-01 2019-07-02 2024-07-16"
    ).split()
]
# Each group's abbreviation, and the other spellings that labels give it.
_SPELLINGS = {
    "PPE-DE": "EPP-ED|PPE/DE|PPE–DE|PPE DE",
    "PPE": "EPP|EVP|ELP|ΕΛΚ",
    "PSE": "PES",
    "S&D": "S-D|S & D",
    "Verts/ALE": "Greens/ALE|Greens/EFA|Verts-ALE|Verdi/ALE|Verdes/ALE",
    "GUE/NGL": "GUE-NGL|EUL/NGL",
    "IND/DEM": "IND-DEM",
    **dict.fromkeys(["ALDE", "ELDR", "UEN", "EDD", "TDI", "ITS", "ECR", "EFDD", "EFD", "ENF", "NI"], ""),
    **dict.fromkeys(["Renew", "ID", "The Left", "PfE", "ESN"], ""),
}
_GROUPS = {
    spelling.casefold(): group for group, others in _SPELLINGS.items() for spelling in [group, *others.split("|")]
}
del _GROUPS[""]
_GROUP = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, sorted(_GROUPS, key=len, reverse=True)))})(?!\w)", re.I)
_ON_BEHALF = re.compile(r"gr(?:ou|u|ú|oe)p|f[r]a[kc]|ryhm|ομάδ|груп|skupin|klub|képviselőcsop|au nom|namens", re.I)
_WRITTEN = re.compile(
    r"in writing|[ée]crit|schrift|iscritto|escrito|skriftlig|na piśmie|în scris|писмен|písemn|písomn|írásban|raštu"
    r"|rakstiski|kirjalik|kirjallin|γραπτ|pisno|napisan|bil-miktub|scríbhinn",
    re.I,
)
_INSTITUTIONS = re.compile("Commission|Council")
_DASHES = "–−‒—‐‑\\-"
_LEAD = re.compile(rf"[\s.,:;{_DASHES}]*(?:\(\s?[A-Z]{{2}}\s?\)[\s.{_DASHES}]*)?")
_CAPACITY = re.compile(rf"[\s,]*([^.!?]{{3,200}}?)(?:\s*\.|\s[{_DASHES}]\s|\s\([A-Z]{{2}}\))")
_NOTE = re.compile(r"\((?:[^()]|\([^()]*\))*\)[\s.]*(?:\(\d\))?")


def term_of(date: dt.date) -> str:
    """The number of the parliamentary term on that day: `1` from 17 July 1979, and `0` before it."""
    return str(bisect.bisect_right(_TERM_STARTS, date))


@lru_cache(maxsize=2**14)
def group_of(text: str | None) -> str | None:
    """The usual abbreviation of the group that `text` names, if it is one that we know."""
    found = _GROUP.search(text or "")
    return _GROUPS.get(found[1].casefold()) if found else None


def is_aside(italics: str) -> bool:
    """A note within a paragraph, such as `(inaudible)`. A language's tag is shorter."""
    return italics.startswith("(") and bool(re.fullmatch(r"\([^()]{3,}\)\.?", italics))


def is_note(paragraph: str) -> bool:
    """A paragraph wholly in brackets, such as `(Applause)`."""
    return paragraph.startswith("(") and bool(_NOTE.fullmatch(paragraph))


def without_lead(text: str) -> str:
    """Less the dash and the tag of the language spoken, which says nothing of a translated text."""
    lead = _LEAD.match(text)
    return text[lead.end() if lead else 0 :]


def turn_of(label: str, paragraphs: list[str], member_id: str | None, date: dt.date) -> Turn:
    """`label` is the part in bold. If it ends in a comma, the first paragraph opens with a capacity."""
    head, *rest = paragraphs or [""]
    capacity = ""
    if (label.endswith(",") or head.startswith(",")) and (found := _CAPACITY.match(head)):
        capacity, head = found[1], head[found.end() :]
    name, _, bracket = label.partition("(")
    if not bracket and (found := re.fullmatch(r"([^,]+),\s*([a-z].*|Commission.*|Council.*)", name)):
        label, capacity = found[1], found[2]
    party = group_of(bracket) or (group_of(capacity) if _ON_BEHALF.search(capacity) else None)
    if is_chair(label):
        role = Role.CHAIR
    elif member_id is None and (party is None or _INSTITUTIONS.search(capacity or head[:12])):
        role = Role.GUEST
    else:  # joint statements have no photograph, nor have a few members' own turns
        role = Role.WRITTEN if _WRITTEN.search(capacity + bracket) else Role.MEMBER
    text = "\n".join(each for each in [without_lead(head), *rest] if each and not is_note(each))
    speaker = None if role == Role.CHAIR else label or None
    return Turn(text, None, date, member_id, speaker, party, role, term_of(date), parliament=PARLIAMENT)
