"""TC-W2V: how close a topic's top words lie in a word2vec space trained on the corpus."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

TOP_WORDS = 10
_NPMI_FLOOR = 1e-12  # for pairs that never meet
NEAR_TIE = 0.005  # of coherence: a k this close to the best would serve as well
# Long steps and few repeats of common words: two epochs so choose k as well as five at gensim's defaults.
WORD2VEC = {"alpha": 0.075, "sample": 2e-4, "negative": 3, "min_count": 2, "workers": 1}


class WordVectors:
    """A vector for each word, (words, dimensions), scaled to unit length so that a dot product is a cosine."""

    def __init__(self, words: Sequence[str], vectors: np.ndarray) -> None:
        self.numbers = {word: number for number, word in enumerate(words)}
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        self.vectors = vectors / np.where(lengths > 0, lengths, 1)

    @classmethod
    def of_table(cls, table: pa.Table) -> "WordVectors":
        """From the columns `word` and `vector`, a list of fixed size."""
        values = table["vector"].combine_chunks().flatten().to_numpy()
        return cls(table["word"].to_pylist(), values.reshape(len(table), table["vector"].type.list_size))

    def centre(self, words: Sequence[str], weights: Sequence[float]) -> np.ndarray:
        """The weighted mean of the vectors that there are."""
        known = [
            (self.numbers[word], weight) for word, weight in zip(words, weights, strict=True) if word in self.numbers
        ]
        return sum((weight * self.vectors[number] for number, weight in known), np.zeros(self.vectors.shape[1])) / sum(
            weights
        )

    def coherence(self, words: Sequence[str]) -> float:
        """The mean cosine over the distinct pairs of the first ten words.

        A pair with a word that has no vector counts as -1, the lowest cosine, so a gap never raises a score.
        """
        words = words[:TOP_WORDS]
        pairs = len(words) * (len(words) - 1)
        if pairs == 0:
            return -1.0
        known = self.vectors[[self.numbers[word] for word in words if word in self.numbers]].astype(np.float64)
        cosines = np.square(known.sum(axis=0)).sum() - np.square(known).sum()
        return float(cosines - (pairs - len(known) * (len(known) - 1))) / pairs

    def coverage(self, topics: Iterable[Sequence[str]]) -> float:
        """The share of the topics' top words that have a vector."""
        return float(np.mean([word in self.numbers for words in topics for word in words[:TOP_WORDS]] or [False]))


def usual_epochs(tokens: int) -> int:
    """A small corpus needs more passes before its vectors tell words apart."""
    return int(np.clip(round(3e6 / tokens), 2, 20))


def train_vectors(lines: Iterable[str], dimensions: int, epochs: int, seed: int) -> tuple[list[str], np.ndarray]:
    """CBOW on one thread, the only way that it repeats. Each line is a speech's tokens, joined by spaces."""
    from gensim.models import Word2Vec  # slow to import, and one task alone needs it

    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder) / "corpus.txt"  # gensim reads a file without the interpreter, and so faster
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        model = Word2Vec(corpus_file=str(corpus), vector_size=dimensions, epochs=epochs, seed=seed, **WORD2VEC)
    return model.wv.index_to_key, model.wv.vectors


def npmi(presence: Any, topic: np.ndarray) -> float:
    """The mean normalised pointwise mutual information of a topic's pairs of words, with a speech as the window.

    `presence` is sparse, (speeches, words), with a one where the speech has the word.
    """
    own = presence[:, list(topic)]
    together = (own.T @ own).toarray() / presence.shape[0]
    first, second = np.triu_indices(len(topic), 1)
    joint = together[first, second] + _NPMI_FLOOR
    scores = np.log(joint / (together[first, first] * together[second, second])) / -np.log(joint)
    return float(scores.mean()) if len(scores) else -1.0


def diversity(topics: Sequence[np.ndarray]) -> float:
    """The share of the topics' top words that are distinct."""
    return len({word for words in topics for word in words}) / sum(map(len, topics))
