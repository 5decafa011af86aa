import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from hemicycle.languages import Check
from hemicycle.models.lanes import padded_rows
from hemicycle.models.transfer.debates import Seats, around
from hemicycle.models.transfer.kernels import descend, share_out
from hemicycle.models.transfer.learning import Sample, judge, learn, score
from hemicycle.models.transfer.stems import beginnings, spelt_alike, stemmed
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(-1, 1), st.booleans()), min_size=1, max_size=25), st.randoms())
def test_what_lies_around_a_speech_is_as_a_plain_loop_finds_it(rows, random):
    sitting, title, is_known = map(np.array, zip(*rows, strict=True))
    debate, place = np.where(title < 0, -1, 2 * sitting + title), np.array(random.sample(range(len(rows)), len(rows)))
    weights, expected = np.random.default_rng(0).dirichlet([1] * 3, len(rows)), np.zeros((len(rows), 3))
    for row in range(len(rows)):
        day = sorted(np.flatnonzero(sitting == sitting[row]), key=place.__getitem__)
        at = day.index(row)
        if debate[row] >= 0:
            expected[row] = sum(
                weights[each] for each in day if each != row and is_known[each] and debate[each] == debate[row]
            )
        for side in (day[:at][::-1], day[at + 1 :]) if debate[row] < 0 else ():
            near = [weights[each] / distance for distance, each in enumerate(side, 1) if is_known[each]]
            expected[row] += sum(near[:4])
    expected /= np.maximum(expected.sum(axis=1, keepdims=True), 1e-9)
    np.testing.assert_allclose(around(Seats(sitting, debate, place), weights, is_known), expected, atol=1e-9)


def test_scripts_and_spellings_meet_in_their_first_letters():
    spelt = spelt_alike(["ukraine", "ucraina", "украина", "photovoltaik", "fotovoltaico"])
    assert pc.utf8_slice_codeunits(spelt, 0, 6).to_pylist() == ["ucrain"] * 3 + ["fotovo"] * 2


def planted(speeches=1200, topics=4, seed=0):
    random = np.random.default_rng(seed)
    chances, themes = random.dirichlet([0.1] * 200, topics), random.integers(topics, size=speeches)
    return (
        sparse.csr_array(np.array([random.multinomial(12, chances[each]) for each in themes], np.float32)),
        themes,
        chances,
    )


def test_the_classifier_is_as_good_as_scikit_learns():
    X, themes, _ = planted()
    X = sparse.csr_array(X / 6)
    table, targets = padded_rows(np.zeros((200, 4), np.float32)), np.eye(4, dtype=np.float32)[themes]
    descend(X.indptr, X.indices, X.data, targets, np.tile(np.arange(1000), 3), np.zeros(4, np.float32), table)
    theirs = LogisticRegression(C=10).fit(X[:1000].toarray(), themes[:1000]).predict_proba(X[1000:].toarray())
    assert abs(softmax(X[1000:] @ table[:, :4], axis=1) - theirs).mean() < 0.01


def test_tokens_are_shared_out_as_numpy_would():
    X, _, chances = planted(30)
    priors = np.random.default_rng(0).random((30, 4)).astype(np.float32)
    tokens, of_words = padded_rows(np.ones((30, 4), np.float32)), padded_rows(np.zeros((200, 4), np.float32))
    share_out(X.indptr, X.indices, X.data, padded_rows(chances.T + 1e-6), padded_rows(priors), 3, tokens, of_words)
    expected = np.ones((30, 4))
    for _ in range(3):
        joint = ((expected + priors) ** 2 / (expected + priors + 0.5))[:, :, None] * (chances + 1e-6)
        shared = X.toarray()[:, None] * joint / joint.sum(axis=1, keepdims=True)
        expected = shared.sum(axis=2)
    np.testing.assert_allclose(tokens[:, :4], expected, rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(of_words[:, :4] * (chances.T + 1e-6), shared.sum(axis=0).T, rtol=1e-3, atol=1e-5)


def two_languages(is_alike, knows_debates=True):
    X, themes, _ = planted()
    is_main, weights = np.arange(len(themes)) % 2 == 0, np.eye(4, dtype=np.float32)[themes]
    words = pa.array([f"{prefix}{number:03d}" for prefix in ("a", "a" if is_alike else "b") for number in range(200)])
    X = sparse.hstack([X * is_main[:, None], X * ~is_main[:, None]], format="csr")
    counts = stemmed(X, words, pc.unique(pa.concat_arrays(beginnings(words))).drop_null())
    nearby, hidden = weights * np.float32(knows_debates), (np.arange(len(themes)) % 5 == 0) & knows_debates
    languages, known = np.where(is_main, "en", "fr"), weights * is_main[:, None]
    return Sample(counts, languages, is_main, known, nearby, hidden, hidden, np.full(len(themes), 12)), themes


def test_hidden_debates_teach_the_check_nothing():
    sample, _ = two_languages(is_alike=False)
    assert learn(sample, 0)[1].checks["fr"].agreement > 0.95
    sample.around[sample.is_hidden] = np.roll(sample.around[sample.is_hidden], 1, axis=1)
    assert learn(sample, 0)[1].checks["fr"].agreement < 0.05


def test_words_that_are_spelt_alike_need_no_debates():
    for is_alike, (low, high) in ((True, (0.95, 1)), (False, (0, 0.4))):
        sample, themes = two_languages(is_alike, knows_debates=False)
        others = ~sample.is_main
        weights = score(learn(sample, 0)[0], "fr", sample.counts[others], sample.around[others])
        assert low <= (weights.argmax(axis=1) == themes[others]).mean() <= high


def test_a_language_whose_words_fail_the_check_is_not_scored_by_them():
    main, weak, lost = Check(1000, 0.7, 0.1), Check(40, 0.2, 0.1), Check(400, 0.11, 0.1)
    verdicts = judge({"fr": Check(400, 0.5, 0.1), "mt": weak}, main)
    assert (verdicts.by_words, verdicts.are_misleading) == (["fr"], False)
    for verdicts in (judge({"fr": lost}, main), judge({"fr": lost}, lost)):
        assert (verdicts.by_words, verdicts.are_misleading) == ([], True)
