"""The `report` stage. The page is an output like any other, and the commit copies it to report.html."""

from typing import Any

import pyarrow as pa

from hemicycle.layout import REPORT
from hemicycle.pipeline.stage import Built, Work
from hemicycle.report.page import render
from hemicycle.study.store.files import Writer
from hemicycle.study.study import Study


def build(work: Work) -> Built:
    output = work.on_driver("report", _write, work.study())
    return Built([output], f"{REPORT}, {output.facts['bytes'] / 1e6:.1f} MB")


def _write(out: Writer, study: Study) -> dict[str, Any]:
    page = render(study).encode()
    out.write(
        "page", pa.table({"html": pa.array([page], pa.large_binary())}), use_dictionary=False, write_statistics=False
    )
    return {"bytes": len(page)}
