"""The one step after the readers: from turns as published to the `speeches` table. It never sees their text."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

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
    for name in who.columns:
        turns[name] = who[name]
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
    turns["window"], turns.index = None, pd.RangeIndex(len(turns))
    return turns, doubts


def _term(day: Any, terms: list[Term]) -> str | None:
    fitting = [term.name for term in terms if term.start <= day <= term.end]
    return fitting[-1] if fitting else None


def _with_ids(turns: pd.DataFrame) -> pd.DataFrame:
    """Sorted, and each with an id of its own: the source's, or else the sitting and the position in it."""
    day = turns["date"].map({day: str(day or "row") for day in turns["date"].unique()})
    has_id = turns["speech_id"].notna()
    ids = pa.array(turns["speech_id"], pa.string())
    order = pa.table(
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
            "length": pc.utf8_length(ids).fill_null(0),
            "id": ids,
            "text": turns["text_hash"],
        }
    )
    places = pc.sort_indices(order, [(name, "ascending") for name in order.column_names]).to_numpy()
    turns, is_replaced = turns.take(places), order["replaced"].to_numpy()[places]
    ids = ids.take(places)
    if ids.null_count:
        unit = turns["sitting"].fillna(day)
        position = pa.array(unit.groupby([unit, is_replaced]).cumcount() + 1).cast(pa.string())
        ids = pc.coalesce(ids, pc.binary_join_element_wise(pa.array(unit), pc.utf8_lpad(position, 4, "0"), "_"))
    # The turn in use keeps the plain id; an earlier delivery's does too, whatever arrives later.
    claims = pd.Series(pc.dictionary_encode(ids).indices).iloc[np.lexsort([turns["delivery"], is_replaced])]
    repeat = claims.groupby(claims, sort=False).cumcount().sort_index().to_numpy()
    names = ids.to_numpy(zero_copy_only=False)
    names[repeat > 0] += np.array([f"~{count + 1}" for count in repeat[repeat > 0]], object)
    turns["speech_id"] = names
    return turns
