"""Dates that cannot be read, that cannot be right, or that lie far from the rest of the record."""

import datetime as dt
import itertools

import pandas as pd

from hemicycle.sources.identity.appearances import Doubts
from hemicycle.sources.tables.dates import is_possible

_FAR = dt.timedelta(5 * 365)
_FEW = 0.01  # of the turns
_ROWS_NAMED = 5


def check_dates(turns: pd.DataFrame, doubts: Doubts) -> pd.Series:
    """Empties the dates that cannot be right, and returns a mask of those turns and of any with a bad date."""
    counts = turns["date"].value_counts().sort_index()
    wrong = {day: "is in the future, or before any parliament's record" for day in counts.index if not is_possible(day)}
    far = _far_from_the_rest(counts.drop(list(wrong)))
    wrong |= {day: "lies alone, in another century than the others" for day, is_wrong in far.items() if is_wrong}
    is_lost = turns["date"].isin(list(wrong)) | (turns["bad_date"].notna() & turns["date"].isna())
    odd = turns[is_lost | turns["date"].isin(list(far))]
    for (source, day, cell), own in odd.groupby(["source", "date", "bad_date"], dropna=False, sort=False):
        rows = ", ".join(str(int(row)) for row in own["row"].dropna()[:_ROWS_NAMED]) + ", …" * (len(own) > _ROWS_NAMED)
        where = f"row{'s' * (len(own) > 1)} {rows}: " if own["row"].notna().any() else ""
        if pd.isna(day):
            doubts["bad_date", source, f"{where}{cell[:60]!r} is not a date"] += len(own)
        elif (day := own["date"].iat[0]) in wrong:
            doubts["bad_date", source, f"{where}{day} {wrong[day]}"] += len(own)
        else:
            doubts["outlying_date", source, f"{where}{day} is years from the rest of the record"] += len(own)
    turns.loc[is_lost, "date"] = None
    return is_lost


def _far_from_the_rest(counts: pd.Series) -> dict[dt.date, bool]:
    """The days of small clusters that a long gap sets apart, and for each whether it must be a slip."""
    days = counts.index.tolist()
    cuts = [0, *(place for place in range(1, len(days)) if days[place] - days[place - 1] > _FAR), len(days)]
    clusters = [days[start:end] for start, end in itertools.pairwise(cuts)]
    main = max(clusters, key=lambda cluster: counts[cluster].sum())
    far: dict[dt.date, bool] = {}
    for cluster in clusters:
        is_alone = len(cluster) == 1 and len(main) >= 3 and len(clusters) <= 3
        if cluster is not main and (is_alone or counts[cluster].sum() < _FEW * counts.sum()):
            # A whole sitting may have been added on purpose, and a few rows given the wrong century.
            fits = any((cluster[0].year - year) % 100 == 0 for year in range(main[0].year, main[-1].year + 1))
            far |= dict.fromkeys(cluster, is_alone and fits and counts[cluster].sum() <= _ROWS_NAMED)
    return far
