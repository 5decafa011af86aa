"""The measuring pass on Spark: one task learns from a sample of the corpus, and a task for each window scores it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hemicycle.keys import key_of, seed_of
from hemicycle.models.nmf.dynamic import chain
from hemicycle.pipeline.model import LEADING_WORDS, dynamic_id, word_rows
from hemicycle.pipeline.stage import Work
from hemicycle.pipeline.task import Task
from hemicycle.plan import NO_THEME, STAGES
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.tasks.candidates import leading_words
from hemicycle.tasks.tokens import read_tokens, speech_columns, word_numbers
from hemicycle.tasks.window_fits import WindowFit, write_window_weights
from hemicycle.text.tfidf import counts_of

if TYPE_CHECKING:
    from hemicycle.models.measuring import Measure

_TABLES = ("chances", "claims", "sure")
_SAMPLE_TOKENS, _SAMPLE_SPEECHES, _MOST_WORDS = 5_000_000, 60_000, 50_000
_KEPT_WORDS = 50  # of a topic: enough to place later windows' topics by
_FEWEST_TOKENS = 50  # of a topic in a window, for its words there to be listed


class Measured(NamedTuple):
    topics: list[dict[str, Any]]  # topic_id, words and weights; the first is that of speeches with no theme
    parts: list[Output]  # each window's weights
    models: list[Output]  # the latest last
    scored_by: dict[str, str]  # for the digest of each window's tokens, the folder of the model that scores it


def measure(work: Work, fits: list[WindowFit], new_topics: int) -> Measured:
    """In an update, the last `new_topics` of the fits' links are themes to add. Old windows keep their model."""
    version, seed = STAGES["dynamic"].version, seed_of(work.settings.seed, "measuring")
    scored_by = work.before.facts["scored_by"] if work.before else {}
    models = [output for output in work.before.outputs if output.paths("measure")] if work.before else []
    fresh = [fit for fit in fits if fit.digest not in scored_by]
    if not models:
        days = _days(work, fresh)
        key = key_of(version, [fit.key for fit in fresh], days.tobytes(), seed)
        models += work.distribute("Measuring", [Task("measure", key, _learn, (fresh, days, seed))])
    elif new_topics:
        key = key_of(version, [fit.key for fit in fresh], models[-1].folder, seed)
        models += work.distribute("New themes", [Task("measure", key, _extend, (fresh, models[-1], new_topics, seed))])

    scored_by = {fit.digest: scored_by.get(fit.digest, models[-1].folder) for fit in fits}
    by_folder, tasks = {model.folder: model for model in models}, []
    for fit in fits:
        model = by_folder[scored_by[fit.digest]]
        key = key_of(version, fit.window, fit.tokens.folder, fit.choice, model.folder)
        tasks.append(Task("weights", key, _score, (fit, model), fit.tokens.facts["tokens"]))
    parts = work.distribute("Speeches' topics", tasks)
    return Measured(work.store.read(models[-1].path("described")).to_pylist(), parts, models, scored_by)


def _days(work: Work, fits: list[WindowFit]) -> np.ndarray:
    """A number for each speech's sitting day, or for its window where it has no date."""
    known = speech_columns(work.store, work.stages["text"].outputs, [fit.tokens for fit in fits], ["date", "window"])
    names = pc.coalesce(known["date"].cast(pa.string()), known["window"])
    return names.combine_chunks().dictionary_encode().indices.to_numpy()


def _sample(
    store: Store, fits: list[WindowFit], seed: int, known: Sequence[str] = ()
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray, pa.Array]:
    """Counts and chained weights for a sample of the speeches, a mask of those, and the words, `known` ones first."""
    tokens, speeches = (sum(fit.tokens.facts[name] for fit in fits) for name in ("tokens", "speeches"))
    drawn = np.random.default_rng(seed).random(speeches) < min(_SAMPLE_TOKENS / tokens, _SAMPLE_SPEECHES / speeches)
    masks = np.split(drawn, np.cumsum([fit.tokens.facts["speeches"] for fit in fits])[:-1])
    totals = (
        store.read_table([fit.tokens for fit in fits], "vocabulary").group_by("word").aggregate([("speeches", "sum")])
    )
    totals = totals.filter(pc.field("speeches_sum") >= min(fit.tokens.facts["min_df"] for fit in fits))
    ranked = totals.sort_by([("speeches_sum", "descending"), ("word", "ascending")])["word"][:_MOST_WORDS]
    vocabulary = pa.array(list(dict.fromkeys([*known, *ranked.to_pylist()])), pa.string())

    counts, starts = [], []
    for fit, mask in zip(fits, masks, strict=True):
        own = read_tokens(store, fit.tokens).select(mask)
        counts.append(_renumbered(counts_of(own), word_numbers(own.words, vocabulary), len(vocabulary)))
        starts.append(chain(fit.weights(store), fit.links)[0][mask].astype(np.float32))
    return sparse.vstack(counts, format="csr"), np.vstack(starts), drawn, vocabulary


def _renumbered(counts: sparse.csr_array, numbers: np.ndarray, size: int) -> sparse.csr_array:
    """In float32, with each word in the column of its number, and without those whose number is -1."""
    kept = counts[:, np.flatnonzero(numbers >= 0)]
    columns = numbers[numbers >= 0].astype(np.int32)[kept.indices]
    return sparse.csr_array((kept.data.astype(np.float32), columns, kept.indptr), (kept.shape[0], size))


def _learn(out: Writer, fits: list[WindowFit], days: np.ndarray, seed: int) -> dict[str, Any]:
    from threadpoolctl import threadpool_limits

    from hemicycle.models.measuring import learn  # Numba is slow to import, and the driver does without it

    X, start, drawn, vocabulary = _sample(out.store, fits, seed)
    with threadpool_limits(1):  # sums then fall in one order on any executor
        return _write_model(out, learn(X, start, days[drawn], seed), X, vocabulary, [])


def _extend(out: Writer, fits: list[WindowFit], model: Output, new_topics: int, seed: int) -> dict[str, Any]:
    from hemicycle.models.measuring import extend

    old, known = _read_model(out.store, model)
    X, start, _, vocabulary = _sample(out.store, fits, seed, known.to_pylist())
    described = out.store.read(model.path("described")).to_pylist()
    return _write_model(out, extend(old, X, start, new_topics), X, vocabulary, described)


def _write_model(
    out: Writer, model: "Measure", X: sparse.csr_array, vocabulary: pa.Array, described: list[dict[str, Any]]
) -> dict[str, Any]:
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
    scalars = {name: getattr(model, name) for name in ("purity", "usual", "rates", "by_chance")}
    return {"general_prior": model.topics.general_prior, "measure": scalars}


def _read_model(store: Store, output: Output, words: list[str] | None = None) -> tuple["Measure", pa.ChunkedArray]:
    """The model on its own vocabulary or, if given, on those of `words` that it knows; and those words."""
    from hemicycle.models.measuring import Measure, Topics

    cells, vocabulary = store.read(output.path("measure")), store.read(output.path("measure_words"))["word"]
    kept = np.ones(len(vocabulary), bool) if words is None else pc.is_in(vocabulary, pa.array(words)).to_numpy()
    cells = cells.filter(kept[cells["word"].to_numpy()])
    places = cells["topic"].to_numpy(), (np.cumsum(kept) - 1)[cells["word"].to_numpy()]
    tables = np.zeros((len(_TABLES), 1 + len(output.facts["measure"]["usual"]), np.count_nonzero(kept)), np.float32)
    for table, name in zip(tables, _TABLES, strict=True):
        table[places] = cells[name].to_numpy()
    chances, claims, sure = tables
    model = Measure(Topics(chances, claims, output.facts["general_prior"]), sure, **output.facts["measure"])
    return model, vocabulary.filter(kept)


def _score(out: Writer, fit: WindowFit, fitted: Output) -> dict[str, Any]:
    from hemicycle.models.measuring import score
    from hemicycle.models.regrouping import shares_of, signatures, word_counts

    tokens = read_tokens(out.store, fit.tokens)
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
    return write_window_weights(out, fit, W, ids, weights, weights.argmax(axis=1), overlap)
