"""The `vectors` stage: the word vectors behind coherence. An update keeps them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.keys import seed_of
from hemicycle.models.coherence import train_vectors, usual_epochs
from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.study.results import VectorsResult
from hemicycle.study.store.files import Writer
from hemicycle.study.store.tokens import Words

_COST = 10  # of one token for one epoch, beside that of one token for one k of NMF


@stage("vectors", needs=("text",), settings=("seed", "vectors"), extends=True)
def vectors(context: StageContext[VectorsResult]) -> VectorsResult:
    """One task, since word2vec repeats itself exactly only on one core."""
    if context.previous:
        return context.previous
    settings, windows = context.settings.vectors, list(map(Words, context.study.text.windows.values()))
    tokens = sum(window.counts.tokens for window in windows)
    sampled = min(tokens, settings.sample)
    epochs = settings.epochs or usual_epochs(sampled)
    arguments = windows, settings.sample / tokens, settings.dimensions, epochs, context.settings.seed
    (trained,) = context.distribute(
        "Word vectors and windows" if context.early_tasks else "Word vectors",
        [context.task("vectors", _train, *arguments, cost=_COST * sampled * epochs)],
    )
    summary = f"{settings.dimensions} dimensions, from {sampled:,} tokens"
    return VectorsResult(summary=summary, vectors=trained, dimensions=settings.dimensions)


def _train(out: Writer, windows: list[Words], share: float, dimensions: int, epochs: int, seed: int) -> None:
    random = np.random.default_rng(seed_of(seed, "vectors"))
    lines = []
    for window in windows:
        tokens = window.read(out.store)
        sample = tokens.select(random.random(len(tokens.offsets) - 1) < share)
        words = pa.LargeListArray.from_arrays(sample.offsets, pa.array(sample.words, pa.string()).take(sample.ids))
        lines += pc.binary_join(words, " ").to_pylist()
    shuffled = (lines[number] for number in random.permutation(len(lines)))
    vocabulary, trained = train_vectors(shuffled, dimensions, epochs, seed_of(seed, "word2vec"))
    column = pa.FixedSizeListArray.from_arrays(trained.ravel(), dimensions)
    out.write("vectors", pa.table({"word": vocabulary, "vector": column}), compression="none", use_dictionary=False)
