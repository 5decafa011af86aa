"""The roster, terms and events. The study keeps their rows, and the files' bytes to read them from again."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hemicycle.errors import HemicycleError
from hemicycle.pipeline.frames import as_arrow, is_frame, locations_of
from hemicycle.sources.files import archives
from hemicycle.sources.files.listing import exists, list_place, open_file
from hemicycle.study.store.files import Store, keep_tables
from hemicycle.study.store.inputs import FRAME, Inputs, SideTable

_FILES = "files"
_EVENTS_BYTES = 100_000
Files = list[tuple[str, bytes]]


def receive(
    store: Store,
    kept: Mapping[str, SideTable],
    named: Mapping[str, Any],
    date_order: str | None,
    look_again: bool,
    say: Callable[[str], None],
) -> dict[str, SideTable]:
    """Those that the user `named` now, where it is not None, and else those `kept`: repaired, and up to date."""
    tables = {}
    for kind, given in named.items():
        before = kept.get(kind)
        if is_frame(given) or locations_of(given):
            locations = locations_of(given)
            former = sorted({*before.locations, *before.former} - set(locations)) if before else []
            files = [(FRAME, _as_parquet(given))] if is_frame(given) else _fetch(kind, locations)
            tables[kind] = replace(_read(store, kind, files, date_order, before), locations=locations, former=former)
        elif before:
            tables[kind] = _refresh(store, kind, before, date_order, look_again, say)
    return tables


def with_events_found(store: Store, inputs: Inputs, locations: Sequence[str]) -> Inputs:
    """Format 1 did not note where the events lay. A new file with just those rows is that file, and no speeches."""
    table = inputs.side_tables.get("events")
    if not table or _FILES in table.copy.files:
        return inputs
    held, rows = {file.uri for file in inputs.files}, store.read(table.copy.path("events"))
    for file in (file for location in locations for file in list_place(location)[1]):
        if file.uri not in held and file.size < _EVENTS_BYTES and not file.name.endswith((".html", ".xml")):
            with suppress(HemicycleError):
                ((name, data),) = _fetch("events", [file.uri])
                if _parse("events", data, name, table.date_order) == rows:
                    return replace(
                        inputs, side_tables=inputs.side_tables | {"events": replace(table, locations=[file.uri])}
                    )
    return inputs


def _refresh(
    store: Store, kind: str, table: SideTable, date_order: str | None, look_again: bool, say: Callable[[str], None]
) -> SideTable:
    is_whole = store.is_whole(table.copy)
    if look_again or not is_whole:
        gone = [location for location in table.locations if not exists(location)]
        if table.locations and not gone:
            return _read(store, kind, _fetch(kind, table.locations), date_order, table)
        if not is_whole:
            raise HemicycleError(f"The study's copy of the {kind} is damaged. Give the file again, with --{kind} FILE.")
        if gone:
            say(f"Gone: {', '.join(gone)}. The study keeps its copy of the {kind}; name a moved file with --{kind}.")
        elif _FILES not in table.copy.files:
            say(f"An earlier release did not note the file of the {kind}. To follow its changes, give --{kind} once.")
    if date_order == table.date_order:
        return table
    if _FILES not in table.copy.files:
        if table.date_order is None:  # so its dates could be read in one way only
            return table
        raise HemicycleError(
            f"An earlier release read the {kind}, and kept no file to apply input.date_order to. Add --{kind} FILE."
        )
    return _read(store, kind, _kept_files(store, table), date_order, table)


def _fetch(kind: str, locations: list[str]) -> Files:
    files = []
    for location in locations:
        if not (listed := list_place(location)[1]):
            raise HemicycleError(f"{location} holds no files.")
        for file in listed:
            try:
                with open_file(file) as stream:
                    data, name = archives.content(stream, file.name, file.size)
            except HemicycleError as error:
                raise _unreadable(kind, file.name, error) from None
            files.append((file.uri, name, data))
    return [(name, data) for _, name, data in sorted(set(files))]


def _kept_files(store: Store, table: SideTable) -> Files:
    return [(row["name"], row["content"]) for row in store.read(table.copy.path(_FILES)).to_pylist()]


def _read(store: Store, kind: str, files: Files, date_order: str | None, before: SideTable | None) -> SideTable:
    can_serve = before and before.date_order == date_order and _FILES in before.copy.files
    if before and can_serve and store.is_whole(before.copy) and _kept_files(store, before) == files:
        return before
    tables = []
    for name, data in files:
        try:
            tables.append(_parse(kind, data, name, date_order))
            if not len(tables[-1]):
                raise HemicycleError("it has no rows")
        except HemicycleError as error:
            raise _unreadable(kind, name, error) from None
    names, contents = zip(*files, strict=True)
    originals = pa.table({"name": names, "content": pa.array(contents, pa.large_binary())})
    copy = keep_tables(store, kind, {kind: pa.concat_tables(tables), _FILES: originals}, write_statistics=False)
    return replace(before, copy=copy, date_order=date_order) if before else SideTable([], copy, date_order)


def _unreadable(kind: str, name: str, error: HemicycleError) -> HemicycleError:
    return HemicycleError(f"Cannot read the {kind} in {name}: {str(error).rstrip('.')}.")


def _as_parquet(frame: Any) -> bytes:
    pq.write_table(as_arrow(frame), sink := pa.BufferOutputStream())
    return sink.getvalue().to_pybytes()


def _parse(kind: str, data: bytes, name: str, date_order: str | None) -> pa.Table:
    from hemicycle.sources import reading, turns
    from hemicycle.sources.identity.rosters import rosters_of
    from hemicycle.sources.tables import rosters

    if kind == "terms":
        return pa.Table.from_pylist([term._asdict() for term in rosters.read_terms(data, name, date_order)])
    if kind == "events":
        events = rosters.read_events(data, name, date_order)
        return pa.Table.from_pylist([{"date": date, "label": label} for date, label in events])
    if reader := reading.find_reader(reading.head_of(data)):
        spells = [spell for each in rosters_of(reading.read_record(reader, data, name)) for spell in each]
    else:
        spells = rosters.read_roster(data, name, date_order)
    return turns.to_table(spells, turns.SPELL_SCHEMA)
