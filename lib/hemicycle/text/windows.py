"""Which window each speech falls in, and which are left out before any is tokenised."""

import datetime as dt
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from hemicycle.periods import CALENDAR, natural_order, period_of, span_of

_GRACE = dt.timedelta(7)  # a record that starts or stops this near a window's edge still covers it


def assign_windows(speeches: pd.DataFrame, length: str, min_words: int) -> dict[str, pd.DataFrame]:
    """Sets `window` and `excluded` in place. Returns each window's speeches, in an order that files have no part in."""
    if length in CALENDAR:
        days = speeches["date"].dropna().unique()
        speeches["window"] = speeches["date"].map({day: period_of(day, length) for day in days})
    else:
        speeches["window"] = "all" if length == "none" else speeches[length]
    reasons = {
        "no_date" if length in CALENDAR else f"no_{length}": speeches["window"].isna(),
        "too_short": speeches["n_words"] < min_words,
    }
    for reason, rows in reasons.items():
        speeches.loc[rows & (speeches["excluded"] == ""), "excluded"] = reason

    rows = speeches[speeches["excluded"] == ""].sort_values(["date", "text_hash", "speech_id"])
    windows = dict(list(rows.groupby("window")))
    first_days = {window: each["date"].iat[0] or dt.date.max for window, each in windows.items()}
    return {name: windows[name] for name in sorted(windows, key=lambda name: (first_days[name], natural_order(name)))}


def window_rows(speeches: pd.DataFrame, tokens: Mapping[str, int], length: str) -> Iterator[tuple[Any, ...]]:
    """Those of the table `windows`. `tokens` has the number of each window that is modelled."""
    days = speeches["date"][speeches["excluded"] != "out_of_range"].dropna()
    first, last = days.min(), days.max()
    used = speeches[speeches["excluded"] == ""].groupby("window")
    for window, count in tokens.items():
        own = used.get_group(window)
        dates = own["date"].dropna()
        span = span_of(window) if length in CALENDAR else None
        start, end = span or ((dates.min(), dates.max()) if len(dates) else (None, None))
        partial = span is not None and (first - span[0] > _GRACE or span[1] - last > _GRACE)
        yield window, start, end, partial, len(own), own["n_words"].sum(), count
