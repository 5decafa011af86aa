"""When dynamic topics are born, split, merge and end."""

from typing import Any

import numpy as np
import pandas as pd

_KIN = 0.25  # the cosine from which one window topic carries on another's words
_LEAST_SILENCE = 2


def lifetimes(window_topics: pd.DataFrame) -> pd.DataFrame:
    """`window_topics` is in order of time."""
    sums = {
        "first": ("window", "first"),
        "last": ("window", "last"),
        "windows": ("window", "nunique"),
        "mean_match": ("match", "mean"),
    }
    return window_topics.groupby("topic_id").agg(**sums).reset_index()


def lineage(window_topics: pd.DataFrame, B: Any) -> list[tuple[str, str, str, str | None, float | None]]:
    """Rows of (topic_id, event, window, other topic, similarity). B has a unit row for each window topic.

    A topic that first appears with the words of another's last window split from it; else it was born. One whose
    words another takes up in the next window merged into it; else it ended. Topics come and go, so the silence
    before or after must be at least two windows, and longer than any within the topic's life.
    """
    windows = list(dict.fromkeys(window_topics["window"]))
    step = window_topics["window"].map(windows.index).to_numpy()
    topics = window_topics["topic_id"].to_numpy()
    events: list[tuple[str, str, str, str | None, float | None]] = []
    for topic in sorted(set(topics) - {None}):
        own = topics == topic
        silence = np.diff(np.unique(step[own])).max(initial=_LEAST_SILENCE)
        for edge, way, names in [(step[own].min(), -1, ("birth", "split")), (step[own].max(), 1, ("end", "merge"))]:
            if not 0 <= edge + way * silence < len(windows):
                continue
            beside = np.flatnonzero((step == edge + way) & pd.notna(topics))
            alike = (B[np.flatnonzero(own & (step == edge))] @ B[beside].T).toarray().max(axis=0, initial=0)
            if alike.max(initial=0) >= _KIN:
                events.append((topic, names[1], windows[edge], topics[beside[alike.argmax()]], float(alike.max())))
            else:
                events.append((topic, names[0], windows[edge], None, None))
    return events
