"""The `text` stage: speeches into windows, and each window into tokens."""

import datetime as dt
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.periods import CALENDAR, natural_order, period_of, span_of
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task
from hemicycle.plan import STAGES
from hemicycle.reasons import REASONS
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import SCHEMAS, STORED_SPEECHES, as_table
from hemicycle.study.store.texts import read_texts
from hemicycle.tasks import tokens as text_tasks
from hemicycle.text import adapt
from hemicycle.text.forms import split_forms
from hemicycle.text.language import corpus_language

_LANGUAGE_SAMPLE = 200  # speeches
_GRACE = dt.timedelta(7)  # a record that starts or stops this near a window's edge still covers it
_FOR_TASKS = pa.schema(map(STORED_SPEECHES.field, ["speech_id", "n_words", "language", "text_file", "text_row"]))


def build(work: Work) -> Built:
    speeches = work.read("ingest", "speeches").to_pandas()
    speeches["language"] = speeches["language"].str.extract(r"^([A-Za-z]{2})(?:[-_]|$)")[0].str.lower()
    adapted = work.before.facts["adapted"] if work.before else _adapt(work, speeches[speeches["excluded"] == ""])
    if work.settings.text.nouns_only and work.settings.text.engine == "arrow" and adapted["text.language"] != "en":
        raise HemicycleError('text.nouns_only knows only English nouns. Other languages need text.engine = "sparknlp".')
    length = adapted["windows.length"]
    speeches["window"] = _windows_of(speeches, length)
    _exclude(speeches, speeches["window"].isna(), "no_date" if length in CALENDAR else f"no_{length}")
    _exclude(speeches, speeches["n_words"] < adapted["text.min_words"], "too_short")

    windows = _in_order(speeches)
    text = work.settings.text.model_copy(update={"language": adapted["text.language"], "min_words": None})
    tables = [as_table(rows, _FOR_TASKS) for rows in windows.values()]
    annotated = _annotated(work, windows, tables)
    speakers = speeches.dropna(subset="speaker").groupby("window")["speaker"].unique()
    tasks = []
    for (window, rows), table, annotations in zip(windows.items(), tables, annotated, strict=True):
        arguments = table, sorted(speakers.get(window, [])), text, work.settings.windows.min_speeches, annotations
        how = STAGES["text"].version, arguments[1], text.model_dump(), arguments[3], annotations and annotations.folder
        tasks.append(Task("tokens", key_of(_content(rows), how), text_tasks.tokenise, arguments, rows["n_words"].sum()))
    outputs = work.distribute("Tokens", tasks)

    places = np.concatenate([rows.index for rows in windows.values()] or [np.empty(0, int)])
    if outputs:
        speeches.loc[places, ["language", "excluded"]] = (
            work.store.read_table(outputs, "verdicts").to_pandas().to_numpy()
        )
    fitted = {window: output for window, output in zip(windows, outputs, strict=True) if output.facts["speeches"]}
    reasons = speeches["excluded"].value_counts().to_dict()
    used = reasons.pop("", 0)
    if not fitted:
        causes = [f"  {count:,}: {REASONS[reason]}" for reason, count in reasons.items()]
        raise HemicycleError("\n".join(["No speeches are left to model. Each was left out because:", *causes]))
    whole = work.on_driver("used", _write, speeches, fitted, length)
    folders = {window: output.folder for window, output in fitted.items()}
    summary = f"{used:,} speeches in {len(fitted)} windows ({length}), language {text.language}"
    facts = {"adapted": adapted, "windows": folders, "used": used, "excluded": reasons}
    return Built([*outputs, *filter(None, annotated), whole], summary, facts)


def _adapt(work: Work, speeches: pd.DataFrame) -> dict[str, Any]:
    text = work.settings.text
    min_words = adapt.min_words(speeches["n_words"]) if text.min_words is None else text.min_words
    speeches = speeches[speeches["n_words"] >= min_words]
    sample = as_table(speeches.nsmallest(_LANGUAGE_SAMPLE, "text_hash"), _FOR_TASKS)
    return {
        "text.min_words": min_words,
        "text.language": text.language or corpus_language(split_forms(read_texts(work.store, sample))),
        "windows.length": work.settings.windows.length or adapt.window_length(speeches),
    }


def _windows_of(speeches: pd.DataFrame, length: str) -> pd.Series:
    if length in CALENDAR:
        return speeches["date"].map({day: period_of(day, length) for day in speeches["date"].dropna().unique()})
    return pd.Series("all", speeches.index) if length == "none" else speeches[length]


def _exclude(speeches: pd.DataFrame, rows: pd.Series, reason: str) -> None:
    speeches.loc[rows & (speeches["excluded"] == ""), "excluded"] = reason


def _in_order(speeches: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each window's speeches, in an order that their files' order has no part in."""
    rows = speeches[speeches["excluded"] == ""].sort_values(["date", "text_hash", "speech_id"])
    windows = dict(list(rows.groupby("window")))
    first_days = {window: each["date"].iat[0] or dt.date.max for window, each in windows.items()}
    return {
        window: windows[window] for window in sorted(windows, key=lambda name: (first_days[name], natural_order(name)))
    }


def _content(rows: pd.DataFrame) -> str:
    return key_of(
        rows["speech_id"].tolist(), rows["text_hash"].to_numpy().tobytes(), rows["language"].fillna("").tolist()
    )


def _annotated(work: Work, windows: dict[str, pd.DataFrame], tables: list[pa.Table]) -> list[Output] | list[None]:
    if work.settings.text.engine == "arrow":
        return [None] * len(tables)
    from hemicycle.spark.sparknlp import annotate

    return annotate(work, [_content(rows) for rows in windows.values()], tables)


def _write(out: Writer, speeches: pd.DataFrame, fitted: dict[str, Output], length: str) -> None:
    out.write("speeches", as_table(speeches, STORED_SPEECHES))
    days = speeches["date"].dropna()
    first, last = days.min(), days.max()
    used = speeches[speeches["excluded"] == ""].groupby("window")
    rows = []
    for window, output in fitted.items():
        own = used.get_group(window)
        dates = own["date"].dropna()
        span = span_of(window) if length in CALENDAR else None
        start, end = span or ((dates.min(), dates.max()) if len(dates) else (None, None))
        partial = span is not None and (first - span[0] > _GRACE or span[1] - last > _GRACE)
        rows.append((window, start, end, partial, len(own), own["n_words"].sum(), output.facts["tokens"]))
    out.write("windows", as_table(rows, SCHEMAS["windows"]))
