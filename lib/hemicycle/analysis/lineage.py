"""When dynamic topics are born, split, merge and end.

`shares` has a row for each window, in order of time, and a column for each topic.
"""

from typing import Any

import numpy as np
import pandas as pd

from hemicycle.analysis.trends import PRESENT

_KIN = 0.25  # the cosine from which one window topic carries on another's words
_LEAST_SILENCE = 2
_HUSH = 0.1  # of its mean share in life, which a topic stays under in a silence

Event = tuple[str, str, str, str | None, float | None]  # topic_id, event, window, other topic, similarity


def lifetimes(shares: pd.DataFrame, window_topics: pd.DataFrame) -> pd.DataFrame:
    """For each topic that is present in any window."""
    present = (shares >= PRESENT).loc[:, lambda each: each.any()]
    columns = {"first": present.idxmax(), "last": present[::-1].idxmax(), "windows": present.sum()}
    matches = window_topics.groupby("topic_id")["match"].mean()
    return pd.DataFrame(columns).assign(mean_match=matches).rename_axis("topic_id").reset_index()


def lineage(shares: pd.DataFrame, window_topics: pd.DataFrame, B: Any) -> list[Event]:
    """B has a unit row for each window topic.

    Births and ends go by the shares. A topic whose first window topic has the words of another's in the window before
    split from it, and one whose last is carried on by another's merged into it: its words were spoken all along, but
    in the other's debates.
    """
    windows = list(shares.index)
    step = window_topics["window"].map(windows.index).to_numpy()
    topics = window_topics["topic_id"].to_numpy()
    events: list[Event] = []
    for topic, share in sorted(shares.items(), key=lambda item: item[0]):
        own, alive = topics == topic, np.flatnonzero(share >= PRESENT)
        for way, names in [(-1, ("birth", "split")), (1, ("end", "merge"))]:
            kinship = None
            if (edge := _edge(np.unique(step[own]), way, len(windows))) is not None:
                beside = np.flatnonzero((step == edge + way) & pd.notna(topics))
                alike = (B[np.flatnonzero(own & (step == edge))] @ B[beside].T).toarray().max(axis=0, initial=0)
                if alike.max(initial=0) >= _KIN:
                    kinship = windows[edge]
                    events.append((topic, names[1], kinship, topics[beside[alike.argmax()]], float(alike.max())))
            if (edge := _edge(alive, way, len(windows))) is not None and windows[edge] != kinship:
                silence = share.iloc[:edge] if way < 0 else share.iloc[edge + 1 :]
                if silence.mean() < _HUSH * share.iloc[alive[0] : alive[-1] + 1].mean():
                    events.append((topic, names[0], windows[edge], None, None))
    return events


def _edge(steps: np.ndarray, way: int, windows: int) -> int | None:
    """The first (`way` -1) or last (1) of the steps, if a true silence lies beyond it.

    Topics come and go, so a silence must be at least two windows, and longer than any between the steps.
    """
    if not len(steps):
        return None
    edge = int(steps[0] if way < 0 else steps[-1])
    return edge if 0 <= edge + way * np.diff(steps).max(initial=_LEAST_SILENCE) < windows else None
