"""Tables as CSV, Parquet or Stata files, and networks as GraphML or GEXF."""

import itertools
import re
import sys
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from hemicycle.errors import HemicycleError
from hemicycle.spreadsheets import FORMULA, as_text
from hemicycle.study.study import Study, as_frame

_GRAPHS = {"edges": "edges", "members": "edges", "networks": "edges", "topic_edges": "topic_edges", "links": "links"}
_FORMATS = ("csv", "parquet", "dta", "graphml", "gexf")


def export_table(study: Study, name: str, format: str | None, out: Path | None, only: dict[str, str | None]) -> None:
    """A file appears whole or not at all, so a failed export never costs the one that was there."""
    suffix = out.suffix[1:].lower() if out else ""
    format = (format or (suffix if suffix in _FORMATS else "csv")).lower()
    if format not in _FORMATS:
        raise HemicycleError(f"There is no format {format!r}. The formats are: {', '.join(_FORMATS)}.")
    if out is None or (out.exists() and not out.is_file() and not out.is_dir()):
        if format in ("parquet", "dta") and sys.stdout.isatty() and out is None:
            raise HemicycleError(f"{format} is not for a terminal. Give --out FILE.")
        with out.open("wb") if out else open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            _write(study, name, format, stream, only)
        return
    if not out.parent.is_dir() or out.is_dir():
        raise HemicycleError(f"Cannot write {out}: it must be a file in a folder that exists.")
    draft = out.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            _write(study, name, format, file, only)
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


def write_csv(batches: Iterable[pa.Table], sink: IO[bytes]) -> None:
    """Lists are joined by spaces, and text that a spreadsheet would take for a formula starts with an apostrophe."""
    for number, table in enumerate(map(_flat, batches)):
        columns = [
            pc.replace_substring_regex(each, FORMULA, r"'\1") if _is_text(each.type) else each for each in table.columns
        ]
        header = {"include_header": number == 0}
        pyarrow.csv.write_csv(
            pa.table(columns, list(map(as_text, table.column_names))), sink, pyarrow.csv.WriteOptions(**header)
        )


def _is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _flat(table: pa.Table) -> pa.Table:
    """Words are joined by spaces; titles and parties hold spaces of their own."""
    columns = {
        name: pc.binary_join(table[name], " " if name == "terms" else "; ")
        if pa.types.is_list(table[name].type)
        else table[name]
        for name in table.column_names
    }
    return pa.table(columns)


def _rows(study: Study, name: str, only: dict[str, str | None]) -> Iterator[pa.Table]:
    wanted, found = {column: value for column, value in only.items() if value}, False
    for table in study.batches(name):
        for column, value in wanted.items():
            if column not in table.column_names:
                raise HemicycleError(f"The table {name} has no column {column} to choose by.")
            table = table.filter(pc.field(column) == value)
        if len(table) or not wanted:
            found = True
            yield table
    if not found:
        raise HemicycleError(
            f"No row of {name} has " + " and ".join(f"{column} {value!r}" for column, value in wanted.items()) + "."
        )


def _write(study: Study, name: str, format: str, sink: IO[bytes], only: dict[str, str | None]) -> None:
    if format in ("graphml", "gexf"):
        import networkx as nx

        (nx.write_graphml if format == "graphml" else nx.write_gexf)(_graph(study, name, only), sink)
    elif format == "csv":
        write_csv(_rows(study, name, only), sink)
    elif format == "dta":
        frame = as_frame(_flat(pa.concat_tables(_rows(study, name, only))))
        texts = frame.select_dtypes(object).columns
        frame.fillna(dict.fromkeys(texts, "")).to_stata(
            sink, write_index=False, version=118, convert_dates=dict.fromkeys(frame.select_dtypes("datetime"), "td")
        )
    else:
        batches = _rows(study, name, only)
        first = next(batches)
        with pq.ParquetWriter(sink, first.schema, compression="zstd") as writer:
            for table in itertools.chain([first], batches):
                writer.write_table(table)


def _graph(study: Study, name: str, only: dict[str, str | None]) -> Any:
    """Several networks lie side by side in one graph, and their nodes' ids then start with the model and term."""
    import networkx as nx

    if name not in _GRAPHS:
        raise HemicycleError(f"The table {name} is no graph. Those that are: {', '.join(_GRAPHS)}.")
    kind, graph = _GRAPHS[name], nx.Graph()
    networks = pa.concat_tables(_rows(study, "networks", only)).to_pylist()
    members, links, edges = (study.table(each) for each in ("members", "links", kind))
    topics = study.table("topics").set_index("topic_id")
    for network in networks:
        place = {column: network[column] for column in ("model", "term")}
        prefix = "{model}/{term}/".format(**place) if len(networks) > 1 else ""
        own_members, own_links, own_edges = (
            each[(each["model"] == place["model"]) & (each["term"] == place["term"])]
            for each in (members, links, edges)
        )
        if kind != "topic_edges":
            for row in own_members.to_dict("records"):
                graph.add_node(
                    _xml(prefix + row["speaker_id"]), **_attributes(row | {"label": row["speaker"], "kind": "member"})
                )
        if kind != "edges":
            for topic in sorted(set(own_links["topic_id"])):
                graph.add_node(
                    _xml(prefix + topic), **_attributes(place | {"label": topics["label"][topic], "kind": "topic"})
                )
        columns = ["speaker_id", "topic_id", "share"] if kind == "links" else ["source", "target", "weight"]
        graph.add_weighted_edges_from(
            (_xml(prefix + one), _xml(prefix + other), weight)
            for one, other, weight in own_edges[columns].itertuples(index=False)
        )
    return graph


def _attributes(row: dict[str, Any]) -> dict[str, Any]:
    return {name: _xml(value) if isinstance(value, str) else value for name, value in row.items() if value is not None}


def _xml(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", text)
