"""The `report` stage. The page is an output like any other, and the commit copies it to report.html."""

import pyarrow as pa

from hemicycle.keys import key_of
from hemicycle.layout import REPORT
from hemicycle.pipeline.stage import MODELS, StageContext, stage
from hemicycle.study.results import ReportResult


@stage(
    "report",
    needs=("ingest", "text", "vectors", MODELS, "tallies", "trends", "networks", "findings"),
    uses=("windows", "contest", "robustness", "regression"),
    settings=("seed", "speeches", "text", "trends", "networks", "report"),
    version=2,
    given=("events", "label", "name", "labels", "procedural", "merges", "unapplied"),
)
def report(context: StageContext[ReportResult]) -> ReportResult:
    """It shows whichever optional stages are current."""
    from hemicycle.report.page import render

    page = render(context.study).encode()
    table = pa.table({"html": pa.array([page], pa.large_binary())})
    tables = context.keep({"page": table}, use_dictionary=False, write_statistics=False)
    return ReportResult(summary=f"{REPORT}, {len(page) / 1e6:.1f} MB", tables=tables, page_digest=key_of(page))
