"""The codebook: the user's labels, flags and merges, and how they follow their topics through a refit."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hemicycle.analysis.matching import match_topics
from hemicycle.errors import HemicycleError
from hemicycle.layout import CODEBOOK
from hemicycle.sources.tables.fields import flag_of
from hemicycle.sources.tables.header import Layout
from hemicycle.sources.tables.rosters import other_cells, read_rows
from hemicycle.spreadsheets import as_text, as_typed

_OURS = ["model", "topic_id", "label", "procedural", "merge_into", "words", "auto_label", "auto_procedural"]
_LAYOUT = Layout({name: name for name in _OURS} | {"words": "words terms"}, ["topic_id"], keeps_others=True)
_UNAPPLIED = "unapplied-"


@dataclass(frozen=True)
class Row:
    """One line of codebook.csv. The user writes `label`, `procedural`, `merge_into` and `others`."""

    topic_id: str
    model: str | None = None
    words: tuple[str, ...] = ()
    label: str | None = None
    procedural: bool | None = None
    merge_into: str | None = None
    others: dict[str, str | None] = field(default_factory=dict)  # the user's own columns
    auto_label: str | None = None
    auto_procedural: bool | None = None

    @property
    def is_unapplied(self) -> bool:
        """Whether it holds entries that matched no topic."""
        return self.topic_id.startswith(_UNAPPLIED)

    @property
    def has_entries(self) -> bool:
        """Whether the user has written anything in it."""
        return bool(self.label or self.procedural is not None or self.merge_into or any(self.others.values()))


def read_codebook(data: bytes) -> list[Row]:
    """The rows of the file, however it was saved. Raises HemicycleError for one that cannot be made out."""
    try:
        rows = [_row(cells) for cells in read_rows(data, CODEBOOK, _LAYOUT)] if data.strip() else []
        ids = [row.topic_id for row in rows]
        if twice := next((each for each in ids if ids.count(each) > 1), None):
            raise HemicycleError(f"two rows have the topic_id {twice}")
    except HemicycleError as error:
        raise HemicycleError(f"Cannot read {CODEBOOK}: {str(error).rstrip('.')}. It was left as it is.") from None
    return rows


def _row(cells: dict[str, Any]) -> Row:
    cells = {name: as_typed(value) if isinstance(value, str) else value for name, value in cells.items()}
    flag = cells["procedural"]
    if flag and flag_of(flag) is None:
        raise HemicycleError(f"row {cells['row']} has procedural = {flag!r}; write yes or no, or leave it empty")
    return Row(
        _id(cells["topic_id"] or f"{_UNAPPLIED}row-{cells['row']}"),
        cells["model"] and cells["model"].lower(),
        tuple((cells["words"] or "").lower().split()),
        cells["label"],
        flag_of(flag),
        cells["merge_into"] and _id(cells["merge_into"]),
        other_cells(cells),
        cells["auto_label"],
        flag_of(cells["auto_procedural"]),
    )


def _id(text: str) -> str:
    return text.lower() if text.lower().startswith(_UNAPPLIED) else text.upper()


def write_codebook(rows: list[Row]) -> bytes:
    """As CSV that a spreadsheet opens unchanged."""
    others = list(dict.fromkeys(name for row in rows for name in row.others))
    sink = io.StringIO()
    writer = csv.writer(sink)
    writer.writerow(map(as_text, _OURS + others))
    for row in rows:
        cells = [getattr(row, name) for name in _OURS] + [row.others.get(name) for name in others]
        words = [{True: "yes", False: "no", None: ""}.get(each, each) for each in cells]
        writer.writerow(as_text(" ".join(each) if isinstance(each, tuple) else each) for each in words)
    return sink.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents and saves them so


def carry_over(
    rows: list[Row], topics: list[Row], leading: Mapping[str, Sequence[str]] | None = None, by_id: Sequence[str] = ()
) -> list[Row]:
    """A row for each of today's `topics`, with the entries whose words match it; then the entries that match none.

    `leading` may give more of each topic's words than its row has. The topics `by_id` are not known by their words.
    """
    targets = {row.merge_into for row in rows}
    ids = {topic.topic_id for topic in topics}
    new_ids = {
        row.topic_id: row.topic_id for row in rows if (not row.words or row.topic_id in by_id) and row.topic_id in ids
    }
    for model in {topic.model for topic in topics}:
        old = [row for row in rows if row.words and row.topic_id not in by_id and _model_of(row, topics) == model]
        new = [topic for topic in topics if topic.model == model and topic.topic_id not in {*new_ids.values(), *by_id}]
        # A row that holds nothing must not keep a topic from an unapplied one that fits it again.
        old = [row for row in old if row.has_entries or row.topic_id in targets]
        further = [leading.get(topic.topic_id, ()) for topic in new] if leading else None
        pairs = match_topics([row.words for row in old], [topic.words for topic in new], further)
        new_ids |= {old[one].topic_id: new[other].topic_id for one, (other, _) in pairs.items()}

    left = [row for row in rows if row.topic_id not in new_ids and (row.has_entries or row.topic_id in targets)]
    new_ids |= {row.topic_id: f"{_UNAPPLIED}{number}" for number, row in enumerate(left, 1)}
    listed = {row.topic_id for row in rows}
    if unknown := next((row for row in rows if row.merge_into and row.merge_into not in listed | ids), None):
        raise HemicycleError(f"{CODEBOOK} merges {unknown.topic_id} into {unknown.merge_into}, which is no topic.")
    moved = {
        new_ids[row.topic_id]: replace(
            row, topic_id=new_ids[row.topic_id], merge_into=new_ids.get(row.merge_into or "", row.merge_into)
        )
        for row in rows
        if row.topic_id in new_ids
    }
    blank = dict.fromkeys(name for row in rows for name in row.others)
    result = []
    for topic in topics:
        row = moved.pop(topic.topic_id, Row(topic.topic_id, others=blank))
        result.append(
            replace(topic, label=row.label, procedural=row.procedural, merge_into=row.merge_into, others=row.others)
        )
    return result + list(moved.values())


def _model_of(row: Row, topics: list[Row]) -> str | None:
    return row.model or next((topic.model for topic in topics if topic.topic_id[0] == row.topic_id[0]), None)


def effect_of(rows: list[Row]) -> dict[str, Any]:
    """What the rows of `carry_over` come to: labels, the procedural topics, each merged topic's last target."""
    applied = {row.topic_id: row for row in rows if not row.is_unapplied}
    merges = {}
    for row in applied.values():
        path = [row]
        while (target := applied.get(path[-1].merge_into or "")) and target is not path[-1]:
            if target in path or target.model != row.model:
                cause = (
                    "merges go round in a circle" if target in path else "a merge crosses from one model to the other"
                )
                raise HemicycleError(
                    f"In {CODEBOOK}, {cause}: {' into '.join(each.topic_id for each in [*path, target])}."
                )
            path.append(target)
        if len(path) > 1:
            merges[row.topic_id] = path[-1].topic_id
    unapplied = [
        f"{row.label or row.topic_id} ({' '.join(row.words[:5])})" for row in rows if row.topic_id not in applied
    ] + [
        f"the merge of {row.topic_id} into {row.merge_into}"
        for row in applied.values()
        if row.merge_into and row.merge_into not in applied
    ]
    return {
        "labels": {topic: row.label for topic, row in applied.items() if row.label},
        "procedural": [
            topic
            for topic, row in applied.items()
            if (row.auto_procedural if row.procedural is None else row.procedural)
        ],
        "merges": merges,
        "unapplied": unapplied,
    }
