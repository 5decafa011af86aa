"""The windows of speeches that are text files: each folder under as much of its path as tells it from the others."""

import itertools
from collections.abc import Iterable

import pandas as pd


def name_folders(turns: pd.DataFrame) -> None:
    """Sets `folder` and `speech_id`, so that `2019/Q1` and `2020/Q1` are two, and a folder and its copy one."""
    files = turns[turns["folder"].notna()]
    paths = files["source"].map(lambda source: tuple(source.split("/")[:-1]))
    stems = files["speech_id"].str.rpartition("/")[2] if len(files) else files["speech_id"]
    held = {path: set(zip(stems[rows.index], rows["text_hash"], strict=True)) for path, rows in files.groupby(paths)}
    same = {path: path for path in held}
    for _, alike in itertools.groupby(
        sorted(held, key=lambda path: (path[-1:], len(path), path)), lambda path: path[-1:]
    ):
        for one, other in itertools.combinations(alike, 2):
            is_copy = 2 * len(held[one] & held[other]) >= min(len(held[one]), len(held[other]))
            if same[other] == other and (is_copy or (other[-len(one) :] == one and _is_alone(one, held))):
                same[other] = same[one]
    distinct = set(same.values())
    depth = next(each for each in itertools.count(1) if len({path[-each:] for path in distinct}) == len(distinct))
    if depth > 1:
        folders = paths.map(lambda path: "/".join(same[path][-depth:]) or "all")
        turns.loc[files.index, "folder"], turns.loc[files.index, "speech_id"] = folders, folders + "/" + stems


def _is_alone(end: tuple[str, ...], paths: Iterable[tuple[str, ...]]) -> bool:
    """Whether one longer path ends so: then it is that folder, given by a shorter way."""
    return sum(path[-len(end) :] == end for path in paths) == 2
