"""Lists in messages."""

from collections.abc import Iterable


def first_of(names: Iterable[str], shown: int = 1) -> str:
    """The first few in their order, and how many more there are: `a.csv and 7 more`."""
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:shown]) + f" and {len(distinct) - shown:,} more" * (len(distinct) > shown)
