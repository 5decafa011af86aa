"""The one step after the readers: from turns as published to the `speeches` table. It never sees their text."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hemicycle.settings.sources import Speeches
from hemicycle.sources.identity.copies import find_duplicates
from hemicycle.sources.identity.speakers import resolve_speakers
from hemicycle.sources.turns import Record, Role, Spell, Term

_DESCRIBED = ["date", "speaker_id", "speaker", "party", "role", "term", "debate"]


@dataclass
class Context:
    """What is known besides the turns."""

    rosters: list[list[Spell]]  # in order of authority
    terms: list[Term]
    aliases: dict[str, str]
    speeches: Speeches


def resolve(turns: pd.DataFrame, context: Context) -> tuple[pd.DataFrame, list[dict[str, Any]], list[Spell]]:
    """Every turn, in the order of the record, the doubts to report, and the rosters under members' ids."""
    turns = _with_descriptions(turns)
    replaced_by = find_duplicates(turns)
    if context.terms:
        turns["term"] = turns["date"].map({day: _term(day, context.terms) for day in turns["date"].unique()})
    who, doubts, spells = resolve_speakers(turns, context.rosters, context.aliases)
    turns[who.columns] = who
    left_out = {Role.CHAIR: "chair", Role.GUEST: "guests", Role.WRITTEN: "written"}
    reasons = {
        "duplicate": replaced_by.notna(),
        **{role.value: turns["role"] == role for role, key in left_out.items() if not getattr(context.speeches, key)},
        "empty": turns["n_words"] == 0,
    }
    turns["excluded"] = np.select(list(reasons.values()), list(reasons), "")
    turns = _with_ids(turns)

    lost = replaced_by.dropna()
    for (source, winner), count in Counter(zip(turns["source"][lost.index], lost, strict=True)).items():
        doubts.turns["duplicate", source, f"replaced by {winner}"] = count
    return turns.assign(window=None).reset_index(drop=True), doubts.rows(), spells


def rosters_of(record: Record) -> list[list[Spell]]:
    """A source's spells under their parties' names: first those in parliamentary groups, then the others."""
    groups = set(record.groups)

    def named(spell: Spell) -> Spell:
        return replace(spell, party=record.parties.get(spell.party or "", spell.party))

    return [[named(spell) for spell in record.spells if (spell.party in groups) == wanted] for wanted in (True, False)]


def _with_descriptions(turns: pd.DataFrame) -> pd.DataFrame:
    """Fill turns that are only an id and a text from the rows, without text, that describe them."""
    describes = turns["text_row"] < 0
    details = turns[describes].drop_duplicates("speech_id", keep="last").set_index("speech_id")[_DESCRIBED]
    turns = turns[~describes].copy()
    bare = turns["date"].isna() & turns["speech_id"].isin(details.index)
    turns.loc[bare, _DESCRIBED] = details.loc[turns["speech_id"][bare]].to_numpy()
    return turns


def _term(day: Any, terms: list[Term]) -> str | None:
    fitting = [term.name for term in terms if day and term.start <= day <= term.end]
    return fitting[-1] if fitting else None


def _with_ids(turns: pd.DataFrame) -> pd.DataFrame:
    """Sorted, and each with an id of its own: the source's, or else the sitting and the position in it."""
    day = turns["date"].map({day: str(day or "row") for day in turns["date"].unique()})
    has_id = turns["speech_id"].notna()
    order = pd.DataFrame(
        {
            "day": day,
            "sitting": turns["sitting"].fillna(""),
            "folder": turns["folder"].fillna(""),
            "replaced": turns["excluded"] == "duplicate",
            "delivery": turns["delivery"],
            # A table's rows may come in any order, so where they have ids, those decide it.
            "source": turns["source"].where(~has_id, ""),
            "file": turns["file"].where(~has_id, 0),
            "position": turns["position"].where(~has_id | turns["sitting"].notna(), 0),
            "length": turns["speech_id"].fillna("").str.len(),
            "id": turns["speech_id"],
            "text": turns["text_hash"],
        }
    )
    order = order.sort_values(list(order.columns))
    turns = turns.loc[order.index]
    unit = turns["sitting"].fillna(order["day"])
    position = unit.groupby([unit, order["replaced"]]).cumcount() + 1
    ids = turns["speech_id"].where(has_id, unit + "_" + position.astype(str).str.zfill(4))
    # The turn in use keeps the plain id; an earlier delivery's does too, whatever arrives later.
    claims = ids[order.sort_values(["replaced", "delivery"], kind="stable").index]
    repeat = claims.groupby(claims, sort=False).cumcount()
    return turns.assign(speech_id=ids.where(repeat == 0, ids + "~" + (repeat + 1).astype(str)))
