"""The driver's part of `ingest`: from the stored turns of all the files to the tables of the record."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.sources.identity.own_columns import own_columns
from hemicycle.sources.identity.resolve import Context, resolve
from hemicycle.sources.identity.rosters import rosters_of
from hemicycle.sources.identity.speakers import Rosters
from hemicycle.sources.labels.parser import Label, parse_label
from hemicycle.sources.turns import OWN, TURN_SCHEMA, Record, Spell, Term
from hemicycle.study.store.files import Output, Store
from hemicycle.study.store.readings import Batch, ReadFile
from hemicycle.study.store.schemas import SCHEMAS, STORED_SPEECHES, TAKEN_NAMES, as_table
from hemicycle.study.study import Study
from hemicycle.tasks.collector import without_collecting

_NOTES = "it is a text file without a date, among files of dated speeches"
_AS_GIVEN = ["source", "date", "speech_id", "speaker_id", "speaker", "party", "role", "debate", "text_hash"]
_FEW = 0.1  # of the dated turns in and under a folder; more undated text files than that are a corpus of their own


def without_strays(batches: list[Batch]) -> list[Batch]:
    """Sets aside notes that lie beside the record, and tables without text that have no speeches to describe."""
    dated, undated, undescribed = Counter[str](), Counter[str](), Counter[str]()
    for read in (read for batch in batches for _, read in batch.held()):
        undescribed[_folder(read)] += read.is_bare
        if read.format == "text":
            undated[_folder(read)] += not read.dated
        elif not read.lack_of_text:
            dated.update(dict.fromkeys(map(str, PurePosixPath(read.name).parents), read.dated))

    def judged(read: ReadFile) -> ReadFile:
        folder = _folder(read)
        is_note = read.format == "text" and not read.dated and folder and undated[folder] < _FEW * dated[folder]
        cause = _NOTES if is_note else None if undescribed[folder] else read.lack_of_text
        return ReadFile(read.name, problem=("skipped", cause), is_set_aside=True) if cause else read

    return [
        replace(each, output=replace(each.output, result=list(map(judged, each.output.result)))) for each in batches
    ]


@without_collecting()
def resolve_turns(
    study: Study, batches: list[Batch], problems: list[tuple[str, str, str]], before: Output | None
) -> dict[str, pa.Table] | None:
    """The tables `speeches`, `problems`, `days` and `chairs`; None without turns. `before` has the last."""
    turns, source = _gather(study, batches)
    if turns is None:
        return None
    days, chairs = _date_the_days(turns, study.store, before), _titles_of_the_chair(turns)
    rosters = Rosters([Spell(**row) for row in study.side_table("roster")], rosters_of(source))
    terms = [Term(**row) for row in study.side_table("terms")]
    speeches, doubts = resolve(turns, Context(rosters, terms, study.settings.parties.aliases, study.settings.speeches))
    table = as_table(speeches, STORED_SPEECHES)
    for name, values in own_columns(speeches, TAKEN_NAMES).items():
        table = table.append_column(name, values)
    rows = [(*problem, 0) for problem in sorted(problems)] + [(*key, count) for key, count in sorted(doubts.items())]
    return {"speeches": table, "days": days, "chairs": chairs, "problems": as_table(rows, SCHEMAS["problems"])}


def changed_turns(store: Store, before: Output, speeches: pa.Table) -> int:
    """How many of the turns that were there before have another member or party now."""
    if not store.is_whole(before):
        return 0
    place, who = ["text_file", "text_row"], ["speaker_id", "party"]
    old, new = (
        each.to_pandas().fillna("")
        for each in (store.read(before.path("speeches"), place + who), speeches.select(place + who))
    )
    both = old.merge(new, on=place)
    return int(((both["speaker_id_x"] != both["speaker_id_y"]) | (both["party_x"] != both["party_y"])).sum())


def _date_the_days(turns: pd.DataFrame, store: Store, before: Output | None) -> pa.Table:
    """Gives each day that a changed file leaves as it was its earlier `delivery`, in place, and returns all days'.

    So rows added to a file do not undo a correction that another file has made to it.
    """
    day = turns.groupby(["file", "date"], dropna=False, sort=False).ngroup().to_numpy()
    digests = np.zeros(day.max() + 1, np.uint64)
    np.add.at(digests, day, pd.util.hash_pandas_object(turns[_AS_GIVEN], index=False).to_numpy())
    deliveries = turns["delivery"].groupby(day).first().to_numpy()
    if before and before.paths("days") and store.is_whole(before):
        known = store.read(before.path("days")).to_pandas().groupby("digest")["delivery"].min()
        deliveries = np.fmin(deliveries, known.reindex(digests).to_numpy()).astype(np.int64)
        turns["delivery"] = deliveries[day]
    return pa.table({"digest": digests, "delivery": deliveries})


def _titles_of_the_chair(turns: pd.DataFrame) -> pa.Table:
    """As the labels have them. Members address the chair by these, so `text` drops them as it does names."""
    titles = {label.partition("(")[0].strip().title() for label in turns["speaker"].dropna().unique()}
    bare = sorted(title for title in titles if parse_label(title) == Label(is_chair=True))
    return pa.table({"title": pa.array(bare, pa.string())})


def _folder(read: ReadFile) -> str:
    return read.name.rpartition("/")[0]


def _gather(study: Study, batches: list[Batch]) -> tuple[pd.DataFrame | None, Record]:
    """Every file's turns and rosters, in the order of the input files and not in that in which they were read."""
    files = {file.key: (rank, file.held.arrival) for rank, file in enumerate(study.manifest.inputs.files)}
    parts, spells = [], []
    reads: list[tuple[int, ReadFile]] = []
    for batch in batches:
        pairs = zip(batch.owners, batch.output.result, strict=True)
        read = [(owner, each) for owner, each in pairs if each.format or each.is_set_aside]
        places, arrivals = np.full((2, len(read)), -1)
        for number, (owner, each) in enumerate(read):
            if owner and each.format:
                places[number], arrivals[number] = (files[owner][0] << 32) + len(reads), files[owner][1]
                reads.append((places[number], each))
        for path in batch.output.paths("turns"):
            part = study.store.read(path)
            numbers = part["file"].to_numpy()
            part = part.drop_columns("file").append_column("file", [places[numbers]])
            parts.append(part.append_column("delivery", [arrivals[numbers]]).filter(places[numbers] >= 0))
        for path in batch.output.paths("spells"):
            for row in study.store.read(path).to_pylist():
                # Format 1 did not note a spell's file.
                spells.append((places[row.pop("file")] if "file" in row else places.max(), Spell(**row)))

    source = Record(spells=[spell for place, spell in sorted(spells, key=lambda pair: pair[0]) if place >= 0])
    for _, each in sorted(reads, key=lambda pair: pair[0]):
        source.parties |= each.parties
        source.groups += each.groups
    if not sum(map(len, parts)):
        return None, source
    # Turns that an earlier release stored lack some of the schema's columns.
    turns = pa.concat_tables([TURN_SCHEMA.empty_table().drop_columns("text"), *parts], promote_options="default")
    turns = turns.sort_by("file")
    own = [name for name in turns.column_names if name.startswith(OWN)]
    # The order of the user's columns is that of the files, and one whose files have all gone is no more.
    firsts = {name: pc.index(pc.is_valid(turns[name]), True).as_py() for name in own}
    own = sorted((name for name in own if firsts[name] >= 0), key=lambda name: turns["file"][firsts[name]].as_py())
    turns = turns.select([*(name for name in turns.column_names if name not in firsts), *own])
    return turns.to_pandas(categories=own), source
