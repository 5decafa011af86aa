"""A speech's language, from how many of its words are each language's stop words."""

from collections import Counter

import numpy as np
from scipy import sparse

from hemicycle.text.forms import Stream
from hemicycle.text.stop_words import LANGUAGES, languages_by_word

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


def _scores(forms: Stream) -> np.ndarray:
    """(speeches, languages). Only words in lower case count, which leaves out names and abbreviations."""
    known = languages_by_word()
    is_stop = np.zeros((len(forms.words), len(LANGUAGES)), np.float32)
    for number, form in enumerate(forms.words):
        if form in known:
            is_stop[number, known[form]] = 1
    shape = (len(forms.offsets) - 1, len(forms.words))
    return sparse.csr_array((np.ones(len(forms.ids), np.float32), forms.ids, forms.offsets), shape) @ is_stop
