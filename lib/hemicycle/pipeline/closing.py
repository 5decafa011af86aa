"""The lines with which a run ends: how the input was read, and every doubt."""

from collections.abc import Iterator

from hemicycle.layout import CODEBOOK
from hemicycle.study.study import Study

_ACCOUNTS_SHOWN = 6


def closing_lines(study: Study, has_worked: bool) -> Iterator[str]:
    """Those about the input, unless the run had nothing to do, and then those about the topics."""
    see = f"See: hemicycle status {study.store.location}"
    if has_worked and "ingest" in study.stages:
        yield from input_lines(study)
        yield from [f"  {see}"] * bool(study.input_doubts)
    if study.doubts:
        yield f"Topics in doubt: {', '.join(study.doubts)}. {see}"
    if unapplied := study.codebook.unapplied:
        yield f"Entries of {CODEBOOK} that match no topic: {len(unapplied)}. {see}"


def input_lines(study: Study) -> Iterator[str]:
    """Under headings, each after an empty line."""
    if notes := study.input_notes:
        yield "\nHow the input was read:"
        yield from (f"  {note}" for note in notes[:_ACCOUNTS_SHOWN])
        yield from [f"  and in {len(notes) - _ACCOUNTS_SHOWN:,} more ways"] * (len(notes) > _ACCOUNTS_SHOWN)
    if note := study.language_note:
        yield f"\nLanguages:\n  {note}"
    if doubts := study.input_doubts:
        yield "\nDoubts that could change a finding:"
        yield from (f"  {doubt}" for doubt in doubts)
