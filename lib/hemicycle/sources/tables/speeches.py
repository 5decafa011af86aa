"""A table with a row for each speech, as turns."""

from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.settings.sources import Columns
from hemicycle.sources.identity.names import is_chair
from hemicycle.sources.tables.dates import DateReader
from hemicycle.sources.tables.header import Layout
from hemicycle.sources.turns import TURN_SCHEMA, Role

SPEAKER_ID = "speaker_id member_id mep_id mp_id person_id"
SPEAKER = "speaker speaker_name member_name member mp mep name full_name author redner orateur"
PARTY = "party party_name speaker_party political_party political_group parliamentary_group group partei fraktion parti"
_NAMES = {
    "text": "text speech speech_text speech_content content transcript utterance full_text body rede texte",
    "date": "date speech_date sitting_date date_yyyy-mm-dd datetime timestamp datum fecha day year",
    "speech_id": "speech_id id doc_id document_id",
    "speaker_id": SPEAKER_ID,
    "speaker": SPEAKER,
    "party": PARTY,
    "chair": "chair is_chair",
    "role": "role speaker_role",
    "term": "term parliamentary_term legislative_period legislature electoral_term wahlperiode",
    "debate": "debate agenda agenda_item debate_title title heading",
    # A bare `language` is often the one spoken, beside a translated text; `columns.language` vouches for it.
    "language": "text_language",
}
_YES = {"true", "t", "1", "yes", "y", "x", "wahr", "vrai"}
_ROLES = {
    **{role.value: role for role in Role},
    **dict.fromkeys(["chairperson", "speaker", "presidency"], Role.CHAIR),
    **dict.fromkeys(["non-member", "visitor"], Role.GUEST),
}


def speech_layout(columns: Columns) -> Layout:
    """The layout of a table of speeches, with the columns that the user named. Only the text is required."""
    return Layout(_NAMES, ["text"], columns.model_dump(exclude_none=True), setting="columns")


def as_turns(batches: Iterable[pa.Table], date_order: str | None) -> Iterator[pa.Table]:
    """Each batch of cells in TURN_SCHEMA, with its dates and roles read. A field that has no column is null."""
    dates = DateReader(date_order)
    for cells in batches:
        columns = {name: cells[name] for name in cells.column_names}
        columns["text"] = pc.fill_null(cells["text"], "")
        if "date" in columns:
            (columns["date"],) = dates.read(cells, "date")
        columns["role"] = _roles(cells)
        yield pa.table(
            [columns.get(field.name, pa.nulls(len(cells))).cast(field.type) for field in TURN_SCHEMA],
            schema=TURN_SCHEMA,
        )


def is_yes(cell: str) -> bool:
    """Whether a flag's cell reads as true: `true`, `yes`, `1`, `x` and the like, in any case."""
    return cell.casefold() in _YES


def _roles(cells: pa.Table) -> pa.Array:
    """From the first that tells: a `chair` flag, a role, or a speaker called Speaker or President."""
    rules: dict[str, Callable[[str], str | None]] = {
        "chair": lambda cell: Role.CHAIR if is_yes(cell) else None,
        "role": lambda cell: _ROLES.get(cell.casefold()),
        "speaker": lambda cell: Role.CHAIR if is_chair(cell) else None,
    }
    roles = [pa.repeat(Role.MEMBER.value, len(cells))]
    for column in reversed([name for name in rules if name in cells.column_names]):
        distinct = pc.unique(cells[column]).drop_null()
        found = pa.array([rules[column](cell) for cell in distinct.to_pylist()], pa.string())
        roles.insert(0, found.take(pc.index_in(cells[column], distinct)))
    return pc.coalesce(*roles)
