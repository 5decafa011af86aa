"""The small tables beside the speeches: rosters, terms and events."""

import datetime as dt
import json
from collections.abc import Iterator
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.sources.labels.names import is_missing, is_placeholder
from hemicycle.sources.tables.cells import CellReader
from hemicycle.sources.tables.date_column import DateReader
from hemicycle.sources.tables.fields import SPEAKER
from hemicycle.sources.tables.header import Layout
from hemicycle.sources.turns import OWN, Spell, Term

_OF_WHAT = "date year party group term mandate membership spell valid mp rep member".split()


def _bounds(words: str, others: str) -> str:
    owned = (f"{word}_{each} {each}_{word}" for word in words.split() for each in _OF_WHAT)
    return " ".join([words, *owned, others])


_SPAN = {
    "start": _bounds("start from begin", "since entered entered_house joined von beginn debut desde inicio fra"),
    "end": _bounds("end to until", "till left left_house bis ende fin hasta til"),
}
ROSTER = Layout(
    {**SPEAKER, "speaker_id": f"{SPEAKER['speaker_id']} id", **_SPAN},
    ["speaker or speaker_id or surname"],
    keeps_others=True,
)
TERMS = Layout({"term": "term parliament legislature period name", **_SPAN}, ["term", "start"])
EVENTS = Layout({"date": "date day when start", "label": "label event name title description text"}, ["date", "label"])


def read_rows(
    data: bytes, name: str, layout: Layout, date_order: str | None = None, encoding: str | None = None
) -> Iterator[dict[str, Any]]:
    """A dict for each row, with every field of the layout and the row's number. A bad date is an error."""
    dates = DateReader(date_order)
    for cells in CellReader(layout, encoding).read(data, name):
        dated = [column for column in ("date", "start", "end") if column in cells.column_names]
        for column, (days, others) in zip(dated, dates.read(cells, *dated), strict=True):
            if bad := cells.select(["row"]).append_column("cell", others).drop_null().slice(0, 1).to_pylist():
                raise HemicycleError(f"row {bad[0]['row']}: the {column} {bad[0]['cell'][:60]!r} is not a date")
            cells = cells.drop_columns(column).append_column(column, days)
        for row in cells.to_pylist():
            row = dict.fromkeys(layout.names) | row
            if row.get("start") and row.get("end") and row["end"] < row["start"]:
                raise HemicycleError(f"row {row['row']} ends on {row['end']}, before it starts on {row['start']}")
            yield row


def other_cells(row: dict[str, Any]) -> dict[str, str | None]:
    """The columns that are the user's own."""
    return {name[1:]: value for name, value in row.items() if name.startswith(OWN)}


def read_roster(data: bytes, name: str, date_order: str | None) -> list[Spell]:
    """A spell for each row. Given name and surname stand in for a full name, and other columns become `attributes`."""
    return [
        Spell(
            None if is_placeholder(row["speaker_id"] or "") else row["speaker_id"],
            row["speaker"]
            or " ".join(row[part] for part in ("given", "surname") if not is_missing(row[part] or ""))
            or None,
            row["party"],
            row["start"],
            row["end"],
            attributes=json.dumps(other_cells(row)),
        )
        for row in read_rows(data, name, ROSTER, date_order)
    ]


def read_terms(data: bytes, name: str, date_order: str | None) -> list[Term]:
    """In order of date. A day that two terms share belongs to the later."""
    rows = _complete(read_rows(data, name, TERMS, date_order), TERMS)
    return sorted((Term(row["term"], row["start"], row["end"] or dt.date.max) for row in rows), key=lambda t: t.start)


def read_events(data: bytes, name: str, date_order: str | None) -> list[tuple[dt.date, str]]:
    """Each event's date and label, in order of date. Raises HemicycleError if a row lacks either."""
    rows = _complete(read_rows(data, name, EVENTS, date_order), EVENTS)
    return sorted((row["date"], row["label"]) for row in rows)


def _complete(rows: Iterator[dict[str, Any]], layout: Layout) -> Iterator[dict[str, Any]]:
    for row in rows:
        if missing := [field for field in layout.required if row[field] is None]:
            raise HemicycleError(f"row {row['row']} has no {missing[0]}")
        yield row
