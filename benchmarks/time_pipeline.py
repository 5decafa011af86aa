"""The European Parliament from end to end on two cores, beside the plain script; then an update and the report.

With the argument `pages`, it leaves out the table and the plain script.
"""

import itertools
import shutil
import sys
import time

from harness import ROOT, WORK, european_table, measure, show, stage_seconds, unpacked
from playwright.sync_api import sync_playwright

LAST_SITTING = "CRE-7-2014-04-17"


def until_usable(page_file):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(offline=True).new_page()
        for view in ("overview", "topic", "networks"):
            page.goto("about:blank")
            start = time.perf_counter()
            page.goto(f"{page_file.as_uri()}#view={view}")
            page.wait_for_selector("body[data-ready=true]")
            yield view, page_file.stat().st_size / 1e6, time.perf_counter() - start


def table_runs():
    table = european_table()
    yield "Table to dynamic topics, the plain script", measure("python", ROOT / "benchmarks/plain_script.py", table)
    yield (
        "Table to dynamic topics, hemicycle",
        measure("hemicycle", "run", table, "--out", folder / "table", "--preset", "greene-cross", "--until", "dynamic"),
    )
    stages["Table"] = stage_seconds(folder / "table")


def page_runs():
    pages, record = unpacked("european-parliament"), folder / "record"
    record.mkdir(parents=True)
    for page in pages.iterdir():
        if not page.name.startswith(LAST_SITTING):
            (record / page.name).hardlink_to(page)
    yield "Pages to report, default settings", measure("hemicycle", "run", record, "--out", folder / "study")
    stages["Pages"] = stage_seconds(folder / "study")
    chained = "--out", folder / "chained", "--set", "dynamic.scoring=chained"
    yield "The same without the measuring pass", measure("hemicycle", "run", record, *chained)
    stages["Pages, chained"] = stage_seconds(folder / "chained")
    yield "Pages to report again, with nothing to do", measure("hemicycle", "run", record, "--out", folder / "study")
    yield "Update with one more sitting", measure("hemicycle", "update", folder / "study", pages / f"{LAST_SITTING}*")
    stages["Update"] = stage_seconds(folder / "study")


folder, stages = WORK / "pipeline", {}
shutil.rmtree(folder, ignore_errors=True)
runs = page_runs() if sys.argv[1:] == ["pages"] else itertools.chain(table_runs(), page_runs())
show(["Run", "Seconds", "All processes, GB"], ((name, *usage[:2]) for name, usage in runs))
show(
    ["Seconds in", *stages["Pages"]],
    ([name, *(each.get(stage, "") for stage in stages["Pages"])] for name, each in stages.items()),
)
show(["View", "Page, MB", "Seconds until drawn"], until_usable(folder / "study/report.html"))
