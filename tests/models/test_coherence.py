import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from hemicycle.demo.themes import THEMES
from hemicycle.models.coherence import WordVectors, diversity, npmi
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse


def test_coherence_is_the_mean_cosine_of_distinct_pairs():
    assert WordVectors("abc", np.array([[1.0, 0], [0, 1], [-1, 0]])).coherence("abc") == -1 / 3


@given(st.integers(0, 999), st.integers(1, 4))
def test_a_word_without_a_vector_never_gives_nan_or_a_higher_score(seed, missing):
    vectors = np.random.default_rng(seed).normal(size=(4, 3))
    partial = WordVectors("abcd"[missing:], vectors[missing:])
    assert -1 <= partial.coherence("abcd") <= WordVectors("abcd", vectors).coherence("abcd")
    assert partial.coverage(["abcd"]) == 1 - missing / 4


def test_planted_topics_score_far_above_shuffled_words(demo):
    vectors = WordVectors.of_table(demo.stored("vectors"))
    planted = np.array([[word for word in words if word in vectors.numbers][:10] for words in THEMES.values()])
    shuffled = np.random.default_rng(0).permutation(planted.ravel()).reshape(planted.shape)
    assert min(map(vectors.coherence, planted.tolist())) > 0.3 + np.mean(
        list(map(vectors.coherence, shuffled.tolist()))
    )


def test_npmi_matches_gensims_with_the_speech_as_the_window():
    presence = np.random.default_rng(0).random((60, 12)) < np.linspace(0.08, 0.6, 12)
    presence[:, -1] = True
    texts = [[f"w{word}" for word in np.flatnonzero(row)] for row in presence]
    topic = np.array([0, 1, 3, 5, 8])
    theirs = CoherenceModel(
        topics=[[f"w{word}" for word in topic]],
        texts=texts,
        dictionary=Dictionary(texts),
        coherence="c_npmi",
        window_size=99,
        processes=1,
    )
    assert npmi(sparse.csc_array(presence.astype(int)), topic) == pytest.approx(theirs.get_coherence())


def test_diversity_counts_distinct_words():
    assert diversity([np.array([1, 2]), np.array([2, 3])]) == 0.75
