"""The model `lda`: it is fitted on the driver's cores or by MLlib, and executors then score each window."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.keys import seed_of
from hemicycle.models.sizes import lda_k
from hemicycle.pipeline.model import LEADING_WORDS, Description, Topic, topic_model, word_rows, write_speech_topics
from hemicycle.pipeline.stage import StageContext
from hemicycle.pipeline.task import Task
from hemicycle.settings.topics import Lda
from hemicycle.spark.executor import Executor
from hemicycle.study.results import WindowWeights
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.store.tokens import Tokens, Words, in_token_order, word_numbers, word_totals
from hemicycle.tasks.candidates import leading_words

if TYPE_CHECKING:
    from hemicycle.models.lda.sampler import Model

Context = StageContext[Any]
_ENGINES = {"gibbs": "collapsed Gibbs sampling with learnt priors", "mllib": "MLlib's online variational Bayes"}


@dataclass(frozen=True)
class LdaFit:
    """What goes with the table of the words' counts."""

    alpha: list[float]
    beta: float
    k: int
    sweeps: int
    log_likelihood: float | None
    documents: int


def _fit(context: Context, previous: Output[LdaFit] | None) -> Output[LdaFit]:
    if previous:
        return previous
    windows, settings = list(context.study.text.windows.values()), context.settings
    arguments = list(map(Words, windows)), _documents(context, windows), settings.lda, seed_of(settings.seed, "lda")
    return context.task("lda-model", _sample, context.executor, *arguments).perform(context.store)


def _documents(context: Context, windows: list[Tokens]) -> list[np.ndarray]:
    """For each window, the document that each of its speeches belongs to."""
    ends = np.cumsum([window.result.speeches for window in windows])
    numbers = np.arange(ends[-1])
    if context.settings.lda.documents == "member-years":
        speeches = context.study.stored("speeches", ["speech_id", "speaker_id", "date"])
        known = in_token_order(context.store, speeches, windows)
        if known["speaker_id"].null_count == len(known):
            raise HemicycleError('lda.documents = "member-years" needs speakers, and the corpus has none.')
        years = pc.year(known["date"]).cast(pa.string()).fill_null("")
        names = pc.coalesce(
            pc.binary_join_element_wise(years, known["speaker_id"], " "), pa.array(numbers).cast(pa.string())
        )
        numbers = names.combine_chunks().dictionary_encode().indices.to_numpy()
    return np.split(numbers.astype(np.int64), ends[:-1])


def _sample(
    out: Writer, executor: Executor, windows: list[Words], documents: list[np.ndarray], settings: Lda, seed: int
) -> LdaFit:
    from hemicycle.models.lda.sampler import Part, Sampler, converge

    min_df, numbers = max(window.counts.min_df for window in windows), np.concatenate(documents)
    vocabulary = word_totals(out.store, windows).filter(pc.field("speeches_sum") >= min_df).sort_by("word")
    k = settings.k or lda_k(len(numbers))

    def parts() -> Any:
        for window, own in zip(windows, documents, strict=True):
            tokens = window.read(out.store)
            yield Part(tokens.offsets, tokens.ids, own, word_numbers(tokens.words, vocabulary["word"]))

    if settings.engine == "mllib":
        from hemicycle.spark.mllib import fit_on_executors

        words = vocabulary["word"].to_pylist()
        model, sweeps, likelihood = fit_on_executors(executor, settings, windows, documents, words, k, seed)
    else:
        lengths = np.bincount(numbers, np.concatenate([np.diff(part.offsets) for part in parts()])).astype(np.int64)
        with executor.reporter.bar("LDA") as advance:
            sampler = Sampler(parts, lengths, vocabulary["tokens_sum"].to_numpy(), k, seed)
            sweeps, likelihood = converge(sampler, settings.max_sweeps, settings.tolerance, report=advance)
        model = sampler.model()
    counts = pa.FixedSizeListArray.from_arrays(model.word_counts.T.ravel().astype(np.float32), k)
    out.write("lda_words", pa.table({"word": vocabulary["word"], "counts": counts}))
    return LdaFit(model.alpha.tolist(), model.beta, k, sweeps, likelihood, int(numbers.max()) + 1)


def _read_model(store: Store, fitted: Output[LdaFit]) -> tuple["Model", pa.ChunkedArray, list[str]]:
    from hemicycle.models.lda.sampler import Model

    table, fit = store.read(fitted.path("lda_words")), fitted.result
    counts = table["counts"].combine_chunks().flatten().to_numpy().reshape(-1, fit.k).T
    return Model(counts, np.array(fit.alpha), fit.beta), table["word"], [f"L{each + 1:02d}" for each in range(fit.k)]


def _score(context: Context, fitted: Output[LdaFit]) -> list[Task[WindowWeights]]:
    return [
        context.task("weights", _score_window, fitted, tokens, window, cost=tokens.result.tokens)
        for window, tokens in context.study.text.windows.items()
    ]


def _score_window(out: Writer, fitted: Output[LdaFit], window: Tokens, name: str) -> WindowWeights:
    from hemicycle.models.lda.sampler import topic_shares
    from hemicycle.text.tfidf import counts_of

    model, vocabulary, ids = _read_model(out.store, fitted)
    tokens = Words(window).read(out.store)
    numbers = word_numbers(tokens.words, vocabulary)
    known = np.flatnonzero(numbers >= 0)
    shares, of_words = topic_shares(counts_of(tokens)[:, known], model.word_chances()[:, numbers[known]], model.alpha)
    rows = []
    for topic_id, counts in zip(ids, of_words, strict=True):
        top = leading_words(counts * (counts >= 1), LEADING_WORDS)
        words = [tokens.words[each] for each in known[top]]
        rows += word_rows("lda", topic_id, name, words, counts[top] / max(counts.sum(dtype=np.float64), 1))
    out.write("topic_words", as_table(rows, SCHEMAS["topic_words"]))
    return write_speech_topics(out, "lda", window, ids, shares)


def _describe(context: Context, fitted: Output[LdaFit], _: list[Output[WindowWeights]]) -> Description:
    model, vocabulary, ids = _read_model(context.store, fitted)
    topics, fit, settings = [], fitted.result, context.settings.lda
    for topic_id, chances in zip(ids, model.word_chances(), strict=True):
        top = leading_words(chances, LEADING_WORDS)
        topics.append(Topic(topic_id, vocabulary.take(top).to_pylist(), chances[top].tolist()))
    summary = f"{fit.k} topics on {fit.documents:,} {settings.documents}, after {fit.sweeps} passes"
    method = (
        f"We fitted LDA to the tokens with {fit.k} topics, with {settings.documents} as documents, by "
        f"{_ENGINES[settings.engine]} ({fit.sweeps} passes)."
    )
    return Description(topics, fit.k, summary, method)


lda = topic_model("lda", fit=_fit, score=_score, describe=_describe, settings=("seed", "lda"))
