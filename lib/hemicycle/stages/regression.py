"""The `regression` stage: one fit for each topic of the panel. It runs on the driver."""

from typing import Any

import pyarrow as pa

from hemicycle.analysis.regression import regress
from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import Built, Work
from hemicycle.study.store.files import Writer
from hemicycle.study.store.schemas import SCHEMAS


def build(work: Work) -> Built:
    output = work.on_driver("regression", _write, work)
    failed = output.facts["failed"]
    summary = f"{output.facts['fitted']} topics by {', '.join(work.settings.regression.by)}"
    return Built([output], summary + (f"; no estimate for {', '.join(failed)}" if failed else ""))


def _write(out: Writer, work: Work) -> dict[str, Any]:
    study, by = work.study(), work.settings.regression.by
    if "panel" not in study.tables:
        raise HemicycleError("The regression needs speakers, and the corpus has none.")
    panel = study.table("panel")
    offered = ["party", "term", *panel.columns[len(SCHEMAS["panel"]) :]]
    if unknown := [name for name in by if name not in offered]:
        raise HemicycleError(f"regression.by names {unknown[0]!r}, but members' attributes are: {', '.join(offered)}.")
    rows, failed = [], []
    topics = panel.groupby(["model", "topic_id"], sort=False)
    with work.engine.reporter.bar("Regression") as advance:
        for number, ((model, topic), cells) in enumerate(topics):
            found = regress(cells, by)
            rows += [row | {"model": model, "topic_id": topic} for row in found]
            failed += [] if found else [topic]
            advance(number / len(topics))
    out.write("regression", pa.Table.from_pylist(rows, SCHEMAS["regression"]))
    return {"fitted": len(topics) - len(failed), "failed": failed}
