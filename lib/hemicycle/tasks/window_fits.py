"""A window's chosen fit, as both ways of scoring its speeches on the dynamic topics take it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hemicycle.keys import key_of
from hemicycle.pipeline.model import dynamic_id, write_speech_topics
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.tasks.candidates import read_weights


@dataclass(frozen=True)
class WindowFit:
    window: str
    tokens: Output
    fits: Output  # the candidates among which it lies
    choice: dict[str, Any]  # folder, k, and the columns of W that are in use
    links: np.ndarray  # (window topics, dynamic topics)

    @property
    def digest(self) -> str:
        return self.tokens.facts["digest"]

    @property
    def key(self) -> str:
        """Of its words, its weights and its links, but not of its speeches' ids."""
        return key_of(self.digest, self.choice, self.links.tobytes())

    def weights(self, store: Store) -> np.ndarray:
        """W: (speeches, window topics)."""
        return read_weights(store, self.fits, self.choice["k"])[:, self.choice["columns"]]


def write_window_weights(
    out: Writer, fit: WindowFit, W: np.ndarray, ids: list[str], weights: np.ndarray, main: np.ndarray, links: np.ndarray
) -> dict[str, Any]:
    """The window's part of `speech_topics`; and for each window topic, its dynamic topic and its share of the words."""
    lengths = out.store.read(fit.tokens.path("tokens"), ["n_words"])["n_words"].to_numpy()
    words = (W * (lengths / np.maximum(W.sum(axis=1), 1e-20))[:, None]).sum(axis=0)
    return write_speech_topics(out, "nmf", fit.tokens, ids, weights, main) | {
        "belongs": [dynamic_id(int(row.argmax()) + 1) if row.any() else None for row in links],
        "shares": (words / max(words.sum(), 1e-20)).tolist(),
    }
