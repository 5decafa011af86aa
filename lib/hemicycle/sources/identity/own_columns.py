"""The user's own columns, from tables and rosters, under names that are free and with the types of their values."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.sources.labels.names import is_missing
from hemicycle.sources.tables.numbers import WHOLE, as_numbers
from hemicycle.sources.turns import OWN

_PREFIXES = {OWN: "input_", "roster_": "roster_"}


def own_columns(speeches: pd.DataFrame, taken: Collection[str]) -> dict[str, pa.Array]:
    """A table's value goes before a roster's. A name that is `taken` gets a prefix, unless its values are the same."""
    found: dict[str, tuple[str, pd.Series]] = {}
    for column in sorted(speeches.columns, key=lambda column: not column.startswith(OWN)):
        mark = next((mark for mark in _PREFIXES if column.startswith(mark)), None)
        if mark is None and column != "co_signers":
            continue
        name, values = column.removeprefix(mark or ""), speeches[column]
        if name.casefold() in taken:
            if name.casefold() in speeches.columns and _says_the_same(values, speeches[name.casefold()]):
                continue
            name = _PREFIXES[mark or OWN] + name
        if name.casefold() in found:
            name, before = found[name.casefold()]
            values = before.astype(object).where(before.notna(), values.astype(object))
        found[name.casefold()] = name, values
    return {name: _typed(values) for name, values in found.values()}


def _says_the_same(own: pd.Series, standard: pd.Series) -> bool:
    pairs = pd.DataFrame({"own": own, "standard": standard}).dropna(subset="own").drop_duplicates()
    return all(is_missing(one) or one.casefold() == str(other).casefold() for one, other in pairs.to_numpy())


def _typed(values: pd.Series) -> pa.Array:
    codes, distinct = pd.factorize(values)
    typed = pa.array(np.asarray(distinct, object), pa.string())
    if pc.all(pc.match_substring_regex(typed, f"^{WHOLE}$")).as_py():  # far the commonest, and there may be millions
        typed = typed.cast(pa.int64())
    elif numbers := as_numbers(list(distinct)):
        typed = pa.array(numbers)
    return typed.take(pa.array(codes, mask=codes < 0))
