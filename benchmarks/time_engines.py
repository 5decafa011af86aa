"""The `text` stage under both engines, on one in twenty of New Zealand's turns. Run it from .venv-spark3.

Spark NLP's dictionary is made from simplemma's lemmas of the corpus's own words, so both do the same job.
"""

import shutil

import hemicycle
import pyarrow.parquet as pq
import simplemma
from harness import NEW_ZEALAND, WORK, show
from hemicycle.text.forms import split_forms

folder = WORK / "engines"
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(parents=True)
speeches = pq.read_table(NEW_ZEALAND)[::20]
forms = split_forms(speeches["text"].cast("large_string").combine_chunks()).words
(folder / "lemmas.txt").write_text("".join(f"{simplemma.lemmatize(form, 'en')}\t{form}\n" for form in forms))

with hemicycle.spark_session(libraries=["sparknlp"]) as spark:
    from sparknlp.annotator import Lemmatizer, Tokenizer
    from sparknlp.base import DocumentAssembler

    documents = DocumentAssembler().setInputCol("text").setOutputCol("document").transform(spark.sql("select 'a' text"))
    tokens = Tokenizer().setInputCols("document").setOutputCol("token").fit(documents).transform(documents)
    lemmatizer = (
        Lemmatizer().setInputCols("token").setOutputCol("lemma").setDictionary(str(folder / "lemmas.txt"), "\t", " ")
    )
    lemmatizer.fit(tokens).save(str(folder / "lemmatizer"))

    def row(engine):
        settings = {"text.engine": engine, "sparknlp.lemmatizer": str(folder / "lemmatizer")}
        study = hemicycle.run(speeches, folder / engine, settings=settings, until="text", quiet=True)
        return engine, study.stages["text"].seconds, f"{study.table('windows')['tokens'].sum():,}"

    show(["Engine", "Seconds", "Tokens"], map(row, ["arrow", "sparknlp"]))
