"""LDA by Spark MLlib's online variational Bayes, for a corpus whose tokens do not fit on the driver."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from hemicycle.models.lda.sampler import Model
from hemicycle.settings.topics import Lda
from hemicycle.spark.executor import Executor
from hemicycle.study.store.tokens import Words

_ITERATIONS = 100
_BATCH_DOCUMENTS = 2000


def fit_on_executors(
    executor: Executor,
    settings: Lda,
    windows: list[Words],
    documents: list[np.ndarray],
    vocabulary: list[str],
    k: int,
    seed: int,
) -> tuple[Model, int, None]:
    """The model and its iterations. MLlib's bound is not comparable with the sampler's log-likelihood."""
    from pyspark.ml.clustering import LDA
    from pyspark.ml.feature import CountVectorizerModel
    from pyspark.sql import functions as F

    spark, store = executor.spark, executor.store

    def load(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number in (number for batch in batches for number in batch["id"].to_pylist()):
            tokens = windows[number].read(store)
            words = pa.ListArray.from_arrays(tokens.offsets.astype(np.int32), pa.array(tokens.words).take(tokens.ids))
            yield pa.record_batch({"document": documents[number], "words": words})

    corpus = spark.range(len(windows), numPartitions=len(windows)).mapInArrow(
        load, "document long, words array<string>"
    )
    if settings.documents != "speeches":
        corpus = corpus.groupBy("document").agg(F.flatten(F.collect_list("words")).alias("words"))
    counts = CountVectorizerModel.from_vocabulary(vocabulary, "words", "features").transform(corpus).select("features")
    counts = counts.coalesce(2 * spark.sparkContext.defaultParallelism)  # each iteration is a task for each partition
    iterations = min(_ITERATIONS, settings.max_sweeps)
    batch = min(1.0, _BATCH_DOCUMENTS / (1 + max(int(each.max()) for each in documents)))
    fitted = LDA(k=k, maxIter=iterations, subsamplingRate=batch, learningOffset=16, seed=seed).fit(counts)
    weights, alpha = fitted.topicsMatrix().toArray().T, fitted.estimatedDocConcentration().toArray()
    order = np.argsort(-weights.sum(axis=1))
    return Model(weights[order], alpha[order], 0.0), iterations, None  # its weights hold the prior already
