"""Corpora that keep the texts in one file, and who spoke and when in others, with an id to join them."""

import pandas as pd

from hemicycle.errors import HemicycleError
from hemicycle.sources.identity.appearances import GIVEN
from hemicycle.sources.turns import OWN, Role
from hemicycle.wording import first_of

_DESCRIBED = [*(name for name in GIVEN if name not in ("format", "has_party_cell")), "debate", "parliament", "bad_date"]


def with_descriptions(turns: pd.DataFrame) -> pd.DataFrame:
    """The turns that have text, their empty fields filled from the rows without. A table describes its own folder."""
    describes = turns["text_row"] < 0
    if not describes.any():
        return turns
    columns = [*_DESCRIBED, *(name for name in turns.columns if name.startswith(OWN))]
    folders = turns["source"].map({name: name.rpartition("/")[0] for name in turns["source"].unique()})
    keys = folders.where(turns["format"] == "table", "") + "\n" + turns["speech_id"]
    turns = turns.assign(role=turns["role"].where(turns["role"] != Role.MEMBER, None))
    # The last that gives a field counts, and a file that has the speakers' ids knows their names best.
    rows = turns[describes].assign(key=keys, has_id=turns["speaker_id"].notna())
    rows = rows.sort_values(["delivery", "has_id", "version", "file"], na_position="first", kind="stable")
    days = rows[rows["format"] == "table"].groupby(["key", "delivery"])["date"].nunique()
    if len(twice := days[days > 1]):
        own = rows[rows["key"] == twice.index[0][0]]
        speech_id, files = own["speech_id"].iat[0], first_of(own["source"], 2)
        raise HemicycleError(
            f"The speech {speech_id!r} has two dates in {files}. If ids start "
            "afresh, put each table of speeches in a folder of its own, with the tables that describe it."
        )
    turns = turns[~describes].copy()
    details = rows.groupby("key")[columns].last().reindex(keys[~describes]).set_axis(turns.index)
    for name in columns:
        merged = turns[name].where(turns[name].notna(), details[name])
        turns[name] = merged if name.startswith(OWN) else merged.astype(object).where(merged.notna(), None)
    return turns.assign(role=turns["role"].fillna(Role.MEMBER.value))
