"""From texts to the tokens that every model reads."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from hemicycle.text.cleaning import without_markup, without_notes
from hemicycle.text.forms import Stream, forms_in
from hemicycle.text.language import sort_out
from hemicycle.text.lexicon import Lexicon, plain
from hemicycle.text.mentions import find_courtesies, find_mentions


def spoken_texts(texts: pa.Array, tags: Sequence[str | None], main: str) -> tuple[np.ndarray, dict[str, pa.Array]]:
    """Each speech's language, and for each language what was said in its speeches, in their order."""
    languages, texts = sort_out(without_markup(texts), tags, main)
    names = sorted(set(languages))
    return languages, {
        name: without_notes(texts.filter(languages == name) if len(names) > 1 else texts, name) for name in names
    }


def to_tokens(
    forms: Stream,
    lexicon: Lexicon,
    speakers: Iterable[str] = (),
    phrases: Sequence[str] = (),
    words: Sequence[str | None] | None = None,
    parties: Iterable[str] = (),
) -> Stream:
    """Lemmas, less stop words and names. `words` is each form's, where another engine has found it."""
    if words is None:
        words = [
            lexicon.word(form) if used else None
            for form, used in zip(forms.words, forms.in_use().tolist(), strict=True)
        ]
    initials = set(parties)
    words = (
        [
            None if word and form.partition("-")[0] in initials else word
            for form, word in zip(forms.words, words, strict=True)
        ]
        if initials
        else list(words)
    )
    ids, kept = forms.ids.copy(), ~find_mentions(forms, speakers, lexicon)
    kept[find_courtesies(forms, lexicon)] = False
    if phrases:
        lemmas = np.array(list(map(lexicon.lemma, forms.words)), object)
        inside = np.ones(len(ids) + 1, bool)  # whether a token goes on from the one before
        inside[forms.offsets] = False
        free = np.ones(len(ids), bool)
        for parts in sorted(map(_parts, phrases), key=lambda parts: (-len(parts), parts)):
            starts = np.flatnonzero((lemmas == lexicon.lemma(parts[0]))[forms.ids] & free)
            for step, part in enumerate(parts[1:], 1):
                starts = starts[inside[starts + step]]
                starts = starts[(lemmas == lexicon.lemma(part))[forms.ids[starts + step]] & free[starts + step]]
            for step in range(len(parts)):
                free[starts + step], kept[starts + step] = False, step == 0
            ids[starts] = len(words)
            words.append("_".join(map(plain, parts)))
    kept &= np.array([word is not None for word in words], bool).take(ids)
    return Stream([*forms.words, *phrases], ids, forms.offsets).keep(kept).renamed(words)


def _parts(phrase: str) -> list[str]:
    return [form for chunk in phrase.split() for form in forms_in(chunk)] or [phrase]
