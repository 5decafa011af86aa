"""The kernels of NMF: one factor's update by HALS, with the other held fixed.

A factor F (rows × k) is kept in two layouts. In `blocks` (row // 64, topic, row % 64) the rows lie across the
lanes, so coordinate descent on 64 rows is plain vector arithmetic. In `panels` (topic // 16, row, topic % 16) the
topics do, so a sparse product reads one cache line for each entry. Padding is zero and stays zero.
"""

import numpy as np
from numba import njit

from hemicycle.models.lanes import LANES, fma, last, load, positive, running_sum, spread, store, transpose

BLOCK = 4 * LANES


@njit(cache=True, nogil=True)
def update(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    other: np.ndarray,
    gram: np.ndarray,
    blocks: np.ndarray,
    sweeps: int,
    tile: np.ndarray,
) -> float:
    """Lower ||X - F Oᵀ||² over F, in place in `blocks`, and return it less ||X||².

    X is in CSR, `other` is O in panels, `gram` is OᵀO, and `tile` is scratch of (padded k + 16) × 64.
    """
    k, padded = len(gram), blocks.shape[1]
    loss = 0.0
    for block in range(len(blocks)):
        for panel in range(len(other)):
            _multiply(indptr, indices, data, other, panel, block * BLOCK, tile, padded * BLOCK)
            for part in range(0, BLOCK, LANES):
                transpose(tile, padded * BLOCK + part * LANES, LANES, tile, panel * LANES * BLOCK + part, BLOCK)
        block_loss = np.float32(0)
        for _ in range(sweeps):
            block_loss = _sweep(tile, gram, blocks, block * padded * BLOCK, k)
        loss += float(block_loss)
    return loss


@njit(inline="always")
def _multiply(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    other: np.ndarray,
    panel: int,
    first_row: int,
    tile: np.ndarray,
    out: int,
) -> None:
    """64 rows of X times one panel. Four sums run side by side, since each must wait for its own last step."""
    base, rows = panel * other.shape[1] * LANES, len(indptr) - 1
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)  # unsigned: no wraparound test
    for row in range(first_row, first_row + BLOCK):
        a = b = c = d = spread(0)
        at, end = np.uint64(indptr[min(row, rows)]), np.uint64(indptr[min(row + 1, rows)])
        while at + four <= end:
            a = fma(spread(data[at]), load(other, base + indices[at] * LANES), a)
            b = fma(spread(data[at + one]), load(other, base + indices[at + one] * LANES), b)
            c = fma(spread(data[at + two]), load(other, base + indices[at + two] * LANES), c)
            d = fma(spread(data[at + three]), load(other, base + indices[at + three] * LANES), d)
            at += four
        while at < end:
            a = fma(spread(data[at]), load(other, base + indices[at] * LANES), a)
            at += one
        store(tile, out + (row - first_row) * LANES, (a + b) + (c + d))


@njit(inline="always")
def _less_topics(
    rest: tuple, gram: np.ndarray, topic: int, start: int, stop: int, blocks: np.ndarray, base: int
) -> tuple:
    """`rest` less what topics `start` to `stop` already explain."""
    a, b, c, d = rest
    for each in range(start, stop):
        overlap, at = spread(-gram[np.uint64(topic), np.uint64(each)]), base + each * BLOCK
        a = fma(overlap, load(blocks, at), a)
        b = fma(overlap, load(blocks, at + LANES), b)
        c = fma(overlap, load(blocks, at + 2 * LANES), c)
        d = fma(overlap, load(blocks, at + 3 * LANES), d)
    return a, b, c, d


@njit(inline="always")
def _sweep(products: np.ndarray, gram: np.ndarray, blocks: np.ndarray, base: int, k: int) -> np.float32:
    """Set each topic in turn to its best value. The earlier topics are then final, which gives the loss for free."""
    loss, zero = spread(0), spread(0)
    for topic in range(k):
        at = topic * BLOCK
        own = (
            load(products, at),
            load(products, at + LANES),
            load(products, at + 2 * LANES),
            load(products, at + 3 * LANES),
        )
        later = _less_topics((zero, zero, zero, zero), gram, topic, topic + 1, k, blocks, base)
        earlier = _less_topics(own, gram, topic, 0, topic, blocks, base)
        size = gram[topic, topic]
        inverse = spread(1 / size if size > 1e-30 else 0)
        for part in range(4):
            value = positive((earlier[part] + later[part]) * inverse)
            store(blocks, base + at + part * LANES, value)
            loss = fma(value, spread(size) * value - earlier[part] - earlier[part], loss)
    return last(running_sum(loss))


@njit(cache=True, nogil=True)
def extrapolate(
    blocks: np.ndarray, previous: np.ndarray, step: float, panels: np.ndarray, gram: np.ndarray, sums: np.ndarray
) -> None:
    """Move `blocks` on by `step` times its change from `previous`, which takes its old value.

    Then fill `panels` and `gram` from it for the other factor's update. `sums` is scratch of k × k × 16.
    """
    k, padded, reach = len(gram), blocks.shape[1], spread(step)
    sums[:] = 0
    for block in range(len(blocks)):
        base = block * padded * BLOCK
        for at in range(base, base + k * BLOCK, LANES):
            value = load(blocks, at)
            store(blocks, at, positive(fma(reach, value - load(previous, at), value)))
            store(previous, at, value)
        for panel in range(len(panels)):
            for part in range(0, BLOCK, LANES):
                target = (panel * panels.shape[1] + block * BLOCK + part) * LANES
                transpose(blocks, base + panel * LANES * BLOCK + part, BLOCK, panels, target, LANES)
        for topic in range(k):
            at = base + topic * BLOCK
            a, b = load(blocks, at), load(blocks, at + LANES)
            c, d = load(blocks, at + 2 * LANES), load(blocks, at + 3 * LANES)
            for each in range(topic + 1):
                at, pair = base + each * BLOCK, (topic * k + each) * LANES
                first = fma(b, load(blocks, at + LANES), fma(a, load(blocks, at), load(sums, pair)))
                store(sums, pair, fma(d, load(blocks, at + 3 * LANES), fma(c, load(blocks, at + 2 * LANES), first)))
    for topic in range(k):
        for each in range(topic + 1):
            gram[topic, each] = gram[each, topic] = last(running_sum(load(sums, (topic * k + each) * LANES)))
