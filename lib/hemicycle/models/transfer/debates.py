"""What the speeches around a speech were about: those of its debate or, without a title, its neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hemicycle.models.regrouping import shares_of

_NEIGHBOURS, _FARTHEST = 4, 25  # on either side, and in turns
_SHARED = 0.25  # of the titled speeches in other languages; with fewer, each language has titles of its own
_STRETCH = 50  # untitled speeches, which are hidden from the learning together


@dataclass(frozen=True)
class Seats:
    """Where each of a window's speeches was made."""

    sitting: np.ndarray
    debate: np.ndarray  # no two sittings share a number; -1 for no title
    place: np.ndarray  # rises through a sitting

    def with_shared_titles(self, is_main: np.ndarray) -> "Seats":
        """Without the titles, if they seldom join the other languages to the main one."""
        titled = self.debate[~is_main & (self.debate >= 0)]
        is_shared = np.isin(titled, self.debate[is_main]).sum() >= _SHARED * len(titled)
        return self if is_shared else Seats(self.sitting, np.full_like(self.debate, -1), self.place)

    def items(self) -> np.ndarray:
        """A number for each debate, and for each stretch of a sitting that has no titles."""
        stretches = np.unique(np.column_stack([self.sitting, self.place // _STRETCH]), axis=0, return_inverse=True)[1]
        return np.where(self.debate >= 0, self.debate, self.debate.max(initial=0) + 1 + stretches.ravel())


def teachers_of(seats: Seats, weights: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """`around`, but for untitled speeches if few have any: those are the seam between two tables that were stacked."""
    found, untitled = around(seats, weights, is_known), (seats.debate < 0) & ~is_known
    if 2 * found[untitled].any(axis=1).sum() < untitled.sum():
        found[untitled] = 0
    return found


def around(seats: Seats, weights: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """For each speech, the mean `weights` of the known speeches around it but itself; zeros if there are none."""
    known = weights * is_known[:, None]
    found = np.zeros_like(known)
    if len(titled := np.flatnonzero(seats.debate >= 0)):
        by_debate = sparse.csr_array(
            (np.ones(len(titled), known.dtype), (seats.debate[titled], np.arange(len(titled))))
        )
        others = (by_debate @ is_known[titled].astype(known.dtype))[seats.debate[titled]] - is_known[titled]
        found[titled] = np.maximum((by_debate @ known[titled])[seats.debate[titled]] - known[titled], 0)
        found[titled[others == 0]] = 0
    if len(untitled := np.flatnonzero(seats.debate < 0)) and is_known.any():
        found[untitled] = _of_neighbours(seats, known, is_known, untitled)
    return shares_of(found)


def _of_neighbours(seats: Seats, known: np.ndarray, is_known: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The nearest known speeches of the sitting, each by one over its distance."""
    order = np.lexsort((seats.place, seats.sitting))
    rank, teachers = np.argsort(order), order[is_known[order]]
    before, after = (np.searchsorted(rank[teachers], rank[rows], side) for side in ("left", "right"))
    found = np.zeros((len(rows), known.shape[1]), known.dtype)
    for at in [*(before - 1 - step for step in range(_NEIGHBOURS)), *(after + step for step in range(_NEIGHBOURS))]:
        other = teachers[np.clip(at, 0, len(teachers) - 1)]
        is_near = (at >= 0) & (at < len(teachers)) & (seats.sitting[other] == seats.sitting[rows])
        distance = np.abs(rank[other] - rank[rows])
        found += known[other] * ((is_near & (distance <= _FARTHEST)) / np.maximum(distance, 1))[:, None]
    return found
