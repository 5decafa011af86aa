"""What several test modules need: quick settings, reading without Spark, and comparisons."""

import io

import pandas as pd
import pyarrow as pa
from hemicycle.demo.themes import THEMES
from hemicycle.settings.sources import Columns, Input
from hemicycle.sources.reading import read_file
from hemicycle.sources.turns import TURN_SCHEMA, to_table

QUICK = {
    "windows.length": "year",
    "windows.k": [11, 13],
    "dynamic.k": 13,
    "lda.k": 13,
    "lda.max_sweeps": 60,
    "vectors.epochs": 3,
    "networks.rewirings": 50,
    "networks.permutations": 50,
    "networks.seeds": 3,
}
TINY = QUICK | {
    "windows.k": 4,
    "dynamic.k": 5,
    "lda.k": 4,
    "lda.max_sweeps": 10,
    "vectors.dimensions": 8,
    "vectors.epochs": 1,
}


def reading(data, name, date_order=None, **columns):
    data = data.encode() if isinstance(data, str) else data
    return read_file(io.BytesIO(data), name, len(data), Input(date_order=date_order), Columns(**columns))


def turns(data, name, **options):
    found = reading(data, name, **options)
    return pa.concat_tables([to_table(found.record.turns, TURN_SCHEMA), *found.batches]).to_pylist()


def edit_codebook(folder, **columns):
    codebook = pd.read_csv(folder / "codebook.csv", dtype=str, index_col="topic_id")
    for column, entries in columns.items():
        for topic, value in entries.items():
            codebook.loc[topic, column] = value
    codebook.to_csv(folder / "codebook.csv")


def topic_of(study, theme, model="nmf"):
    """The id of the one topic whose top words are nearly all the planted theme's."""
    topics = study.table("topics")
    fits = topics["terms"].map(lambda words: len(set(words) & set(THEMES[theme])) >= 8)
    return topics[fits & (topics["model"] == model)]["topic_id"].item()


def assert_same_tables(first, second, but=()):
    assert first.tables == second.tables
    for name in first.tables:
        one, other = (study.table(name).drop(columns=list(but), errors="ignore") for study in (first, second))
        pd.testing.assert_frame_equal(one, other, check_exact=True, obj=name)
