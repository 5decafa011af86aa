"""The `trends` stage: shares over time with their intervals, and word counts. It runs on the driver."""

from typing import Any

import pandas as pd

from hemicycle.analysis.trends import HOUSE, trends, word_counts
from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import Built, Work
from hemicycle.plan import MODEL_STAGES
from hemicycle.study.store.files import Writer
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.study import Study


def build(work: Work) -> Built:
    output = work.on_driver("trends", _write, work.study(), work.settings.trends.period, work.settings.trends.share_of)
    return Built([output], output.facts["summary"], {"share_of": work.settings.trends.share_of})


def _write(out: Writer, study: Study, period: str, share_of: str) -> dict[str, Any]:
    tallies = {model: study.tallies(model) for model in MODEL_STAGES}
    exposure = tallies["nmf"].exposure
    if exposure[period].isna().all():
        raise HemicycleError('trends.period = "year" needs dates, and the corpus has none.')
    table = pd.concat([trends(each, period, share_of) for each in tallies.values()])
    out.write("trends", as_table(table, SCHEMAS["trends"]))
    for name, counts in zip(("member_words", "party_words"), word_counts(exposure), strict=True):
        out.write(name, as_table(counts, SCHEMAS[name]))
    parties = len(set(table["party"]) - {HOUSE})
    summary = f"{table['period'].nunique()} periods, for the house" + (
        f" and {parties} parties" if parties else "; the corpus names no parties"
    )
    return {
        "summary": summary
        + ("" if exposure["speaker_id"].notna().any() else "; no intervals, since it names no speakers")
    }
