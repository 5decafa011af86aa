"""Which language a speech is in, by Compact Language Detector 2."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pycld2
import regex

from hemicycle.languages import LANGUAGES, UNKNOWN, language_code, language_names
from hemicycle.text.forms import as_bytes

_GLIMPSE = 128  # bytes, from each of a speech's start, middle and end
_PURE = 95  # per cent
_PASSAGE = 80  # bytes; anything shorter in another language is a name or a phrase
_UNREADABLE = regex.compile(r"[\p{Cc}\p{Cn}\p{Cs}]")  # the detector refuses a text that has any of these
# Standards that differ too little to be told apart speech by speech. The first stands for a group.
_CLOSE = {code: group for group in (("hr", "bs", "sr"), ("id", "ms")) for code in group}
_CYRILLIC = regex.compile(r"\p{Cyrillic}")
_UNSPACED = {"bo", "dz", "ja", "km", "lo", "my", "th", "zh"}
_LONGEST_WORDS = 8  # characters, on average, in such a text once it is segmented


def main_language(texts: pa.Array, tags: Sequence[str | None], speakers: Sequence[str | None]) -> str:
    """The most spoken, where a speaker counts by the root of their speeches. UNKNOWN if none can be told."""
    strings, spoken = texts.to_pylist(), Counter[tuple[str | int, str]]()
    for number, (text, tag, speaker) in enumerate(zip(strings, tags, speakers, strict=True)):
        found, share = _detected(text)
        if language := tag if tag and not _belies(tag, text, found, share) else found:
            spoken[speaker or number, language] += 1
    if spoken.total() < len(strings) / 2:  # too short, one by one
        return _detected(" ".join(strings))[0] or UNKNOWN
    votes: dict[str, float] = defaultdict(float)
    for (_, language), count in spoken.items():
        votes[language] += count**0.5  # since a few members may write a great deal
    of_group = {language: sum(votes.get(each, 0) for each in _CLOSE.get(language, [language])) for language in votes}
    return max(sorted(votes), key=lambda language: (of_group[language], votes[language]), default=UNKNOWN)


def sort_out(texts: pa.Array, tags: Sequence[str | None], main: str) -> tuple[np.ndarray, pa.Array]:
    """Each speech's language, and its text without passages in another. One too short to tell has the `main` one.

    A source's tag is believed unless the text belies it.
    Most speeches are settled by three glimpses, and the rest are read whole.
    """
    languages, cut = np.full(len(texts), main, object), {}
    for number, (tag, glimpses) in enumerate(zip(tags, _glimpses(texts), strict=True)):
        found, share = _detected(glimpses)
        if tag and not _belies(tag, glimpses, found, share):
            languages[number] = tag
        elif main != UNKNOWN:
            if found and share >= _PURE and (found == main or found in LANGUAGES):
                languages[number] = _folded(found, main, glimpses)
            else:
                languages[number], kept = _read_whole(whole := texts[number].as_py(), main)
                if kept is not whole:
                    cut[number] = kept
    if not cut:
        return languages, texts
    places = np.arange(len(texts))
    places[list(cut)] = len(texts) + np.arange(len(cut))
    return languages, pa.concat_arrays([texts, pa.array(cut.values(), texts.type)]).take(places)


def lacks_spaces(language: str, texts: pa.Array) -> bool:
    """Whether it is written without spaces between words, and nobody has put them in."""
    if language not in _UNSPACED:
        return False
    chunks = [chunk for text in texts.to_pylist() for chunk in text.split()]
    return sum(map(len, chunks)) > _LONGEST_WORDS * len(chunks)


def _glimpses(texts: pa.Array) -> Iterator[str]:
    data, offsets = as_bytes(texts)
    for start, end in pairwise(offsets.tolist()):
        if end - start <= 4 * _GLIMPSE:
            yield str(data[start:end], "utf-8")
        else:
            firsts = start, (start + end - _GLIMPSE) // 2, end - _GLIMPSE
            yield str(b" ".join([data[first : first + _GLIMPSE] for first in firsts]), "utf-8", "ignore")


def _readable(text: str) -> str:
    return text if text.replace("\n", " ").isprintable() else _UNREADABLE.sub(" ", text)


@cache
def _known(code: str) -> str | None:
    return code if (code := language_code(code)) in language_names() else None


def _detected(text: str) -> tuple[str | None, int]:
    """The leading language, if the detector is sure of it, and its percentage of the text."""
    is_sure, _, ((_, code, share, _), *_) = pycld2.detect(_readable(text), isPlainText=True)
    return _known(code) if is_sure else None, share


def _belies(tag: str, text: str, found: str | None, share: int) -> bool:
    """Whether the text is plainly in another language than its tag says."""
    is_plain = found in LANGUAGES and share >= _PURE and len(text) >= _GLIMPSE
    return is_plain and tag in language_names() and found not in _CLOSE.get(tag, [tag])


def _folded(language: str, main: str, text: str) -> str:
    if language not in _CLOSE or language == main:
        return language
    if language == "sr" and _CYRILLIC.search(text):
        return language
    return main if main in _CLOSE[language] else _CLOSE[language][0]


def _read_whole(text: str, main: str) -> tuple[str, str]:
    data = _readable(text).encode()
    *_, spans = pycld2.detect(data, isPlainText=True, returnVectors=True)
    passages, sizes = [], Counter[str]()
    for start, size, _, code in spans:
        if language := _known(code):
            sizes[language := _folded(language, main, str(data[start : start + size], "utf-8", "ignore"))] += size
            passages.append((start, size, language))
    # A third in the main language is enough, as it is measured best. It is often the rest's translation.
    leading = main if sizes[main] >= sizes.total() / 3 else max(sorted(sizes), key=sizes.__getitem__)
    if sizes[leading] < len(data) / 4:
        return main, text
    if not (
        others := [(start, size) for start, size, language in passages if language != leading and size >= _PASSAGE]
    ):
        return leading, text
    kept = bytearray(data)
    for start, size in others:
        kept[start : start + size] = b" " * size
    return leading, kept.decode(errors="ignore")
