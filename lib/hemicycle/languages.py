"""The languages that have word lists, and the codes and names of all that can be detected."""

from dataclasses import dataclass
from functools import cache

LANGUAGES = (
    "bg ca cs cy da de el en es et eu fi fr ga gl hr hu hy is it lt lv mi mt nl no pl pt ro ru sk sl sv tr uk".split()
)
UNKNOWN = "und"  # ISO 639's code for a language that could not be told
# The detector's old codes, and written standards that share their lists with another.
_SAME = {"iw": "he", "jw": "jv", "nb": "no", "nn": "no", "sco": "en"}


@dataclass(frozen=True)
class Check:
    """How often speeches of hidden debates get the main topic of the main language's speeches around them."""

    speeches: int
    agreement: float | None
    by_chance: float | None  # if the speeches were dealt to the debates at random


def language_code(tag: str) -> str:
    """`pt` for `pt-BR` or `PT`."""
    code = tag.lower().replace("_", "-").partition("-")[0]
    return _SAME.get(code, code)


@cache
def language_names() -> dict[str, str]:
    """In English, by code."""
    import pycld2

    detected = sorted(pair for pair in pycld2.LANGUAGES if pair[0] in pycld2.DETECTED_LANGUAGES)
    names = {language_code(code): name.replace("_", " ").title() for name, code in reversed(detected)}
    return {code: name for code, name in names.items() if code != "xx"} | {"en": "English", UNKNOWN: "Unknown"}


def language_name(code: str) -> str:
    """As in `French (fr)`."""
    return f"{language_names()[code]} ({code})" if code in language_names() else code
