"""The peer: two-layer NMF as one would write it with scikit-learn and gensim, on two processes.

It has the `greene-cross` preset's settings and hemicycle's word2vec settings and sample size. It makes no lemmas.
"""

import sys
import warnings
from multiprocessing import Pool

import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from hemicycle.models.coherence import WORD2VEC, usual_epochs
from hemicycle.settings.topics import Vectors
from sklearn.decomposition import NMF
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits


def fit(X, words, k):
    model = NMF(k, init="nndsvd", random_state=0)
    W = model.fit_transform(X)
    return W, [{words[at]: row[at] for at in np.argsort(-row)[:20]} for row in normalize(model.components_)]


def fit_window(texts):
    vectoriser = TfidfVectorizer(stop_words="english", min_df=5, sublinear_tf=True)
    X = vectoriser.fit_transform(texts)
    return [fit(X, vectoriser.get_feature_names_out(), k) for k in range(10, 26)]


def train(texts):
    analyse, sample, tokens, settings = TfidfVectorizer(stop_words="english").build_analyzer(), [], 0, Vectors()
    for text in texts.sample(frac=1, random_state=0):
        sample.append(analyse(text))
        if (tokens := tokens + len(sample[-1])) >= settings.sample:
            break
    return Word2Vec(sample, vector_size=settings.dimensions, epochs=usual_epochs(tokens), **WORD2VEC).wv


def best(fits, vectors):
    def coherence(topic):
        unit = normalize([vectors[word] for word in list(topic)[:10] if word in vectors])
        return (unit @ unit.T)[np.triu_indices(len(unit), 1)].mean()

    return max(fits, key=lambda each: np.mean([coherence(topic) for topic in each[1]]))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    threadpool_limits(1)
    speeches = pd.read_parquet(sys.argv[1])
    windows = [texts for _, texts in speeches.groupby(speeches["date"].dt.to_period("Q"))["text"]]
    with Pool(2) as pool:
        training = pool.apply_async(train, [speeches["text"]])
        candidates = pool.map(fit_window, windows, chunksize=1)
        vectors = training.get()
        chosen = [best(fits, vectors) for fits in candidates]
        stacker = DictVectorizer()
        B = normalize(stacker.fit_transform([topic for _, topics in chosen for topic in topics]))
        M, topics = best(
            pool.starmap(fit, [(B, stacker.feature_names_, k) for k in range(25, 91)], chunksize=1), vectors
        )
    starts = np.cumsum([0] + [W.shape[1] for W, _ in chosen])
    main = np.concatenate(
        [M.argmax(axis=1)[start + W.argmax(axis=1)] for (W, _), start in zip(chosen, starts, strict=False)]
    )
    print(f"{B.shape[0]} window topics, {len(topics)} dynamic topics, {len(main)} speeches")
