"""Bytes to text, as a browser does it: by the byte order mark, or else by Firefox's detector."""

import codecs
import re
from typing import NamedTuple

import chardetng_py
import webencodings

from hemicycle.errors import HemicycleError

# The detector is slow, so it sees up to the first space that lies 64 kB past the first byte that is not ASCII.
_SAMPLE = re.compile(rb"[\0-\x7f]*+.{0,65536}+[^ ]*+", re.S)


class Decoded(NamedTuple):
    """A file's text, and the encoding that it was in."""

    text: str
    encoding: str


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Raises HemicycleError, with the line, if the bytes do not fit the encoding that is given or detected."""
    name = encoding or chardetng_py.detect(_SAMPLE.match(data)[0], allow_utf8=True)  # type: ignore[index]
    try:
        text, found = webencodings.decode(data, webencodings.Encoding(name, codecs.lookup(name)), "strict")
    except UnicodeDecodeError:
        faults = " and ".join(filter(None, (_fault(data, each) for each in dict.fromkeys(["UTF-8", encoding or name]))))
        raise HemicycleError(
            f"it is not text in one encoding: {faults or 'it is cut short'}. Mend it, or set input.encoding"
        ) from None
    return Decoded(text, found.name.lower())


def _fault(data: bytes, encoding: str) -> str | None:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return f"row {data.count(10, 0, error.start) + 1} is not {encoding}"
    return None
