"""The passage of a speech that shows a topic best."""

import re
from collections.abc import Sequence

_LENGTH = 300
_STEM = 5  # letters of a lemma that its inflected forms mostly keep


def word_pattern(words: Sequence[str]) -> re.Pattern[str]:
    """Finds the words, inflected or not, in lower-case text by how they start. With no words it matches nothing.

    A word loses its last two letters but keeps at least five, and a phrase is known by its first word.
    """
    stems = [word.partition("_")[0][: max(_STEM, len(word) - 2)] for word in words]
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, stems)) or '(?!)'})")


def excerpt(text: str, pattern: re.Pattern[str]) -> str:
    """About 300 characters, from the start of the sentence after which the topic's words come thickest."""
    places = [found.start() for found in pattern.finditer(text[:20_000].lower())]
    best = max(
        range(len(places)),
        key=lambda at: sum(each < places[at] + _LENGTH // 2 for each in places[at : at + 8]),
        default=None,
    )
    start = 0
    if best is not None:
        ends = [
            text.rfind(mark, 0, places[best]) + len(mark)
            for mark in (". ", "? ", "! ", "\n")
            if mark in text[: places[best]]
        ]
        start = max(ends, default=0)
        if places[best] - start > _LENGTH // 2:
            start = text.rfind(" ", 0, places[best] - _LENGTH // 4) + 1
    passage = " ".join(text[start : start + _LENGTH].split())
    return "… " * (start > 0) + (passage if start + _LENGTH >= len(text) else passage.rpartition(" ")[0] + " …")
