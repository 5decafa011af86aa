"""Text that is safe to print."""

import re


def printable(text: str) -> str:
    """A name or a speech must not be able to send the terminal its own commands."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
