"""Fills the page's template with each figure's chart and rows, and with the lists that its script shows."""

import json
from pathlib import Path
from textwrap import shorten
from typing import Any

import jinja2
import pandas as pd
import vl_convert
from markupsafe import Markup

from hemicycle.languages import language_name
from hemicycle.reasons import REASONS
from hemicycle.report.figures import checks, networks, overview, people, topic  # noqa: F401  (registers them)
from hemicycle.report.figures.data import NO_PARTY, FigureData
from hemicycle.report.figures.figure import DAGGER, FIGURES
from hemicycle.report.methods import REFERENCES, methods
from hemicycle.study.results import NO_THEME
from hemicycle.study.store.schemas import SCHEMAS
from hemicycle.study.study import Study

_EXPOSE = "window.vegaEmbed = vegaEmbed;"
_EXCERPTS = 3  # for each topic and period
_MOST_EXCERPTS = 24_000  # about 10 MB
_PROBLEMS_SHOWN = 30


def render(study: Study) -> str:
    """The whole page, which needs no other file."""
    figure_data, tables = FigureData(study), study.tables
    data, figures = _lists(figure_data, tables), {}
    names: dict[object, str] = {}
    for name, figure in FIGURES.items():
        if figure.needs in tables:
            rows = names.setdefault(figure.rows, name)  # two figures may draw the same rows
            if rows == name:
                data[rows] = figure.rows(figure_data)
            if len(data[rows]):
                spec = figure.chart(figure_data).to_dict(validate=False)
                figures[name] = {"spec": spec, "keys": figure.keys, "rows": rows}
    parties = [party for party in figure_data.colours if party != NO_PARTY]
    whole = {
        "figures": figures,
        "study": study.name,
        "models": list(study.models),
        "periods": figure_data.periods,
        "parties": parties,
        "noTheme": NO_THEME,
    }
    problems = figure_data.table("problems")
    templates = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(
        loader=templates, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("report.html").render(
        title=study.settings.report.title or whole["study"],
        words=figure_data.words,
        models=list(study.models),
        dagger=DAGGER,
        doubtful=figure_data.topics.query("doubt != ''").reset_index().to_dict("records"),
        language_note=study.language_note,
        languages=_languages(figure_data) if study.language_note else [],
        input_notes=study.input_notes,
        input_doubts=study.input_doubts,
        party_doubts=study.party_doubts,
        label=study.manifest.label,
        figures={name: FIGURES[name] for name in figures},
        data={"study": _as_json(whole)} | {name: _as_json(_columns(rows)) for name, rows in data.items()},
        vega=Markup(vl_convert.javascript_bundle(_EXPOSE)),
        ingest=study.ingest,
        text=study.text,
        reasons=REASONS,
        windows=study.arrow("windows").to_pylist(),
        members=len(figure_data.members),
        parties=parties,
        problems=problems[problems["kind"] == "corrupt"].head(_PROBLEMS_SHOWN).to_dict("records"),
        doubts=problems["kind"].value_counts().to_dict(),
        unapplied=study.codebook.unapplied,
        summaries={name: record.summary for name, record in study.stages.items()},
        methods=methods(study),
        references=REFERENCES,
    )


def _lists(figure_data: FigureData, tables: list[str]) -> dict[str, pd.DataFrame]:
    topics, bursts = figure_data.topics.reset_index(), figure_data.named(figure_data.table("bursts"))
    events = figure_data.table("lineage") if "lineage" in tables else SCHEMAS["lineage"].empty_table().to_pandas()
    lists = {
        "topics": topics.assign(terms=topics["terms"].str.join(", ")).drop(columns="update"),
        "people": figure_data.members.sort_values("words", ascending=False).reset_index(),
        "excerpts": _excerpts(figure_data),
        "language_words": _language_words(figure_data) if "language_words" in tables else pd.DataFrame(),
        "bursts": bursts.assign(
            **{
                name: [glue.join(shorten(part, 70, placeholder=" …") for part in each) for each in bursts[name]]
                for name, glue in [("terms", ", "), ("debates", "; "), ("parties", ", ")]
            },
            rise=bursts["share"] - bursts["baseline"],
        ).sort_values("rise", ascending=False),
        "events": events.assign(other=events["other_topic_id"].map(figure_data.topics["name"])),
    }
    return lists | {
        name: figure_data.table(name) if name in tables else pd.DataFrame()
        for name in ("networks", "lifetimes", "robustness")
    }


def _languages(figure_data: FigureData) -> list[dict[str, Any]]:
    """The first model's rows."""
    rows = next(figure_data.study.batches("languages")).to_pylist()
    return [row | {"name": language_name(row["language"])} for row in rows]


def _language_words(figure_data: FigureData) -> pd.DataFrame:
    """A row for each topic and language, the most spoken first."""
    order = {row["language"]: place for place, row in enumerate(_languages(figure_data))}
    rows = figure_data.table("language_words").groupby(["topic_id", "language"])["word"].agg(", ".join).reset_index()
    rows = rows.sort_values("language", key=lambda codes: codes.map(order), kind="stable")
    return rows.assign(name=rows["language"].map(language_name))


def _excerpts(figure_data: FigureData) -> pd.DataFrame:
    """The clearest speeches for each topic and period; fewer of them where there are very many periods."""
    rows = figure_data.study.leading("speeches").sort_values("clarity", ascending=False, kind="stable")
    rows = rows.assign(period=rows[figure_data.study.settings.trends.period]).drop_duplicates(["topic_id", "speech_id"])
    rank = rows.groupby(["topic_id", "period"], dropna=False).cumcount()
    rows = rows[rank < max(1, min(_EXCERPTS, _MOST_EXCERPTS // (rank == 0).sum()))]
    rows = rows.assign(date=rows["date"].map(str, na_action="ignore"), debate=rows["debate"].str[:160])
    return rows[["topic_id", "period", "date", "speaker", "party", "debate", "source", "weight", "excerpt"]]


def _columns(rows: pd.DataFrame) -> dict[str, Any]:
    """By column, with each distinct string once and numbers to four places."""
    columns: dict[str, Any] = {}
    for name, values in rows.items():
        if values.dtype == object:
            codes, strings = pd.factorize(values)
            columns[str(name)] = {"values": codes.tolist(), "strings": strings.tolist()}
        else:
            columns[str(name)] = {"values": json.loads(values.to_json(orient="values", double_precision=4))}
    return columns


def _as_json(value: Any) -> Markup:
    """With no `<` left, nothing in it can end the script element that holds it."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"))
