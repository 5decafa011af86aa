"""From texts to the tokens that every model reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.text.cleaning import without_markup, without_notes
from hemicycle.text.forms import Stream
from hemicycle.text.language import sort_out
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.mentions import find_courtesies, find_mentions
from hemicycle.text.phrases import places_of


@dataclass(frozen=True)
class Names:
    """Those that some speeches' tokens should not have."""

    speakers: Sequence[str] = ()
    parties: Sequence[str] = ()  # their initials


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
    names: Names,
    phrases: Sequence[str] = (),
    words: Sequence[str | None] | None = None,
) -> Stream:
    """Lemmas and phrases, less stop words and names. `words` is each form's, where another engine has found it."""
    words, is_kept = modelled(forms, lexicon, names, words)
    ids, joined = forms.ids.copy(), list[str]()
    for phrase, places in places_of(phrases, forms, lexicon) if phrases else ():
        is_kept[places] = False
        is_kept[places[:, 0]], ids[places[:, 0]] = phrase not in lexicon.unwanted, len(words) + len(joined)
        joined.append(phrase)
    return Stream([*forms.words, *joined], ids, forms.offsets).keep(is_kept).renamed([*words, *joined])


def modelled(
    forms: Stream, lexicon: Lexicon, names: Names, words: Sequence[str | None] | None = None
) -> tuple[Sequence[str | None], np.ndarray]:
    """What each form is modelled as, if anything, and a mask of the tokens that are."""
    if words is None:
        words = list(map(lexicon.word, forms.words))
    is_word = np.array([word is not None for word in words], bool)
    if names.parties:
        initials = pc.list_element(pc.split_pattern(pa.array(forms.words, pa.string()), "-", max_splits=1), 0)
        is_word &= ~pc.is_in(initials, pa.array(names.parties)).to_numpy(zero_copy_only=False)
    is_kept = is_word.take(forms.ids) & ~find_mentions(forms, names.speakers, lexicon)
    is_kept[find_courtesies(forms, lexicon)] = False
    return words, is_kept
