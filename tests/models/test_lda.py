import numpy as np
import pytest
from hemicycle import LDA
from hemicycle.models.lda import sampler as lda
from scipy import optimize
from scipy.special import gammaln


def planted(documents=1500, k=5, length=80, alpha=0.2):
    random = np.random.default_rng(0)
    topics, mixes = random.dirichlet([0.05] * 400, k), random.dirichlet(np.broadcast_to(alpha, k), documents)
    return random.multinomial(length, mixes @ topics), topics, mixes


@pytest.mark.parametrize("k", [5, 20])
def test_planted_topics_and_mixes_are_recovered(k):
    X, topics, mixes = planted(k=k, alpha=1 / k)
    model = LDA(k).fit(X)
    distances = np.abs(topics[:, None] - model.components_).sum(axis=2) / 2
    rows, columns = optimize.linear_sum_assignment(distances)
    assert np.median(distances[rows, columns]) < 0.08
    assert np.corrcoef(model.transform(X)[:, columns].ravel(), mixes.ravel())[0, 1] > 0.9
    assert model.n_iter_ < lda.MAX_SWEEPS


def test_uneven_priors_are_learnt():
    alpha = np.array([0.8, 0.4, 0.2, 0.1])
    np.testing.assert_allclose(LDA(4).fit(planted(k=4, alpha=alpha)[0]).doc_topic_prior_, alpha, rtol=0.25)


def test_any_number_of_cores_gives_the_same_model():
    X = planted(documents=5000)[0]
    assert lda.sampler_of(X, 5, 0).bands == 4
    one, *others = (LDA(5, max_iter=30, n_jobs=cores).fit(X).components_ for cores in (1, 2, 3))
    assert all(np.array_equal(one, other) for other in others)


def test_counts_stay_true_to_the_tokens_and_the_likelihood_is_the_textbooks():
    X = planted(documents=40, length=30_000)[0]
    sampler = lda.sampler_of(X, 7, 0)
    sampler.sweep(3)
    by_document, by_word = sampler.by_document[:, :7].astype(float), sampler.model().word_counts.astype(float)
    assert (by_document.sum(axis=1) == X.sum(axis=1)).all()
    assert (by_word.sum(axis=0) == X.sum(axis=0)).all()

    def dirichlet_multinomial(counts, prior):
        size = prior * counts.shape[1]
        return (gammaln(counts + prior) - gammaln(prior)).sum() - (
            gammaln(counts.sum(axis=1) + size) - gammaln(size)
        ).sum()

    expected = dirichlet_multinomial(by_document, 5 / 7) + dirichlet_multinomial(by_word, 0.01)
    assert sampler.log_likelihood() == pytest.approx(expected / X.sum())


@pytest.mark.parametrize("k", [3, 37])
def test_a_lone_token_is_drawn_in_proportion_to_the_prior(k):
    sampler = lda.sampler_of(np.eye(1, 50), k, 0)
    sampler.alpha, sampler.beta, drawn = np.arange(1.0, k + 1), 100.0, []
    for _ in range(6000):
        sampler.sweep()
        drawn.append(sampler.topics[0])
    np.testing.assert_allclose(np.bincount(drawn, minlength=k) / 6000, sampler.alpha / sampler.alpha.sum(), atol=0.02)


def test_scoring_the_training_documents_agrees_with_the_chain():
    X = planted()[0]
    sampler = lda.sampler_of(X, 5, 0)
    lda.converge(sampler)
    model = sampler.model()
    sampled = sampler.by_document[:, np.argsort(-sampler.totals, kind="stable")] / 80
    assert np.abs(lda.topic_shares(X, model.word_chances(), model.alpha)[0] - sampled).mean() < 0.02
