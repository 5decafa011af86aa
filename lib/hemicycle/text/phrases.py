"""Phrases that are modelled as one word: finding them in a corpus, and in a window's speeches."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from hemicycle.text.forms import Stream, forms_in
from hemicycle.text.lexicon import Lexicon

_FEWEST_TOKENS = 50_000  # in fewer, a repeated sentence passes for phrases
_FEWEST_SPEECHES, _RATE = 10, 3e-5  # of a phrase; the latter among the tokens
_INSEPARABLE = 0.75  # NPMI. A looser pair's parts link subjects, as `earthquake` does in `Canterbury earthquake`


def find_phrases(forms: Stream, words: Sequence[str | None], is_kept: np.ndarray) -> list[str]:
    """The pairs of words that seldom come apart, each as it is most often written, the commonest first.

    `words` has what each form is modelled as, and `is_kept` marks the tokens that are.
    """
    numbers = np.unique([word or "" for word in words], return_inverse=True)[1][forms.ids].astype(np.int64)
    if (size := int(is_kept.sum())) < _FEWEST_TOKENS:
        return []
    speech = np.repeat(np.arange(len(forms.offsets) - 1), np.diff(forms.offsets))
    starts = np.flatnonzero(is_kept[:-1] & is_kept[1:] & (speech[:-1] == speech[1:]) & (numbers[:-1] != numbers[1:]))
    pairs = numbers[starts] * len(words) + numbers[starts + 1]
    distinct, together = np.unique(pairs, return_counts=True)
    alone = np.bincount(numbers[is_kept], minlength=len(words))
    by_chance = alone[distinct // len(words)] / size * alone[distinct % len(words)]
    npmi = np.log(together / by_chance) / -np.log(together / size)
    found = []
    for pair in distinct[(together >= max(_FEWEST_SPEECHES, _RATE * size)) & (npmi > _INSEPARABLE)]:
        own = starts[pairs == pair]
        if len(np.unique(speech[own])) >= _FEWEST_SPEECHES:
            written = Counter(f"{forms.words[forms.ids[at]]} {forms.words[forms.ids[at + 1]]}" for at in own)
            found.append((-len(own), written.most_common(1)[0][0]))
    return [phrase for _, phrase in sorted(found)]


def places_of(phrases: Sequence[str], forms: Stream, lexicon: Lexicon) -> Iterator[tuple[str, np.ndarray]]:
    """Each phrase as one word, and the places of its tokens, (occurrences, parts). It is found in any inflection.

    No token is in two. A longer phrase goes first, and then an earlier one.
    """
    parted = sorted(map(_parts, phrases), key=len, reverse=True)
    numbers: dict[str, int] = {}
    wanted = [[numbers.setdefault(lexicon.lemma(part), len(numbers)) for part in parts] for parts in parted]
    of_forms = np.array([numbers.get(lexicon.lemma(form), -1) for form in forms.words], np.int32)
    places = np.flatnonzero((of_forms >= 0).take(forms.ids))
    lemmas = np.append(of_forms[forms.ids[places]], -1)
    goes_on = np.append(np.append(False, np.diff(places) == 1)[: len(places)] & ~np.isin(places, forms.offsets), False)
    for parts, (first, *others) in zip(parted, wanted, strict=True):
        starts = np.flatnonzero(lemmas == first)
        for step, lemma in enumerate(others, 1):
            starts = starts[goes_on[starts + step] & (lemmas[starts + step] == lemma)]
        own = starts[np.diff(starts, prepend=-len(parts)) >= len(parts), None] + np.arange(len(parts))
        lemmas[own] = -1
        yield "_".join(map(lexicon.lower, parts)), places[own]


def _parts(phrase: str) -> list[str]:
    return [form for chunk in phrase.split() for form in forms_in(chunk)] or [phrase]
