"""Keeps codebook.csv in step with the topics, and works out what its entries come to."""

from collections import defaultdict

import pyarrow.compute as pc

from hemicycle.keys import key_of
from hemicycle.layout import CODEBOOK
from hemicycle.study.results import NO_THEME
from hemicycle.study.store.manifest import Codebook
from hemicycle.study.study import Study


def synchronise(study: Study) -> tuple[Codebook, bytes | None]:
    """The entries as they apply now and, if the topics have changed under the file, its bytes before it was rewritten.

    The file is read at the last moment, so that an edit made during a long run is not lost.
    """
    data, tallies, known = study.store.get_or_empty(CODEBOOK), study.stages["tallies"].key, study.manifest.codebook
    if (known.file, known.tallies) == (key_of(data), tallies):
        return known, None
    from hemicycle.analysis.codebook import Row, carry_over, effect_of, read_codebook, write_codebook

    flagged = study.verdicts.procedural
    topics = [
        Row(
            row["topic_id"],
            row["model"],
            tuple(row["terms"]),
            auto_label=row["label"],
            auto_procedural=row["topic_id"] in flagged,
        )
        for row in study.stored("topics").to_pylist()
    ]
    leading = defaultdict(list)
    tables = [model.tables for model in study.models.values()]
    for row in study.store.read_table(tables, "topic_words").filter(pc.field("window") == "").to_pylist():
        leading[row["topic_id"]].append(row["word"])
    stored = read_codebook(data)
    # The rows of a model that the setting `models` leaves out wait for it as they are.
    others = {record.result.get("model") for record in study.manifest.stages.values()} - {None} - set(study.models)
    waiting = [row for row in stored if row.model in others and not row.is_unapplied]
    rows = carry_over([row for row in stored if row not in waiting], topics, leading, by_id=[NO_THEME])
    effect, rows = effect_of(rows), rows + waiting
    if sorted(rows, key=lambda row: row.topic_id) == sorted(stored, key=lambda row: row.topic_id):
        return Codebook(**effect, file=key_of(data), tallies=tallies), None
    study.store.put(CODEBOOK, rewritten := write_codebook(rows))
    return Codebook(**effect, file=key_of(rewritten), tallies=tallies), data
