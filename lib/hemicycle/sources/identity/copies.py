"""Finds the turns that were given twice. Equal text alone never makes a duplicate."""

import itertools
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

_SHARED = 0.5  # of the smaller copy's words, for two tables to hold the same day
_CHANCE_WORDS = 20  # a member may well say fewer than these twice in a day
_WHOLE = 0.8  # of the earlier copy's rows, for the later to replace all of it and not only the rows it repeats


def find_duplicates(turns: pd.DataFrame) -> pd.Series:
    """For each turn that another copy replaces, that copy's source; None for the rest.

    The later delivery wins, then the source's later version, then the file whose name sorts last.
    """
    ranked = turns.sort_values(["delivery", "version", "source", "file", "position"], na_position="first")
    winners = pd.Series(None, turns.index, dtype=object)

    published = ranked[ranked["sitting"].notna()]
    last = published.groupby("sitting", sort=False)[["file", "source"]].transform("last")
    winners.update(last["source"][published["file"] != last["file"]])

    # Tables may number their rows afresh in each file, so an id needs the day and the speaker or text beside it.
    named = ranked[ranked["speech_id"].notna() & winners[ranked.index].isna()]
    named = named[named.duplicated("speech_id", keep=False)]
    for also in ("speaker", "text_hash"):
        # Without speakers, an id is trusted only in a later delivery, or as a text file's name.
        corrected = named.groupby("speech_id")["delivery"].transform("nunique") > 1
        rows = named[named[also].notna() | named["folder"].notna() | corrected]
        keys = ["speech_id", "date", also]
        sources = rows.groupby(keys, dropna=False, sort=False)["source"].transform("last")
        winners.update(sources[rows.duplicated(keys, keep="last")])

    bare = ranked[ranked["speech_id"].isna() & ranked["sitting"].isna()]
    for _, day in bare.groupby("date", dropna=False, sort=False):
        copies = [copy for _, rows in day.groupby("file", sort=False) for copy in _repeats(rows)]
        if len(copies) > 1:
            winners.update(pd.Series(_replaced(copies), dtype=object))
    return winners.where(winners.notna(), None)


def _repeats(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """One file's day, in two if it was pasted in twice."""
    hashes, half = rows["text_hash"].to_numpy(), len(rows) // 2
    halves = [rows.iloc[:half], rows.iloc[half:]]
    twice = np.array_equal(hashes[:half], hashes[half:]) and len(set(hashes)) > 2
    return halves if twice and halves[0]["speaker"].tolist() == halves[1]["speaker"].tolist() else [rows]


def _replaced(copies: list[pd.DataFrame]) -> dict[Any, str]:
    """Tables without ids may share a day by being copies, or by each holding a part of it."""
    said = [list(zip(copy["speaker"], copy["text_hash"], copy["n_words"] + 1, strict=True)) for copy in copies]
    counted = [Counter(each) for each in said]
    words = [sum(turn[2] for turn in each) for each in said]
    replaced = {}
    for earlier, later in itertools.combinations(range(len(copies)), 2):
        shared = counted[earlier] & counted[later]
        speakers = [[turn[0] for turn in said[each]] for each in (earlier, later)]
        same_order = speakers[0] == speakers[1] and len(set(speakers[0])) > 2 and bool(shared)
        enough = max(_SHARED * min(words[earlier], words[later]), _CHANCE_WORDS)
        if same_order or sum(turn[2] for turn in shared.elements()) >= enough:
            whole = len(said[later]) >= _WHOLE * len(said[earlier])
            for row, turn in zip(copies[earlier].index, said[earlier], strict=True):
                if whole or turn in shared:
                    replaced[row] = copies[later]["source"].iat[0]
    return replaced
