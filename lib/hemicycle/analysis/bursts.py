"""The periods in which a topic rises beyond its interval, and who drove the rise."""

from typing import Any

import numpy as np
import pandas as pd

from hemicycle.analysis.trends import HOUSE

_BASELINE_PERIODS = 8
_FEWEST_PERIODS = 2
_RISE = 1.5  # times the baseline: in a large house, narrow intervals would make a burst of any ripple
_LEAST_GAIN = 0.01  # of the words: one short debate multiplies a small topic


def bursts(trends: pd.DataFrame) -> list[dict[str, Any]]:
    """From one model's trends, in order of time.

    The baseline is the median of the last eight periods. It looks only back, so an update leaves earlier bursts as
    they were. In a burst, the interval lies wholly above the baseline's own.
    """
    periods, parties = (list(dict.fromkeys(trends[name])) for name in ("period", "party"))
    house, found = parties.index(HOUSE) if parties else 0, []
    cells = pd.Index(periods).get_indexer(trends["period"]), pd.Index(parties).get_indexer(trends["party"])
    values = trends[["share", "low", "high"]].to_numpy(np.float64)
    for topic, rows in trends.groupby("topic_id").indices.items():
        grid = np.full((len(periods), len(parties), 3), np.nan)
        grid[cells[0][rows], cells[1][rows]] = values[rows]
        share, low, high = grid.transpose(2, 0, 1)
        usable = np.flatnonzero(np.isfinite(low[:, house]))
        for number, now in enumerate(usable[_FEWEST_PERIODS:], _FEWEST_PERIODS):
            before = usable[max(0, number - _BASELINE_PERIODS) : number]
            baseline = float(np.median(share[before, house]))
            least = max(_RISE * baseline, baseline + _LEAST_GAIN)
            if low[now, house] > np.median(high[before, house]) and share[now, house] >= least:
                usual = np.ma.median(np.ma.masked_invalid(share[before]), axis=0).filled(np.nan)
                judged = [each for each in np.flatnonzero(np.isfinite(low[now] + usual)) if each != house]
                rose = [each for each in judged if low[now, each] > usual[each]]
                rose.sort(key=lambda each: usual[each] - share[now, each])
                row = {"topic_id": topic, "period": periods[now], "share": share[now, house], "baseline": baseline}
                found.append(
                    row | {"parties": [parties[each] for each in rose], "moved": _moved(len(rose), len(judged))}
                )
    return found


def _moved(rose: int, judged: int) -> str | None:
    """All parties moving points to a cause outside the house; one moving, to its own choice (Curran et al.)."""
    if judged < 2 or rose == 0:
        return None
    return "all" if rose == judged else "one" if rose == 1 else "some"
