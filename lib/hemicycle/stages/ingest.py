"""The `ingest` stage: files to the `speeches` table. It reads only the files whose turns the study lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.pipeline.task import Task
from hemicycle.sources.files.archives import is_archive
from hemicycle.sources.files.listing import InputFile, is_unchanged
from hemicycle.sources.reading import reader_versions
from hemicycle.study.results import Failure, IngestResult
from hemicycle.study.store.inputs import RecordFile
from hemicycle.study.store.readings import Batch, ReadFile
from hemicycle.wording import first_of

_PROBLEMS_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Ingested(IngestResult):
    """With the stored turns."""

    batches: list[Batch]
    archives: dict[str, str | None]  # each one's damage, by its key


@stage(
    "ingest",
    settings=("input", "columns", "parties", "speeches"),
    given=("files", "roster", "terms"),
    version=2,
    versions=reader_versions,
)
def ingest(context: StageContext[Ingested]) -> Ingested:
    """The speeches come from the stored turns alone, so they do not depend on which run read which file."""
    from hemicycle.sources.identity.rosters import roster_account
    from hemicycle.tasks.resolving import changed_turns, resolve_turns, without_strays

    files, stored = {file.key: file for file in context.study.manifest.inputs.files}, context.stored
    again, stuck = _to_read_again(context, files, stored.batches if stored else [])
    kept = set(files) - again
    batches = (
        [replace(each, owners=[key if key in kept else None for key in each.owners]) for each in stored.batches]
        if stored
        else []
    )
    archives = {key: damage for key, damage in stored.archives.items() if key in kept} if stored else {}
    held = {*archives, *(key for batch in batches for key in batch.owners)}
    new_batches, new_archives = _read(context, [file for key, file in files.items() if key not in held])
    batches, archives = [batch for batch in batches + new_batches if any(batch.owners)], archives | new_archives

    counted = without_strays(batches)
    reads = [pair for batch in counted for pair in batch.held()]
    problems = [("corrupt", files[key].held.name, damage) for key, damage in archives.items() if damage]
    problems += [(read.problem[0], read.name, read.problem[1]) for _, read in reads if read.problem]
    guesses = [("guess", read.name, read.doubt) for _, read in reads if read.doubt]
    tables = resolve_turns(context.study, counted, problems + guesses, stored.tables if stored else None)
    if tables is None:
        raise HemicycleError("\n".join(["No speeches were found.", *_listed(problems)]))
    if (
        stored
        and context.study.manifest.inputs.is_update
        and (count := changed_turns(context.store, stored.tables, tables["speeches"]))
    ):
        context.reporter.say(f"Earlier turns that now have another speaker or party: {count:,}.")
    formats = Counter(read.format for _, read in reads if read.format)
    return Ingested(
        summary=_summary(len(tables["speeches"]), formats, problems, [files[key].held.name for key in stuck]),
        is_provisional=bool(stuck),
        tables=context.keep(tables),
        turns=len(tables["speeches"]),
        formats=dict(sorted(formats.items())),
        accounts=_accounts([read for _, read in reads]) + roster_account(context.study.side_table("roster")),
        failures=_failures(reads, archives),
        batches=batches,
        archives=archives,
    )


def _options(context: StageContext[Any]) -> dict[str, Any]:
    return {"input": context.settings.input.model_dump(), "columns": context.settings.columns.model_dump()}


def _to_read_again(
    context: StageContext[Any], files: dict[str, RecordFile], batches: list[Batch]
) -> tuple[set[str], list[str]]:
    """The files whose turns are damaged or were read in another way; and those that new settings cannot reach."""
    options, versions = _options(context), reader_versions()
    damaged, resettled, outdated = set[str](), set[str](), set[str]()
    for batch in batches:
        held = [(key, read) for key, read in batch.held() if key in files]
        if not context.store.is_whole(batch.output):
            damaged.update(key for key, _ in held)
        for key, read in held:
            if _bearing_on(read, batch.options) != _bearing_on(read, options):
                resettled.add(key)
            if (
                batch.versions.get(read.format) != versions.get(read.format)
                if read.format
                else batch.versions != versions
            ):
                outdated.add(key)
    wanted = damaged | resettled | outdated
    again = {key for key in wanted if _can_be_read(context, files[key])}
    if lost := sorted(files[key].uri for key in damaged - again):
        raise HemicycleError(
            f"The study's copy of the turns of {lost[0]} is damaged, and that file is gone or has changed. "
            "Put it back, give its new place to `hemicycle update`, or leave it out with `hemicycle run INPUT`."
        )
    gave_turns = {key for batch in batches for key, read in batch.held() if read.format}
    return again, sorted(resettled & gave_turns - again)


def _bearing_on(read: ReadFile, options: dict[str, Any]) -> Any:
    """Columns and the order of dates matter only to a table or text file, or to what may turn out to be one."""
    if read.format not in ("table", "text", None):
        return options["input"]["format"], options["input"].get("encoding")
    sections = [options["input"]] if read.format == "text" else options.values()
    return {key: value for section in sections for key, value in section.items() if value is not None}


def _can_be_read(context: StageContext[Any], file: RecordFile) -> bool:
    return context.store.is_whole(file.copy) if file.copy else is_unchanged(_to_open(context, file))


def _to_open(context: StageContext[Any], file: RecordFile) -> InputFile:
    return InputFile(context.store.locate(file.uri) if file.copy else file.uri, *file.held[:4])


def _read(context: StageContext[Any], files: list[RecordFile]) -> tuple[list[Batch], dict[str, str | None]]:
    from hemicycle.tasks import reading

    how = context.settings.input, context.settings.columns, reader_versions()
    packed = [file for file in files if is_archive(file.held.name)]
    unpacking = [
        context.task("bundles", reading.unpack, _to_open(context, each), cost=each.held.size) for each in packed
    ]
    unpacked = context.distribute("Unpacking", unpacking)
    tasks: list[tuple[Task[list[ReadFile]], list[str]]] = [
        (context.task("turns", reading.read_bundle, bundles, name, *how, cost=reading.BATCH_BYTES), [file.key])
        for file, bundles in zip(packed, unpacked, strict=True)
        for name in bundles.files
    ]
    for batch in _in_batches([file for file in files if not is_archive(file.held.name)], reading.BATCH_BYTES):
        opened, size = [_to_open(context, file) for file in batch], sum(file.held.size for file in batch)
        tasks.append((context.task("turns", reading.read_files, opened, *how, cost=size), [file.key for file in batch]))
    outputs = context.distribute("Reading", [task for task, _ in tasks])
    batches = [
        Batch(output, list(keys * len(output.result) if len(keys) == 1 else keys), _options(context), how[2])
        for output, (_, keys) in zip(outputs, tasks, strict=True)
    ]
    return batches, {file.key: bundles.result for file, bundles in zip(packed, unpacked, strict=True)}


def _in_batches(files: list[RecordFile], most: int) -> Iterator[list[RecordFile]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        if (size := size + file.held.size) >= most or file is files[-1]:
            yield batch
            batch, size = [], 0


def _failures(reads: list[tuple[str, ReadFile]], archives: dict[str, str | None]) -> dict[str, Failure]:
    gave = {key for key, read in reads if read.format}
    failures = {key: Failure("skipped", "it holds no files") for key in archives if key not in gave}
    for key, read in sorted((pair for pair in reads if pair[0] not in gave), key=lambda pair: pair[1].problem or ())[
        ::-1
    ]:
        failures[key] = Failure(*read.problem or ("", ""))  # of an archive's files, a corrupt one says most
    return failures | {key: Failure("corrupt", damage, key in gave) for key, damage in archives.items() if damage}


def _accounts(reads: list[ReadFile]) -> list[str]:
    """A line for each way in which files were read."""
    names = defaultdict(list)
    for read in reads:
        if read.format:
            names[read.format, read.account].append(read.name)
    lines = [
        f"{first_of(sorted(own))}, as {kind}{account and ': '}{account}"
        for (kind, account), own in sorted(names.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    ]
    if skipped := {read.name: read.problem[1] for read in reads if read.problem and read.problem[0] == "skipped"}:
        advice = " (a roster needs --roster)" * any("no column" in cause for cause in skipped.values())
        lines.insert(0, f"{first_of(sorted(skipped), 3)}: skipped, as holding no speeches{advice}")
    return lines


def _summary(turns: int, formats: Counter[str], problems: list[tuple[str, str, str]], stuck: list[str]) -> str:
    corrupt = [each for each in problems if each[0] == "corrupt"]
    read = "1 file" if formats.total() == 1 else f"{formats.total():,} files"
    summary = f"{turns:,} turns from {read} ({', '.join(sorted(formats))})"
    if skipped := len(problems) - len(corrupt):
        summary += f"; other files skipped: {skipped:,}"
    if stuck:
        summary += (
            f"; gone or changed, and so not read again under the new input or columns settings: {first_of(stuck)}"
        )
    return "\n".join([f"{summary}; {len(corrupt):,} could not be read:", *_listed(corrupt)]) if corrupt else summary


def _listed(problems: list[tuple[str, str, str]]) -> list[str]:
    lines = [f"  {name}: {cause}" for _, name, cause in sorted(problems)[:_PROBLEMS_SHOWN]]
    return lines + [f"  and {len(problems) - len(lines):,} more"] * (len(problems) > len(lines))
