"""Stop words from the corpus itself, for a language that has no list."""

import numpy as np

from hemicycle.text.forms import Stream
from hemicycle.text.lexicon import plain
from hemicycle.text.tfidf import counts_of

_FEWEST_SPEECHES = 20
# A word is in so large a share of the speeches, and in so large a share of those that would have it by chance.
_ANY_WORD, _SHORT_WORD = (0.3, 0.7), (0.05, 0.8)
_MOST = 0.6  # of the tokens. In very short speeches no word can come in bursts


def find_stop_words(forms: Stream) -> list[str]:
    """The words that are common, and spread over speeches almost as if by chance. A subject's words come in bursts.

    So the list also has the few nouns that come up in any debate. The commonest come first.
    """
    tokens = forms.renamed(list(map(plain, forms.words)))
    counts = counts_of(tokens)
    if counts.shape[0] < _FEWEST_SPEECHES or not counts.nnz:
        return []
    lengths, totals, letters = counts.sum(axis=1), counts.sum(axis=0), np.array(list(map(len, tokens.words)))
    shares = np.bincount(counts.indices) / len(lengths)
    common = np.flatnonzero(shares >= max(_SHORT_WORD[0], _FEWEST_SPEECHES / 2 / len(lengths)))
    sizes, speeches = np.unique(lengths, return_counts=True)
    by_chance = -np.expm1(-np.outer(totals[common] / lengths.sum(), sizes)) @ speeches / len(lengths)
    shares, evenness = shares[common], shares[common] / by_chance
    is_short = letters[common] < np.average(letters, weights=totals)
    found = ((shares >= _ANY_WORD[0]) & (evenness >= _ANY_WORD[1])) | (is_short & (evenness >= _SHORT_WORD[1]))
    ranked = common[found][np.argsort(-totals[common[found]], kind="stable")]
    return [tokens.words[each] for each in ranked[np.cumsum(totals[ranked]) <= _MOST * totals.sum()]]
