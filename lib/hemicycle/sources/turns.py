"""What every reader gives back."""

import datetime as dt
import json
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa

from hemicycle.sources.labels.parser import name_words


class Role(StrEnum):
    """The capacity in which a turn was taken, by which the `speeches` settings choose what is modelled."""

    MEMBER = "member"
    CHAIR = "chair"
    GUEST = "guest"  # not a member of the house: a commissioner, a visitor, or nobody in particular
    WRITTEN = "written"  # a member's statement that was handed in, not spoken


@dataclass(slots=True)
class Turn:
    """One speaker's turn as the source gives it, less notes, votes and the speaker's label.

    Only `text` is required. A reader fills in what its format states: members, parties and copies are settled later.

    Parameters
    ----------
    text : str or None
        What was said, with a line for each paragraph.
    speech_id : str, optional
        The turn's id in the source.
    date : datetime.date, optional
        The day on which it was spoken.
    speaker_id, speaker, party : str, optional
        The speaker's id, label and party, as the source spells them. Titles, offices and brackets may stay in the
        label.
    role : Role, default=Role.MEMBER
        Whether it is a member's speech, the chair's, a guest's or a written statement.
    term, debate : str, optional
        The parliamentary term, and the title of the debate.
    language : str, optional
        The code of the language that `text` is in.
    sitting : str, optional
        The unit of publication, by which copies are found.
    version : str, default=""
        Ranks the copies of a sitting within one delivery. It is compared as text, so pad numbers.
    folder : str, optional
        Its window, for a speech that is a text file.
    interjection : bool, default=False
        Whether the speech that it interrupts is to be joined up around it.
    seat_id : str, optional
        An id of the speaker's time in one seat, where the source has none for the person.
    parliament, house : str, optional
        A short name for the parliament, and the house if it has several.
    seat, sex, born, side, minister, is_member : str, optional
        What the source says of the speaker on the day, in its own words: `F`, `1970`, `Coalition`, `yes`.

    Examples
    --------
    >>> import datetime as dt
    >>> from hemicycle.sources.turns import Role, Turn
    >>> turn = Turn("I beg to move.", date=dt.date(2019, 1, 30), speaker="Ann Lee", party="Green")
    >>> turn.role
    <Role.MEMBER: 'member'>
    >>> Turn("Order!", role=Role.CHAIR).speaker is None
    True
    """

    text: str | None  # None where a file only describes the turn of the same id in another file
    speech_id: str | None = None  # the source's own
    date: dt.date | None = None
    speaker_id: str | None = None  # the source's own
    speaker: str | None = None
    party: str | None = None  # from the label
    role: str = Role.MEMBER
    term: str | None = None
    debate: str | None = None
    language: str | None = None  # only where the source's tag describes this very text
    sitting: str | None = None  # or the part of one that is published as a unit; two files with it are copies
    version: str = ""  # between copies, the one that sorts last counts
    folder: str | None = None  # for a text file, the folder that stands for its window
    interjection: bool = False  # breaks into another's speech, which may go on after it
    seat_id: str | None = None
    parliament: str | None = None
    house: str | None = None
    seat: str | None = None
    sex: str | None = None
    born: str | None = None
    side: str | None = None
    minister: str | None = None
    is_member: str | None = None


TURN_SCHEMA = pa.schema(
    [
        ("text", pa.large_string()),
        ("date", pa.date32()),
        *[
            (name, pa.string())
            for name in Turn.__slots__
            if name not in ("text", "date", "interjection")  # joining uses up `interjection`
        ],
        ("row", pa.int64()),  # of a table
        ("bad_date", pa.string()),  # a table's cell that could not be read as a date
    ]
)
STATED = "@"  # tells a fact that a reader states from a column of the user's
OWN = "+"  # stands before the name of each of the user's own columns, which follow those of the schema


@dataclass(slots=True)
class Spell:
    """A roster's row: one member in one party, from `start` to `end` inclusive. None is open.

    One that has neither id nor name is about the party itself: its side, or its number of seats.
    """

    speaker_id: str | None
    speaker: str | None
    party: str | None
    start: dt.date | None = None
    end: dt.date | None = None
    presides: bool = False  # the spell is one in the chair, for sources that do not mark its turns
    attributes: str = "{}"  # the roster's other columns, as JSON; or see `stating`


def stating(**facts: object) -> str:
    """`Spell.attributes` for what a source's own roster states, under the names of `Turn`'s fields."""
    return json.dumps({STATED + name: str(value) for name, value in facts.items() if value is not None})


SPELL_SCHEMA = pa.schema(
    {
        "speaker_id": pa.string(),
        "speaker": pa.string(),
        "party": pa.string(),
        "start": pa.date32(),
        "end": pa.date32(),
        "presides": pa.bool_(),
        "attributes": pa.string(),
    }
)


class Term(NamedTuple):
    """A parliamentary term, from `start` to `end` inclusive. One given without an end has `date.max`."""

    name: str
    start: dt.date
    end: dt.date


@dataclass(slots=True)
class Record:
    """What one file holds: turns in the order spoken, a roster, or both.

    A format's `read` returns one. Every part is empty unless it is given.

    Parameters
    ----------
    turns : list of Turn, optional
        The file's turns, the chair's and interjections among them.
    spells : list of Spell, optional
        Who was in which party, and when. They apply to the turns of other files too.
    parties : dict of str to str, optional
        Names for the parties that spells give by id.
    groups : list of str, optional
        The ids that are parliamentary groups. A member who is in both a group and a party counts under the group.

    Examples
    --------
    >>> from hemicycle.sources.turns import Record, Spell, Turn
    >>> record = Record(
    ...     turns=[Turn("I beg to move.", speaker_id="m1")],
    ...     spells=[Spell("m1", "Ann Lee", "p1")],
    ...     parties={"p1": "Green Party"},
    ... )
    >>> [turn.text for turn in record.turns]
    ['I beg to move.']
    >>> record.parties[record.spells[0].party]
    'Green Party'
    """

    turns: list[Turn] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)
    parties: dict[str, str] = field(default_factory=dict)  # a party's id -> its name
    groups: list[str] = field(default_factory=list)  # ids of parliamentary groups, which go before parties


def to_table(rows: list[Turn] | list[Spell], schema: pa.Schema) -> pa.Table:
    """A row for each turn or spell, with the columns of `schema`."""
    fields = type(rows[0]).__slots__ if rows else ()
    columns = [
        pa.array(map(attrgetter(each.name), rows), each.type, size=len(rows))
        if each.name in fields
        else pa.nulls(len(rows), each.type)
        for each in schema
    ]
    return pa.table(columns, schema=schema)


def join_across_interjections(turns: list[Turn]) -> list[Turn]:
    """A speech that goes on after interjections becomes one turn. The interjections follow it."""
    pieces: list[tuple[Turn, list[str]]] = []
    floor: tuple[Turn, list[str]] | None = None  # the last turn that was no interjection
    interrupted = False
    for turn in turns:
        if floor and interrupted and not turn.interjection and _same_speech(floor[0], turn):
            floor[1].append(turn.text or "")
        else:
            pieces.append((turn, [turn.text or ""]))
            floor = floor if turn.interjection else pieces[-1]
        interrupted = turn.interjection
    for turn, texts in pieces:
        if len(texts) > 1:
            turn.text = "\n".join(texts)
    return [turn for turn, _ in pieces]


def _same_speech(first: Turn, second: Turn) -> bool:
    def identity(turn: Turn) -> tuple[object, ...]:
        return turn.speaker_id or name_words(turn.speaker or ""), turn.role, turn.debate, turn.sitting

    return identity(first) == identity(second)
