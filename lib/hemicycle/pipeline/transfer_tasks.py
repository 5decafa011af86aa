"""The executors' part of scoring other languages: one task learns from a sample, and one for each window scores it.

Numba and SciPy are slow to import, and the driver needs only this module's names, so the tasks import them.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.pipeline.transfer_files import read_transfer, write_transfer
from hemicycle.pipeline.weights import read_speech_topics, write_weights
from hemicycle.study.results import NO_THEME, Learnt, OtherWeights, WindowWeights
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.store.tokens import OtherWords, Tokens, Words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from hemicycle.models.transfer.debates import Seats
    from hemicycle.text.forms import Stream

_MAIN_TOKENS, _OTHER_TOKENS = 3_000_000, 6_000_000  # in the sample
_BESIDE_OTHERS = 10  # times likelier to be drawn, for a speech of a window that has other languages
_MOST_BEGINNINGS, _FEWEST_SPEECHES = 150_000, 3
_HIDDEN = 0.2  # of the debates
_FEWEST_MAIN = 3  # speeches in the main language, for a hidden debate to have a main topic
_WORDS_SHOWN, _FEWEST_TOKENS = 10, 200  # of a topic in a language, and what it needs to have any


@dataclass(frozen=True)
class Window:
    """All that the tasks need of one. Its speeches in the main language come first, and then the others."""

    main: Words | None
    weights: Output[WindowWeights] | None
    others: OtherWords | None
    seats: np.ndarray  # (speeches, 3); empty if it has no others


@dataclass(frozen=True)
class _Speeches:
    tokens: "Stream"
    languages: np.ndarray
    is_main: np.ndarray
    n_words: np.ndarray
    weights: np.ndarray
    around: np.ndarray
    seats: "Seats | None"


def learn_languages(
    out: Writer, model: str, windows: list[Window], topic_ids: list[str], main: str, seed: int
) -> Learnt:
    """Stores what `score_others` needs, and `language_words`."""
    from threadpoolctl import threadpool_limits

    from hemicycle.models.transfer.learning import Sample, learn, score
    from hemicycle.models.transfer.stems import spelt_alike, stem_numbers, stemmed
    from hemicycle.text.forms import joined
    from hemicycle.text.tfidf import counts_of

    spoken = sum((Counter(window.others.counts.others) for window in windows if window.others), Counter[str]())
    streams, *columns = zip(*_drawn(out.store, windows, topic_ids, main, spoken, seed), strict=True)
    tokens = joined(streams)
    counts, spelt = counts_of(tokens).astype(np.float32), spelt_alike(tokens.words)
    vocabulary = _commonest(spelt, np.bincount(counts.indices, minlength=len(spelt)))
    sample = Sample(stemmed(counts, spelt, vocabulary), *map(np.concatenate, columns))
    with threadpool_limits(1):  # sums then fall in one order on any executor
        transfer, verdicts = learn(sample, seed)
        rows, stems = [], stem_numbers(spelt, vocabulary)
        for language in verdicts.by_words:
            own = np.flatnonzero(sample.languages == language)
            weights = score(transfer, language, sample.counts[own], sample.around[own])
            for topic, word, weight in _telling_words(counts[own], stems, weights.astype(np.float32)):
                if topic_ids[topic] != NO_THEME:
                    rows.append((model, topic_ids[topic], language, tokens.words[word], weight))
    write_transfer(out, transfer, vocabulary)
    out.write("language_words", as_table(rows, SCHEMAS["language_words"]))
    checks = verdicts.checks | {main: verdicts.of_main}
    return Learnt(main, topic_ids, dict(sorted(spoken.items())), verdicts.by_words, not verdicts.are_misleading, checks)


def score_others(out: Writer, model: str, window: Window, source: Tokens, learnt: Output[Learnt]) -> OtherWeights:
    """The window's part of `speech_topics` for its speeches in other languages."""
    from hemicycle.models.transfer.debates import teachers_of
    from hemicycle.models.transfer.learning import in_window, score
    from hemicycle.models.transfer.stems import beginnings, spelt_alike, stemmed
    from hemicycle.text.tfidf import counts_of

    known = learnt.result
    speeches = _read(out.store, window, known.topic_ids, known.main, with_main_tokens=False)
    others, spelt = np.flatnonzero(~speeches.is_main), spelt_alike(speeches.tokens.words)
    transfer, vocabulary = read_transfer(out.store, learnt, pa.concat_arrays(beginnings(spelt)))
    transfer = in_window(transfer, speeches.weights[speeches.is_main])
    counts = stemmed(counts_of(speeches.tokens).astype(np.float32), spelt, vocabulary)
    weights, languages = speeches.weights.astype(np.float64), speeches.languages[others]
    for language in set(languages):
        own = np.flatnonzero(languages == language)
        weights[others[own]] = score(transfer, language, counts[own], speeches.around[others[own]])

    assert speeches.seats
    is_sure = speeches.is_main | np.isin(speeches.languages, known.by_words)
    borrowed = teachers_of(speeches.seats, weights, is_sure)
    borrows = ~is_sure & borrowed.any(axis=1) & known.may_borrow
    weights[borrows] = borrowed[borrows]
    linked = Counter(speeches.languages[borrows | (is_sure & ~speeches.is_main & speeches.around.any(axis=1))])
    table = out.store.read(source.path("other_tokens"), ["speech_id", "n_words"])
    written = write_weights(out, model, table, known.topic_ids, weights[others], None)
    # A copy, so that the window's excerpts stay as they are when an update learns anew.
    out.write("excerpt_words", out.store.read(learnt.path("language_words"), ["topic_id", "language", "word"]))
    return OtherWeights(written.words, dict(sorted(linked.items())))


def _read(store: Store, window: Window, topic_ids: list[str], main: str, with_main_tokens: bool = True) -> _Speeches:
    from hemicycle.models.transfer.debates import Seats, teachers_of
    from hemicycle.text.forms import joined

    parts = [each for each in (window.main, window.others) if each]
    table = pa.concat_tables([each.speeches(store) for each in parts], promote_options="default")
    is_main = np.arange(len(table)) < (window.main.counts.speeches if window.main else 0)
    languages = np.where(is_main, main, table["language"].to_numpy() if window.others else main).astype(object)
    scored = [window.weights] if window.weights else []
    weights = read_speech_topics(store, scored, table["speech_id"], topic_ids)[0].astype(np.float32)
    seats = Seats(*window.seats.T).with_shared_titles(is_main) if window.others else None
    tokens = joined([each.read(store) for each in (parts if with_main_tokens else parts[-1:])])
    nearby = teachers_of(seats, weights, is_main) if seats else np.zeros_like(weights)
    return _Speeches(tokens, languages, is_main, table["n_words"].to_numpy(), weights, nearby, seats)


def _drawn(
    store: Store, windows: list[Window], topic_ids: list[str], main: str, spoken: Counter[str], seed: int
) -> Iterator[tuple[Any, ...]]:
    """Each window's part of a `Sample`. The smallest languages are drawn whole, and the rest share what is left."""
    other_tokens = sum(window.others.counts.other_tokens for window in windows if window.others)
    most = _level(np.array(list(spoken.values())), _OTHER_TOKENS * spoken.total() / max(other_tokens, 1))
    pulls = np.array([_BESIDE_OTHERS if window.others else 1 for window in windows])
    sizes = np.array([window.main.counts.tokens if window.main else 0 for window in windows])
    # A short record in few languages needs no more of the main one than a few times itself.
    wanted = min(_MAIN_TOKENS, _MAIN_TOKENS / 10 + 3 * other_tokens)
    random = np.random.default_rng(seed)
    for window, of_main in zip(windows, pulls * wanted / (pulls @ sizes), strict=True):
        own = _read(store, window, topic_ids, main)
        chances = np.where(own.is_main, of_main, [most / max(spoken[each], 1) for each in own.languages])
        drawn = random.random(len(chances)) < chances
        items = own.seats.items() if own.seats else np.zeros(len(drawn), int)
        is_hidden = (random.random(items.max() + 1) < _HIDDEN)[items] & (own.seats is not None)
        mains, others = (np.bincount(items, mask)[items] for mask in (own.is_main, ~own.is_main))
        is_checked = is_hidden & (mains >= _FEWEST_MAIN) & (others > 0) & own.around.any(axis=1)
        columns = own.languages, own.is_main, own.weights, own.around, is_hidden, is_checked, own.n_words
        yield own.tokens.select(drawn), *(column[drawn] for column in columns)


def _level(sizes: np.ndarray, total: float) -> float:
    """The cap under which `sizes` sum to `total` at most."""
    sizes = np.sort(sizes)
    return float(((total - (np.cumsum(sizes) - sizes)) / np.arange(len(sizes), 0, -1)).max())


def _commonest(spelt: pa.Array, speeches: np.ndarray) -> pa.Array:
    from hemicycle.models.transfer.stems import beginnings

    table = pa.concat_tables(pa.table({"start": each, "speeches": speeches}) for each in beginnings(spelt)).drop_null()
    sums = table.group_by("start").aggregate([("speeches", "sum")]).filter(pc.field("speeches_sum") >= _FEWEST_SPEECHES)
    ranked = sums.sort_by([("speeches_sum", "descending"), ("start", "ascending")])
    return ranked["start"][:_MOST_BEGINNINGS].combine_chunks()


def _telling_words(counts: "csr_array", stems: np.ndarray, weights: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """(topic, word, weight): the stems that set each topic's speeches apart, each in its commonest form there."""
    from scipy import sparse

    from hemicycle.models.regrouping import shares_of, signatures, word_counts

    words = np.flatnonzero((np.bincount(counts.indices, minlength=len(stems)) >= _FEWEST_SPEECHES) & (stems >= 0))
    if not len(words):
        return
    counts, stems = counts[:, words], np.unique(stems[words], return_inverse=True)[1]
    by_stem = sparse.csr_array((np.ones(len(words), np.float32), (stems, np.arange(len(words)))))
    of_words = word_counts(counts, weights)
    marks = signatures(of_words @ by_stem.T, shares_of(by_stem @ counts.sum(axis=0)))
    for topic in np.flatnonzero(of_words.sum(axis=1) >= _FEWEST_TOKENS).tolist():
        for stem in np.argsort(-marks[topic], kind="stable")[:_WORDS_SHOWN]:
            if marks[topic, stem] > 0:
                forms = by_stem.indices[by_stem.indptr[stem] : by_stem.indptr[stem + 1]]
                yield topic, words[forms[of_words[topic, forms].argmax()]], float(marks[topic, stem])
