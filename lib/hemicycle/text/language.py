"""A speech's language, from how many of its words are each language's stop words."""

from collections import Counter
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hemicycle.languages import LANGUAGES
from hemicycle.text.forms import Stream
from hemicycle.text.stop_words import languages_by_word

_ENOUGH = 3  # stop words; a speech with fewer is too short to tell
_MARGIN = 1.5  # how many times more another language must have than the study's


def corpus_language(forms: Stream) -> str:
    """The language of the most speeches, or English if none can be told."""
    scores = _scores(forms)
    votes = Counter(LANGUAGES[best] for best in scores.argmax(axis=1)[scores.max(axis=1) >= _ENOUGH])
    return max(sorted(votes), key=votes.__getitem__, default="en")


def speech_languages(forms: Stream, language: str) -> np.ndarray:
    """The study's language for each speech, unless another is clearly ahead."""
    scores = _scores(forms)
    is_other = scores.max(axis=1) >= _MARGIN * scores[:, LANGUAGES.index(language)] + _ENOUGH
    return np.where(is_other, np.array(LANGUAGES, object)[scores.argmax(axis=1)], language)


@cache
def _stop_word_table() -> tuple[pa.Array, np.ndarray]:
    """Every stop word, and a row for each that marks its languages. The last row is for all other words."""
    known = languages_by_word()
    languages = np.zeros((len(known) + 1, len(LANGUAGES)), np.float32)
    for row, numbers in enumerate(known.values()):
        languages[row, numbers] = 1
    return pa.array(list(known)), languages


def _scores(forms: Stream) -> np.ndarray:
    """(speeches, languages). Only words in lower case count, which leaves out names and abbreviations."""
    known, languages = _stop_word_table()
    is_stop = languages[pc.index_in(pa.array(forms.words, pa.string()), known).fill_null(len(known)).to_numpy()]
    shape = (len(forms.offsets) - 1, len(forms.words))
    return sparse.csr_array((np.ones(len(forms.ids), np.float32), forms.ids, forms.offsets), shape) @ is_stop
