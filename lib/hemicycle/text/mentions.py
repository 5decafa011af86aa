"""Finds where speeches name their own speakers and parties, so that no topic is made of names."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.text.forms import Stream, forms_in
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.word_lists import listed

_OFTEN = 10  # times that a word must stand alone before we judge by how seldom it follows a title
_SELDOM = 0.1


def find_mentions(forms: Stream, speakers: Iterable[str], lexicon: Lexicon) -> np.ndarray:
    """A mask of the tokens that name a speaker.

    A capitalised part of a name counts after a title or beside another part of the same name: `Mr Key`, `Bill
    English`. Alone, only a surname counts, and only if it is no ordinary word (`Green`) and is not mostly used for
    something else (`Jordan`).
    """
    names = [[lexicon.lower(part) for chunk in speaker.split() for part in forms_in(chunk)] for speaker in speakers]
    parts = {part: number for number, part in enumerate(sorted({part for name in names for part in name}))}
    mentions = np.zeros(len(forms.ids), bool)
    if not parts:
        return mentions
    written = pa.array(forms.words, pa.string())
    lower = pc.utf8_lower(written)
    part_of = pc.index_in(lower, pa.array(list(parts))).fill_null(-1).to_numpy().astype(np.int64)
    is_capital = pc.not_equal(lower, written).to_numpy(zero_copy_only=False)
    is_title = _among(lower, listed(lexicon.language, "title") | listed("en", "title"))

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


def find_courtesies(forms: Stream, lexicon: Lexicon) -> np.ndarray:
    """The places of forms of address that are nouns elsewhere: `Frau Müller` and `Werte Kollegen`, not `jede Frau`."""
    address, titles = (listed(lexicon.language, kind) for kind in ("address", "title"))
    doubtful = [form for form in lexicon.kept if lexicon.lower(form) in address]
    if not doubtful:
        return np.empty(0, np.int64)
    written = pa.array(forms.words, pa.string())
    lower = pc.utf8_lower(written)
    is_capital = pc.not_equal(lower, written).to_numpy(zero_copy_only=False)
    places = np.flatnonzero(_among(written, doubtful).take(forms.ids[:-1]))
    own, following = forms.ids[places], forms.ids[places + 1]
    return places[_among(lower, address)[following] | (_among(lower, titles)[own] & is_capital[following])]


def party_initials(parties: Iterable[str]) -> set[str]:
    """Those of the parties' names that are initials, such as `SPD`, `AfD` and both of `CDU/CSU`."""
    names = {part.strip() for party in parties for part in party.split("/")}
    return {name for name in names if forms_in(name) == (name,) and 2 * sum(map(str.isupper, name)) > len(name) > 2}


def _among(words: pa.Array, wanted: Iterable[str]) -> np.ndarray:
    return pc.is_in(words, pa.array(list(wanted), pa.string())).to_numpy(zero_copy_only=False)
