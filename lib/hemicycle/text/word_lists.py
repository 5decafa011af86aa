"""Each language's lists, in `words/`. A line starts with its kind.

| Kind | Holds |
|---|---|
| stop | Function words, and the emptiest verbs and adverbs of debate: every form, in lower case |
| address | A chamber's courtesies, likewise |
| keep | Words that their capitals tell from a stop word, such as `Macht` and `WHO` |
| title | What stands before a member's name |
| party | Parties' names as members write them, with their capitals |
| note | What opens a transcriber's note. `*` is any ending, and `_` a space |
| lemma | `form=lemma`, or a form that is a word of its own, where the dictionary misleads |
| procedure | Lemmas for a house's own business, which name no policy |
"""

from functools import cache
from pathlib import Path

from hemicycle.languages import LANGUAGES

_LISTS = Path(__file__).parent / "words"


@cache
def listed(language: str, kind: str) -> frozenset[str]:
    """Empty for a language that has no lists."""
    if language not in LANGUAGES:
        return frozenset()
    lines = (_LISTS / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if line.startswith(f"{kind} ") for word in line.split()[1:])


@cache
def listed_anywhere(kind: str) -> frozenset[str]:
    """In any language."""
    return frozenset().union(*(listed(language, kind) for language in LANGUAGES))
