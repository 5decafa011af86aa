"""What several test modules need: quick settings, reading without Spark, and comparisons."""

import datetime as dt
import io
import zlib

import pandas as pd
import pyarrow as pa
from hemicycle.demo.themes import THEMES
from hemicycle.settings.sources import Columns, Input, Speeches
from hemicycle.sources.identity.resolve import Context, resolve
from hemicycle.sources.identity.rosters import rosters_of
from hemicycle.sources.identity.speakers import Rosters
from hemicycle.sources.reading import read_file
from hemicycle.sources.turns import TURN_SCHEMA, Record, Turn, to_table

JAN, FEB, MAR = (dt.date(2020, month, 15) for month in (1, 2, 3))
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


def reading(data, name, **options):
    """`options` are those of the settings `input` and `columns`."""
    data = data.encode() if isinstance(data, str) else data
    how = {key: options.pop(key) for key in list(options) if key in Input.model_fields}
    return read_file(io.BytesIO(data), name, len(data), Input(**how), Columns(**options))


def turns(data, name, **options):
    """Without their rows' numbers, which differ from one way of saving to another."""
    found = reading(data, name, **options)
    tables = [to_table(found.record.turns, TURN_SCHEMA), *found.batches]
    return pa.concat_tables(tables, promote_options="default").drop_columns("row").to_pylist()


def said(speaker, date=JAN, party=None, **more):
    return Turn(more.pop("text", "some words"), date=date, speaker=speaker, party=party, **more)


def resolved(files, roster=(), aliases=None, terms=(), format="nz-hansard", source=None):
    """`files` maps each name to its turns; a name that starts with `later` comes in an update."""
    parts = []
    for number, (name, own) in enumerate(files.items()):
        rows = to_table(own, TURN_SCHEMA).to_pandas()
        text = rows.pop("text")
        place = {"position": rows.index, "text_row": rows.index, "delivery": int(name.startswith("later"))}
        content = {"text_hash": [zlib.crc32(each.encode()) for each in text], "n_words": text.str.split().str.len()}
        parts.append(rows.assign(source=name, format=format, file=number, **place, **content))
    context = Context(Rosters(list(roster), rosters_of(source or Record())), list(terms), aliases or {}, Speeches())
    speeches, doubts = resolve(pd.concat(parts, ignore_index=True), context)
    return speeches, sorted({key[:2] for key in doubts})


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
