"""Spark NLP as the text engine. It finds each token's lemma and tag, and the `text` stage's own tasks do the rest."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.languages import language_name
from hemicycle.settings.topics import SparkNlp, Text
from hemicycle.spark.executor import Executor
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.texts import read_texts
from hemicycle.text.forms import forms_in
from hemicycle.text.tokens import spoken_texts

# John Snow Labs names a language's tagger after the treebank that it was trained on.
_TREEBANKS = (
    "bg:btb ca:ancora cs:pdt da:ddt de:hdt el:gdt es:gsd eu:bdt fi:tdt fr:gsd ga:idt gl:treegal hu:szeged hy:armtdp "
    "it:isdt lv:lvtb nl:alpino no:bokmaal pl:lfg pt:bosque ro:rrt ru:gsd sk:snk sl:ssj sv:tal tr:imst uk:iu"
)
_USUAL = {
    "lemmatizer": {"": "lemma", "en": "lemma_antbnc", "it": "lemma_dxc"},
    "tagger": {"en": "pos_anc"} | {each[:2]: f"pos_ud_{each[3:]}" for each in _TREEBANKS.split()},
}


def annotate(
    executor: Executor, windows: list[tuple[str, pa.Table]], text: Text, models: SparkNlp
) -> dict[str, Output[None]]:
    """Into each window's folder: its distinct (form, lemma, tag) triples, and each speech as a list of their numbers.

    A window is a partition from start to end, so nothing is shuffled and its speeches keep their order.
    """
    from pyspark.sql import functions as F

    spark, store, main = executor.spark, executor.store, text.language or ""

    def load(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for folder, speeches in (windows[number] for batch in batches for number in batch["id"].to_pylist()):
            languages, said = spoken_texts(read_texts(store, speeches), speeches["language"].to_pylist(), main)
            texts = pa.repeat("", len(speeches))  # other languages are not for this language's models
            if main in said:
                texts = pc.replace_with_mask(texts, languages == main, said[main].cast(pa.string()))
            yield pa.record_batch({"folder": pa.repeat(folder, len(texts)), "text": texts})

    def keep(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        output = _write(store, pa.Table.from_batches(list(batches)))
        yield pa.record_batch({"receipt": [msgspec.json.encode(output)]})

    frame = spark.range(len(windows), numPartitions=len(windows)).mapInArrow(load, "folder string, text string")
    for step in _steps(text, models, frame):
        frame = step.transform(frame)
    tags = F.col("tag.result") if text.nouns_only else F.array_repeat(F.lit(""), F.size("token"))
    results = frame.select(
        "folder", F.col("token.result").alias("form"), F.col("lemma.result").alias("lemma"), tags.alias("tag")
    )
    outputs = [
        msgspec.json.decode(row.receipt, type=Output[None])
        for row in results.mapInArrow(keep, "receipt binary").collect()
    ]
    return {output.folder: output for output in outputs}


def _steps(text: Text, models: SparkNlp, frame: Any) -> list[Any]:
    from sparknlp.annotator import LemmatizerModel, PerceptronModel, SentenceDetector, Tokenizer
    from sparknlp.base import DocumentAssembler

    steps = [
        DocumentAssembler().setInputCol("text").setOutputCol("document"),
        SentenceDetector().setInputCols("document").setOutputCol("sentence"),
    ]
    empty = steps[1].transform(steps[0].transform(frame.limit(0)))
    steps.append(Tokenizer().setInputCols("sentence").setOutputCol("token").fit(empty))
    steps.append(_model(text, models, LemmatizerModel, "lemmatizer").setInputCols("token").setOutputCol("lemma"))
    if text.nouns_only:
        steps.append(
            _model(text, models, PerceptronModel, "tagger").setInputCols("sentence", "token").setOutputCol("tag")
        )
    return steps


def _model(text: Text, models: SparkNlp, kind: Any, setting: str) -> Any:
    language = text.language or ""
    name = getattr(models, setting) or _USUAL[setting].get(language) or _USUAL[setting].get("")
    if not name:
        raise HemicycleError(
            f"Set sparknlp.{setting} to a pretrained model for {language_name(language)}, or a folder."
        )
    try:
        if "/" in name or Path(name).is_dir():
            return kind.load(name)
        return kind.pretrained(name, "nb" if language == "no" else language)
    except Exception as error:  # whatever the JVM raised
        cause = f"sparknlp.{setting} = {name!r} for {language_name(language)}: {str(error)[:300]}"
        raise HemicycleError(f"Spark NLP could not load {cause}") from None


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
    return out.close(None)
