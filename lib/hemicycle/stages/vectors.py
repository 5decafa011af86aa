"""The word vectors behind coherence: one task, which runs beside the windows' own."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.keys import key_of, seed_of
from hemicycle.models.coherence import WordVectors, train_vectors, usual_epochs
from hemicycle.pipeline.task import Task
from hemicycle.settings.topics import Vectors
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.tasks.tokens import read_tokens

_COST = 10  # of one token for one epoch, beside that of one token for one k


def vectors_task(windows: list[Output], settings: Vectors, seed: int) -> Task:
    tokens = sum(window.facts["tokens"] for window in windows)
    key = key_of([window.facts["digest"] for window in windows], settings.model_dump(), seed)
    sampled = min(tokens, settings.sample)
    epochs = settings.epochs or usual_epochs(sampled)
    arguments = windows, settings.sample / tokens, settings.dimensions, epochs, seed
    return Task("vectors", key, _train, arguments, _COST * sampled * epochs)


def read_vectors(store: Store, output: Output) -> WordVectors:
    return WordVectors.of_table(store.read(output.path("vectors")))


def _train(out: Writer, windows: list[Output], share: float, dimensions: int, epochs: int, seed: int) -> None:
    random = np.random.default_rng(seed_of(seed, "vectors"))
    lines = []
    for window in windows:
        tokens = read_tokens(out.store, window)
        sample = tokens.select(random.random(len(tokens.offsets) - 1) < share)
        words = pa.LargeListArray.from_arrays(sample.offsets, pa.array(sample.words, pa.string()).take(sample.ids))
        lines += pc.binary_join(words, " ").to_pylist()
    shuffled = (lines[number] for number in random.permutation(len(lines)))
    vocabulary, vectors = train_vectors(shuffled, dimensions, epochs, seed_of(seed, "word2vec"))
    column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), dimensions)
    out.write("vectors", pa.table({"word": vocabulary, "vector": column}), compression="none", use_dictionary=False)
