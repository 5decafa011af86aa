"""One window's sweep over k = 10 to 25 on one core: hemicycle, scikit-learn and, if Rscript has it, RcppML."""

import json
import shutil
import subprocess
import sys
import warnings

import numpy as np
from harness import WORK, european_study, in_child, show, timed, window_tokens
from hemicycle.models.nmf.solver import fit_each_k
from hemicycle.text.tfidf import tfidf
from scipy import io
from sklearn.decomposition import NMF

KS = range(10, 26)
RCPPML = """suppressMessages({library(Matrix); library(RcppML)}); setRcppMLthreads(1)
A <- as(t(readMM(commandArgs(TRUE)[1])), "CsparseMatrix")
seconds <- system.time(fits <- lapply(10:25, function(k) nmf(A, k, seed = 1, verbose = FALSE)))[["elapsed"]]
cat(sprintf("[%f, %f]", seconds, mean(sapply(fits, function(f) norm(as.matrix(A) - f$w %*% (f$d * f$h), "F")))))"""


def compare(window):
    X, _ = tfidf(window_tokens(european_study())[window], 5)
    next(fit_each_k(X, [2], 0))  # loads the compiled kernels
    warnings.simplefilter("ignore")
    results = {
        "hemicycle": timed(lambda: np.mean([fit.error for fit in fit_each_k(X, KS, 0)]), 3),
        "scikit-learn": timed(
            lambda: np.mean([NMF(k, init="nndsvd", random_state=0).fit(X).reconstruction_err_ for k in KS])
        ),
    }
    if shutil.which("Rscript"):
        io.mmwrite(WORK / "window.mtx", X)
        results["RcppML"] = json.loads(subprocess.check_output(["Rscript", "-e", RCPPML, WORK / "window.mtx"]))
    return {"shape": X.shape, "results": results}


def rows():
    european_study()
    for window in ("2001-Q4", "2011-Q4"):
        found = in_child(__file__, window, cores=1)
        ours, reference = found["results"]["hemicycle"][0], found["results"]["scikit-learn"][1]
        for solver, (seconds, error) in found["results"].items():
            yield (
                "{}, {:,} × {:,}".format(window, *found["shape"]),
                solver,
                seconds,
                f"{seconds / ours:.1f}×",
                f"{error / reference - 1:+.3%}",
            )


if len(sys.argv) > 1:
    print(json.dumps(compare(sys.argv[1])))
else:
    show(["Window", "Solver", "Seconds", "Beside ours", "Mean error beside scikit-learn's"], rows())
