"""Bytes to text."""

import chardet

from hemicycle.errors import HemicycleError


def decode(data: bytes) -> str:
    """Text in the encoding detected from all the bytes, or else UTF-8. Raises HemicycleError if they do not fit it."""
    encoding = chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise HemicycleError(f"it is not text, or is damaged at byte {error.start}") from None
