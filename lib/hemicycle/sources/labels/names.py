"""Names of members and parties, reduced to what stays the same however they are spelt."""

import re
import unicodedata
from functools import lru_cache

Words = tuple[str, ...]

_PARTY_FILLERS = {"party", "group", "the"}
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i"})  # Unicode takes none of them apart
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "nil", "none", "unknown", "-", "–", "?", "."}


@lru_cache(maxsize=2**16)
def plain_words(text: str) -> Words:
    """Its words, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN_LETTERS)
    return tuple(re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f'’ʻ`]", "", letters)))


@lru_cache(maxsize=2**14)
def party_key(party: str) -> str:
    """The same for `Labour Party` and `LABOUR`, or `Māori Party` and `Maori`."""
    if len(party) <= 2:  # `S` and `Š` are two
        return unicodedata.normalize("NFC", party.casefold())
    words = plain_words(party.replace("+", " plus "))
    return "".join(word for word in words if word not in _PARTY_FILLERS) or "".join(words) or party


def is_missing(cell: str) -> bool:
    """Whether it is one of the ways in which programs and people write that there is no value."""
    return cell.casefold() in _MISSING


@lru_cache(maxsize=2**14)
def is_placeholder(value: str) -> bool:
    """Whether an id or a party stands for none: a missing value, or a negative number."""
    last = value.rpartition("/")[2].lstrip("#") or value
    return is_missing(last) or is_missing(value) or last == "unmatched" or bool(re.fullmatch(r"-\d+(\.0)?", value))
