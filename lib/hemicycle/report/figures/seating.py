"""Where each member sits in the drawing of a network.

A force layout of several hundred densely joined members is a hairball. Here each community is a disc in which no
two members overlap, with each party in a wedge.
"""

import numpy as np
import pandas as pd

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_GAP = 1.5  # between discs, in seats


def seats(members: pd.DataFrame) -> np.ndarray:
    """(members, 2), within the unit square. Members who share no topic with anyone sit together."""
    groups = members["community"].where(members["degree"] > 0, members["community"].max() + 1).to_numpy()
    parties = pd.factorize(members["party"], sort=True)[0]
    places = np.zeros(len(members), complex)
    discs: list[tuple[complex, float]] = []
    for group in np.unique(groups):
        own = np.flatnonzero(groups == group)
        spiral = np.sqrt(np.arange(len(own)) + 0.5) * np.exp(1j * _GOLDEN_ANGLE * np.arange(len(own)))
        radius = np.sqrt(len(own)) + _GAP
        discs.append((_free_place(discs, radius), radius))
        places[own[np.argsort(parties[own], kind="stable")]] = discs[-1][0] + spiral[np.argsort(np.angle(spiral))]
    points = np.column_stack([places.real, places.imag])
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (2 * np.abs(points).max() + 2) + 0.5


def _free_place(discs: list[tuple[complex, float]], radius: float) -> complex:
    """Touching a disc, overlapping none, and as near their middle as can be."""
    if not discs:
        return 0j
    centres, radii = map(np.array, zip(*discs, strict=True))
    around = (centres[:, None] + (radii + radius)[:, None] * np.exp(2j * np.pi * np.arange(48) / 48)).ravel()
    free = around[(np.abs(around[:, None] - centres) >= radii + radius - 1e-9).all(axis=1)]
    return complex(free[np.argmin(np.abs(free - np.average(centres, weights=radii**2)))])
