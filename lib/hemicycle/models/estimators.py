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

    X has a row for each document and a column for each word. W holds the documents' weights on the topics, and H the
    topics' weights on the words. The solver is HALS with extrapolation. It computes in float32, and needs no Spark.

    Parameters
    ----------
    n_components : int, default=10
        The number of topics, from 1 to 32,768.
    tol : float, default=3e-6
        Fitting stops when the squared error changes by less than this share of itself in two iterations running.
    max_iter : int, default=200
        The most iterations to run. Reaching it gives no warning.
    random_state : int, RandomState instance or None, default=0
        Seeds the randomised SVD behind the start. An int gives the same result each time.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        H, with rows of unit length, the heaviest topic first. A topic that the data leave no room for may be zero.
    reconstruction_err_ : float
        ||X - WH|| on the data that were fitted.
    n_iter_ : int
        The iterations run.
    n_features_in_ : int
        The number of words seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, only if X had columns named by strings.

    See Also
    --------
    LDA : Topics as probabilities, from counts.

    Examples
    --------
    >>> from hemicycle import NMF
    >>> X = [[3, 4, 0, 0], [6, 8, 0, 0], [0, 0, 4, 3]]
    >>> model = NMF(n_components=2)
    >>> W = model.fit_transform(X)
    >>> W.round(1)
    array([[ 5.,  0.],
           [10.,  0.],
           [ 0.,  5.]])
    >>> model.components_.round(1)
    array([[0.6, 0.8, 0. , 0. ],
           [0. , 0. , 0.8, 0.6]])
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
        """Learn the topics, H, from X.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Each document's non-negative weight on each word, such as TF-IDF.
        y : None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        self : NMF
            The fitted estimator.

        Raises
        ------
        ValueError
            If a parameter is out of range, or X is empty or has a negative, infinite or missing value.

        Examples
        --------
        >>> from hemicycle import NMF
        >>> X = [[3, 4, 0, 0], [6, 8, 0, 0], [0, 0, 4, 3]]
        >>> NMF(n_components=2).fit(X).components_.shape
        (2, 4)
        """
        X = self._checked(X, reset=True)
        (fit,) = nmf.fit_each_k(X, [self.n_components], self._seed(), tolerance=self.tol, max_iterations=self.max_iter)
        self.components_, self.reconstruction_err_, self.n_iter_ = fit.H.astype(X.dtype), fit.error, fit.iterations
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Find the documents' weights on the fitted topics: the W ≥ 0 that brings WH closest to X.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Documents over the same words, weighted in the same way, as in `fit`.

        Returns
        -------
        W : ndarray of shape (n_samples, n_components)
            On the scale of X, so a row need not sum to one. It is float32 if X is, and otherwise float64.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If the estimator has not been fitted.
        ValueError
            If X has another number of words than in `fit`, or a negative, infinite or missing value.

        Examples
        --------
        >>> from hemicycle import NMF
        >>> model = NMF(n_components=2).fit([[3, 4, 0, 0], [6, 8, 0, 0], [0, 0, 4, 3]])
        >>> model.transform([[3, 4, 8, 6]]).round(1)
        array([[ 5., 10.]])
        """
        X = self._checked(X, reset=False)
        return nmf.weights(X, self.components_).astype(X.dtype)

    def inverse_transform(self, X: Any) -> np.ndarray:
        """Rebuild documents from their weights on the topics.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_components)
            W, as `transform` returns it.

        Returns
        -------
        X_original : ndarray of shape (n_samples, n_features)
            WH, which is dense.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If the estimator has not been fitted.
        ValueError
            If X has not one column for each topic, or has an infinite or missing value.

        Examples
        --------
        >>> from hemicycle import NMF
        >>> model = NMF(n_components=2).fit([[3, 4, 0, 0], [6, 8, 0, 0], [0, 0, 4, 3]])
        >>> model.inverse_transform([[5, 10]]).round(1)
        array([[3., 4., 8., 6.]])
        """
        check_is_fitted(self)
        return check_array(X, accept_sparse=True) @ self.components_


class LDA(_TopicModel):
    """Latent Dirichlet allocation by collapsed Gibbs sampling, on a matrix of counts.

    X has a row for each document and a column for each word. Fitting rounds it to whole numbers, so give it counts and
    not TF-IDF. It needs no Spark.

    Parameters
    ----------
    n_components : int, default=10
        The number of topics, from 1 to 32,768.
    doc_topic_prior : float or None, default=None
        The starting alpha of each topic, above zero. None stands for 5 / n_components.
    topic_word_prior : float, default=0.01
        The starting beta, above zero.
    learn_priors : bool, default=True
        Whether to learn an alpha for each topic, and one beta, from the 50th sweep on. If not, they stay as given.
    tol : float, default=1e-3
        Sampling stops when 50 sweeps raise the log-likelihood by less than this share of itself, though not before the
        100th.
    max_iter : int, default=1000
        The most sweeps over the tokens. Reaching it gives no warning.
    n_jobs : int or None, default=None
        The most threads to sample on. None, zero or a negative number stands for all cores. It changes no result.
    random_state : int, RandomState instance or None, default=0
        Seeds the sampler. An int gives the same result each time.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        Each topic's probabilities over the words, the largest topic first. Unlike scikit-learn's, a row sums to one.
    doc_topic_prior_ : ndarray of shape (n_components,)
        Each topic's alpha at the end.
    topic_word_prior_ : float
        Beta at the end.
    log_likelihood_ : float
        log p(words, topics) at the end, divided by the number of tokens.
    n_iter_ : int
        The sweeps run. A small corpus tries several short chains first, and only the one that is kept counts.
    n_features_in_ : int
        The number of words seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, only if X had columns named by strings.

    See Also
    --------
    NMF : Topics from any non-negative weights, such as TF-IDF.

    Examples
    --------
    >>> from hemicycle import LDA
    >>> X = [[30, 20, 0, 0], [60, 40, 0, 0], [0, 0, 40, 10]]
    >>> model = LDA(n_components=2)
    >>> shares = model.fit_transform(X)
    >>> shares.round(1)
    array([[1., 0.],
           [1., 0.],
           [0., 1.]])
    >>> model.components_.round(1)
    array([[0.6, 0.4, 0. , 0. ],
           [0. , 0. , 0.8, 0.2]])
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
        """Learn the topics, and the priors if `learn_priors` is set, by sampling a topic for each token of X.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            How often each document has each word. The values are rounded to whole numbers.
        y : None
            Ignored. It is there for scikit-learn's pipelines.

        Returns
        -------
        self : LDA
            The fitted estimator.

        Raises
        ------
        ValueError
            If a parameter is out of range, or X is empty or has a negative, infinite or missing value.

        Examples
        --------
        >>> from hemicycle import LDA
        >>> X = [[30, 20, 0, 0], [60, 40, 0, 0], [0, 0, 40, 10]]
        >>> LDA(n_components=2).fit(X).components_.shape
        (2, 4)
        """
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
        """Find the share of each document's tokens in each fitted topic.

        Nothing is sampled, so a document gets the same shares each time, whichever others come with it.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Counts of the same words as in `fit`. Here they are not rounded.

        Returns
        -------
        shares : ndarray of shape (n_samples, n_components)
            Each row sums to one, and a document without tokens takes the proportions of `doc_topic_prior_`. It is
            float32 if X is, and otherwise float64.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If the estimator has not been fitted.
        ValueError
            If X has another number of words than in `fit`, or a negative, infinite or missing value.

        Examples
        --------
        >>> from hemicycle import LDA
        >>> model = LDA(n_components=2).fit([[30, 20, 0, 0], [60, 40, 0, 0], [0, 0, 40, 10]])
        >>> model.transform([[18, 12, 56, 14]]).round(1)
        array([[0.3, 0.7]])
        """
        X = self._checked(X, reset=False)
        return lda.topic_shares(X, self.components_, self.doc_topic_prior_)[0].astype(X.dtype)
