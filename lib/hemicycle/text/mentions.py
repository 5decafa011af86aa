"""Finds where speeches name their own speakers, so that no topic is made of members' names."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.text.forms import Stream, forms_in
from hemicycle.text.lexicon import Lexicon, plain

_TITLES = (
    "mr mrs ms miss dr sir dame hon commissioner minister president deputy senator lord baroness herr herrn frau "
    "kollege kollegen kollegin abgeordneter abgeordnete abgeordneten monsieur madame mme mevrouw heer señor "
    "señora signor signora onorevole senhor senhora pan pani"
).split()
_OFTEN = 10  # times that a word must stand alone before we judge by how seldom it follows a title
_SELDOM = 0.1


def find_mentions(forms: Stream, speakers: Iterable[str], lexicon: Lexicon) -> np.ndarray:
    """A mask of the tokens that name a speaker.

    A capitalised part of a name counts after a title or beside another part of the same name: `Mr Key`, `Bill
    English`. Alone, only a surname counts, and only if it is no ordinary word (`Green`) and is not mostly used for
    something else (`Jordan`).
    """
    names = [[plain(part) for chunk in speaker.split() for part in forms_in(chunk)] for speaker in speakers]
    parts = {part: number for number, part in enumerate(sorted({part for name in names for part in name}))}
    mentions = np.zeros(len(forms.ids), bool)
    if not parts:
        return mentions
    written = pa.array(forms.words, pa.string())
    lower = pc.utf8_lower(written)
    part_of = pc.index_in(lower, pa.array(list(parts))).fill_null(-1).to_numpy().astype(np.int64)
    is_capital = pc.not_equal(lower, written).to_numpy(zero_copy_only=False)
    is_title = pc.is_in(lower, pa.array(_TITLES)).to_numpy(zero_copy_only=False)

    places = np.flatnonzero((part_of >= 0).take(forms.ids))
    part, capital = part_of[forms.ids[places]], is_capital[forms.ids[places]]
    pairs = [parts[one] * len(parts) + parts[other] for name in names for one in name for other in name if one != other]
    paired = (np.diff(places) == 1) & np.isin(part[:-1] * len(parts) + part[1:], pairs) & capital[1:]
    titled = is_title[forms.ids[places - 1]] & (places > 0)
    named = capital & (titled | np.append(paired, False)[: len(places)] | np.append(False, paired)[: len(places)])

    in_names, alone, in_lower = (
        np.bincount(part[mask], minlength=len(parts)) for mask in (named, capital & ~named, ~capital)
    )
    is_surname = np.zeros(len(parts), bool)
    is_surname[[parts[each] for name in names for each in name[1:] or name]] = True
    is_surname &= (in_lower == 0) & ((alone < _OFTEN) | (in_names >= _SELDOM * alone))
    for word, number in parts.items():
        if is_surname[number] and alone[number] and lexicon.is_ordinary(word):
            is_surname[number] = False
    mentions[places[named | (capital & is_surname[part])]] = True
    return mentions
