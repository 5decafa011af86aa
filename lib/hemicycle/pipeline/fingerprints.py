"""A digest of any value that a task takes or a stage returns, so that no key is ever listed by hand."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel

from hemicycle.keys import key_of
from hemicycle.study.store.files import Output


def fingerprint(*values: Any) -> str:
    """Values that differ get different digests. A class that holds more than matters has a `fingerprint` of its own."""
    return key_of(_plain(values))


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "fingerprint"):
        return value.fingerprint
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return [[key, _plain(each)] for key, each in value.items()]
    if dataclasses.is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)  # so that a new setting makes nothing stale
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return (
            _plain(value.tolist()) if value.dtype == object else key_of(value.dtype.str, value.shape, value.tobytes())
        )
    if isinstance(value, pa.Table):
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), value.schema) as stream:
            stream.write_table(value.combine_chunks())
        return key_of(memoryview(sink.getvalue()))
    if hasattr(value, "indptr"):  # SciPy's sparse matrices and pandas' tables, without the cost of importing them
        return _plain([value.format, value.shape, value.indptr, value.indices, value.data])
    if hasattr(value, "to_numpy"):
        return _plain([list(value.columns), value.to_numpy(object)])
    raise TypeError(f"A {type(value).__name__} has no fingerprint, so no key can depend on it.")


def outputs_in(value: Any) -> Iterator[Output]:
    """Those that a result refers to, in the order of its fields."""
    if isinstance(value, Output):
        yield value
    elif isinstance(value, list | Mapping):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from outputs_in(each)
    elif dataclasses.is_dataclass(value):
        yield from outputs_in([getattr(value, field.name) for field in dataclasses.fields(value)])
