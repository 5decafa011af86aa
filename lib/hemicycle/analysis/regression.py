"""Greene and Cross's regression: a member's speeches on a topic, on their attributes."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

_FEWEST_MEMBERS = 5  # a level with fewer has no errors worth the name, and is left out
_Z = 1.959964


def regress(cells: pd.DataFrame, by: Sequence[str]) -> list[dict[str, Any]]:
    """Negative binomial (NB2), with all the member's speeches as exposure and errors clustered by member.

    `cells` is the panel's rows for one topic. A column of text is compared with its commonest value. A level in
    which nobody spoke on the topic has no finite estimate, and is left out. Nothing is returned if the fit fails.
    """
    from statsmodels.discrete.discrete_model import NegativeBinomial, Poisson

    cells = cells.dropna(subset=list(by))
    factors = [name for name in by if cells[name].dtype.kind not in "iuf"]
    cells = cells.astype(dict.fromkeys(factors, str))
    for name in factors:
        levels = cells.groupby(name)
        cells = cells[
            (levels["speaker_id"].transform("nunique") >= _FEWEST_MEMBERS) & (levels["speeches"].transform("sum") > 0)
        ]
    if not cells["speeches"].any():
        return []
    columns: dict[tuple[str, str | None, str | None], Any] = {("intercept", None, None): np.ones(len(cells))}
    for name in by:
        if name not in factors:
            columns[name, None, None] = cells[name] - cells[name].mean()
            continue
        reference, *others = cells[name].value_counts().sort_index().sort_values(ascending=False, kind="stable").index
        columns |= {(name, level, reference): cells[name] == level for level in sorted(others)}
    X = np.column_stack(list(columns.values())).astype(np.float64)
    scales = np.abs(X).max(axis=0)
    if np.linalg.matrix_rank(X) < X.shape[1]:
        return []
    options = {
        "maxiter": 300,
        "disp": False,
        "cov_type": "cluster",
        "cov_kwds": {"groups": pd.factorize(cells["speaker_id"])[0]},
    }
    for family in (
        NegativeBinomial,
        Poisson,
    ):  # with no overdispersion, the first tends to the second and never settles
        with warnings.catch_warnings(action="ignore"), suppress(np.linalg.LinAlgError, ValueError):
            fit = family(cells["speeches"].to_numpy(), X / scales, exposure=cells["all_speeches"].to_numpy()).fit(
                **options
            )
            if fit.mle_retvals["converged"] and np.isfinite(fit.bse[: len(scales)]).all():
                break
    else:
        return []
    return [
        dict(zip(("variable", "level", "reference"), name, strict=True))
        | {
            "coefficient": b,
            "se": se,
            "ratio": np.exp(b),
            "low": np.exp(b - _Z * se),
            "high": np.exp(b + _Z * se),
            "p_value": p,
        }
        for name, b, se, p in zip(
            columns, fit.params[: len(scales)] / scales, fit.bse[: len(scales)] / scales, fit.pvalues, strict=False
        )
    ]
