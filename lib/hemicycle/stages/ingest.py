"""The `ingest` stage: files to the `speeches` table. Executors read the files; the driver resolves the turns."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.layout import DATA
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task
from hemicycle.sources.files.archives import is_archive
from hemicycle.sources.files.listing import InputFile
from hemicycle.sources.identity.resolve import Context, resolve, rosters_of
from hemicycle.sources.tables.rosters import Term
from hemicycle.sources.turns import SPELL_SCHEMA, Record, Spell, to_table
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.manifest import read_given
from hemicycle.study.store.schemas import SCHEMAS, STORED_SPEECHES, as_table
from hemicycle.tasks import reading as ingest_tasks

_READERS_VERSION = 1  # raise it when a reader's results change
_PROBLEMS_SHOWN = 10


def build(work: Work) -> Built:
    files = [[_located(work, InputFile(*file)) for file in delivery.files] for delivery in work.history]
    archives = _unpack(work, [file for each in files for file in each if is_archive(file.name)])
    tasks = [list(_reading_tasks(work, each, archives)) for each in files]
    made = iter(work.distribute("Reading", [task for each in tasks for task in each]))
    readings = [[next(made) for _ in each] for each in tasks]
    outputs = [output for each in readings for output in each]

    damaged = [["corrupt", file.name, archives[key]["problem"]] for key, file in _archives(files)]
    problems = [each for each in damaged if each[2]] + [each for output in outputs for each in output.facts["problems"]]
    if not any(output.paths("turns") for output in readings[-1]) and (not work.before or _failed(readings[-1])):
        raise HemicycleError("\n".join(["No speeches were found.", *_listed(problems)]))
    resolved = work.on_driver("speeches", _resolve, work, readings, problems)

    formats = sum((Counter(output.facts["formats"]) for output in outputs), Counter())
    corrupt = [each for each in problems if each[0] == "corrupt"]
    read = "1 file" if formats.total() == 1 else f"{formats.total():,} files"
    summary = f"{resolved.facts['turns']:,} turns from {read} ({', '.join(sorted(formats))})"
    if skipped := len(problems) - len(corrupt):
        summary += f"; other files skipped: {skipped:,}"
    if work.before and {"roster", "terms"} & set(work.history[-1].given):
        summary += "; the new roster or terms apply to new turns only, until `update --refit`"
    if corrupt:
        summary = "\n".join([f"{summary}; {len(corrupt):,} could not be read:", *_listed(corrupt)])
    return Built([*outputs, resolved], summary, {"formats": dict(formats), "archives": archives, **resolved.facts})


def _located(work: Work, file: InputFile) -> InputFile:
    """A dataframe's copy lies within the study."""
    return file if "://" in file.uri else file._replace(uri=work.store.fs.unstrip_protocol(work.store.locate(file.uri)))


def _failed(outputs: list[Output]) -> bool:
    return bool(outputs) and not any(output.facts["formats"] for output in outputs)


def _listed(problems: list[list[str]]) -> list[str]:
    lines = [f"  {name}: {cause}" for _, name, cause in sorted(problems)[:_PROBLEMS_SHOWN]]
    return lines + [f"  and {len(problems) - len(lines):,} more"] * (len(problems) > len(lines))


def _archives(files: list[list[InputFile]]) -> list[tuple[str, InputFile]]:
    return [(file.key, file) for each in files for file in each if is_archive(file.name)]


def _unpack(work: Work, archives: list[InputFile]) -> dict[str, dict[str, Any]]:
    """What each archive holds. Bundles are not kept, so one is unpacked again only if a reading of it is missing."""
    earlier = work.before or work.stored
    known = earlier.facts["archives"] if earlier else {}
    found = {file.key: known[file.key] for file in archives if file.key in known}
    packed = [
        file
        for file in archives
        if file.key not in found
        or not all(work.store.find(task.folder) for task in _reading_tasks(work, [file], found))
    ]
    tasks = [Task("bundles", file.key, ingest_tasks.unpack, (file,), file.size) for file in packed]
    return found | {
        task.key: output.facts for task, output in zip(tasks, work.distribute("Unpacking", tasks), strict=True)
    }


def _reading_tasks(work: Work, files: list[InputFile], archives: dict[str, dict[str, Any]]) -> Iterator[Task]:
    options = work.settings.input, work.settings.columns
    how = _READERS_VERSION, [each.model_dump() for each in options]
    batch: list[InputFile] = []
    size = 0
    for file in files:
        if is_archive(file.name):
            for number in range(archives[file.key]["bundles"]):
                bundle = f"{DATA}/bundles/{file.key}/bundle.{number}.parquet"
                yield Task(
                    "turns", key_of(bundle, how), ingest_tasks.read_bundle, (bundle, *options), ingest_tasks.BATCH_BYTES
                )
        else:
            batch.append(file)
            size += file.size
        if batch and (size >= ingest_tasks.BATCH_BYTES or file is files[-1]):
            yield Task(
                "turns", key_of([each.key for each in batch], how), ingest_tasks.read_files, (batch, *options), size
            )
            batch, size = [], 0


def _resolve(out: Writer, work: Work, readings: list[list[Output]], problems: list[list[str]]) -> dict[str, Any]:
    parts: list[pd.DataFrame] = []
    source = Record()
    for delivery, outputs in enumerate(readings):
        for output in outputs:
            for path in output.paths("turns"):
                part = work.store.read(path).to_pandas()
                parts.append(part.assign(delivery=delivery, file=part["file"] + (len(parts) << 32)))
            for path in output.paths("spells"):
                source.spells += [Spell(**row) for row in work.store.read(path).to_pylist()]
            source.parties |= output.facts["parties"]
            source.groups += output.facts["groups"]
    rosters = rosters_of(source)
    if roster := read_given(work.store, work.history, "roster"):
        rosters.insert(0, [Spell(**row) for row in roster])
    terms = [Term(**row) for row in read_given(work.store, work.history, "terms")]
    context = Context(rosters, terms, work.settings.parties.aliases, work.settings.speeches)
    speeches, doubts, spells = resolve(pd.concat(parts, ignore_index=True), context)
    if work.before:
        speeches = _as_they_were(speeches, work.store.read_table(work.before.outputs, "speeches").to_pandas())
    out.write("speeches", as_table(speeches, STORED_SPEECHES))
    out.write("roster", to_table([spell for spell in spells if spell.attributes != "{}"], SPELL_SCHEMA))
    notes = [{"kind": kind, "subject": name, "detail": cause, "turns": 0} for kind, name, cause in sorted(problems)]
    out.write("problems", pa.Table.from_pylist(notes + doubts, SCHEMAS["problems"]))
    return {"turns": len(speeches)}


def _as_they_were(speeches: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """What an update teaches about members applies to its own turns. An earlier turn can only be replaced."""
    place, kept = ["text_file", "text_row", "delivery"], ["speaker_id", "speaker", "party", "role", "term", "excluded"]
    earlier = speeches[place].merge(before[place + kept], how="left", on=place)
    stays = earlier["role"].notna() & (speeches["excluded"] != "duplicate")
    speeches.loc[stays, kept] = earlier.loc[stays, kept]
    return speeches
