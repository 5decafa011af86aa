"""Keeps codebook.csv in step with the topics, and notes in the manifest what its entries come to."""

from collections import defaultdict
from typing import Any

import pyarrow.compute as pc

from hemicycle.keys import key_of
from hemicycle.layout import CODEBOOK
from hemicycle.plan import MODEL_STAGES
from hemicycle.study.store.files import Store
from hemicycle.study.store.manifest import Manifest


def synchronise(store: Store, manifest: Manifest) -> dict[str, Any]:
    """The file is read at the last moment, and written only if the topics have changed under it."""
    data, tallies = store.get_or_empty(CODEBOOK), manifest.stages["tallies"]
    if (manifest.codebook.get("file"), manifest.codebook.get("tallies")) == (key_of(data), tallies.key):
        return manifest.codebook
    from hemicycle.analysis.codebook import Row, carry_over, effect_of, read_codebook, write_codebook

    topics = [
        Row(
            row["topic_id"],
            model,
            tuple(row["terms"]),
            auto_label=row["label"],
            auto_procedural=row["topic_id"] in tallies.facts["procedural"],
        )
        for model, stage in MODEL_STAGES.items()
        for row in store.read_table(manifest.stages[stage].outputs, "topics").to_pylist()
    ]
    leading = defaultdict(list)
    for stage in MODEL_STAGES.values():
        words = store.read_table(manifest.stages[stage].outputs, "topic_words", ["topic_id", "window", "word"])
        for row in words.filter(pc.field("window") == "").to_pylist():
            leading[row["topic_id"]].append(row["word"])
    stored = read_codebook(data)
    rows = carry_over(stored, topics, leading)
    effect = effect_of(rows)
    if sorted(rows, key=lambda row: row.topic_id) != sorted(stored, key=lambda row: row.topic_id):
        store.put(CODEBOOK, data := write_codebook(rows))
    return effect | {"file": key_of(data), "tallies": tallies.key}
