"""The executors' part of `ingest`: unpack archives, and read files into turns and texts."""

import hashlib
import io
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError, SettingNeededError
from hemicycle.settings.sources import Columns, Input
from hemicycle.sources.files import archives
from hemicycle.sources.files.limits import SPEECH_BYTES
from hemicycle.sources.files.listing import InputFile, open_file
from hemicycle.sources.reading import read_file
from hemicycle.sources.tables.header import NoHeaderError
from hemicycle.sources.turns import SPELL_SCHEMA, TURN_SCHEMA, Spell, Turn, to_table
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.readings import ReadFile
from hemicycle.study.store.texts import write_texts
from hemicycle.tasks.collector import without_collecting
from hemicycle.text.forms import as_bytes, count_words

BATCH_BYTES = 32 * 2**20


def unpack(out: Writer, archive: InputFile) -> str | None:
    """An archive can only be read from end to end, so it is cut into bundles that tasks then read side by side.

    Returns its damage, if it has any.
    """
    names: list[str] = []
    contents: list[bytes] = []
    size = 0

    def flush() -> None:
        bundle = pa.table({"name": names, "content": pa.array(contents, pa.large_binary())})
        out.write(f"bundle.{len(out.files)}", bundle, compression="lz4", use_dictionary=False, write_statistics=False)
        names.clear()
        contents.clear()

    problem = None
    try:
        with open_file(archive) as file:
            for name, content in archives.members(file, archive.name, archive.size):
                names.append(f"{archive.name}/{name}")
                contents.append(content)
                if (size := size + len(content)) >= BATCH_BYTES:
                    flush()
                    size = 0
    except HemicycleError as error:
        problem = str(error)
    if names:
        flush()
    return problem


def read_files(
    out: Writer, files: list[InputFile], options: Input, columns: Columns, versions: dict[str, int]
) -> list[ReadFile]:
    """Writes their `turns`, `spells` and texts. The readers' `versions` are there for the task's key."""
    batch = _Batch(out, options, columns)
    for each in files:
        with open_file(each) as file:
            batch.add(file, each.name, each.size)
    return batch.finish()


def read_bundle(
    out: Writer, bundles: Output, part: str, options: Input, columns: Columns, versions: dict[str, int]
) -> list[ReadFile]:
    """As `read_files`, for one part of what `unpack` wrote."""
    batch, bundle = _Batch(out, options, columns), out.store.read(bundles.path(part))
    for name, content in zip(bundle["name"].to_pylist(), bundle["content"], strict=True):
        data = content.as_py()
        batch.add(io.BytesIO(data), name, len(data))
    return batch.finish()


class _Batch:
    """Gathers the turns of many files. A file that fails adds nothing but its name and the cause."""

    def __init__(self, out: Writer, options: Input, columns: Columns) -> None:
        self.out, self.options, self.columns = out, options, columns
        self.files: list[ReadFile] = []
        self.spells: list[tuple[Spell, int]] = []  # with the number of the file
        self.whole = 0  # files that could be read
        self.turns: list[Turn] = []  # of records, which are many and small, and so are stored together
        self.origins: list[tuple[str, str, int, int]] = []  # source, format, file number and position of each
        self.stored: list[pa.Table] = []

    @without_collecting()
    def add(self, file: IO[bytes], name: str, size: int) -> None:
        """Reads one more file."""
        number = self.whole
        try:
            reading = read_file(file, name, size, self.options, self.columns)
            tables = list(self._store_table(reading.batches, name, number))
            _check_length([len(turn.text or "") for turn in reading.record.turns], 0)
        except SettingNeededError as error:
            raise HemicycleError(f"{name}: {error}.") from None
        except HemicycleError as error:
            kind = "skipped" if isinstance(error, NoHeaderError) else "corrupt"
            self.files.append(ReadFile(name, problem=(kind, str(error))))
            return
        record = reading.record
        dated = sum(bool(turn.date) for turn in record.turns) + sum(pc.count(each["date"]).as_py() for each in tables)
        read = ReadFile(name, reading.format, None, dated, record.parties, record.groups)
        if table := reading.table:
            lacking = pc.field("date").is_null() | (pc.field("speaker").is_null() & pc.field("speaker_id").is_null())
            bare = pc.field("speech_id").is_valid() & (pc.field("text_row") >= 0) & lacking
            read = replace(
                read,
                account=table.account(),
                doubt=table.doubt,
                lack_of_text=table.lack_of_text,
                is_bare=2 * sum(len(each.filter(bare)) for each in tables) > sum(map(len, tables)),
            )
        self.files.append(replace(read, account=f"encoding {reading.encoding}") if reading.encoding else read)
        self.whole += 1
        self.stored += tables
        self.turns += record.turns
        self.origins += [(name, reading.format, number, position) for position in range(len(record.turns))]
        self.spells += [(spell, number) for spell in record.spells]

    def finish(self) -> list[ReadFile]:
        """Writes what is left to write."""
        if self.turns:
            origins = [pa.array(column) for column in zip(*self.origins, strict=True)]
            self.stored.append(self._store(to_table(self.turns, TURN_SCHEMA), origins))
        if self.stored:
            self.out.write("turns", pa.concat_tables(self.stored, promote_options="default"))
        if self.spells:
            spells, numbers = zip(*self.spells, strict=True)
            self.out.write("spells", to_table(list(spells), SPELL_SCHEMA).append_column("file", [numbers]))
        return self.files

    def _store_table(self, batches: Any, name: str, number: int) -> Iterator[pa.Table]:
        start = 0
        for turns in batches:
            _check_length(pc.binary_length(turns["text"]).fill_null(0).to_numpy(), start)
            constants = [pa.repeat(value, len(turns)) for value in (name, "table", number)]
            yield self._store(turns, [*constants, pa.array(np.arange(start, start + len(turns)))])
            start += len(turns)

    def _store(self, turns: pa.Table, origins: list[pa.Array]) -> pa.Table:
        """Write the texts, and return the rest with pointers to them."""
        for name, values in zip(("source", "format", "file", "position"), origins, strict=True):
            turns = turns.append_column(name, values)
        order = pc.sort_indices(turns, [("date", "ascending"), ("folder", "ascending")])
        if np.any(np.diff(order.to_numpy().astype(np.int64)) < 0):
            turns = turns.take(order)
        texts = turns["text"].combine_chunks()
        added = {
            "text_file": pa.repeat(write_texts(self.out, len(self.out.files), texts), len(turns)),
            "text_row": np.where(texts.is_null(), -1, np.arange(len(turns))),
            "text_hash": _hashes(texts),
            "n_words": count_words(texts),
        }
        return pa.table({name: turns[name] for name in turns.column_names if name != "text"} | added)


def _hashes(texts: pa.Array) -> np.ndarray:
    data, offsets = as_bytes(texts)
    digests = (hashlib.sha256(data[start:end]).digest()[:8] for start, end in itertools.pairwise(offsets.tolist()))
    return np.frombuffer(b"".join(digests), "<i8")


def _check_length(lengths: Any, start: int) -> None:
    if np.max(lengths, initial=0) > SPEECH_BYTES:
        number = start + np.argmax(lengths) + 1
        raise HemicycleError(f"its speech number {number} is longer than the limit of {SPEECH_BYTES // 10**6} MB")
