"""The kernels of LDA: collapsed Gibbs sampling, and the scoring of documents on fixed topics.

Counts are float32, which is exact to 16.7 million for one word or document in one topic. A row of counts is padded
to a multiple of 16 topics, and a padded topic has no weight. Indices are unsigned, which spares Numba's test for
negative ones.
"""

import numpy as np
from numba import njit, uint64

from hemicycle.models.lanes import LANES, count_below, fma, last, load, positive, prefetch, running_sum, spread, store

BATCH = 16  # tokens drawn from the same counts, so that their draws overlap in the processor
_MIXED = 1024  # tokens shuffled together: few enough for their documents' counts to stay in cache
_REFRESH = 16 * BATCH  # tokens between two looks at the topics' totals, which barely move
_SCORING_PASSES = 30


@njit(inline="always")
def _next(state: np.uint64) -> np.uint64:
    """Knuth's 64-bit linear congruential generator. Only its high bits are used."""
    return state * uint64(6364136223846793005) + uint64(1442695040888963407)


@njit(inline="always")
def _below(state: np.uint64, limit: int) -> np.uint64:
    return ((state >> uint64(32)) * uint64(limit)) >> uint64(32)


@njit(cache=True, nogil=True)
def fill_cells(
    offsets: np.ndarray,
    ids: np.ndarray,
    documents: np.ndarray,
    rows: np.ndarray,
    word_bands: np.ndarray,
    document_bands: np.ndarray,
    places: np.ndarray,
    tokens: np.ndarray,
) -> None:
    """Put each token's document and word in `tokens`, at the next place of its cell in the grid.

    `rows` maps an id to the word's row, or to -1. With `tokens` empty, this only counts into `places`.
    """
    for speech in range(len(documents)):
        document = documents[speech]
        for at in range(offsets[speech], offsets[speech + 1]):
            row = rows[ids[at]]
            if row >= 0:
                cell = document_bands[document], word_bands[row]
                if len(tokens):
                    tokens[places[cell], 0], tokens[places[cell], 1] = document, row
                places[cell] += 1


@njit(cache=True, nogil=True)
def start_cell(
    tokens: np.ndarray, topics: np.ndarray, k: int, by_document: np.ndarray, by_word: np.ndarray, state: np.uint64
) -> None:
    """Shuffle neighbours, so that a batch holds many documents, and give each token a random topic."""
    for at in range(len(tokens)):
        state = _next(state)
        other = at - np.int64(_below(state, at % _MIXED + 1))
        for column in range(2):
            tokens[at, column], tokens[other, column] = tokens[other, column], tokens[at, column]
    for at in range(len(tokens)):
        state = _next(state)
        topics[at] = topic = _below(state, k)
        by_document[tokens[at, 0], topic] += 1
        by_word[tokens[at, 1], topic] += 1


@njit(cache=True, nogil=True)
def sample_cell(
    tokens: np.ndarray,
    topics: np.ndarray,
    by_document: np.ndarray,
    by_word: np.ndarray,
    totals: np.ndarray,
    alpha: np.ndarray,
    beta: float,
    state: np.uint64,
) -> None:
    """Draw a new topic for every token of a cell. `totals` is the cell's own copy of the topics' sizes."""
    k, padded = len(totals), by_word.shape[1]
    panels = padded // LANES
    inverse, sums = np.zeros(padded, np.float32), np.empty(padded, np.float32)
    own = np.zeros(2 * padded, np.float32)  # read from `padded - topic` on, it has a one at `topic` alone
    own[padded] = 1
    # The running sums go down each lane and then across lanes, so that is the order in which topics are counted.
    topic_at = np.minimum(np.arange(padded + 1) % panels * LANES + np.arange(padded + 1) // panels, k - 1)
    drawn = np.empty(BATCH, np.uint64)
    betas, all_betas = spread(beta), beta * len(by_word)
    for start in range(0, len(tokens), BATCH):
        if start % _REFRESH == 0:
            for topic in range(k):
                inverse[topic] = 1 / (totals[topic] + all_betas)
        size = min(BATCH, len(tokens) - start)
        for step in range(size):
            at = uint64(start + step)
            document, word, less = tokens[at, 0] * padded, tokens[at, 1] * padded, padded - topics[at]
            lanes, soon = spread(0), uint64(min(start + step + 2 * BATCH, len(tokens) - 1))
            next_document, next_word = tokens[soon, 0] * padded, tokens[soon, 1] * padded
            for panel in range(0, padded, LANES):
                prefetch(by_document, next_document + panel)
                prefetch(by_word, next_word + panel)
                itself = load(own, less + panel)
                in_document = load(by_document, document + panel) - itself + load(alpha, panel)
                in_word = load(by_word, word + panel) - itself + betas
                lanes = fma(in_document * load(inverse, panel), in_word, lanes)
                store(sums, panel, lanes)
            across = running_sum(lanes)
            state = _next(state)
            target = spread(last(across) * np.float32(np.int32(state >> uint64(40))) * np.float32(2.0**-24))
            limits, count = target - (across - lanes), uint64(0)
            for panel in range(0, padded, LANES):
                count += count_below(load(sums, panel), limits)
            drawn[uint64(step)] = topic_at[count]
        for step in range(size):
            at = uint64(start + step)
            document, word, old, new = uint64(tokens[at, 0]), uint64(tokens[at, 1]), topics[at], drawn[uint64(step)]
            topics[at] = new
            by_document[document, old] -= np.float32(1)
            by_document[document, new] += np.float32(1)
            by_word[word, old] -= np.float32(1)
            by_word[word, new] += np.float32(1)
            totals[old] -= 1
            totals[new] += 1


@njit(cache=True, nogil=True)
def histogram(counts: np.ndarray, k: int, top: int) -> np.ndarray:
    """(count, topic): how many rows have that count in that topic. Counts of `top` and more are left out."""
    found = np.zeros((top + 1, k), np.int64)
    for row in range(len(counts)):
        for topic in range(k):
            found[uint64(min(np.int64(counts[row, topic]), top)), topic] += 1
    return found[:top]


@njit(cache=True, nogil=True)
def score(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, by_word: np.ndarray, alpha: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each document's and each word's expected tokens in each topic, by CVB0 (Asuncion et al. 2009): no chance.

    `by_word` is each word's probability under each topic, (words, padded k).
    """
    padded = by_word.shape[1]
    expected = np.zeros((len(indptr) - 1, padded), np.float32)
    of_words = np.zeros_like(by_word)
    longest = np.max(np.diff(indptr)) if len(expected) else 0
    shares, fresh = np.empty(longest * padded, np.float32), np.empty(padded, np.float32)
    for document in range(len(expected)):
        first, size, base = indptr[document], indptr[document + 1] - indptr[document], document * padded
        shares[: size * padded] = 0
        for _ in range(_SCORING_PASSES):
            fresh[:] = 0
            for entry in range(size):
                count, word, at = data[first + entry], indices[first + entry] * padded, entry * padded
                itself, lanes = spread(min(count, 1)), spread(0)
                for panel in range(0, padded, LANES):
                    others = positive(load(expected, base + panel) - itself * load(shares, at + panel))
                    weight = (others + load(alpha, panel)) * load(by_word, word + panel)
                    store(shares, at + panel, weight)
                    lanes = lanes + weight
                scale = spread(1 / max(last(running_sum(lanes)), np.float32(1e-30)))
                for panel in range(0, padded, LANES):
                    share = load(shares, at + panel) * scale
                    store(shares, at + panel, share)
                    store(fresh, panel, fma(spread(count), share, load(fresh, panel)))
            expected[document] = fresh
        for entry in range(size):
            for panel in range(0, padded, LANES):
                word, share = indices[first + entry] * padded + panel, load(shares, entry * padded + panel)
                store(of_words, word, fma(spread(data[first + entry]), share, load(of_words, word)))
    return expected, of_words
