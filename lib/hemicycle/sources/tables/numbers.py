"""Columns of numbers, with either mark for decimals."""

import itertools
import re
import unicodedata

from hemicycle.sources.labels.names import is_missing

WHOLE = r"-?(?:0|[1-9]\d{0,17})"
# Each way of writing them, with the marks to drop. The first that fits a whole column counts.
_WAYS = [
    (re.compile(rf"{WHOLE}(?:\.\d+)?(?:[eE][-+]?\d+)?"), ""),
    (re.compile(rf"(?:{WHOLE}|-?[1-9]\d{{0,2}}(?:[, ]\d\d\d)+)(?:\.\d+)?"), ", "),
    (re.compile(rf"(?:{WHOLE}|-?[1-9]\d{{0,2}}(?:[. ]\d\d\d)+)(?:,\d+)?"), ". "),
]


def as_numbers(cells: list[str]) -> list[int | float | None] | None:
    """None unless all are numbers or missing. Codes such as `007`, or `2.1` beside `2.10`, are text; so is `1,200`."""
    if not next(itertools.filterfalse(is_missing, cells), "").lstrip("-")[:1].isdigit():
        return None
    present = list(itertools.filterfalse(is_missing, cells))
    plain = [unicodedata.normalize("NFKC", cell) for cell in present]
    fitting = [marks for way, marks in _WAYS if all(map(way.fullmatch, plain))]
    readings = [
        [cell.translate(dict.fromkeys(map(ord, marks))).replace(",", ".") for cell in plain] for marks in fitting
    ]
    if not readings or (fitting[0] and readings[0] != readings[-1]):
        return None
    read = int if all(cell.lstrip("-").isdigit() for cell in readings[0]) else float
    numbers = dict(zip(present, map(read, readings[0]), strict=True))
    if len(set(numbers.values())) < len({re.sub(r"\.0+$", "", cell) for cell in readings[0]}):
        return None
    return list(map(numbers.get, cells))
