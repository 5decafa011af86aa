"""The `robustness` stage: do the topics and the homophily survive other seeds and settings?"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from hemicycle.analysis.communities import adjacency_of
from hemicycle.analysis.homophily import homophily
from hemicycle.analysis.links import interests
from hemicycle.analysis.matching import match_topics
from hemicycle.keys import seed_of
from hemicycle.pipeline.stage import Built, Work
from hemicycle.plan import MODEL_STAGES
from hemicycle.spark.graphs import project
from hemicycle.study.store.files import Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table


def build(work: Work) -> Built:
    output = work.on_driver("robustness", _write, work)
    return Built([output], f"{output.facts['always']} of {output.facts['topics']} topics came back in every refit")


def _write(out: Writer, work: Work) -> dict[str, Any]:
    rows = [row for model in MODEL_STAGES for row in _recurrence(work, model)]
    out.write("robustness", as_table(rows, SCHEMAS["robustness"]))
    if work.stages["networks"].outputs:
        out.write("homophily_checks", as_table(list(_homophily_checks(work)), SCHEMAS["homophily_checks"]))
    return {"topics": len(rows), "always": sum(row[4] == 1 for row in rows)}


def _recurrence(work: Work, model: str) -> Iterator[tuple[Any, ...]]:
    """A topic comes back if a refit has one that the codebook would match it with."""
    stage, settings = MODEL_STAGES[model], work.settings
    topics = work.read(stage, "topics").to_pydict()
    k = work.stages[stage].facts["k"]
    changes = [{"seed": settings.seed + 1 + number, f"{stage}.k": k} for number in range(settings.robustness.seeds)]
    changes += [{f"{stage}.k": max(2, round(k * factor))} for factor in settings.robustness.k_factors]
    matches = [
        match_topics(topics["terms"], work.variant(stage, each).stored_of(stage, "topics")["terms"].to_pylist())
        for each in changes
    ]
    for number, topic in enumerate(topics["topic_id"]):
        overlaps = [match[number][1] for match in matches if number in match]
        if topic not in work.study().codebook["merges"]:
            yield (
                model,
                topic,
                len(changes),
                len(overlaps),
                len(overlaps) / len(changes),
                np.mean(overlaps) if overlaps else None,
            )


def _homophily_checks(work: Work) -> Iterator[tuple[Any, ...]]:
    """Over the link threshold, the model, LDA's documents, and whether shares are pooled over the term."""
    settings, study = work.settings, work.study()
    other = "speeches" if settings.lda.documents == "member-years" else "member-years"
    models = [
        (None, study.tallies("nmf")),
        (settings.lda.documents, study.tallies("lda")),
        (other, work.variant("tallies", {"lda.documents": other}).tallies("lda")),
    ]
    for (documents, tallies), shares in itertools.product(models, ("term", "year")):
        networks = [
            (threshold, network)
            for threshold in settings.robustness.thresholds
            for network in interests(
                tallies, settings.networks.model_copy(update={"shares": shares, "threshold": threshold})
            )
        ]
        graphs = project(work.engine.graph_session(), [network.shares for _, network in networks], components=False)
        for (threshold, network), graph in zip(networks, graphs, strict=True):
            adjacency, parties = (
                adjacency_of(len(network.members), graph.member_edges),
                network.members["party"].tolist(),
            )
            tests = settings.networks.rewirings, settings.networks.permutations
            found = homophily(adjacency, parties, *tests, seed_of(settings.seed, network.model, network.term))
            topics = np.count_nonzero(network.shares) / len(network.members)
            yield network.model, documents, shares, threshold, network.term, topics, found.homophily, found.p_value
