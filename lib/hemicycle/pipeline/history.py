"""What the user hands to a run or an update, as entries of the study's history."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.pipeline.side_tables import keep_given
from hemicycle.sources.files.listing import InputFile, absolute, list_files, with_digests
from hemicycle.study.store.files import Store, keep_table
from hemicycle.study.store.manifest import Delivery

_FRAME = "dataframe"


def paths_of(inputs: Any) -> list[str] | None:
    """The locations in `inputs`, or None if it is a dataframe."""
    if isinstance(inputs, str | os.PathLike):
        return [absolute(os.fspath(inputs))]
    return None if hasattr(inputs, "columns") else [absolute(each) for each in inputs]


def receive(
    store: Store, history: list[Delivery], inputs: Any, beside: Mapping[str, Any], date_order: str | None
) -> Delivery:
    """`beside` holds the roster, terms and events, or None for each."""
    named = {kind: found for kind, each in beside.items() if each is not None and (found := paths_of(each))}
    given = {kind: keep_given(store, kind, each, date_order) for kind, each in named.items()}
    paths = paths_of(inputs)
    if paths is not None:
        apart = {file.uri for file in list_files([path for each in named.values() for path in each])}
        listed = with_digests([file for file in list_files(paths) if file.uri not in apart], _files(history))
        return Delivery(paths, [list(file) for file in listed], given)
    folders = _keep_frame(store, inputs)
    paths = [f"{folder}/{_FRAME}.parquet" for folder in folders]  # within the study, so that it can be moved
    files = [list(InputFile(path, _FRAME, store.fs.size(store.locate(path)), "", key_of(path))) for path in paths]
    return Delivery([], files, given | {f"{_FRAME}.{number}": folder for number, folder in enumerate(folders)})


def with_update(history: list[Delivery], delivery: Delivery) -> list[Delivery]:
    """The history with whatever is new in `delivery` as one more update. The same files again add nothing."""
    latest = {file.uri: file.digest for file in _files(history)}
    known = set(latest.values())
    given = {kind: folder for each in history for kind, folder in each.given.items()}
    files = [list(file) for file in _files([delivery]) if file.digest not in known]
    changed = {kind: folder for kind, folder in delivery.given.items() if given.get(kind) != folder}
    return [*history, Delivery(delivery.inputs, files, changed)] if files or changed else history


def _files(history: list[Delivery]) -> list[InputFile]:
    return [InputFile(*file) for delivery in history for file in delivery.files]


def _keep_frame(store: Store, frame: Any) -> list[str]:
    """A dataframe becomes Parquet in the study, under a key of its content. Spark's is written by its executors."""
    if hasattr(frame, "mapInArrow"):

        def keep(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            if rows := list(batches):
                yield pa.record_batch({"folder": [keep_table(store, _FRAME, pa.Table.from_batches(rows))]})

        return [row.folder for row in frame.mapInArrow(keep, "folder string").collect()]
    if hasattr(frame, "select_dtypes"):  # pandas lets one column hold values of several types
        mixed = frame.select_dtypes("object").columns
        frame = frame.astype(dict.fromkeys(mixed, "string")).rename(columns=str)
    try:
        return [keep_table(store, _FRAME, pa.table(frame).replace_schema_metadata())]
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise HemicycleError(f"Cannot read the dataframe: {error}") from None
