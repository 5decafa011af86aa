"""`hemicycle status`."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from hemicycle.analysis.input_doubts import PROBLEMS, problems_by_kind
from hemicycle.keys import key_of
from hemicycle.layout import CODEBOOK
from hemicycle.pipeline.closing import input_lines
from hemicycle.pipeline.history import located
from hemicycle.reasons import REASONS
from hemicycle.sources.files.listing import exists
from hemicycle.study.store.files import Output
from hemicycle.study.study import Study

_SHOWN = 12


def status_lines(study: Study) -> Iterator[str]:
    """It reads every stored file, to check it against its sum."""
    manifest, here = study.manifest, study.store.location
    yield f"Study {here} (format {manifest.format})"
    if manifest.label:
        yield manifest.label
    yield from _inputs(study)
    yield ""
    damage = {name: _damage(study, record.outputs, name == "ingest") for name, record in study.stages.items()}
    for name in manifest.planned:
        if name in study.stages:
            summary = study.stages[name].summary.splitlines()[0].rstrip(":")
            yield f"{name:<11}{'damaged' if damage[name] else 'done':<9}{summary}"
            yield from damage[name]
        else:
            yield f"{name:<11}{'stale' if name in manifest.stages else 'not run'}"
    if study.codebook.file not in (None, key_of(study.store.get_or_empty(CODEBOOK))):
        yield f"\n{CODEBOOK} was edited, and what follows it is stale. To apply it: hemicycle report {here}"
    if unapplied := study.codebook.unapplied:
        yield f"\nUnapplied entries of {CODEBOOK}, which match no topic ({len(unapplied)}):"
        yield from (f"  {entry}" for entry in unapplied)
    if doubts := study.doubts:
        yield f"\nTopics in doubt ({len(doubts)}):"
        yield from (f"  {topic}: {doubt}" for topic, doubt in doubts.items())
    if "text" in study.stages:
        yield from _counts(study)
    if "ingest" in study.stages and not damage["ingest"]:
        yield from input_lines(study) if not damage.get("text") else ()
        yield from _problems(study)


def _inputs(study: Study) -> Iterator[str]:
    manifest = study.manifest
    inputs = located(manifest.inputs, study.store.location, manifest.home)
    for place in inputs.places[:_SHOWN]:
        count = "1 file" if len(place.files) == 1 else f"{len(place.files):,} files"
        yield f"Input: {place.location} ({count})" + ("" if exists(place.location) else ", which is gone")
    if len(inputs.places) > _SHOWN:
        yield f"  and {len(inputs.places) - _SHOWN:,} more"
    if inputs.frames:
        yield "Input: dataframes, of which the study has copies"
    for kind, table in inputs.side_tables.items():
        yield f"{kind.capitalize()}: {', '.join(table.locations) or 'kept in the study'}"
    yield from _damage(study, inputs.copies(), True)
    if "text" in study.stages and study.text.updates:
        yield f"Updates since the first fit: {study.text.updates}"
    if manifest.undo:
        yield f"Last change, which `hemicycle undo` takes back: {manifest.undo.change}"


def _damage(study: Study, outputs: list[Output], needs_files: bool) -> list[str]:
    """A run goes by sizes and times alone, so it misses what has rotted on the disk until that is deleted."""
    with ThreadPoolExecutor() as threads:
        found = threads.map(lambda output: study.store.damaged(output, thorough=True), outputs)
    lines, remedy = [], "the next run rebuilds it" + ", if its input file is still there" * needs_files
    for output, paths in zip(outputs, found, strict=True):
        plain_to_see = study.store.damaged(output, thorough=False) if paths else []
        for path in paths:
            lines.append(f"  {path} is damaged or missing; {'' if path in plain_to_see else 'delete it, and '}{remedy}")
    return lines[:_SHOWN]


def _counts(study: Study) -> Iterator[str]:
    text, adapted = study.text, study.text.adapted
    yield f"\n{study.ingest.turns:>11,}  read\n{text.used:>11,}  used"
    for reason, count in text.excluded.items():
        yield f"{count:>11,}  {reason}: {REASONS[reason]}"
    yield (
        f"\nIn use: text.min_words = {adapted.min_words}, text.language = {adapted.language}, "
        f"windows.length = {adapted.window_length}"
    )


def _problems(study: Study) -> Iterator[str]:
    for kind, rows in problems_by_kind(study.arrow("problems").to_pylist()).items():
        yield f"\n{PROBLEMS[kind]} ({len(rows):,}):"
        shown = rows[: 3 if kind in ("skipped", "duplicate", "joint") else _SHOWN]
        for row in shown:
            yield f"  {row['subject']}: {row['detail']}" + (f" ({row['turns']:,} turns)" if row["turns"] else "")
        if len(rows) > len(shown):
            yield f"  and {len(rows) - len(shown):,} more: hemicycle export {study.store.location} problems"
