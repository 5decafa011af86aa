import numpy as np
import pytest
from hemicycle import LDA, NMF
from hemicycle.models.nmf.dynamic import chain, place, stack
from hemicycle.models.nmf.solver import fit_each_k, weights
from hemicycle.study.store.tokens import Words
from hemicycle.text.tfidf import tfidf
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse
from sklearn import decomposition
from sklearn.utils.estimator_checks import parametrize_with_checks


def planted(seed, rows=300, columns=200, k=6):
    random = np.random.default_rng(seed)
    return random.poisson(20 * random.dirichlet([0.1] * k, rows) @ random.dirichlet([0.05] * columns, k)).astype(float)


@parametrize_with_checks([NMF(2), LDA(2, max_iter=20)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@given(st.integers(0, 99), st.integers(1, 140), st.integers(1, 140), st.integers(1, 40))
def test_the_error_reported_is_the_true_one_for_any_shape(seed, rows, columns, k):
    X = sparse.random_array((rows, columns), density=0.3, rng=seed)
    (fit,) = fit_each_k(X, [k], seed)
    assert min(fit.W.min(), fit.H.min()) >= 0
    assert fit.error == pytest.approx(np.linalg.norm(X - fit.W @ fit.H), abs=2e-3 * np.linalg.norm(X.data))
    assert np.allclose(np.linalg.norm(fit.H[fit.H.any(axis=1)], axis=1), 1, atol=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_error_is_as_low_as_scikit_learns():
    X, ks = planted(0), range(2, 7)  # past the planted six, either solver may find the lower of many minima
    theirs = [decomposition.NMF(k, init="nndsvd", random_state=0).fit(X).reconstruction_err_ for k in ks]
    assert np.mean([fit.error for fit in fit_each_k(X, ks, 0)]) < 1.0005 * np.mean(theirs)


def test_scoring_the_training_rows_gives_the_fits_own_weights_and_the_exact_answer():
    X = planted(1)
    (fit,) = fit_each_k(X, [6], 0)
    np.testing.assert_allclose(weights(X, fit.H), fit.W, atol=1e-3)
    np.testing.assert_allclose(fit.W[:20], [optimize.nnls(fit.H.T.astype(float), row)[0] for row in X[:20]], atol=1e-3)


def test_sparse_equals_dense_and_scale_does_not_matter():
    X = planted(2)
    dense = NMF(6).fit(X)
    np.testing.assert_array_equal(dense.components_, NMF(6).fit(sparse.csc_matrix(X)).components_)
    np.testing.assert_array_equal(dense.components_, NMF(6).fit(X * 2.0**100).components_)


@pytest.mark.parametrize("k", [5, 25, 26])
def test_a_fit_is_the_same_whatever_range_is_searched(k):
    X = planted(3)
    np.testing.assert_array_equal(list(fit_each_k(X, [2, k, k + 1, 55], 0))[1].H, next(fit_each_k(X, [k], 0)).H)


def test_the_main_topic_is_the_heaviest_window_topics_heaviest():
    soft, main = chain(np.array([[0.4, 0.3, 0.3], [0, 0, 0]]), np.array([[0.6, 0.4], [0, 1], [0, 1]]))
    np.testing.assert_allclose(soft[0], [0.24, 0.76])
    assert main[0] == 0
    assert soft[1].sum() > 0


def test_window_topics_that_match_nothing_found_one_new_theme_between_them():
    B = stack([["a", "b"], ["x", "y"], ["y", "x", "z"], ["q"]], [[1, 1], [1, 1], [1, 1, 1], [1]], "abcqxyz")
    M, founders = place(B, stack([["a", "b", "c"]], [[1, 1, 1]], "abcqxyz"), earlier=B[3:])
    assert (M[:3].argmax(axis=1).tolist(), founders) == ([0, 1, 1], [1])


def test_no_overshoot_wipes_out_a_planted_theme(demo):
    """With more topics than themes, extrapolation can run away. Which fits it hits varies with the processor."""
    for tokens in demo.text.windows.values():
        X, _ = tfidf(Words(tokens).read(demo.store), tokens.result.min_df)
        for seed in range(12):
            assert all(fit.H.any(axis=1).all() for fit in fit_each_k(X, [13, 14, 15], seed))
