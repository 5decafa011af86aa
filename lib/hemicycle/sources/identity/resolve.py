"""The one step after the readers: from turns as published to the `speeches` table. It never sees their text."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hemicycle.settings.sources import Speeches
from hemicycle.sources.identity.appearances import Doubts
from hemicycle.sources.identity.copies import find_duplicates
from hemicycle.sources.identity.descriptions import with_descriptions
from hemicycle.sources.identity.folders import name_folders
from hemicycle.sources.identity.odd_dates import check_dates
from hemicycle.sources.identity.speakers import Rosters, resolve_speakers
from hemicycle.sources.turns import Role, Term


@dataclass
class Context:
    """What is known besides the turns."""

    rosters: Rosters
    terms: list[Term]
    aliases: dict[str, str]
    speeches: Speeches


def resolve(turns: pd.DataFrame, context: Context) -> tuple[pd.DataFrame, Doubts]:
    """Every turn, in the order of the record, and the doubts to report."""
    turns, doubts = with_descriptions(turns), Doubts()
    name_folders(turns)
    has_bad_date = check_dates(turns, doubts)
    days = turns["date"].dropna().unique()
    if context.terms:
        terms = turns["date"].map({day: _term(day, context.terms) for day in days}).astype(object)
        turns["term"] = terms.where(terms.notna(), None)
    names_parties = turns["party"].notna().groupby(turns["file"]).transform("any")
    turns["has_party_cell"] = (turns["format"] == "table") & names_parties
    who = resolve_speakers(turns, context.rosters, context.aliases, doubts)
    turns = pd.concat([turns.drop(columns=who.columns, errors="ignore"), who], axis=1)
    replaced_by = find_duplicates(turns)

    chosen, (first, last) = context.speeches, context.speeches.days
    left_out = {Role.CHAIR: "chair", Role.GUEST: "guests", Role.WRITTEN: "written"}
    reasons = {
        "duplicate": replaced_by.notna(),
        "out_of_range": turns["date"].isin([day for day in days if not first <= day <= last]),
        **{role.value: turns["role"] == role for role, key in left_out.items() if not getattr(chosen, key)},
        "empty": turns["n_words"] == 0,
        "no_date": turns["date"].isna() if chosen.start or chosen.end else has_bad_date,
    }
    turns["excluded"] = np.select(list(reasons.values()), list(reasons), "")
    turns = _with_ids(turns)

    lost = replaced_by.dropna()
    for (source, winner), count in Counter(zip(turns["source"][lost.index], lost, strict=True)).items():
        doubts["duplicate", source, f"replaced by {winner}"] = count
    return turns.assign(window=None).reset_index(drop=True), doubts


def _term(day: Any, terms: list[Term]) -> str | None:
    fitting = [term.name for term in terms if term.start <= day <= term.end]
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
