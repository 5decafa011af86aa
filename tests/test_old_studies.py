"""Stored studies of every format open whole, and go on without their inputs. tests/studies has them.

Those of format 1 were made by that release: one from a dataframe, and two from a folder, with two updates each. In
`format-1-updated`, 2020.csv was then cut to 30 rows with respelt names, and taken in as a third.
"""

import json
import zipfile
from pathlib import Path

import hemicycle
import pandas as pd
import pytest
from hemicycle import figures
from hemicycle.cli.status import status_lines
from hemicycle.demo.simulation import simulate
from hemicycle.study.store.manifest import FORMAT
from hemicycle.study.store.schemas import ATTRIBUTES, SCHEMAS
from small import assert_same_tables

STUDIES = Path(__file__).parent / "studies"
LABEL = "A label from the codebook"


@pytest.fixture(scope="module")
def record():
    return simulate(members=8, speeches_a_day=1).speeches[["speech_id", "date", "speaker", "debate", "text"]]


@pytest.fixture
def stored(tmp_path):
    def stored(name, folder="study"):
        zipfile.ZipFile(STUDIES / f"{name}.zip").extractall(tmp_path / folder)
        return hemicycle.load(tmp_path / folder)

    return stored


@pytest.mark.parametrize("name", sorted(path.stem for path in STUDIES.glob("*.zip")))
def test_it_opens_whole_takes_an_update_and_goes_back(name, stored, speeches):
    study, rows = stored(name), json.loads((STUDIES / f"{name}.json").read_text())
    assert {table: len(study.table(table)) for table in study.tables} == rows
    assert all(set(SCHEMAS[table].names) - set(ATTRIBUTES.names) <= set(study.table(table)) for table in rows)
    assert study.table("topics").set_index("topic_id")["label"]["D01"] == LABEL
    assert not any("damaged" in line or "stale" in line for line in status_lines(study))

    updated = hemicycle.update(study.store.root, speeches[-40:].drop(columns="speech_id"), quiet=True)
    assert (updated.manifest.format, len(updated.table("speeches"))) == (FORMAT, rows["speeches"] + 40)
    # In this one the labelled topic was procedure, which has no topic of its own once NMF is fitted anew.
    label = "Another label" if name == "format-1-updated" else LABEL
    labelled = (each.table("topics").set_index("label")["terms"][label] for each in (study, updated))
    assert len(set.intersection(*map(set, labelled))) >= 4
    assert [entry.startswith(LABEL) for entry in updated.codebook.unapplied] == [True] * (label != LABEL)
    assert_same_tables(hemicycle.undo(study.store.root, quiet=True), stored(name, "untouched"))


def test_format_1_keeps_its_numbers_until_it_is_run(stored, tmp_path, capsys):
    old = stored("format-1")
    trends = pd.read_parquet(next(tmp_path.glob("study/data/trends/*/trends.parquet")))
    pd.testing.assert_frame_equal(old.table("trends"), trends)
    assert "words on themes" in figures.trend(old).to_json()
    assert set(old.table("topics")["doubt"]) == {""}

    new = hemicycle.run(None, tmp_path / "study")
    assert "NMF topics in a way that is gone, so they are fitted anew" in capsys.readouterr().err
    assert (old.manifest.format, new.settings.dynamic.scoring) == (1, "measured")
    assert "words on themes" not in figures.trend(new).to_json()


@pytest.mark.parametrize(("name", "kept"), [("format-1-chained", ["nmf", "lda"]), ("format-1-updated", ["lda"])])
def test_format_1s_models_go_on_through_a_further_update(name, kept, stored, record, capsys):
    old = stored(name)
    before = {table: old.table(table) for table in ("speeches", "speech_topics", "topics")}
    new = hemicycle.update(old.store.root, record[126:])
    pd.testing.assert_frame_equal(
        new.table("speeches")[: old.ingest.turns][before["speeches"].columns], before["speeches"]
    )
    first, second = (rows[rows["model"].isin(kept)] for rows in (before["topics"], new.table("topics")))
    assert (
        first[["topic_id", "terms"]].to_numpy().tolist()
        == second[["topic_id", "terms"]][second["update"] <= old.text.updates].to_numpy().tolist()
        != []
    )
    # The speeches are scored again, on tokens of which a few are now spelt otherwise.
    mains = [
        rows[rows["model"].isin(kept) & rows["is_main"]]
        for rows in (before["speech_topics"], new.table("speech_topics"))
    ]
    assert len(mains[0].merge(mains[1], on=["speech_id", "topic_id"])) >= 0.9 * len(mains[0])
    assert "made anew" in capsys.readouterr().err
    assert (new.models["lda"].updates, len(new.side_table("events"))) == (
        old.text.updates + 1,
        len(old.side_table("events")),
    )


def test_format_1s_earlier_versions_of_a_file_stay_until_that_file_is_seen_again(stored, record, tmp_path):
    folder = stored("format-1-updated").store.root
    assert hemicycle.run(None, folder, until="text", quiet=True).ingest.turns == 126 + 30
    (tmp_path / "in").mkdir()
    respelt = record[:30].assign(speaker=record["speaker"][:30].str.upper())
    respelt.to_csv(tmp_path / "in/2020.csv", index=False)
    assert hemicycle.update(folder, tmp_path / "in", until="text", quiet=True).ingest.turns == 126 - 6


def test_format_1s_files_are_known_again_where_they_now_are(stored, record, tmp_path):
    study = stored("format-1-chained")
    (folder := tmp_path / "in").mkdir()
    for year, start in [(2020, 0), (2021, 36), (2022, 72)]:
        record[start : start + 36].to_csv(folder / f"{year}.csv", index=False)
    simulate(members=8).events.rename(columns={"label": "text"}).to_csv(folder / "events.csv", index=False)
    assert hemicycle.update(study.store.root, folder, until="text", quiet=True).ingest.turns == 126
    record[36:60].to_csv(folder / "2021.csv", index=False)
    assert hemicycle.update(study.store.root, until="text", quiet=True).ingest.turns == 114


def test_format_1s_stray_files_are_known_as_such(tmp_path):
    """Or else an edit to the notes would stop its next update, as a file of speeches that can no longer be read."""
    zipfile.ZipFile(STUDIES / "ingested/format-1-notes.zip").extractall(tmp_path)
    study = hemicycle.load(tmp_path)
    names = {file.key: file.held.name for file in study.manifest.inputs.files}
    assert {names[key]: failure.kind for key, failure in study.ingest.failures.items()} == {"in/notes.md": "skipped"}
