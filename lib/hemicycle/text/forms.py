"""Speeches to a stream of word forms, in Arrow. Python sees each distinct string once, never each token."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from hemicycle.text.cleaning import BROKEN

_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
_JOINER = rf"['{BROKEN}-]|(?<=[lL])·(?=[lL])|[:*_](?=in(?:nen)?\b|innen)"  # as in il·legal and Bürger:innen
_WORD = regex.compile(rf"\b\p{{Lu}}{{1,3}}&\p{{Lu}}{{1,3}}\b|{_RUN}(?:(?:{_JOINER}){_RUN})*")  # R&D comes first
_DOTTED = regex.compile(r"(?<![\p{L}\p{N}])(?:\p{L}\.)+\p{L}(?![\p{L}\p{N}])")  # U.S. is read as US
_STARTS_A_WORD = regex.compile(r"\p{L}|\d[DG]\b|\d[DG]-")  # 5G and 3D, but not 5th or 10km
_ELISION = regex.compile(
    r"^(?:[cdjlmnst]|\p{L}*(?:ll|qu)|un|quest|anch|cos|com|senz|tutt|nessun)'(?=[aeiouhyàâéèêîôœíòóú])|'s$", regex.I
)
# Armenian puts its marks of question and stress inside a word.
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "∙": "·"} | dict.fromkeys("\xad\ufeff\u200b՛՜՞™®"))
_PUNCTUATION = """.,;:?!()[]"'“”‘’«»„—–…"""


@dataclass
class Stream:
    """Speech i is `words[ids[offsets[i] : offsets[i + 1]]]`."""

    words: list[str]
    ids: np.ndarray
    offsets: np.ndarray

    def keep(self, tokens: np.ndarray) -> "Stream":
        """Only the tokens that are true in the mask."""
        places = np.flatnonzero(tokens)
        return Stream(self.words, self.ids[places], np.searchsorted(places, self.offsets))

    def select(self, speeches: np.ndarray) -> "Stream":
        """Only the speeches that are true in the mask."""
        if speeches.all():
            return self
        lengths = np.diff(self.offsets)
        return Stream(self.words, self.ids[np.repeat(speeches, lengths)], np.append(0, np.cumsum(lengths[speeches])))

    def renamed(self, names: Sequence[str | None]) -> "Stream":
        """Each word under its new name, or dropped for None. The vocabulary is those in use, sorted."""
        kept = pc.if_else(self.in_use(), pa.array(names, pa.string()), None)
        words = pc.unique(kept).drop_null().sort()
        ids = pc.index_in(kept, words).fill_null(-1).to_numpy().take(self.ids)
        return Stream(words.to_pylist(), ids, self.offsets).keep(ids >= 0)

    def in_use(self) -> np.ndarray:
        """A mask of the words that occur."""
        used = np.zeros(len(self.words), bool)
        used[self.ids] = True
        return used

    def as_lists(self) -> pa.Array:
        """A list of word ids for each speech, in Arrow. The vocabulary is not in it."""
        return pa.LargeListArray.from_arrays(self.offsets, self.ids)

    @classmethod
    def of_lists(cls, words: list[str], lists: pa.Array) -> "Stream":
        """Undoes `as_lists`, given the vocabulary. `lists` may be a slice of a longer array."""
        offsets = lists.offsets.to_numpy().astype(np.int64)
        return cls(words, lists.flatten().to_numpy(), offsets - offsets[0])


def joined(streams: Sequence[Stream]) -> Stream:
    """One stream after another, on one vocabulary."""
    if len(streams) == 1:
        return streams[0]
    every = pa.array([word for each in streams for word in each.words], pa.string()).dictionary_encode()
    numbers = np.split(every.indices.to_numpy(), np.cumsum([len(each.words) for each in streams]))
    ids = [own.take(each.ids) for own, each in zip(numbers, streams, strict=False)]
    lengths = np.concatenate([np.diff(each.offsets) for each in streams])
    return Stream(every.dictionary.to_pylist(), np.concatenate(ids), np.append(0, np.cumsum(lengths)))


def split_forms(texts: pa.Array) -> Stream:
    """The words as written, without punctuation or numbers."""
    chunks = pc.ascii_split_whitespace(texts)
    encoded = chunks.flatten().dictionary_encode()
    # Nine in ten distinct chunks are one word and its punctuation, which Arrow can settle alone.
    bare = pc.utf8_trim(encoded.dictionary.cast(pa.string()), _PUNCTUATION)
    is_word = pc.ascii_is_alpha(bare).to_numpy(zero_copy_only=False)
    words = bare.filter(is_word)
    others = pa.array(list(map(forms_in, bare.filter(~is_word).to_pylist())), pa.large_list(pa.string()))
    distinct = pa.concat_arrays([words, others.flatten()]).dictionary_encode()
    starts = np.append(np.arange(len(words)), len(words) + others.offsets.to_numpy())
    places = np.where(is_word, np.cumsum(is_word), len(words) + np.cumsum(~is_word)) - 1
    forms = pa.LargeListArray.from_arrays(starts, distinct.indices).take(places)
    tokens = forms.take(encoded.indices)
    offsets = tokens.offsets.to_numpy()[chunks.offsets.to_numpy()]
    return Stream(distinct.dictionary.to_pylist(), tokens.flatten().to_numpy(), offsets)


@lru_cache(maxsize=2**17)
def forms_in(chunk: str) -> tuple[str, ...]:
    """The words in a run of characters without spaces: `(l'élève’s—work)` holds `élève` and `work`."""
    if not chunk.isascii():  # NFKC also parts ligatures
        chunk = unicodedata.normalize("NFKC", chunk.translate(_PLAIN))
    if chunk.isalpha():
        return (chunk,)
    if "." in chunk:
        chunk = _DOTTED.sub(lambda found: found[0].replace(".", ""), chunk)
    words = (_ELISION.sub("", word) if "'" in word else word for word in _WORD.findall(chunk))
    return tuple(filter(_STARTS_A_WORD.match, words))


def as_bytes(texts: pa.Array) -> tuple[memoryview, np.ndarray]:
    """Without a copy: text i is `data[offsets[i] : offsets[i + 1]]`, in UTF-8."""
    texts = texts.cast(pa.large_string())
    offsets = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return memoryview(texts.buffers()[2] or b""), offsets


def count_words(texts: pa.Array) -> np.ndarray:
    """The runs of characters between spaces, no-break ones too, in each text."""
    whole, offsets = as_bytes(texts)
    data = np.frombuffer(whole, np.uint8)[offsets[0] : offsets[-1]]
    visible, no_break = data > 32, np.flatnonzero(data[:-1] == 0xC2)
    no_break = no_break[data[no_break + 1] == 0xA0]
    visible[no_break] = visible[no_break + 1] = False
    offsets = offsets - offsets[0]
    starts = np.append(visible, False)
    starts[1:-1] &= ~visible[:-1]
    filled = offsets[:-1] < offsets[1:]
    starts[offsets[:-1][filled]] = visible[offsets[:-1][filled]]
    return np.diff(np.searchsorted(np.flatnonzero(starts), offsets)).astype(np.int32)
