"""When dynamic topics are born, split, merge and end.

`shares` has a row for each window, in order of time, and a column for each topic.
"""

from typing import Any

import numpy as np
import pandas as pd

from hemicycle.analysis.trends import PRESENT

_KIN = 0.25  # the cosine from which one window topic carries on another's words
_LEAST_SILENCE = 2
_HUSH, _SELDOM = 0.1, 0.2  # of a topic's usual share of the words, and of speeches' main topics

Event = tuple[str, str, str, str | None, float | None]  # topic_id, event, window, other topic, similarity


def lifetimes(shares: pd.DataFrame, window_topics: pd.DataFrame) -> pd.DataFrame:
    """For each topic that is present in any window."""
    present = (shares >= PRESENT).loc[:, lambda each: each.any()]
    columns = {"first": present.idxmax(), "last": present[::-1].idxmax(), "windows": present.sum()}
    matches = window_topics.groupby("topic_id")["match"].mean()
    return pd.DataFrame(columns).assign(mean_match=matches).rename_axis("topic_id").reset_index()


def lineage(shares: pd.DataFrame, mains: pd.DataFrame, window_topics: pd.DataFrame, B: Any) -> list[Event]:
    """`mains` is like `shares`, but of speeches' main topics. B has a unit row for each window topic.

    Births and ends go by the shares. A topic split from another if it seldom led a speech before its first window
    topic, and that has the words of one of the other's in the window before. Merging mirrors this.
    """
    windows = list(shares.index)
    step = window_topics["window"].map(windows.index).to_numpy()
    topics = np.where(window_topics["match"] >= _KIN, window_topics["topic_id"], None)  # some match no topic well
    events: list[Event] = []
    for topic in sorted(shares):
        own, alive = topics == topic, np.flatnonzero(shares[topic] >= PRESENT)
        debated = np.unique(step[own])
        if len(debated) == 1 and debated[0] < len(windows) - 1:
            debated = debated[:0]  # one window of its own, and then none, is an episode
        for way, names in [(-1, ("birth", "split")), (1, ("end", "merge"))]:
            if (edge := _edge(mains[topic].to_numpy(), debated, way, _SELDOM)) is not None:
                beside = np.flatnonzero((step == edge + way) & pd.notna(topics))
                alike = (B[np.flatnonzero(own & (step == edge))] @ B[beside].T).toarray().max(axis=0, initial=0)
                if alike.max(initial=0) >= _KIN:
                    events.append((topic, names[1], windows[edge], topics[beside[alike.argmax()]], float(alike.max())))
                    continue
            if (edge := _edge(shares[topic].to_numpy(), alive, way, _HUSH)) is not None:
                events.append((topic, names[0], windows[edge], None, None))
    return events


def _edge(share: np.ndarray, life: np.ndarray, way: int, quiet: float) -> int | None:
    """The first (`way` -1) or last (1) window of a life, if a true silence lies beyond it.

    Topics come and go, so a silence must be at least two windows and longer than any in the life, and its mean share
    under `quiet` times the life's, with no window near that. A window that was not measured is no silence.
    """
    if not len(life):
        return None
    edge, silence = (life[0], share[: life[0]]) if way < 0 else (life[-1], share[life[-1] + 1 :])
    is_long = len(silence) >= np.diff(life).max(initial=_LEAST_SILENCE)
    usual = share[life[0] : life[-1] + 1].mean()
    return int(edge) if is_long and silence.mean() < quiet * usual and silence.max() < usual / 2 else None
