"""The way back from a figure to its speeches."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.periods import span_of
from hemicycle.sources.labels.names import party_key
from hemicycle.sources.labels.parser import name_words


def find_topic(topics: pa.Table, merges: Mapping[str, str], topic_id: str, study: str) -> dict[str, Any]:
    """The row of `topics` for an id in any case, with or without its leading zero."""
    rows = {row["topic_id"]: row for row in topics.to_pylist()}
    wanted = topic_id.upper()[:1] + topic_id[1:].zfill(2)
    if target := merges.get(wanted):
        raise HemicycleError(f"The codebook merges {wanted} into {target}.")
    if wanted not in rows:
        raise HemicycleError(f"There is no topic {topic_id!r}. List them with: hemicycle topics {study}")
    return rows[wanted]


def select_speeches(
    speeches: pa.Table,
    party: str | None,
    period: str | None,
    speaker: str | None,
    topic: tuple[str, Iterable[pa.Table]] | None,
    main: bool,
) -> tuple[pa.Table, list[str]]:
    """The speeches in use that fit, and the columns added to them. `topic` is an id and all of `speech_topics`."""
    speeches = speeches.filter(pc.field("excluded") == "")
    tests = [_party(speeches, party)] if party and party != "*" else []
    tests += [_period(speeches, period)] if period else []
    tests += [_speaker(speeches, speaker)] if speaker else []
    for test in tests:
        speeches = speeches.filter(test)
    if topic is None:
        return speeches, []
    topic_id, parts = topic
    wanted = pc.field("topic_id") == topic_id
    weights = pa.concat_tables(part.filter(wanted & pc.field("is_main") if main else wanted) for part in parts)
    speeches = speeches.join(weights.select(["speech_id", "weight", "is_main"]), "speech_id", join_type="inner")
    speeches = speeches.sort_by([("weight", "descending"), ("speech_id", "ascending")])
    words = pc.multiply(speeches["weight"], speeches["n_words"])
    return speeches.append_column("topic_words", words), ["weight", "is_main", "topic_words"]


def _distinct(speeches: pa.Table, column: str) -> list[str]:
    return pc.unique(speeches[column]).drop_null().to_pylist()


def _unknown(kind: str, wanted: str, known: list[str]) -> HemicycleError:
    nearest = difflib.get_close_matches(wanted, known, n=3, cutoff=0)
    return HemicycleError(
        f"No speech in use has the {kind} {wanted!r}." + (f" The nearest: {'; '.join(nearest)}." if nearest else "")
    )


def _party(speeches: pa.Table, wanted: str) -> pc.Expression:
    parties = _distinct(speeches, "party")
    if found := [party for party in parties if party_key(party) == party_key(wanted)]:
        return pc.field("party").isin(found)
    raise _unknown("party", wanted, parties)


def _period(speeches: pa.Table, wanted: str) -> pc.Expression:
    windows = _distinct(speeches, "window")
    if wanted in windows:
        return pc.field("window") == wanted
    if span := span_of(wanted):
        return (pc.field("date") >= span[0]) & (pc.field("date") <= span[1])
    raise _unknown("period", wanted, windows)


def _speaker(speeches: pa.Table, wanted: str) -> pc.Expression:
    if wanted in _distinct(speeches, "speaker_id"):
        return pc.field("speaker_id") == wanted
    names, words = _distinct(speeches, "speaker"), name_words(wanted)
    exact = [name for name in names if name_words(name) == words]
    if found := exact or [name for name in names if set(words) <= set(name_words(name))]:
        return pc.field("speaker").isin(found)
    raise _unknown("speaker", wanted, names)
