"""Finds the turns that were given twice. Equal text alone never makes a duplicate, nor does an id within one file."""

import itertools
import operator
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

_SHARED = 0.5  # of the smaller copy's words, for two tables to hold the same day
_CHANCE_WORDS = 20  # a member may well say fewer than these twice in a day
_STOCK_WORDS = 8  # and turns as short as this, any number of times
_LONG_WORDS = 50  # but never a longer one
_AGREE = 0.8  # of the ids that two files share, for those to name the same speeches in both
_NEARLY_ALL = 0.8  # of a day's turns, for an update to stand for the whole stretch
_COMPARED = ["source", "delivery", "folder", "speech_id", "speaker_id", "text_hash", "n_words"]


def find_duplicates(turns: pd.DataFrame) -> pd.Series:
    """For each turn that another copy replaces, that copy's source; None for the rest.

    The later delivery wins, then the source's later version, then the file whose name sorts last.
    """
    ranked = turns[[*_COMPARED, "version", "file", "position", "sitting", "date"]]
    ranked = ranked.sort_values(["delivery", "version", "source", "file", "position"], na_position="first")
    winners = pd.Series(None, turns.index, dtype=object)

    published = ranked[ranked["sitting"].notna()]
    winners.update(_in_later_file(published, ["sitting"]))

    named = ranked[ranked["speech_id"].notna() & winners[ranked.index].isna()]
    named = named[named.duplicated("speech_id", keep=False)]
    keys = ["speech_id", "date", "text_hash"]
    sources = named.groupby(keys, dropna=False, sort=False)["source"].transform("last")
    winners.update(sources[named.duplicated(keys, keep="last")])
    # A text file's name is its id, and a source's own ids hold from one format to another.
    own = named[(named["folder"].notna() | named["sitting"].notna()) & winners[named.index].isna()]
    winners.update(_in_later_file(own, ["speech_id", "date"]))

    tables = ranked[ranked["sitting"].isna() & ranked["folder"].isna()]
    for earlier, later in _pairs(tables):
        winners.update(pd.Series(later["source"].iat[0], _replaced(earlier, later), dtype=object))
    return winners.where(winners.notna(), None)


def _in_later_file(rows: pd.DataFrame, keys: list[str]) -> pd.Series:
    """For each row whose keys a later file has too, the source of the last such file."""
    last = rows.groupby(keys, dropna=False, sort=False)[["file", "source"]].transform("last")
    return last["source"][rows["file"] != last["file"]]


def _pairs(rows: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Two files' rows of one day, or the halves of a day that was pasted in twice, if they have anything in common."""
    rows = rows.assign(day=rows.groupby("date", dropna=False, sort=False).ngroup())
    said = ["day", "speaker_id", "text_hash"]
    pairs = set()
    for keys, own in ((said, rows), (["day", "speech_id"], rows[rows["speech_id"].notna()])):
        own = own[own.duplicated(keys, keep=False)]
        last = own.groupby(keys, dropna=False, sort=False)["file"].transform("last")
        pairs |= set(zip(own["day"], own["file"], last, strict=True))
    places = rows.groupby(["day", "file"], sort=False).indices if pairs else {}
    hashes = rows["text_hash"].to_numpy()
    for day, one, other in sorted(pairs):
        if one != other:
            yield rows.iloc[places[day, one]], rows.iloc[places[day, other]]
        else:
            first, second = np.array_split(places[day, one], 2)
            if np.array_equal(hashes[first], hashes[second]) and len(set(hashes[first])) > 2:
                yield rows.iloc[first].assign(speech_id=None), rows.iloc[second].assign(speech_id=None)


def _replaced(earlier: pd.DataFrame, later: pd.DataFrame) -> list[Any]:
    """Two tables may share a day by being copies, or by each holding a part of it."""
    if ids := _same_ids(earlier, later):
        return earlier.index[earlier["speech_id"].isin(ids)].tolist()
    said = [
        Counter(zip(each["speaker_id"], each["text_hash"], each["n_words"] + 1, strict=True))
        for each in (earlier, later)
    ]
    shared = [words for _, _, words in (said[0] & said[1]).elements()]
    speakers = [each["speaker_id"].tolist() for each in (earlier, later)]
    if shared and speakers[0] == speakers[1] and len(set(speakers[0])) > 2:
        return earlier.index.tolist()
    is_repeated = earlier["text_hash"].isin(later["text_hash"]).to_numpy()
    enough = max(_SHARED * min((each["n_words"] + 1).sum() for each in (earlier, later)), _CHANCE_WORDS)
    if sum(words for words in shared if words > _STOCK_WORDS) < enough:
        turns = zip(earlier["speaker_id"], earlier["text_hash"], earlier["n_words"] + 1, strict=True)
        return earlier.index[[turn in said[1] and turn[2] > _LONG_WORDS for turn in turns]].tolist()
    if is_repeated.mean() < _NEARLY_ALL or later["delivery"].iat[0] == earlier["delivery"].iat[0]:
        return earlier.index[is_repeated].tolist()
    # An update that has nearly all of the day has struck out or corrected the rest, as far as it reaches.
    kept, repeated = np.flatnonzero(is_repeated), np.flatnonzero(later["text_hash"].isin(earlier["text_hash"]))
    before = _alike_for(speakers[0][: kept[0]][::-1], speakers[1][: repeated[0]][::-1])
    after = _alike_for(speakers[0][kept[-1] + 1 :], speakers[1][repeated[-1] + 1 :])
    return earlier.index[kept[0] - before : kept[-1] + 1 + after].tolist()


def _alike_for(first: list[str | None], second: list[str | None]) -> int:
    """For how many turns the two have the same speakers."""
    return sum(1 for _ in itertools.takewhile(bool, map(operator.eq, first, second)))


def _same_ids(earlier: pd.DataFrame, later: pd.DataFrame) -> list[str]:
    """Those that name one speech in both; none if either file numbers its rows afresh."""
    columns = ["speech_id", "speaker_id", "text_hash"]
    one, other = (each[columns].dropna(subset="speech_id").drop_duplicates("speech_id") for each in (earlier, later))
    both = one.merge(other, on="speech_id")
    same_text = both["text_hash_x"] == both["text_hash_y"]
    # Without speakers, an id is trusted only in a later delivery.
    is_update = later["delivery"].iat[0] > earlier["delivery"].iat[0]
    same_speaker = (both["speaker_id_x"] == both["speaker_id_y"]) | (both["speaker_id_x"].isna() & is_update)
    has_moved = ~same_text & both["text_hash_x"].isin(later["text_hash"])
    agree = same_text | (same_speaker & ~has_moved)
    return both["speech_id"][agree].tolist() if len(both) and agree.mean() >= _AGREE else []
