"""Tables whose rows are paragraphs or sentences, and ids that name something other than a speech."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.sources.labels.parser import is_chair
from hemicycle.sources.tables.cells import each_distinct
from hemicycle.sources.turns import OWN, Role

_WHO = ("date", "speaker_id", "speaker", "role", "house")
_SPEECH_NUMBER = re.compile(r"(speech|turn|intervention|utterance|contribution|rede)(number|num|no|nr|id)")
_PART_NUMBER = re.compile(
    r"(paragraph|para|par|sentence|sent|segment|seg|part|chunk|absatz|satz)(number|num|no|nr|id|index|order)?"
)
_FURNITURE = r"(?i)^\W*(page|column|col|seite)\W*\d+\W*$"
_MOSTLY = 0.8
_ENOUGH_ROWS = 30  # to tell parts by nothing but who speaks when
_PART_BYTES = 3000  # hardly any paragraph is longer, and many speeches are
_COUNTS_SPEECHES = re.compile("speech|turn|intervention|question|rank", re.I)


@dataclass
class Parts:
    """How a table's rows make speeches."""

    unit: str | None = None  # the column that is the same throughout a speech
    numbers: tuple[str, ...] = ()  # those that number its parts, the larger parts first
    restarts: bool = False  # the only sign of a new speech is that the number does not rise
    is_likely: bool = True  # and so they are to be joined

    def in_words(self, names: dict[str, str]) -> str:
        """For the user, with the columns' names in the file."""
        columns = [repr(names[each]) for each in (self.unit, *self.numbers) if each]
        return f"by {' and '.join(columns)}" if columns else "wherever one speaker goes on"


def with_speakers(turns: pa.Table) -> pa.Table:
    """Where only a speech's first row says who spoke, its other rows say so too."""
    is_blank = pc.and_(pc.is_null(turns["speaker"]), pc.is_null(turns["speaker_id"])).to_numpy()
    if is_blank.all() or is_blank.mean() < 1 - _MOSTLY:
        return turns
    units = [name for name in ["speech_id", *_named(turns, _SPEECH_NUMBER)] if not turns[name].null_count]
    goes_on = ~_changes(_codes(turns, units[:1])) if units else np.zeros(len(turns), bool)
    if numbers := _named_numbers(turns):
        goes_on |= _rises([_numbers(turns[name]) for name in numbers])
    # A sitting's id goes on past its speeches' ends too, and there a blank is nobody.
    if (goes_on & ~is_blank).sum() > (1 - _MOSTLY) * (~is_blank).sum():
        return turns
    firsts = np.maximum.accumulate(np.where(is_blank & goes_on, 0, np.arange(len(turns))))
    for name in {*_WHO, "party", "debate"}:
        turns = turns.set_column(turns.schema.get_field_index(name), name, turns[name].take(firsts))
    return turns


def is_speech_id(turns: pa.Table, column: str) -> bool:
    """A sitting's id has several speakers. A member's comes back later in the day, or on another day with them."""
    turns = _having(turns, column)
    if len(pc.unique(turns[column])) == len(turns):
        return True
    ids = _codes(turns, ["date", column])
    firsts = np.unique(_codes(turns, ["date", column, "text"]), return_index=True)[1]  # less rows that are given twice
    turns, ids = turns.take(np.sort(firsts)), ids[np.sort(firsts)]
    speakers = np.bincount(ids[np.unique(_codes(turns, [*_WHO, column]), return_index=True)[1]])
    runs = np.bincount(ids[_changes(_codes(turns, ["date", column, "debate"]))])
    is_scattered = (runs > 1) & (not _named_numbers(turns))
    is_whole_day = len(runs) == _codes(turns, ["date"]).max() + 1 and not _has_speakers(turns)
    if is_whole_day and runs.sum() < len(turns) and not _named_numbers(turns):
        return False
    own = _codes(turns, [column])
    days, bearers = (
        np.bincount(own[np.unique(_codes(turns, [column, *others]), return_index=True)[1]])
        for others in (["date"], ["speaker_id", "speaker"])
    )
    is_members = (days > 1) & (bearers == 1) & (_has_speakers(turns) and not _named_numbers(turns))
    return bool(np.mean(((speakers > 1) | is_scattered)[ids] | is_members[own]) <= 1 - _MOSTLY)


def find_parts(turns: pa.Table, wanted: bool | None, has_own_id: bool) -> Parts | None:
    """None if each row is a speech. `has_own_id` says that the id's very name calls a row a speech."""
    if wanted is False or len(turns) < 2:
        return None
    numbers = _named_numbers(turns)
    counters = _named(turns, _SPEECH_NUMBER)
    for unit in ["speech_id", *counters]:
        rows = _having(turns, unit)
        key = [*_WHO, unit]
        has_repeats = len(pc.unique(rows[unit])) < len(rows) and _codes(rows, key).max() + 1 < len(rows)
        if has_repeats and _codes(rows, key).max() < _codes(rows, [*key, "text"]).max() and is_speech_id(rows, unit):
            return Parts(unit, numbers)
    speakers = _codes(turns, [*_WHO, "debate"])
    goes_on = ~_changes(speakers)
    if not goes_on.any():
        return None
    if numbers and _rises([_numbers(turns[name]) for name in numbers])[goes_on].any():
        return Parts(None, numbers, restarts=True)
    is_long = np.quantile(pc.binary_length(turns["text"]).to_numpy(), 0.99) > _PART_BYTES
    who = _codes(turns, list(_WHO))
    is_sorted = len(turns) >= _ENOUGH_ROWS and (np.bincount(who[_changes(who)]) > 1).mean() < 0.1  # by speaker
    if not (has_own_id or counters or is_sorted):
        for name in turns.column_names:
            if name.startswith(OWN) and not _COUNTS_SPEECHES.search(name) and _counts_parts(turns[name], goes_on):
                return Parts(None, (name,), restarts=True)
        if len(turns) >= _ENOUGH_ROWS and _has_speakers(turns) and goes_on.mean() > 0.5 and not is_long:
            # One party's speeches follow each other too. Only the chair's turns show that nobody's were left out.
            return Parts(is_likely=bool(wanted) or 0 < _share_from_chair(turns) < 0.5)
    return Parts() if wanted else None


def _share_from_chair(turns: pa.Table) -> float:
    by_label = each_distinct(turns["speaker"], is_chair, pa.bool_()).fill_null(False)
    return pc.mean(pc.or_(by_label, pc.equal(turns["role"], Role.CHAIR.value)).cast(pa.int8())).as_py()


def join_parts(turns: pa.Table, parts: Parts) -> pa.Table:
    """A row for each speech, with its first part's cells and a line for each part. Page numbers are dropped."""
    text = turns["text"].combine_chunks()
    is_furniture = pc.match_substring_regex(pc.utf8_slice_codeunits(text, 0, 24), _FURNITURE)
    numbers = [_numbers(turns[name]) for name in parts.numbers]
    within = [parts.unit] if parts.unit and numbers else [parts.unit or "debate", "debate"]
    speeches = _codes(turns, [*_WHO, *within])
    order = np.lexsort([*reversed(numbers), speeches]) if parts.unit and numbers else np.arange(len(turns))
    starts = _changes(speeches[order])
    if parts.unit:
        starts |= pc.is_null(turns[parts.unit]).to_numpy()[order]
    if parts.restarts:
        starts |= ~_rises(numbers)
    # A row that is given twice is no further part.
    is_again = ~_changes(_codes(turns, [*parts.numbers, "text"])[order]) & ~starts & bool(parts.unit)
    is_kept = ~is_again & ~is_furniture.to_numpy(False)[order] & (pc.binary_length(text).to_numpy()[order] > 0)
    offsets = np.append(0, np.cumsum(is_kept))[[*np.flatnonzero(starts), len(turns)]]
    joined = pc.binary_join(
        pa.LargeListArray.from_arrays(offsets, text.take(order[is_kept])), pa.scalar("\n", text.type)
    )
    speeches = turns.drop_columns(["text", *parts.numbers]).take(order[starts]).append_column("text", joined)
    return speeches.take(np.argsort(order[starts]))


def _named(turns: pa.Table, pattern: re.Pattern[str]) -> list[str]:
    own = [name for name in turns.column_names if name.startswith(OWN)]
    return [name for name in own if pattern.fullmatch(re.sub(r"[\W_]", "", name.casefold()))]


def _named_numbers(turns: pa.Table) -> tuple[str, ...]:
    found = [name for name in _named(turns, _PART_NUMBER) if not np.isnan(_numbers(turns[name])).all()]
    return tuple(sorted(found, key=lambda name: name[1:].casefold().startswith(("sen", "satz"))))


def _having(turns: pa.Table, column: str) -> pa.Table:
    return turns.filter(pc.is_valid(turns[column])) if turns[column].null_count else turns


def _has_speakers(turns: pa.Table) -> bool:
    return turns["speaker"].null_count + turns["speaker_id"].null_count < 2 * len(turns)


def _counts_parts(cells: pa.ChunkedArray, goes_on: np.ndarray) -> bool:
    """Whether a column starts again from 0 or 1 with each speaker, and counts on while they go on."""
    if cells[0].as_py() not in ("0", "1") or goes_on.sum() < 2 or (~goes_on).sum() < 2:
        return False
    numbers = _numbers(cells)
    is_first, is_next = numbers == numbers[0], np.diff(numbers, prepend=np.nan) == 1
    starts_again, counts_on = is_first[~goes_on].mean(), (is_next | is_first)[goes_on].mean()
    return bool(min(starts_again, counts_on) >= _MOSTLY and (is_next & goes_on & (numbers > 1)).any())


def _rises(numbers: list[np.ndarray]) -> np.ndarray:
    """For each row, whether its numbers come after those of the row before."""
    rises = np.zeros(len(numbers[0]), bool)
    for each in reversed(numbers):
        step = np.diff(each, prepend=np.inf)
        rises = (step > 0) | ((step == 0) & rises)
    return rises


def _numbers(cells: pa.ChunkedArray) -> np.ndarray:
    """NaN where a cell is no whole number."""
    return pc.if_else(pc.match_substring_regex(cells, r"^\d{1,15}$"), cells, None).cast(pa.float64()).to_numpy()


def _codes(turns: pa.Table, columns: list[str]) -> np.ndarray:
    """The same number for rows that are equal in these columns."""
    codes = np.zeros(len(turns), np.int64)
    for name in columns:
        if turns[name].null_count < len(turns):
            own = pc.dictionary_encode(turns[name].combine_chunks(), "encode")
            codes = pc.dictionary_encode(codes * len(own.dictionary) + own.indices.to_numpy()).indices
            codes = codes.to_numpy().astype(np.int64)
    return codes


def _changes(codes: np.ndarray) -> np.ndarray:
    return np.diff(codes, prepend=-1) != 0
