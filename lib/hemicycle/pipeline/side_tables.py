"""The roster, terms and events that the user gives. Each is read once, and the study keeps its own copy."""

import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.sources.files import archives
from hemicycle.sources.files.listing import list_files, open_file
from hemicycle.study.store.files import Store, keep_table


def keep_given(store: Store, kind: str, locations: list[str], date_order: str | None) -> str:
    """Store the files' rows under a key of their own values, and return their folder."""
    tables = []
    for file in list_files(locations):
        try:
            with open_file(file) as stream:
                tables.append(_parse(kind, *archives.content(stream, file.name, file.size), date_order))
            if not len(tables[-1]):
                raise HemicycleError("it has no rows")
        except HemicycleError as error:
            raise HemicycleError(f"Cannot read the {kind} in {file.name}: {str(error).rstrip('.')}.") from None
    return keep_table(store, kind, pa.concat_tables(tables))


def _parse(kind: str, data: bytes, name: str, date_order: str | None) -> pa.Table:
    from hemicycle.sources import reading, turns
    from hemicycle.sources.identity import resolve
    from hemicycle.sources.tables import rosters

    if kind == "terms":
        return pa.Table.from_pylist([term._asdict() for term in rosters.read_terms(data, name, date_order)])
    if kind == "events":
        return pa.Table.from_pylist(
            [{"date": date, "label": label} for date, label in rosters.read_events(data, name, date_order)]
        )
    if reader := reading.find_reader(reading.head_of(data)):
        spells = [spell for each in resolve.rosters_of(reading.read_record(reader, data, name)) for spell in each]
    else:
        spells = rosters.read_roster(data, name, date_order)
    return turns.to_table(spells, turns.SPELL_SCHEMA)
