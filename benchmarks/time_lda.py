"""The time to reach tomotopy's log-likelihood after 100 sweeps, with the same fixed priors.

Every model is then scored alike on held-out speeches: their topics are inferred from half of each one's tokens, and
the perplexity is that of the other half. MALLET (if it is on PATH) and gensim run on New Zealand at K = 30.
"""

import json
import shutil
import subprocess
import sys

import hemicycle
import numpy as np
import pandas as pd
import tomotopy
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel, LdaMulticore
from harness import NEW_ZEALAND, WORK, european_study, in_child, show, timed, window_tokens
from hemicycle.models.lda import sampler as lda
from hemicycle.text.forms import joined
from hemicycle.text.tfidf import counts_of, frequent_words
from scipy import sparse

SWEEPS, ALPHA, BETA = 100, 0.1, 0.01


def documents(X):
    for row in range(X.shape[0]):
        own = slice(*X.indptr[row : row + 2])
        yield np.repeat(X.indices[own], X.data[own]).astype(str).tolist()


def with_tomotopy(X, k, cores):
    model = tomotopy.LDAModel(k=k, alpha=ALPHA, eta=BETA, seed=0)
    model.optim_interval = 0
    for words in documents(X):
        model.add_doc(words)
    seconds = timed(lambda: model.train(SWEEPS, workers=cores))[0]
    topics = np.zeros((k, X.shape[1]))
    topics[:, np.array(list(model.used_vocabs), int)] = [model.get_topic_word_dist(topic) for topic in range(k)]
    return seconds, model.ll_per_word, topics


def with_ours(X, k, cores, target):
    def run():
        sampler, sweeps = lda.sampler_of(X, k, 0, cores), 0
        sampler.alpha[:], sampler.beta = ALPHA, BETA
        while sweeps < SWEEPS // 2 or (sampler.log_likelihood() < target and sweeps < 10 * SWEEPS):
            sampler.sweep(5)
            sweeps += 5
        return sampler, sweeps

    lda.converge(lda.sampler_of(X[:9], k, 0), 1)  # loads the compiled kernels
    seconds, (sampler, sweeps) = timed(run)
    return seconds, sampler.log_likelihood(), sampler.model().word_chances(), sweeps


def with_mallet(X, k, cores):
    (WORK / "mallet.txt").write_text("".join(f"d x {' '.join(words)}\n" for words in documents(X)))

    def mallet(arguments):
        return subprocess.run(
            ["mallet", *arguments.split()], cwd=WORK, capture_output=True, text=True, check=True
        ).stderr

    mallet(r"import-file --input mallet.txt --output mallet.bin --keep-sequence --token-regex \d+")
    options = f"--num-topics {k} --alpha {ALPHA * k} --beta {BETA} --num-iterations {SWEEPS} --num-threads {cores}"
    seconds, log = timed(
        lambda: mallet(f"train-topics --input mallet.bin {options} --topic-word-weights-file mallet.tsv")
    )
    weights = pd.read_csv(WORK / "mallet.tsv", sep="\t", header=None).pivot(index=0, columns=1, values=2).to_numpy()
    return seconds, float(log.rpartition("LL/token:")[2].split()[0]), weights / weights.sum(axis=1, keepdims=True)


def with_gensim(X, k, cores):
    options = {
        "corpus": list(Sparse2Corpus(sparse.csc_matrix(X.T))),
        "num_topics": k,
        "alpha": ALPHA,
        "eta": BETA,
        "random_state": 0,
    }
    seconds, model = timed(lambda: LdaModel(**options) if cores == 1 else LdaMulticore(workers=cores, **options))
    return seconds, None, model.get_topics()


def perplexity(held_out, topics):
    seen = held_out.copy()
    seen.data = np.random.default_rng(0).binomial(seen.data, 0.5)
    unseen, shares = (held_out - seen).tocoo(), lda.topic_shares(seen, topics, np.full(len(topics), ALPHA))[0]
    mixes = shares * seen.sum(axis=1)[:, None] + ALPHA
    chances = np.einsum("ik,ki->i", (mixes / mixes.sum(axis=1, keepdims=True))[unseen.row], topics[:, unseen.col])
    return float(np.exp(-(unseen.data * np.log(chances)).sum() / unseen.data.sum()))


def compare(corpus, k, cores):
    X = sparse.csr_array(sparse.load_npz(WORK / f"{corpus}.npz"))
    is_held = np.arange(X.shape[0]) % 20 == 0
    words = frequent_words(X[~is_held], 5)
    training, held_out = X[~is_held][:, words], X[is_held][:, words]
    results = {"tomotopy": with_tomotopy(training, k, cores)}
    *ours, sweeps = with_ours(training, k, cores, results["tomotopy"][1])
    results[f"hemicycle, {sweeps} sweeps"] = ours
    if (corpus, k) == ("New Zealand", 30):
        results |= {"MALLET": with_mallet(training, k, cores)} if shutil.which("mallet") else {}
        results["gensim, one pass"] = with_gensim(training, k, cores)
    return [
        (name, seconds, f"{seconds / ours[0]:.1f}×", level and f"{level:.3f}", round(perplexity(held_out, topics)))
        for name, (seconds, level, topics) in results.items()
    ]


def rows():
    studies = {
        "New Zealand": hemicycle.run(NEW_ZEALAND, WORK / "new-zealand", until="text", quiet=True),
        "European Parliament": european_study(),
    }
    for corpus, study in studies.items():
        sparse.save_npz(
            WORK / f"{corpus}.npz", counts_of(joined(list(window_tokens(study).values()))), compressed=False
        )
        for k, cores in [(30, 1), (30, 2), (100, 1), (100, 2)]:
            yield from ((corpus, k, cores, *row) for row in in_child(__file__, corpus, k, cores, cores=cores))


if len(sys.argv) > 1:
    print(json.dumps(compare(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
else:
    show(["Corpus", "K", "Cores", "Sampler", "Seconds", "Beside ours", "Log-likelihood", "Perplexity"], rows())
