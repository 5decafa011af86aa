"""Communities of a weighted network."""

import numpy as np
from scipy import sparse


def adjacency_of(nodes: int, edges: np.ndarray) -> sparse.csr_matrix:
    """From rows of (source, target, weight), each pair once."""
    upper = sparse.csr_matrix((edges[:, 2].astype(np.float64), (edges[:, 0], edges[:, 1])), (nodes, nodes))
    return upper + upper.T


def modularity(adjacency: sparse.csr_matrix, labels: np.ndarray) -> float:
    """Newman's weighted modularity of the partition that `labels` gives each node. NaN if there are no edges."""
    total = adjacency.sum()
    if not total:
        return float("nan")
    entries = adjacency.tocoo()
    inside = entries.data[labels[entries.row] == labels[entries.col]].sum()
    return float(inside / total - np.square(np.bincount(labels[entries.row], entries.data) / total).sum())


def louvain(adjacency: sparse.csr_matrix, seeds: list[int]) -> tuple[np.ndarray, float]:
    """The partition of highest modularity over the seeds, and the others' mean adjusted Rand index with it."""
    from sklearn.metrics import adjusted_rand_score
    from sknetwork.clustering import Louvain

    if not adjacency.nnz:
        return np.arange(adjacency.shape[0]), float("nan")
    options = {"modularity": "newman", "shuffle_nodes": True, "return_probs": False, "return_aggregate": False}
    runs = [Louvain(random_state=seed, **options).fit_predict(adjacency) for seed in seeds]
    best = runs.pop(int(np.argmax([modularity(adjacency, labels) for labels in runs])))
    return best, float(np.mean([adjusted_rand_score(best, labels) for labels in runs] or [np.nan]))


def by_size(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 1, the largest first; of equals, the one with the earliest node."""
    _, first, group, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[group] + 1
