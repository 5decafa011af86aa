"""The `lda` stage: the model is fitted on the driver's cores or by MLlib, and executors then score each window."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of, seed_of
from hemicycle.models.lda import sampler as lda
from hemicycle.models.sizes import lda_k
from hemicycle.pipeline.model import LEADING_WORDS, word_rows, write_speech_topics, write_topics
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task, perform
from hemicycle.plan import STAGES
from hemicycle.stages.vectors import read_vectors, vectors_task
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.tasks.candidates import leading_words
from hemicycle.tasks.tokens import read_tokens, speech_columns, word_numbers
from hemicycle.text.tfidf import counts_of


def build(work: Work) -> Built:
    windows = work.windows()
    if work.before:
        vectors, model = work.before.outputs[:2]
    else:
        (vectors,) = work.distribute(
            "Word vectors", [vectors_task(list(windows.values()), work.settings.vectors, work.settings.seed)]
        )
        model = _fitted(work, list(windows.values()))
    version = STAGES["lda"].version
    tasks = [
        Task(
            "weights",
            key_of(version, model.folder, tokens.folder, window),
            _score,
            (model, tokens, window),
            tokens.facts["tokens"],
        )
        for window, tokens in windows.items()
    ]
    parts = work.distribute("Speeches' topics", tasks)
    whole = work.on_driver("lda", _write, model, parts, vectors)
    summary = "{k} topics on {documents:,} {unit}, after {sweeps} passes".format(
        **model.facts, unit=work.settings.lda.documents
    )
    folders = {window: part.folder for window, part in zip(windows, parts, strict=True)}
    return Built([vectors, model, whole, *parts], summary, model.facts | {"windows": folders})


def _fitted(work: Work, windows: list[Output]) -> Output:
    documents = _documents(work, windows)
    settings, digests = work.settings, [window.facts["digest"] for window in windows]
    key = key_of(
        STAGES["lda"].version, digests, np.concatenate(documents).tobytes(), settings.lda.model_dump(), settings.seed
    )
    task = Task("lda-model", key, _fit, (work, windows, documents))
    return work.store.find(task.folder) or perform(work.store, task)


def _documents(work: Work, windows: list[Output]) -> list[np.ndarray]:
    """For each window, the document that each of its speeches belongs to."""
    ends = np.cumsum([window.facts["speeches"] for window in windows])
    numbers = np.arange(ends[-1])
    if work.settings.lda.documents == "member-years":
        known = speech_columns(work.store, work.stages["text"].outputs, windows, ["speaker_id", "date"])
        if known["speaker_id"].null_count == len(known):
            raise HemicycleError('lda.documents = "member-years" needs speakers, and the corpus has none.')
        names = pc.binary_join_element_wise(
            pc.year(known["date"]).cast(pa.string()).fill_null(""), known["speaker_id"], " "
        )
        numbers = (
            pc.coalesce(names, pa.array(numbers).cast(pa.string()))
            .combine_chunks()
            .dictionary_encode()
            .indices.to_numpy()
        )
    return np.split(numbers.astype(np.int64), ends[:-1])


def _fit(out: Writer, work: Work, windows: list[Output], documents: list[np.ndarray]) -> dict[str, Any]:
    settings, speeches = work.settings.lda, sum(map(len, documents))
    totals = (
        work.store.read_table(windows, "vocabulary")
        .group_by("word")
        .aggregate([("speeches", "sum"), ("tokens", "sum")])
    )
    min_df = max(window.facts["min_df"] for window in windows)
    vocabulary = totals.filter(pc.field("speeches_sum") >= min_df).sort_by("word")
    k, seed = settings.k or lda_k(speeches), seed_of(work.settings.seed, "lda")

    def parts() -> Iterator[lda.Part]:
        for window, own in zip(windows, documents, strict=True):
            tokens = read_tokens(work.store, window)
            yield lda.Part(tokens.offsets, tokens.ids, own, word_numbers(tokens.words, vocabulary["word"]))

    if settings.engine == "mllib":
        from hemicycle.spark.mllib import fit_on_executors

        model, sweeps, likelihood = fit_on_executors(work, windows, documents, vocabulary["word"].to_pylist(), k, seed)
    else:
        lengths = np.bincount(
            np.concatenate(documents), np.concatenate([np.diff(part.offsets) for part in parts()])
        ).astype(np.int64)
        with work.engine.reporter.bar("LDA") as advance:
            sampler = lda.Sampler(parts, lengths, vocabulary["tokens_sum"].to_numpy(), k, seed)
            sweeps, likelihood = lda.converge(sampler, settings.max_sweeps, settings.tolerance, report=advance)
        model = sampler.model()
    counts = pa.FixedSizeListArray.from_arrays(model.word_counts.T.ravel().astype(np.float32), k)
    out.write("lda_words", pa.table({"word": vocabulary["word"], "counts": counts}))
    priors = {"alpha": model.alpha.tolist(), "beta": model.beta}
    return priors | {
        "k": k,
        "sweeps": sweeps,
        "log_likelihood": likelihood,
        "documents": int(np.concatenate(documents).max()) + 1,
    }


def _read_model(store: Store, output: Output) -> tuple[lda.Model, pa.ChunkedArray, list[str]]:
    table, facts = store.read(output.path("lda_words")), output.facts
    counts = table["counts"].combine_chunks().flatten().to_numpy().reshape(-1, facts["k"]).T
    ids = [f"L{number:02d}" for number in range(1, facts["k"] + 1)]
    return lda.Model(counts, np.array(facts["alpha"]), facts["beta"]), table["word"], ids


def _score(out: Writer, fitted: Output, window: Output, name: str) -> dict[str, Any]:
    model, vocabulary, ids = _read_model(out.store, fitted)
    tokens = read_tokens(out.store, window)
    numbers = word_numbers(tokens.words, vocabulary)
    known = np.flatnonzero(numbers >= 0)
    shares, of_words = lda.topic_shares(
        counts_of(tokens)[:, known], model.word_chances()[:, numbers[known]], model.alpha
    )
    rows = []
    for topic_id, counts in zip(ids, of_words, strict=True):
        top = leading_words(counts * (counts >= 1), LEADING_WORDS)
        rows += word_rows(
            "lda",
            topic_id,
            name,
            [tokens.words[each] for each in known[top]],
            counts[top] / max(counts.sum(dtype=np.float64), 1),
        )
    out.write("topic_words", as_table(rows, SCHEMAS["topic_words"]))
    return write_speech_topics(out, "lda", window, ids, shares, shares.argmax(axis=1))


def _write(out: Writer, fitted: Output, parts: list[Output], vectors: Output) -> None:
    model, vocabulary, ids = _read_model(out.store, fitted)
    topics = []
    for topic_id, chances in zip(ids, model.word_chances(), strict=True):
        top = leading_words(chances, LEADING_WORDS)
        topics.append(
            {"topic_id": topic_id, "words": vocabulary.take(top).to_pylist(), "weights": chances[top], "update": 0}
        )
    write_topics(out, "lda", pa.Table.from_pylist(topics), parts, read_vectors(out.store, vectors))
