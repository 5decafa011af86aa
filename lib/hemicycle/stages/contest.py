"""The `contest` stage: NMF against LDA in each window, on the same tokens and k, beside random words."""

from dataclasses import dataclass

from hemicycle.keys import seed_of
from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.study.results import StageResult, VectorsResult
from hemicycle.study.store.files import Output
from hemicycle.study.store.tokens import Words


@dataclass(frozen=True, kw_only=True)
class ContestResult(StageResult):
    """Each window's rows of `contest`."""

    windows: list[Output[None]]


@stage(
    "contest",
    needs=("text", "vectors"),
    settings=("seed", "contest", "lda.max_sweeps", "lda.tolerance"),
    optional=True,
)
def contest(context: StageContext[ContestResult]) -> ContestResult:
    """It makes fits of its own, whichever models the study has."""
    from hemicycle.tasks.contest import compare_models

    vectors, settings = context.study.result("vectors", VectorsResult).vectors, context.settings
    how, tasks = (seed_of(settings.seed, "contest"), settings.lda.max_sweeps, settings.lda.tolerance), []
    for window, tokens in context.study.text.windows.items():
        if ks := sorted({k for k in settings.contest.k if k <= min(tokens.result.speeches, tokens.result.words)}):
            arguments = window, Words(tokens), vectors, ks, *how
            tasks.append(context.task("contest", compare_models, *arguments, cost=tokens.result.tokens))
    outputs = context.distribute("Contest", tasks)
    if not outputs:
        return ContestResult(summary="skipped: every window is too small for contest.k", windows=[])
    scores = context.store.read_table(outputs, "contest").to_pandas().pivot(index=["window", "k"], columns="model")
    wins = {name: (scores[name]["nmf"] > scores[name]["lda"]).mean() for name in ("tc_w2v", "npmi")}
    summary = f"NMF leads in {wins['tc_w2v']:.1%} of {len(scores)} pairs by TC-W2V, and in {wins['npmi']:.1%} by NPMI"
    return ContestResult(summary=summary, windows=outputs)
