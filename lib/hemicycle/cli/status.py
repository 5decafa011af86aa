"""`hemicycle status`."""

from collections import defaultdict
from collections.abc import Iterator

from hemicycle.keys import key_of
from hemicycle.layout import CODEBOOK
from hemicycle.plan import STAGES
from hemicycle.reasons import REASONS
from hemicycle.study.study import Study

_SHOWN = 12
_PROBLEMS = {
    "corrupt": "Files that could not be read",
    "skipped": "Files that hold no speeches",
    "duplicate": "Files with turns that a later copy replaces",
    "unresolved": "Speakers who could not be resolved",
    "no_party": "Members without a party",
    "party_conflict": "Conflicts of party",
    "near_name": "Names matched to the roster by surname and one given name",
}


def status_lines(study: Study) -> Iterator[str]:
    manifest = study.manifest
    yield f"Study {study.store.root} (format {manifest.format})"
    if manifest.label:
        yield manifest.label
    if len(manifest.history) > 1:
        yield f"Updates since the first run: {len(manifest.history) - 1}"
    yield ""
    damaged = {
        name: [path for output in record.outputs for path in study.store.damaged(output, thorough=False)]
        for name, record in study.stages.items()
    }
    edited = "file" in study.codebook and study.codebook["file"] != key_of(study.store.get_or_empty(CODEBOOK))
    for name, stage in STAGES.items():
        if name in study.stages:
            state = "damaged" if damaged[name] else "done"
            yield f"{name:<11}{state:<9}{study.stages[name].summary.splitlines()[0].rstrip(':')}"
            yield from (f"  {path} is damaged or missing; the next run rebuilds it" for path in damaged[name][:_SHOWN])
        elif name in manifest.stages or not stage.optional:
            yield f"{name:<11}{'stale' if name in manifest.stages else 'not run'}"
    if edited:
        yield f"\n{CODEBOOK} was edited, and what follows it is stale. To apply it: hemicycle report {study.store.root}"
    if unapplied := study.codebook.get("unapplied"):
        yield f"\nUnapplied entries of {CODEBOOK}, which match no topic ({len(unapplied)}):"
        yield from (f"  {entry}" for entry in unapplied)
    if doubts := study.doubts:
        yield f"\nTopics in doubt ({len(doubts)}):"
        yield from (f"  {topic}: {doubt}" for topic, doubt in doubts.items())
    if "text" in study.stages:
        yield from _counts(study)
    if "ingest" in study.stages and not damaged["ingest"]:
        yield from _problems(study)


def _counts(study: Study) -> Iterator[str]:
    facts = study.stages["text"].facts
    yield f"\n{study.stages['ingest'].facts['turns']:>11,}  read\n{facts['used']:>11,}  used"
    for reason, count in facts["excluded"].items():
        yield f"{count:>11,}  {reason}: {REASONS[reason]}"
    yield "\nIn use: " + ", ".join(f"{name} = {value}" for name, value in facts["adapted"].items())


def _problems(study: Study) -> Iterator[str]:
    kinds = defaultdict(list)
    for row in study.arrow("problems").to_pylist():
        kinds[row["kind"]].append(row)
    for kind, title in _PROBLEMS.items():
        if rows := sorted(kinds[kind], key=lambda row: -row["turns"]):
            yield f"\n{title} ({len(rows):,}):"
            shown = rows[: 3 if kind in ("skipped", "duplicate") else _SHOWN]
            for row in shown:
                yield f"  {row['subject']}: {row['detail']}" + (f" ({row['turns']:,} turns)" if row["turns"] else "")
            if len(rows) > len(shown):
                yield f"  and {len(rows) - len(shown):,} more: hemicycle export {study.store.root} problems"
