"""One module for each format in which a parliament publishes. docs/inputs.md shows how to add one."""

from typing import Protocol

from hemicycle.sources.formats import (
    akoma_ntoso,
    ep_html,
    ep_xml,
    europarl,
    nz_hansard,
    oireachtas_roster,
    parlamint,
    parlamint_text,
    parlparse,
    parlparse_people,
)
from hemicycle.sources.turns import Record

HEAD_BYTES = 16_384


class Reader(Protocol):
    """What a format's module provides. `NAME` is the format's name for `--format` and `input.format`."""

    NAME: str

    def recognises(self, head: str) -> bool:
        """Whether a file that starts so is in this format."""

    def read(self, data: bytes, name: str) -> Record:
        """Raises HemicycleError, or ValueError for a bad value, if the file cannot be made out."""


READERS: list[Reader] = [
    ep_html,
    ep_xml,
    europarl,
    nz_hansard,
    parlamint,
    parlamint_text,
    parlparse,
    parlparse_people,
    akoma_ntoso,
    oireachtas_roster,
]
