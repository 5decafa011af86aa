"""Settings for reading the record."""

from typing import Literal

from hemicycle.settings.section import Section


class Columns(Section):
    """Which column of the user's table holds each field. Usual names are found without it."""

    text: str | None = None
    date: str | None = None
    speech_id: str | None = None
    speaker: str | None = None
    speaker_id: str | None = None
    party: str | None = None
    role: str | None = None
    chair: str | None = None
    term: str | None = None
    debate: str | None = None
    language: str | None = None


class Input(Section):
    """The files' format, and whether day or month comes first in their dates. None leaves it to the content."""

    format: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None


class Parties(Section):
    """`aliases` maps a spelling of a party to the name under which it is counted and shown."""

    aliases: dict[str, str] = {}


class Speeches(Section):
    """Whose turns are modelled, besides members' speeches."""

    chair: bool = False
    guests: bool = True
    written: bool = True
