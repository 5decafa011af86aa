"""Spark NLP as the text engine. It finds each token's lemma and tag, and the `text` stage's own tasks do the rest."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.layout import DATA
from hemicycle.pipeline.stage import Work
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.texts import read_texts
from hemicycle.text.forms import forms_in, without_notes


def annotate(work: Work, contents: list[str], windows: list[pa.Table]) -> list[Output]:
    """For each window: its distinct (form, lemma, tag) triples, and each speech as a list of their numbers."""
    how = work.settings.sparknlp.model_dump(), work.settings.text.nouns_only
    folders = [f"{DATA}/annotated/{key_of(content, how)}" for content in contents]
    outputs = [work.store.find(folder) for folder in folders]
    if missing := [
        (folder, window) for folder, window, output in zip(folders, windows, outputs, strict=True) if not output
    ]:
        made = _annotate(work, missing)
        outputs = [output or made[folder] for folder, output in zip(folders, outputs, strict=True)]
    return [output for output in outputs if output]


def _annotate(work: Work, windows: list[tuple[str, pa.Table]]) -> dict[str, Output]:
    """A window is a partition from start to end, so nothing is shuffled and its speeches keep their order."""
    from pyspark.sql import functions as F

    spark, store = work.engine.spark, work.store

    def load(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for folder, speeches in (windows[number] for batch in batches for number in batch["id"].to_pylist()):
            texts = without_notes(read_texts(store, speeches)).cast(pa.string())
            yield pa.record_batch({"folder": pa.repeat(folder, len(texts)), "text": texts})

    def keep(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        output = _write(store, pa.Table.from_batches(list(batches)))
        yield pa.record_batch({"receipt": [json.dumps(vars(output))]})

    frame = spark.range(len(windows), numPartitions=len(windows)).mapInArrow(load, "folder string, text string")
    for step in _steps(work, frame):
        frame = step.transform(frame)
    tags = F.col("tag.result") if work.settings.text.nouns_only else F.array_repeat(F.lit(""), F.size("token"))
    results = frame.select(
        "folder", F.col("token.result").alias("form"), F.col("lemma.result").alias("lemma"), tags.alias("tag")
    )
    outputs = [Output(**json.loads(row.receipt)) for row in results.mapInArrow(keep, "receipt string").collect()]
    return {output.folder: output for output in outputs}


def _steps(work: Work, frame: Any) -> list[Any]:
    from sparknlp.annotator import LemmatizerModel, PerceptronModel, SentenceDetector, Tokenizer
    from sparknlp.base import DocumentAssembler

    steps = [
        DocumentAssembler().setInputCol("text").setOutputCol("document"),
        SentenceDetector().setInputCols("document").setOutputCol("sentence"),
    ]
    empty = steps[1].transform(steps[0].transform(frame.limit(0)))
    steps.append(Tokenizer().setInputCols("sentence").setOutputCol("token").fit(empty))
    steps.append(_model(work, LemmatizerModel, "lemmatizer").setInputCols("token").setOutputCol("lemma"))
    if work.settings.text.nouns_only:
        steps.append(_model(work, PerceptronModel, "tagger").setInputCols("sentence", "token").setOutputCol("tag"))
    return steps


def _model(work: Work, kind: Any, setting: str) -> Any:
    name = getattr(work.settings.sparknlp, setting)
    try:
        if "/" in name or Path(name).is_dir():
            return kind.load(name)
        return kind.pretrained(name, work.settings.text.language or "en")
    except Exception as error:  # whatever the JVM raised
        raise HemicycleError(f"Spark NLP could not load sparknlp.{setting} = {name!r}: {str(error)[:300]}") from None


def _write(store: Store, table: pa.Table) -> Output:
    forms, lemmas, tags = (table[name].combine_chunks() for name in ("form", "lemma", "tag"))
    triples = pc.binary_join_element_wise(forms.flatten(), lemmas.flatten(), tags.flatten(), " ").dictionary_encode()
    # A token may still hold punctuation, or two words and a dash. Only a single word keeps its lemma.
    analyses: list[dict[str, str]] = []
    starts = [0]
    for triple in triples.dictionary.to_pylist():
        token, lemma, tag = triple.split(" ")[-3:]
        analyses += [{"form": form, "lemma": lemma if form == token else form, "tag": tag} for form in forms_in(token)]
        starts.append(len(analyses))
    tokens = pa.LargeListArray.from_arrays(starts, np.arange(len(analyses), dtype=np.int32)).take(triples.indices)
    speeches = pa.LargeListArray.from_arrays(tokens.offsets.to_numpy()[forms.offsets.to_numpy()], tokens.flatten())
    out = Writer(store, table["folder"][0].as_py())
    out.write(
        "analyses", pa.Table.from_pylist(analyses, pa.schema(dict.fromkeys(("form", "lemma", "tag"), pa.string())))
    )
    out.write("annotated", pa.table({"analyses": speeches}))
    return out.close()
