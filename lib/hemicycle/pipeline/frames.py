"""A dataframe that is given as input becomes Parquet in the study, under a key of its content."""

import os
from collections.abc import Iterator
from typing import Any

import msgspec
import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.locations import absolute
from hemicycle.study.store.files import Output, Store, keep_tables
from hemicycle.study.store.inputs import FRAME


def is_frame(given: Any) -> bool:
    """Whether it is a pandas, Arrow or Spark dataframe."""
    return hasattr(given, "columns")


def locations_of(given: Any) -> list[str]:
    """The paths, globs or URIs in what a user gave, in full. A dataframe or None has none."""
    if isinstance(given, str | os.PathLike):
        return [absolute(given)]
    return [] if given is None or is_frame(given) else list(map(absolute, given))


def keep_frames(store: Store, given: Any) -> list[Output[None]]:
    """The copies of what a user gave, if it is a dataframe. Spark's is written by its executors, part by part."""
    if not is_frame(given):
        return []
    if hasattr(given, "mapInArrow"):

        def keep(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            if rows := list(batches):
                copy = keep_tables(store, FRAME, {FRAME: pa.Table.from_batches(rows)})
                yield pa.record_batch({"receipt": [msgspec.json.encode(copy)]})

        rows = given.mapInArrow(keep, "receipt binary").collect()
        return [msgspec.json.decode(row.receipt, type=Output[None]) for row in rows]
    return [keep_tables(store, FRAME, {FRAME: as_arrow(given)})]


def as_arrow(frame: Any) -> pa.Table:
    """A dataframe that fits on the driver."""
    frame = frame.toPandas() if hasattr(frame, "toPandas") else frame
    if hasattr(frame, "select_dtypes"):  # pandas lets one column hold values of several types
        mixed = frame.select_dtypes("object").columns
        frame = frame.astype(dict.fromkeys(mixed, "string")).rename(columns=str)
    try:
        return pa.table(frame).replace_schema_metadata()
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise HemicycleError(f"Cannot read the dataframe: {error}") from None
