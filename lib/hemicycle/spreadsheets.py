"""Keeps text from being run as a formula when a CSV file is opened in a spreadsheet."""

import re

FORMULA = r"^('*\s*[=+\-@\t\r])"  # the same pattern to Python and to Arrow


def as_text(cell: str) -> str:
    """Puts an apostrophe before a cell that starts with `=`, `+`, `-`, `@`, a tab or a carriage return.

    Leading apostrophes and spaces are looked past, so that `as_typed` can always give the cell back.
    """
    return re.sub(FORMULA, r"'\1", cell)


def as_typed(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and re.match(FORMULA, cell[1:]) else cell
