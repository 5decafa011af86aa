"""The `trends` stage: shares over time with their intervals, and word counts. It runs on the driver."""

from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import StageContext, stage
from hemicycle.study.results import TrendsResult
from hemicycle.study.store.schemas import SCHEMAS, as_table


@stage("trends", needs=("tallies",), settings=("trends",), given=("procedural", "merges"))
def trends(context: StageContext[TrendsResult]) -> TrendsResult:
    """For the house and each party, under every model."""
    import pandas as pd

    from hemicycle.analysis.trends import HOUSE, word_counts
    from hemicycle.analysis.trends import trends as shares_over_time

    settings, tallies = context.settings.trends, context.study.all_tallies
    exposure = tallies[0].exposure
    if exposure[settings.period].isna().all():
        raise HemicycleError('trends.period = "year" needs dates, and the corpus has none.')
    table = pd.concat([shares_over_time(each, settings.period, settings.share_of) for each in tallies])
    frames = dict(zip(("trends", "member_words", "party_words"), (table, *word_counts(exposure)), strict=True))
    parties = len(set(table["party"]) - {HOUSE})
    summary = f"{table['period'].nunique()} periods, for the house"
    summary += f" and {parties} parties" if parties else "; the corpus names no parties"
    summary += "" if exposure["speaker_id"].notna().any() else "; no intervals, since it names no speakers"
    tables = context.keep({name: as_table(frame, SCHEMAS[name]) for name, frame in frames.items()})
    return TrendsResult(summary=summary, tables=tables, share_of=settings.share_of)
