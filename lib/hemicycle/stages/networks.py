"""The `networks` stage: for each model and term, the members' network, its communities and its homophily."""

from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.study.results import NetworksResult


@stage(
    "networks",
    needs=("tallies",),
    settings=("seed", "networks"),
    given=("procedural", "merges"),
    version=2,
    jars=lambda settings: ["graphframes"],
)
def networks(context: StageContext[NetworksResult]) -> NetworksResult:
    """GraphFrames projects all that are missing in one job, and a task for each then describes it."""
    from hemicycle.analysis.links import interests
    from hemicycle.tasks.networks import describe_network

    settings, seed, tallies = context.settings.networks, context.settings.seed, context.study.all_tallies
    found = [network for each in tallies for network in interests(each, settings)]
    if not found:
        has_speakers = tallies[0].exposure["speaker_id"].notna().any()
        cause = "no member spoke networks.min_words in a term" if has_speakers else "the corpus names no speakers"
        return NetworksResult(summary=f"skipped: {cause}", networks=[])

    tasks = [
        context.task("networks", describe_network, each, settings, seed, cost=len(each.members) ** 2) for each in found
    ]
    if missing := [number for number, task in enumerate(tasks) if task.find(context.store) is None]:
        links = [found[number].shares for number in missing]
        graphs = context.executor.project(links, propagate=settings.communities == "label_propagation")
        for number, graph in zip(missing, graphs, strict=True):
            tasks[number] = tasks[number].with_derived(graph)
    summary = f"{len(found)} networks of up to {max(len(each.members) for each in found):,} members"
    if not any(each.members["party"].notna().any() for each in found):
        summary += "; homophily skipped: the corpus names no parties"
    return NetworksResult(summary=summary, networks=context.distribute("Networks", tasks))
