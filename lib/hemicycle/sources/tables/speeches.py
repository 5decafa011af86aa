"""A table of speeches as turns, with an account of how it was read."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.settings.sources import Columns, Input
from hemicycle.sources.labels.names import is_missing, is_placeholder
from hemicycle.sources.labels.parser import name_words, parse_label
from hemicycle.sources.tables.cells import BATCH_ROWS, CellReader, each_distinct
from hemicycle.sources.tables.date_column import DateReader
from hemicycle.sources.tables.dated_names import day_in_name, period_in_name
from hemicycle.sources.tables.fields import FACTS, SPEAKER, TERM, flag_of, role_of
from hemicycle.sources.tables.header import Layout, NoHeaderError
from hemicycle.sources.tables.parts import Parts, find_parts, is_speech_id, join_parts, with_speakers
from hemicycle.sources.turns import OWN, TURN_SCHEMA, Role
from hemicycle.wording import first_of

_NAMES = {
    "text": "text speech speech_text speech_content content transcript utterance full_text body rede texte texto testo "
    "tekst paragraph_text sentence_text",
    "date": "date speech_date sitting_date date_yyyy-mm-dd session_date meeting_date debate_date datetime timestamp "
    "datum fecha dato",
    "year": "year jahr annee",
    "month": "month monat mois",
    "day": "day tag jour",
    "speech_id": "speech_id utterance_id id doc_id document_id",
    **SPEAKER,
    "chair": "chair is_chair",
    "role": "role speaker_role position_short position speaker_position",
    "term": TERM,
    "debate": "debate debate_title agenda_title agenda agenda_item title heading",
    # A bare `language` is often the one spoken, beside a translated text; `columns.language` vouches for it.
    "language": "text_language",
    **FACTS,
}
_CALENDAR = ("year", "month", "day")
_OWN_BYTES = 1000  # a column whose cells are longer on average is a second text, and no attribute
_SHOWN = 12


@lru_cache(maxsize=4)
def speech_layout(columns: Columns) -> Layout:
    """With the columns that the user named. A table with ids and no text describes the speeches of another."""
    chosen = columns.model_dump(exclude_none=True)
    kept = [*FACTS, *_CALENDAR, "role"]
    return Layout(_NAMES, ["text or speech_id"], chosen, True, "columns", kept, required_of_sheets=["text"])


class SpeechTable:
    """Reads one file."""

    def __init__(self, name: str, options: Input, columns: Columns) -> None:
        self.name, self.options = name, options
        self.cells = CellReader(speech_layout(columns), options.encoding, options.delimiter)
        self.dates = DateReader(options.date_order, options.date_format)
        self.remarks: dict[str, None] = {}
        self.guess: str | None = None  # at what a row is

    def turns(self, batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Each has the columns of TURN_SCHEMA, and then the user's own. `text` is null in a row that only describes."""
        dated, unread = 0, []
        for _, of_a_sheet in itertools.groupby(batches, lambda cells: cells.column_names):
            for turns in self._speeches(map(self._as_turns, of_a_sheet)):
                dated += pc.count(turns["date"]).as_py()
                unread.append(turns.select(["row", "bad_date"]).drop_null())
                yield turns
        if sum(map(len, unread)) > dated:
            row, cell = pa.concat_tables(unread).slice(0, 1).to_pylist()[0].values()
            raise HemicycleError(
                f"row {row}: the date {cell[:60]!r} is not a date, nor are most. See input.date_format and columns.date"
            )

    @property
    def lack_of_text(self) -> str | None:
        """Why it holds no speeches of its own, if it does not."""
        return None if "text" in self.cells.columns else self.cells.layout.lack_of("text", self.cells.header)

    @property
    def doubt(self) -> str | None:
        """What reading it had to guess."""
        return ". ".join(filter(None, [self.dates.doubt, self.guess and f"{self.guess} (input.join_rows)"])) or None

    def account(self) -> str:
        """How it was read, in words, once the turns are."""
        cells = self.cells
        used = [f"{name} = {own!r}" for name, own in cells.columns.items() if not name.startswith(OWN)]
        of_fields = {own for name, own in cells.columns.items() if not name.startswith(OWN)}
        lists = {
            "kept as they are": [own for own in cells.columns.values() if own not in of_fields],
            "not read": [own for each in cells.header if (own := each.strip()) and own not in cells.columns.values()],
        }
        said = [
            ", ".join(used),
            *(f"{title}: {first_of(map(repr, names), _SHOWN)}" for title, names in lists.items() if names),
        ]
        said += [f"no column for {name}" for name in self._lacking()]
        said += [f"encoding {cells.encoding}"] * cells.is_text + [f"separator {cells.delimiter!r}"] * cells.is_delimited
        said += [f"dates read as {self.dates.manner}"] * bool(self.dates.manner)
        return "; ".join([*said, *self.remarks])

    def _lacking(self) -> list[str]:
        fields = {"date": {"date", *_CALENDAR}, "speaker": {"speaker", "surname", "speaker_id"}, "party": {"party"}}
        return [name for name, any_of in fields.items() if not any_of & set(self.cells.columns)]

    def _speeches(self, batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
        """The first batch shows what a row is. A speech's parts may lie anywhere, so those are joined all at once."""
        first, names = next(batches), self.cells.columns
        long = [name for name in first.column_names if name.startswith(OWN) and _is_long(first[name])]
        batches = (each.drop_columns(long) for each in itertools.chain([first], batches))
        for name in long:
            del names[name]
        if "text" not in names:
            if names["speech_id"].casefold() == "id" and "date" not in names:  # so it may well list members
                raise NoHeaderError(self.lack_of_text)
            yield from batches
            return
        if _mostly(first["text"], r"^\d+$"):
            raise NoHeaderError(f"its column {names['text']!r} holds numbers. Name the text's with columns.text.")
        first = with_speakers(first)
        if "speech_id" in names and not is_speech_id(first, "speech_id"):
            own = OWN + names.setdefault(OWN + names["speech_id"], names.pop("speech_id"))
            self.remarks[f"{names[own]!r} is no speech's id, since different speeches share it"] = None
            batches = (_moved(each, "speech_id", own) for each in batches)
            first = _moved(first, "speech_id", own)
        has_own_id = "speech" in names.get("speech_id", "").casefold()
        parts = find_parts(first.drop_columns(long), self.options.join_rows, has_own_id)
        if parts and parts.is_likely:
            self.remarks[f"rows joined into speeches {parts.in_words(names)} (input.join_rows)"] = None
            whole = join_parts(rows := with_speakers(pa.concat_tables(batches)), parts)
            batches = (whole.slice(start, BATCH_ROWS) for start in range(0, len(whole), BATCH_ROWS))
            if parts == Parts() and not self.options.join_rows:
                self.guess = f"its {len(rows):,} rows were taken for the paragraphs of {len(whole):,} speeches"
        elif parts:
            self.guess = "most rows go on with the same speaker, but each was taken for a speech"
        yield from batches

    def _as_turns(self, cells: pa.Table) -> pa.Table:
        columns = {name: cells[name] for name in cells.column_names}
        for name in {"speech_id", "speaker_id", "term", "debate"} & set(columns):
            columns[name] = _without(cells[name], is_missing if name in ("term", "debate") else is_placeholder)
        if "surname" in columns and not _has_full_names(cells):
            columns["speaker"] = _full_names(cells)
        columns |= self._dates(cells) | _roles(cells)
        fields = {
            each.name: columns[each.name].cast(each.type) if each.name in columns else pa.nulls(len(cells), each.type)
            for each in TURN_SCHEMA
        }
        turns = pa.table(fields | {name: cells[name].cast(pa.string()) for name in columns if name.startswith(OWN)})
        if {"text", "date", "speaker"} <= set(cells.column_names):
            is_turn = pc.greater(pc.binary_length(cells["text"]), 0)  # unlike a row of totals or units
            for name in ("date", "speaker", "speaker_id", "speech_id"):
                is_turn = pc.or_(is_turn, pc.is_valid(turns[name]))
            return turns if pc.all(is_turn).as_py() else turns.filter(is_turn)
        return turns

    def _dates(self, cells: pa.Table) -> dict[str, pa.Array]:
        """From a column, from year, month and day, or from the file's name."""
        present = [name for name in ("date", "day") if name in cells.column_names]
        whole = next((name for name in present if _mostly(cells[name], r"\d.*\d.*\d")), None)
        if not whole and "year" in cells.column_names:
            day = [name for name in present if _mostly(cells[name], r"^\d\d?$")][:1]
            day_and_month = [name for name in present if _mostly(cells[name], r"^\d+\W+\pL|^\pL+\W+\d")][:1]
            names = ["year", "month", *day] if "month" in cells.column_names else ["year", *day_and_month]
            parts = [_without(cells[name], is_missing) for name in names]
            joined = pc.binary_join_element_wise(*parts, pa.scalar(" ", pa.large_string()))
            cells, whole = pa.table({"date": joined}), "date"
        if whole := whole or next(iter(present), None):
            return dict(zip(("date", "bad_date"), self.dates.read(cells, whole)[0], strict=True))
        named = day_in_name(self.name, self.options.date_order)
        day_named, self.dates.doubt = named if named.date else period_in_name(self.name)
        if day_named:
            self.remarks["dated by the file's name"] = None
        return {"date": pa.repeat(pa.scalar(day_named, pa.date32()), len(cells))}


def _is_long(cells: pa.ChunkedArray) -> bool:
    return pc.sum(pc.binary_length(cells), min_count=0).as_py() > _OWN_BYTES * len(cells)


def _mostly(cells: pa.ChunkedArray, pattern: str) -> bool:
    return (pc.mean(pc.match_substring_regex(cells.slice(0, 1000), pattern).cast(pa.int8())).as_py() or 0) > 0.5


def _without(cells: pa.ChunkedArray, is_none: Callable[[str], bool]) -> pa.ChunkedArray:
    short = pc.unique(cells.filter(pc.less(pc.binary_length(cells), 8))).to_pylist()
    nothing = [cell for cell in short if not cell.isdigit() and is_none(cell)]
    return pc.if_else(pc.is_in(cells, pa.array(nothing, cells.type)), None, cells) if nothing else cells


def _moved(turns: pa.Table, field: str, own: str) -> pa.Table:
    emptied = turns.set_column(turns.schema.get_field_index(field), field, pa.nulls(len(turns), pa.string()))
    return emptied.append_column(own, turns[field])


def _has_full_names(cells: pa.Table) -> bool:
    """Whether the labels are to be preferred to the columns of given name and surname."""
    if "speaker" not in cells.column_names:
        return False
    labels = pc.unique(cells["speaker"]).drop_null().to_pylist()[:200]
    has_given = (
        "given" in cells.column_names and pc.count(_without(cells["given"], is_missing)).as_py() > len(cells) / 2
    )
    return not has_given or 2 * sum(len(name_words(label)) > 1 for label in labels) >= len(labels)


def _full_names(cells: pa.Table) -> pa.ChunkedArray:
    parts = [_without(cells[name], is_missing) for name in ("given", "surname") if name in cells.column_names]
    joined = pc.binary_join_element_wise(*(each.fill_null("") for each in parts), pa.scalar(" ", pa.large_string()))
    others = cells["speaker"] if "speaker" in cells.column_names else None
    return pc.if_else(pc.is_valid(parts[-1]), pc.utf8_trim_whitespace(joined), others)


def _roles(cells: pa.Table) -> dict[str, pa.Array]:
    """`role` from a `chair` flag or a role, and `minister` from a role if it has no column. Labels are read later."""
    names, roles = cells.column_names, [pa.repeat(Role.MEMBER.value, len(cells))]
    found = {}
    if "minister" in names:
        found["minister"] = pc.fill_null(cells["minister"], "no")
    if "role" in names:
        roles.insert(0, each_distinct(cells["role"], role_of, pa.string()))
        posts = each_distinct(cells["role"], lambda cell: parse_label(cell).is_minister, pa.bool_())
        if pc.any(posts).as_py():
            found["minister"] = pc.if_else(posts.fill_null(False), "yes", found.get("minister", "no"))
    if "chair" in names:
        roles.insert(0, each_distinct(cells["chair"], lambda cell: Role.CHAIR if flag_of(cell) else None, pa.string()))
    return found | {"role": pc.coalesce(*roles)}
