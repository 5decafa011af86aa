"""JSON and YAML as rows. What is nested in a record becomes columns of its own."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.sources.tables.header import Layout, NoHeaderError

Row = dict[str, Any]
_NOT_SPACE = re.compile(r"\S")
_DEEPEST = 32
_NEED_THEIR_PARENT = {"id", "name", "type", "text"}


def json_rows(text: str, layout: Layout) -> list[Row]:
    """From JSON Lines, a list of objects, or an object that holds one such list."""
    decoder, values, place = json.JSONDecoder(), [], 0
    try:
        while start := _NOT_SPACE.search(text, place):
            value, place = decoder.raw_decode(text, start.start())
            values.append(value)
        return _rows(values, layout)
    except (ValueError, RecursionError) as error:
        raise HemicycleError(f"its JSON is broken ({error})") from None


def yaml_rows(text: str, layout: Layout) -> list[Row]:
    """Every value is text, so that the party `NO` and the id `007` stay as they are."""
    import yaml

    loader, depth, collections = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 0, set()
    try:
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.CollectionStartEvent):
                collections.add(event.anchor)
            if depth > _DEEPEST or (isinstance(event, yaml.AliasEvent) and event.anchor in collections):
                raise HemicycleError(f"its YAML is nested over {_DEEPEST} deep, or repeats a list or record by alias")
        return _rows(list(yaml.load_all(text, loader)), layout)
    except yaml.YAMLError as error:
        raise HemicycleError(f"its YAML is broken ({' '.join(str(error).split())})") from None


def _rows(values: list[Any], layout: Layout) -> list[Row]:
    records = _records(values[0], layout) if len(values) == 1 else values
    if not all(isinstance(record, dict) for record in records):
        raise NoHeaderError("it is not a list of records")
    if {dict, list}.isdisjoint(map(type, itertools.chain.from_iterable(map(dict.values, records)))):
        return records
    return [row for record in records for row in _flat_rows(record, "", layout)]


def _records(value: Any, layout: Layout) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if value and all(isinstance(each, dict) for each in value.values()):
        if layout.fit(list(next(iter(value.values())))) > layout.fit(list(value)):  # records under their ids or names
            return [{"name" if " " in key else "id": key} | each for key, each in value.items()]
        labels = dict.fromkeys(label for column in value.values() for label in column)  # pandas' default: by column
        return [{name: column.get(label) for name, column in value.items()} for label in labels]
    lists = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    return max(lists, key=lambda each: layout.fit(list(each[0])), default=[value])


def _flat_rows(record: Row, parent: str, layout: Layout) -> Iterator[Row]:
    """A row for the record; or, if it lists spells, for each of those, with the record's own values beside it."""
    row: Row = {}
    spells: list[tuple[str, Row]] = []
    for within, key, value in _values(record, parent):
        if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            if "start" in layout.names and any({"start", "party"} & set(layout.match(list(each))) for each in value):
                spells += [(key, each) for each in value]
                continue
            value = json.dumps(value, ensure_ascii=False)
        needs_parent = within and (key in _NEED_THEIR_PARENT or key in row or (within != parent and key in record))
        row[f"{within}_{key}" if needs_parent else key] = value
    yield from [row | each for key, spell in spells for each in _flat_rows(spell, key, layout)] or [row]


def _values(record: Row, parent: str) -> Iterator[tuple[str, str, Any]]:
    for key, value in record.items():
        yield from _values(value, key) if isinstance(value, dict) else [(parent, key, value)]
