"""The two solvers as scikit-learn estimators."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin, _fit_context
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from hemicycle.models.lda import sampler as lda
from hemicycle.models.nmf import solver as nmf


class _TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_components": [Interval(Integral, 1, 2**15, closed="both")],
        "tol": [Interval(Real, 0, None, closed="left")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
    }
    components_: np.ndarray
    random_state: Any

    def _checked(self, X: Any, reset: bool) -> Any:
        if not reset:
            check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=[np.float64, np.float32], reset=reset)
        check_non_negative(X, type(self).__name__)
        return X

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class NMF(_TopicModel):
    """Non-negative matrix factorisation, X ≈ WH, under the Frobenius norm, from an NNDSVD start.

    It stops when an iteration lowers the squared error by less than `tol` of itself. It computes in float32.

    Attributes
    ----------
    components_ : (n_components, n_features). H, with rows of unit length, the heaviest topic first.
    reconstruction_err_ : ||X - WH||
    n_iter_ : the iterations run
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        tol: float = nmf.TOLERANCE,
        max_iter: int = nmf.MAX_ITERATIONS,
        random_state: Any = 0,
    ) -> None:
        self.n_components, self.tol, self.max_iter, self.random_state = n_components, tol, max_iter, random_state

    @_fit_context(prefer_skip_nested_validation=True)
    def fit(self, X: Any, y: None = None) -> Self:
        X = self._checked(X, reset=True)
        (fit,) = nmf.fit_each_k(X, [self.n_components], self._seed(), tolerance=self.tol, max_iterations=self.max_iter)
        self.components_, self.reconstruction_err_, self.n_iter_ = fit.H.astype(X.dtype), fit.error, fit.iterations
        return self

    def transform(self, X: Any) -> np.ndarray:
        """W, (n_samples, n_components)."""
        X = self._checked(X, reset=False)
        return nmf.weights(X, self.components_).astype(X.dtype)

    def inverse_transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return check_array(X, accept_sparse=True) @ self.components_


class LDA(_TopicModel):
    """Latent Dirichlet allocation by Gibbs sampling, on a matrix of counts. Fitting rounds them to whole numbers.

    It stops when 50 sweeps raise the log-likelihood by less than `tol` of itself. The priors start from
    `doc_topic_prior` (5 / n_components if None) and `topic_word_prior`, and are learnt unless `learn_priors` is false.
    `n_jobs` (all cores if None) changes no result.

    Attributes
    ----------
    components_ : (n_components, n_features). Each topic's probabilities over the words, the largest topic first.
    doc_topic_prior_, topic_word_prior_ : the priors at the end
    log_likelihood_ : log p(words, topics), for each token
    n_iter_ : the sweeps run
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = _TopicModel._parameter_constraints | {
        "doc_topic_prior": [None, Interval(Real, 0, None, closed="neither")],
        "topic_word_prior": [Interval(Real, 0, None, closed="neither")],
        "learn_priors": ["boolean"],
        "n_jobs": [None, Integral],
    }

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = None,
        topic_word_prior: float = lda.BETA,
        learn_priors: bool = True,
        tol: float = lda.TOLERANCE,
        max_iter: int = lda.MAX_SWEEPS,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.n_components, self.tol, self.max_iter, self.random_state = n_components, tol, max_iter, random_state
        self.doc_topic_prior, self.topic_word_prior = doc_topic_prior, topic_word_prior
        self.learn_priors, self.n_jobs = learn_priors, n_jobs

    @_fit_context(prefer_skip_nested_validation=True)
    def fit(self, X: Any, y: None = None) -> Self:
        X = self._checked(X, reset=True)
        sampler = lda.sampler_of(X, self.n_components, self._seed(), max(self.n_jobs or 0, 0))
        sampler.beta = float(self.topic_word_prior)
        if self.doc_topic_prior is not None:
            sampler.alpha[:] = self.doc_topic_prior
        self.n_iter_, self.log_likelihood_ = lda.converge(sampler, self.max_iter, self.tol, self.learn_priors)
        model = sampler.model()
        self.components_ = model.word_chances().astype(X.dtype)
        self.doc_topic_prior_, self.topic_word_prior_ = model.alpha, model.beta
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The share of each document's tokens in each topic, (n_samples, n_components)."""
        X = self._checked(X, reset=False)
        return lda.topic_shares(X, self.components_, self.doc_topic_prior_)[0].astype(X.dtype)
