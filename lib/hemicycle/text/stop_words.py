"""Each language's stop words and forms of address."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import stopwordsiso

from hemicycle.languages import LANGUAGES, OWN_LISTS

_LISTS = Path(__file__).parent / "words"


def _lines(name: str) -> list[list[str]]:
    lines = (_LISTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@cache
def stop_words(language: str) -> frozenset[str]:
    """Hemicycle's own list for English, Icelandic, Māori and Maltese, and stopwords-iso's for the other codes."""
    if language in OWN_LISTS:
        return frozenset(word for line in _lines(language) for word in line)
    return frozenset(stopwordsiso.stopwords(language))


def listed_for(name: str, language: str) -> frozenset[str]:
    """A language's words in one of the lists whose lines each start with theirs."""
    return frozenset(word for line in _lines(name) if line[0] == language for word in line[1:])


@cache
def languages_by_word() -> dict[str, list[int]]:
    """Each stop word, and the places in LANGUAGES of the languages that have it."""
    found = defaultdict(list)
    for number, language in enumerate(LANGUAGES):
        for word in stop_words(language):
            found[word].append(number)
    return dict(found)
