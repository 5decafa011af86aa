"""Words as their first letters in a plain Latin spelling, so that inflections meet, and so do languages.

`Ukraine`, `Ucraina` and `Украина` all start with `ucrain`. No dictionary is needed.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from scipy import sparse

STEM = 6  # letters
_LENGTHS = (4, STEM, 9)
_ALIKE = str.maketrans("kyjzw", "ciisv")
_POWER = 1.5  # of TF-IDF, which lets a speech's few telling words outweigh its many ordinary ones


def spelt_alike(words: list[str]) -> pa.Array:
    """Each word in that spelling."""
    whole = "\n".join(words)
    letters = {ord(letter): anyascii(letter).lower().translate(_ALIKE).strip("'`\n") for letter in set(whole) - {"\n"}}
    plain = whole.translate(letters).replace("ph", "f").replace("th", "t")
    return pa.array(plain.split("\n") if words else [], pa.string())


@dataclass(frozen=True)
class Stemmed:
    """Speeches' counts of their words' beginnings."""

    starts: sparse.csr_array  # (speeches, vocabulary): the beginnings of every length
    stems: sparse.csr_array  # likewise, but only one for each word

    def __getitem__(self, rows: np.ndarray) -> "Stemmed":
        return Stemmed(self.starts[rows], self.stems[rows])


def beginnings(spelt: pa.Array) -> list[pa.Array]:
    """For each length, every word's beginning, or null where a shorter length has the whole word."""
    sizes = pc.binary_length(spelt)
    return [
        pc.if_else(pc.greater(sizes, shorter), pc.utf8_slice_codeunits(spelt, 0, length), None)
        for shorter, length in zip((0, *_LENGTHS), _LENGTHS, strict=False)
    ]


def stem_numbers(spelt: pa.Array, vocabulary: pa.Array) -> np.ndarray:
    """The place of each word's stem in `vocabulary`, or -1."""
    return pc.index_in(pc.utf8_slice_codeunits(spelt, 0, STEM), vocabulary).fill_null(-1).to_numpy()


def stemmed(counts: sparse.csr_array, spelt: pa.Array, vocabulary: pa.Array) -> Stemmed:
    """`counts` has a column for each of `spelt`. Beginnings that `vocabulary` lacks are dropped."""

    def summed(numbers: list[np.ndarray]) -> sparse.csr_array:
        table = np.column_stack(numbers).astype(np.int32)
        rows = np.append(0, np.cumsum((table >= 0).sum(axis=1))).astype(np.int32)
        ones = np.ones(rows[-1], np.float32)
        return counts @ sparse.csr_array((ones, table[table >= 0], rows), (len(spelt), len(vocabulary)))

    starts = [pc.index_in(each, vocabulary).fill_null(-1).to_numpy() for each in beginnings(spelt)]
    return Stemmed(summed(starts), summed([stem_numbers(spelt, vocabulary)]))


def weighted(starts: sparse.csr_array, speeches_with: np.ndarray, speeches: int) -> sparse.csr_array:
    """TF-IDF in rows of unit length. `speeches_with` counts, for each column, those of the language that have it."""
    rarity = (np.log((speeches + 2) / np.maximum(speeches_with, 1)) ** _POWER).astype(np.float32)
    repeats = ((1 + np.log(np.arange(1, starts.data.max(initial=1) + 1))) ** _POWER).astype(np.float32)
    data = repeats[starts.data.astype(np.int32) - 1] * rarity[starts.indices]
    lengths = np.sqrt(sparse.csr_array((data * data, starts.indices, starts.indptr), starts.shape).sum(axis=1))
    data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(starts.indptr))
    return sparse.csr_array((data, starts.indices, starts.indptr), starts.shape)
