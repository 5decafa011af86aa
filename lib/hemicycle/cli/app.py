"""The command line. Each command imports what it needs when it runs, so that `--help` and `status` are quick."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from hemicycle.terminal import printable

app = typer.Typer(
    help="Turn a parliament's official record into its agenda.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

StudyPath = Annotated[str, Argument(metavar="STUDY", help="The study's folder or URI.")]
Inputs = Annotated[list[str] | None, Argument(metavar="INPUT...", help="Files, folders, globs or archives.")]
Assignments = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting; may be repeated.")]
Roster = Annotated[list[str] | None, Option(metavar="FILE", help="Members' parties and attributes; may be repeated.")]
Terms = Annotated[str | None, Option(metavar="FILE", help="A table of term, start and end.")]
Events = Annotated[str | None, Option(metavar="FILE", help="A table of date and label, marked on trends.")]
Until = Annotated[str | None, Option(metavar="STAGE", help="Run this stage and only what it needs.")]
Master = Annotated[str | None, Option(metavar="URL", help="Spark's master; local[*] by default.")]
Model = Annotated[str | None, Option(metavar="NAME", help="Only this model's: nmf or lda.")]


class Source(StrEnum):
    """What `fetch` can download."""

    EUROPEAN_PARLIAMENT = "european-parliament"
    NEW_ZEALAND = "new-zealand"


@app.command()
def run(
    out: Annotated[str, Option(metavar="STUDY", help="The study's folder or URI.")],
    inputs: Inputs = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="greene-cross, curran or pedrosa.")] = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="Settings in TOML.")] = None,
    assignments: Assignments = None,
    format: Annotated[str | None, Option(metavar="NAME", help="The inputs' format, if it is not recognised.")] = None,
    roster: Roster = None,
    terms: Terms = None,
    events: Events = None,
    start: Annotated[
        str | None, Option("--from", metavar="DATE", help="The first day, month or year to model.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="DATE", help="The last.")] = None,
    until: Until = None,
    master: Master = None,
) -> None:
    """Read the record and run every stage that is missing or stale.

    With INPUT, the study comes to hold just those files, with just the settings and side tables given here.
    Without, it keeps all that it has, and whatever is given changes it.
    """
    from hemicycle import api

    settings = _settings(assignments) | ({"input.format": format} if format else {})
    beside: dict[str, Any] = {"roster": roster, "terms": terms, "events": events, "start": start, "end": end}
    _done(
        api.run(
            inputs or None, out, preset=preset, config=config, settings=settings, until=until, master=master, **beside
        )
    )


@app.command()
def update(
    study: StudyPath,
    inputs: Inputs = None,
    refit: Annotated[bool, Option("--refit", help="Fit everything afresh, and write the table topic_map.")] = False,
    roster: Roster = None,
    terms: Terms = None,
    events: Events = None,
    until: Until = None,
    master: Master = None,
) -> None:
    """Take in new and changed files, and score them on the topics that the study has.

    Without INPUT, look again in the places that the study was read from.
    """
    from hemicycle import api

    _done(
        api.update(
            study, inputs or None, refit=refit, roster=roster, terms=terms, events=events, until=until, master=master
        )
    )


@app.command()
def undo(study: StudyPath) -> None:
    """Go back to the state before the last change. Each call goes back one more."""
    from hemicycle import api

    _done(api.undo(study))


@app.command()
def status(study: StudyPath) -> None:
    """Show the inputs and stages, what was left out and why, and what is stale or damaged."""
    from hemicycle.cli.status import status_lines
    from hemicycle.study.study import load

    _print(status_lines(load(study)))


@app.command()
def topics(
    study: StudyPath,
    topic_id: Annotated[str | None, Argument(metavar="[TOPIC_ID]")] = None,
    model: Model = None,
    language: Annotated[str | None, Option(metavar="CODE", help="Show the words in this language, such as fr.")] = None,
) -> None:
    """List the topics, or follow one through its windows and languages."""
    from hemicycle.cli.topics import topic_lines, topics_lines
    from hemicycle.study.study import load

    _print(topic_lines(load(study), topic_id, language) if topic_id else topics_lines(load(study), model, language))


@app.command()
def speeches(
    study: StudyPath,
    topic: Annotated[str | None, Option(metavar="ID", help="With weight on this topic, the most first.")] = None,
    party: Annotated[str | None, Option(metavar="P")] = None,
    period: Annotated[str | None, Option(metavar="Q", help="2008, 2008-Q4, 2008-10, or a window.")] = None,
    speaker: Annotated[str | None, Option(metavar="S", help="An id, a name or part of one.")] = None,
    main: Annotated[bool, Option("--main", help="Only those whose main topic it is.")] = False,
    limit: Annotated[int | None, Option(metavar="N", min=1)] = None,
) -> None:
    """List the speeches behind a figure: to read on a terminal, and as CSV in a pipe or file."""
    from hemicycle.cli.speeches import speech_lines
    from hemicycle.study.exports import write_csv
    from hemicycle.study.study import load

    opened = load(study)
    if topic and (doubt := opened.topic(topic)["doubt"]):
        print(printable(f"This topic is in doubt. It is {doubt}."), file=sys.stderr)
    found = opened.speech_batches(topic, party, period, speaker, main, limit)
    if sys.stdout.isatty():
        _print(speech_lines(found))
    else:
        write_csv(found, sys.stdout.buffer)


@app.command()
def export(
    study: StudyPath,
    table: Annotated[str, Argument(metavar="TABLE")],
    format: Annotated[
        str | None, Option(metavar="csv|parquet|dta|graphml|gexf", help="By default, as --out ends, or CSV.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Standard output by default.")] = None,
    model: Model = None,
    term: Annotated[str | None, Option(metavar="T", help="Only this term's.")] = None,
) -> None:
    """Write one table, or a network as a graph."""
    from hemicycle.study.exports import export_table
    from hemicycle.study.store.schemas import SCHEMAS
    from hemicycle.study.study import load

    opened = load(study)
    export_table(opened, table, format, out, {"model": model and model.lower(), "term": term})
    for doubt in opened.party_doubts if "party" in SCHEMAS[table].names and table != "speeches" else ():
        print(printable(doubt), file=sys.stderr)
    if opened.doubts and "topic_id" in SCHEMAS[table].names:
        print(f"Topics in doubt: {', '.join(opened.doubts)}. The table topics says why.", file=sys.stderr)


@app.command()
def report(
    study: StudyPath,
    figures: Annotated[
        str | None, Option(metavar="svg|pdf|png", help="Also save every figure in STUDY/figures.")
    ] = None,
    assignments: Assignments = None,
    events: Events = None,
    master: Master = None,
) -> None:
    """Redraw the report, after an edit to the codebook."""
    from hemicycle import api

    done = api.run(None, study, settings=_settings(assignments), events=events, master=master)
    _done(done)
    if figures:
        from hemicycle.figures import save_all
        from hemicycle.progress import Reporter

        with Reporter().bar("Figures") as advance:
            _print(save_all(done, figures.lower(), advance=advance))


@app.command()
def contest(study: StudyPath, assignments: Assignments = None, master: Master = None) -> None:
    """Set NMF against LDA in every window, on the same tokens and k."""
    _add_stage("contest", study, _settings(assignments), master)


@app.command()
def robustness(study: StudyPath, assignments: Assignments = None, master: Master = None) -> None:
    """Refit under other seeds and settings, and see what comes back."""
    _add_stage("robustness", study, _settings(assignments), master)


@app.command()
def regress(
    study: StudyPath,
    by: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="party, term, or an attribute of members; may be repeated.")
    ] = None,
    master: Master = None,
) -> None:
    """Regress members' speeches on each topic on their attributes."""
    _add_stage("regression", study, {"regression.by": by} if by else {}, master)


@app.command()
def fetch(
    source: Source,
    out: Annotated[str, Option(metavar="FOLDER", help="A folder or URI to save in.")],
    start: Annotated[str | None, Option("--from", metavar="DATE", help="The first day, as 2024-01-31.")] = None,
    end: Annotated[str | None, Option("--to", metavar="DATE", help="The last day; today by default.")] = None,
    xml: Annotated[bool, Option("--xml", help="A day's XML in place of its pages.")] = False,
    url: Annotated[str | None, Option(metavar="URL", help="A mirror of the source.")] = None,
) -> None:
    """Download an official record. What is already there is not fetched again."""
    from hemicycle.progress import Reporter
    from hemicycle.sources.fetching import european_parliament, new_zealand

    with Reporter().bar("Fetching") as advance:
        if source is Source.NEW_ZEALAND:
            saved = new_zealand.fetch(out, url, advance)
        else:
            saved = european_parliament.fetch(out, start, end, xml, url, advance)
    _print(saved)


@app.command()
def demo(
    out: Annotated[str, Option(metavar="STUDY")] = "demo-study",
    seed: Annotated[int, Option(min=0)] = 1,
    until: Until = None,
    master: Master = None,
) -> None:
    """Simulate a parliament and run everything on it."""
    from hemicycle.cli.topics import topics_lines
    from hemicycle.demo.simulation import simulate
    from hemicycle.demo.study import run_simulation

    study = run_simulation(simulate(seed), out, until=until, master=master)
    if "dynamic" in study.stages:
        _print(topics_lines(study, "nmf"))
    _done(study)


@app.command()
def setup(sparknlp: Annotated[bool, Option("--sparknlp", help="Spark NLP's jars too.")] = False) -> None:
    """Fetch the jars and compile the kernels now, so that the first run need not. Prints the jars' paths."""
    from hemicycle.models.warm_up import compile_kernels
    from hemicycle.spark.jars import find_jars

    compile_kernels()
    _print([str(jar) for library in ["graphframes", *["sparknlp"] * sparknlp] for jar in find_jars(library)])


def _settings(assignments: list[str] | None) -> dict[str, Any]:
    from hemicycle.settings import parse_assignment

    return dict(map(parse_assignment, assignments or []))


def _add_stage(stage: str, study: str, settings: dict[str, Any], master: str | None) -> None:
    from hemicycle import api

    _done(api.run(None, study, settings=settings, also=[stage], master=master))


def _done(study: Any) -> None:
    from hemicycle.layout import REPORT

    _print([study.store.locate(REPORT) if "report" in study.stages else study.store.location])


def _print(lines: Any) -> None:
    for line in lines:
        print(printable(line))
