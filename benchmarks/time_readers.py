"""Each reader's speed beside the bare parse of the same files by its parsing library."""

import csv
import io
import json
import re

import pandas as pd
import pyarrow.parquet as pq
from harness import NEW_ZEALAND, show, timed, unpacked
from hemicycle.settings.sources import Columns, Input
from hemicycle.sources.reading import read_file
from lxml import etree
from python_calamine import CalamineWorkbook


def html(data):
    return etree.fromstring(data, etree.HTMLParser())


def lines(data):
    """These formats have no library, so the least that any reader must do: split lines, and pick out tags."""
    return [re.match(r"<(\w+)", line) or line.split("\t") for line in data.decode().splitlines()]


def files(corpus, pattern, step=1):
    return [(path.name, path.read_bytes()) for path in sorted(unpacked(corpus).rglob(pattern))[::step]]


def cases():
    yield "ep-html", "lxml", html, files("european-parliament", "*.html", 20)
    yield "nz-hansard", "lxml", html, files("new-zealand", "*.htm", 4)
    yield "ep-xml", "lxml", etree.fromstring, files("formats", "CRE-*.xml")
    yield "parlamint", "lxml", etree.fromstring, files("austria", "ParlaMint*.xml", 3)
    yield "parlamint, annotated", "lxml", etree.fromstring, files("formats", "*_*.ana.xml")
    yield "parlparse", "lxml", etree.fromstring, files("formats", "debates*.xml")
    yield "akoma-ntoso", "lxml", etree.fromstring, files("formats", "AK-*.xml")
    yield "oireachtas-roster", "json", json.loads, files("formats", "parties.json")
    yield "europarl", "str, re", lines, files("formats", "ep-00*.txt")
    table = pd.read_parquet(NEW_ZEALAND)
    as_text = "".join(
        f"ParlaMint-NZ.{row.speech_id}\t{' '.join(row.text.split())}\n" for row in table[:9000].itertuples()
    )
    yield "parlamint-text", "str, re", lines, [("a.txt", as_text.encode())]
    yield (
        "Parquet",
        "pyarrow",
        lambda data: pq.read_table(io.BytesIO(data), use_threads=False),
        [("a.parquet", NEW_ZEALAND.read_bytes())],
    )
    yield (
        "CSV",
        "csv",
        lambda data: list(csv.reader(io.StringIO(data.decode(), newline=""))),
        [("a.csv", table.to_csv().encode())],
    )
    yield (
        "JSON Lines",
        "json",
        lambda data: list(map(json.loads, data.splitlines())),
        [("a.jsonl", table.to_json(orient="records", lines=True).encode())],
    )
    table[:9000].to_excel(book := io.BytesIO())
    yield (
        "Excel",
        "calamine",
        lambda data: (
            CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
        ),
        [("a.xlsx", book.getvalue())],
    )


def compare(format, library, parse, contents):
    options = Input(), Columns()
    ours = timed(
        lambda: [len(list(read_file(io.BytesIO(data), name, len(data), *options).batches)) for name, data in contents],
        3,
    )[0]
    bare = timed(lambda: [parse(data) is None for _, data in contents], 3)[0]
    size = sum(len(data) for _, data in contents) / 1e6
    return format, round(size / ours), library, round(size / bare), f"{ours / bare:.1f}×"


csv.field_size_limit(10**7)
show(["Reader", "MB/s", "Library", "Its MB/s", "Our time beside its"], (compare(*case) for case in cases()))
