"""The `findings` stage: lineage, bursts and the panel. It runs on the driver."""

from hemicycle.pipeline.stage import MODELS, StageContext, stage
from hemicycle.study.results import TablesResult


@stage(
    "findings",
    needs=(MODELS, "tallies", "trends"),
    settings=("trends.period",),
    given=("procedural", "merges"),
    version=2,
)
def findings(context: StageContext[TablesResult]) -> TablesResult:
    """Those of the three that the corpus and its models allow."""
    from hemicycle.tasks.findings import bursts_table, lineage_tables, panel_table

    tables = lineage_tables(context.study) | {"bursts": bursts_table(context.study)}
    if (panel := panel_table(context.study)) is not None:
        tables["panel"] = panel
    events = f", {len(tables['lineage']):,} births, splits, merges and ends" if "lineage" in tables else ""
    return TablesResult(summary=f"{len(tables['bursts']):,} bursts{events}", tables=context.keep(tables))
