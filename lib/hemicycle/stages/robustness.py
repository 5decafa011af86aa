"""The `robustness` stage: do the topics and the homophily survive other seeds and settings?"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from hemicycle.keys import seed_of
from hemicycle.pipeline.stage import MODELS, StageContext, stage
from hemicycle.settings import setting_names
from hemicycle.study.results import ModelResult, TablesResult
from hemicycle.study.store.schemas import SCHEMAS, as_table

Context = StageContext[TablesResult]


@stage(
    "robustness",
    needs=(MODELS, "tallies", "networks"),
    settings=("seed", "robustness", "networks", "lda.documents"),
    given=("procedural", "merges"),
    optional=True,
)
def robustness(context: Context) -> TablesResult:
    """The refits are made beside the study, and leave its own topics as they are."""
    rows = [row for name, model in context.study.model_stages.items() for row in _recurrence(context, name, model)]
    tables = {"robustness": as_table(rows, SCHEMAS["robustness"])}
    if "networks" in context.study.tables:
        tables["homophily_checks"] = as_table(list(_homophily_checks(context)), SCHEMAS["homophily_checks"])
    summary = f"{sum(row[4] == 1 for row in rows)} of {len(rows)} topics came back in every refit"
    return TablesResult(summary=summary, tables=context.keep(tables))


def _recurrence(context: Context, stage_name: str, model: ModelResult) -> Iterator[tuple[Any, ...]]:
    """A topic comes back if a refit has one that the codebook would match it with."""
    from hemicycle.analysis.matching import match_topics

    def topics_of(fit: ModelResult) -> dict[str, list[Any]]:
        return context.store.read(fit.tables.path("topics")).to_pydict()

    settings, topics, k = context.settings, topics_of(model), f"{stage_name}.k"
    changes = [{"seed": settings.seed + 1 + number} for number in range(settings.robustness.seeds)]
    if k in setting_names():
        changes = [each | {k: model.k} for each in changes]
        changes += [{k: max(2, round(model.k * factor))} for factor in settings.robustness.k_factors]
    refits = [context.variant(stage_name, each).models[model.model] for each in changes]
    matches = [match_topics(topics["terms"], topics_of(refit)["terms"]) for refit in refits]
    for number, topic in enumerate(topics["topic_id"]):
        overlaps = [match[number][1] for match in matches if number in match]
        if topic not in context.study.codebook.merges:
            mean = np.mean(overlaps) if overlaps else None
            yield model.model, topic, len(changes), len(overlaps), len(overlaps) / len(changes), mean


def _homophily_checks(context: Context) -> Iterator[tuple[Any, ...]]:
    """Over the link threshold, the model, LDA's documents, and whether shares are pooled over the term."""
    from hemicycle.analysis.communities import adjacency_of
    from hemicycle.analysis.homophily import homophily
    from hemicycle.analysis.links import interests

    settings, study = context.settings, context.study
    models: list[tuple[str | None, Any]] = [
        (settings.lda.documents if each.model == "lda" else None, each) for each in study.all_tallies
    ]
    if "lda" in study.models:
        other = "speeches" if settings.lda.documents == "member-years" else "member-years"
        models.append((other, context.variant("tallies", {"lda.documents": other}).tallies("lda")))
    tests = settings.networks.rewirings, settings.networks.permutations
    for (documents, tallies), shares in itertools.product(models, ("term", "year")):
        networks = [
            (threshold, network)
            for threshold in settings.robustness.thresholds
            for network in interests(
                tallies, settings.networks.model_copy(update={"shares": shares, "threshold": threshold})
            )
        ]
        graphs = context.executor.project([network.shares for _, network in networks], components=False)
        for (threshold, network), graph in zip(networks, graphs, strict=True):
            adjacency, seed = (
                adjacency_of(len(network.members), graph.member_edges),
                seed_of(settings.seed, network.model, network.term),
            )
            found = homophily(adjacency, network.members["party"].tolist(), *tests, seed)
            topics = np.count_nonzero(network.shares) / len(network.members)
            yield network.model, documents, shares, threshold, network.term, topics, found.homophily, found.p_value
