"""The `regression` stage: one fit for each topic of the panel. It runs on the driver."""

import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.study.results import TablesResult
from hemicycle.study.store.schemas import SCHEMAS


@stage("regression", needs=("findings",), settings=("regression",), optional=True)
def regression(context: StageContext[TablesResult]) -> TablesResult:
    """A topic whose fit fails has no rows, and is named."""
    from hemicycle.analysis.regression import regress

    study, by = context.study, context.settings.regression.by
    if "panel" not in study.tables:
        raise HemicycleError("The regression needs speakers, and the corpus has none.")
    panel = study.table("panel")
    offered = ["party", "term", *panel.columns[len(SCHEMAS["panel"]) :]]
    if unknown := [name for name in by if name not in offered]:
        raise HemicycleError(f"regression.by names {unknown[0]!r}, but members' attributes are: {', '.join(offered)}.")
    rows, failed = [], []
    topics = panel.groupby(["model", "topic_id"], sort=False)
    with context.reporter.bar("Regression") as advance:
        for number, ((model, topic), cells) in enumerate(topics):
            found = regress(cells, by)
            rows += [row | {"model": model, "topic_id": topic} for row in found]
            failed += [] if found else [topic]
            advance(number / len(topics))
    summary = f"{len(topics) - len(failed)} topics by {', '.join(by)}"
    summary += f"; no estimate for {', '.join(failed)}" if failed else ""
    return TablesResult(
        summary=summary, tables=context.keep({"regression": pa.Table.from_pylist(rows, SCHEMAS["regression"])})
    )
