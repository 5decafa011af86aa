"""The measuring pass as tasks: one learns from a sample of the corpus, and one for each window scores it.

Numba and SciPy are slow to import, and the driver needs only this module's names, so the tasks import them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.pipeline.model import LEADING_WORDS, word_rows
from hemicycle.study.results import NO_THEME
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.store.tokens import Tokens, word_numbers, word_totals
from hemicycle.tasks.candidates import leading_words
from hemicycle.tasks.window_fits import LayeredWeights, WindowFit, dynamic_id, write_window_weights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from hemicycle.models.measuring import Measure

_TABLES = ("chances", "claims", "sure")
_SAMPLE_TOKENS, _SAMPLE_SPEECHES, _MOST_WORDS = 5_000_000, 60_000, 50_000
_KEPT_WORDS = 50  # of a topic: enough to place later windows' topics by
_FEWEST_TOKENS = 50  # of a topic in a window, for its words there to be listed


@dataclass(frozen=True)
class Scalars:
    """What a `Measure` has besides its tables of topics by words."""

    general_prior: float
    purity: float
    usual: list[float]
    rates: list[float]
    by_chance: list[float]


def _sample(
    store: Store, fits: list[WindowFit], seed: int, known: Sequence[str] = ()
) -> tuple["csr_array", np.ndarray, np.ndarray, pa.Array]:
    """Counts and chained weights for a sample of the speeches, a mask of those, and the words, `known` ones first."""
    from scipy import sparse

    from hemicycle.models.nmf.dynamic import chain
    from hemicycle.text.tfidf import counts_of

    sizes = [fit.words.counts for fit in fits]
    tokens, speeches = sum(size.tokens for size in sizes), sum(size.speeches for size in sizes)
    drawn = np.random.default_rng(seed).random(speeches) < min(_SAMPLE_TOKENS / tokens, _SAMPLE_SPEECHES / speeches)
    masks = np.split(drawn, np.cumsum([size.speeches for size in sizes])[:-1])
    totals = word_totals(store, [fit.words for fit in fits])
    totals = totals.filter(pc.field("speeches_sum") >= min(size.min_df for size in sizes))
    ranked = totals.sort_by([("speeches_sum", "descending"), ("word", "ascending")])["word"][:_MOST_WORDS]
    vocabulary = pa.array(list(dict.fromkeys([*known, *ranked.to_pylist()])), pa.string())

    counts, starts = [], []
    for fit, mask in zip(fits, masks, strict=True):
        own = fit.words.read(store).select(mask)
        counts.append(_renumbered(counts_of(own), word_numbers(own.words, vocabulary), len(vocabulary)))
        starts.append(chain(fit.weights(store), fit.links)[0][mask].astype(np.float32))
    return sparse.vstack(counts, format="csr"), np.vstack(starts), drawn, vocabulary


def _renumbered(counts: "csr_array", numbers: np.ndarray, size: int) -> "csr_array":
    """In float32, with each word in the column of its number, and without those whose number is -1."""
    kept = counts[:, np.flatnonzero(numbers >= 0)]
    columns = numbers[numbers >= 0].astype(np.int32)[kept.indices]
    return type(counts)((kept.data.astype(np.float32), columns, kept.indptr), (kept.shape[0], size))


def learn_themes(out: Writer, fits: list[WindowFit], days: np.ndarray, seed: int) -> Scalars:
    """Starts from the chained weights. The first topic that it describes is that of speeches with no theme."""
    from threadpoolctl import threadpool_limits

    from hemicycle.models.measuring import learn

    X, start, drawn, vocabulary = _sample(out.store, fits, seed)
    with threadpool_limits(1):  # sums then fall in one order on any executor
        return _write_model(out, learn(X, start, days[drawn], seed), X, vocabulary, [])


def add_themes(out: Writer, fits: list[WindowFit], model: Output[Scalars], new_topics: int, seed: int) -> Scalars:
    """The model with the last `new_topics` of the fits' links as further themes."""
    from hemicycle.models.measuring import extend

    old, known = _read_model(out.store, model)
    X, start, _, vocabulary = _sample(out.store, fits, seed, known.to_pylist())
    described = out.store.read(model.path("described")).to_pylist()
    return _write_model(out, extend(old, X, start, new_topics), X, vocabulary, described)


def _write_model(
    out: Writer, model: "Measure", X: "csr_array", vocabulary: pa.Array, described: list[dict[str, Any]]
) -> Scalars:
    """The cells in which a topic has the word, which are few; and the top words of the topics not yet `described`."""
    from hemicycle.models.measuring import telling_words

    rows, words = np.nonzero(model.topics.chances)
    tables = dict(zip(_TABLES, (model.topics.chances, model.topics.claims, model.sure), strict=True))
    cells = {"topic": rows.astype(np.int32), "word": words.astype(np.int32)}
    cells |= {name: table[rows, words] for name, table in tables.items()}
    out.write("measure", pa.table(cells), compression="lz4", use_dictionary=False)
    out.write("measure_words", pa.table({"word": vocabulary}))
    for number, marks in list(enumerate(telling_words(X, model)))[len(described) :]:
        top = leading_words(marks, _KEPT_WORDS)
        words = vocabulary.take(top).to_pylist()
        described.append({"topic_id": dynamic_id(number), "words": words, "weights": marks[top].tolist()})
    out.write("described", pa.Table.from_pylist(described))
    return Scalars(model.topics.general_prior, model.purity, model.usual, model.rates, model.by_chance)


def _read_model(
    store: Store, output: Output[Scalars], words: list[str] | None = None
) -> tuple["Measure", pa.ChunkedArray]:
    """The model on its own vocabulary or, if given, on those of `words` that it knows; and those words."""
    from hemicycle.models.measuring import Measure, Topics

    cells, vocabulary = store.read(output.path("measure")), store.read(output.path("measure_words"))["word"]
    kept = np.ones(len(vocabulary), bool) if words is None else pc.is_in(vocabulary, pa.array(words)).to_numpy()
    cells = cells.filter(kept[cells["word"].to_numpy()])
    places = cells["topic"].to_numpy(), (np.cumsum(kept) - 1)[cells["word"].to_numpy()]
    tables = np.zeros((len(_TABLES), 1 + len(output.result.usual), np.count_nonzero(kept)), np.float32)
    for table, name in zip(tables, _TABLES, strict=True):
        table[places] = cells[name].to_numpy()
    chances, claims, sure = tables
    scalars = vars(output.result).copy()
    model = Measure(Topics(chances, claims, scalars.pop("general_prior")), sure, **scalars)
    return model, vocabulary.filter(kept)


def score_window(out: Writer, fit: WindowFit, window: Tokens, fitted: Output[Scalars]) -> LayeredWeights:
    """Its part of `speech_topics`, and each topic's words in it."""
    from scipy import sparse

    from hemicycle.models.measuring import score
    from hemicycle.models.regrouping import shares_of, signatures, word_counts
    from hemicycle.text.tfidf import counts_of

    tokens = fit.words.read(out.store)
    model, vocabulary = _read_model(out.store, fitted, tokens.words)
    counts = counts_of(tokens).astype(np.float32)
    X = _renumbered(counts, word_numbers(tokens.words, vocabulary), len(vocabulary))
    weights, ids = score(X, model, np.diff(tokens.offsets)), list(map(dynamic_id, range(len(model.sure))))

    # A topic's words in a window are what sets its speeches there apart, so they show words that the model lacks.
    of_topics, usual = word_counts(counts, weights.astype(np.float32)), shares_of(counts.sum(axis=0))
    rows = []
    for topic_id, own in zip(ids, of_topics, strict=True):
        if topic_id != NO_THEME and own.sum() >= _FEWEST_TOKENS:
            marks = signatures(own, usual) * (own >= 2)
            top = leading_words(marks, LEADING_WORDS)
            rows += word_rows("nmf", topic_id, fit.window, [tokens.words[each] for each in top], marks[top])
    out.write("topic_words", as_table(rows, SCHEMAS["topic_words"]))

    W = fit.weights(out.store)
    overlap = sparse.csr_array(W.T**2) @ weights[:, 1:]  # each window topic's own speeches decide where it belongs
    return write_window_weights(out, window, W, ids, weights, weights.argmax(axis=1), overlap)
