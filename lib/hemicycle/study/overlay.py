"""Applies the codebook and the doubts to the models' tables as they are read, so that an edit rewrites none of them."""

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.study.store.manifest import Codebook


def apply_codebook(name: str, table: pa.Table, codebook: Codebook) -> pa.Table:
    """One part of the table of that name, with its labels, flags and merges."""
    merges = codebook.merges
    if name == "topics":
        return _topics(table, codebook)
    if (
        name in ("topic_words", "language_words") and merges
    ):  # a merged topic goes by the words of the one it was merged into
        return table.filter(~pc.field("topic_id").isin(list(merges)))
    if name not in ("window_topics", "speech_topics") or not merges:
        return table
    table = with_merged_ids(table, merges)
    if name == "window_topics":
        return table
    sums = table.group_by(["model", "speech_id", "topic_id"], use_threads=False).aggregate(
        [("weight", "sum"), ("is_main", "any")]
    )
    return sums.select(["model", "speech_id", "topic_id", "weight_sum", "is_main_any"]).rename_columns(
        table.column_names
    )


def with_doubts(topics: pa.Table, doubts: dict[str, str]) -> pa.Table:
    """Adds the column `doubt`."""
    return topics.append_column("doubt", [[doubts.get(topic, "") for topic in topics["topic_id"].to_pylist()]])


def with_merged_ids(table: pa.Table, merges: dict[str, str]) -> pa.Table:
    """Each merged topic's id gives way to its target's. No rows are summed."""
    old, new = pa.array(list(merges), pa.string()), pa.array(list(merges.values()), pa.string())
    ids = pc.coalesce(new.take(pc.index_in(table["topic_id"], old)), table["topic_id"])
    return table.set_column(table.column_names.index("topic_id"), "topic_id", ids)


def _topics(table: pa.Table, codebook: Codebook) -> pa.Table:
    rows = {row["topic_id"]: row for row in table.to_pylist()}
    for merged, target in codebook.merges.items():
        if merged in rows:
            rows[target]["share"] += rows.pop(merged)["share"]
    for topic, row in rows.items():
        row["label"] = codebook.labels.get(topic, row["label"])
        row["procedural"] = topic in codebook.procedural
    return pa.Table.from_pylist(list(rows.values()), table.schema)
