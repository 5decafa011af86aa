"""A window's chosen fit, as the `windows` stage leaves it and as both ways of scoring on the dynamic topics take it."""

from dataclasses import dataclass

import numpy as np

from hemicycle.pipeline.model import write_speech_topics
from hemicycle.study.results import TablesResult, WindowWeights
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.tokens import Tokens, Words
from hemicycle.tasks.candidates import read_weights


@dataclass(frozen=True)
class WindowChoice:
    """One window's candidates, and the best of them."""

    words: str  # the digest of the tokens that they were fitted to
    fits: list[Output[None]]
    folder: str  # of the one among them that holds the best
    k: int
    columns: list[int]  # of W, less topics that came out empty


@dataclass(frozen=True, kw_only=True)
class WindowsResult(TablesResult):
    """Its tables are `model_selection`, and `chosen` with the window topics."""

    choices: dict[str, WindowChoice]


@dataclass(frozen=True)
class WindowFit:
    """All that a task needs of a window's first layer."""

    window: str
    words: Words
    choice: WindowChoice
    links: np.ndarray  # (window topics, dynamic topics)

    def weights(self, store: Store) -> np.ndarray:
        """W: (speeches, window topics)."""
        fits = next(each for each in self.choice.fits if each.folder == self.choice.folder)
        return read_weights(store, fits, self.choice.k)[:, self.choice.columns]


@dataclass(frozen=True)
class LayeredWeights(WindowWeights):
    """With each window topic's dynamic topic, and its share of the words."""

    belongs: list[str | None]
    shares: list[float]


def dynamic_id(number: int) -> str:
    """They count from 1, and 0 gives the topic of speeches with no theme."""
    return f"D{number:02d}"


def write_window_weights(
    out: Writer, tokens: Tokens, W: np.ndarray, ids: list[str], weights: np.ndarray, main: np.ndarray, links: np.ndarray
) -> LayeredWeights:
    """The window's part of `speech_topics`."""
    lengths = out.store.read(tokens.path("tokens"), ["n_words"])["n_words"].to_numpy()
    words = (W * (lengths / np.maximum(W.sum(axis=1), 1e-20))[:, None]).sum(axis=0)
    return LayeredWeights(
        write_speech_topics(out, "nmf", tokens, ids, weights, main).words,
        [dynamic_id(int(row.argmax()) + 1) if row.any() else None for row in links],
        (words / max(words.sum(), 1e-20)).tolist(),
    )


def score_by_chaining(out: Writer, fit: WindowFit, tokens: Tokens) -> LayeredWeights:
    """The paper's weights: each speech's on the window topics, times theirs on the dynamic topics."""
    from hemicycle.models.nmf.dynamic import chain

    W, ids = fit.weights(out.store), [dynamic_id(number + 1) for number in range(fit.links.shape[1])]
    return write_window_weights(out, tokens, W, ids, *chain(W, fit.links), fit.links)
