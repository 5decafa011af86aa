"""A rerun does only what is stale, and always ends with the same tables."""

import os
import subprocess
import sys
from pathlib import Path

import hemicycle
import pandas as pd
import pytest
from hemicycle import HemicycleError
from hemicycle.cli.status import status_lines
from hemicycle.spark.executor import Engine
from small import assert_same_tables, topic_of


@pytest.fixture
def jobs(monkeypatch):
    """The kinds of task that went to Spark."""
    kinds, perform = [], Engine.perform

    def counted(engine, label, tasks):
        kinds.extend(task.kind for task in tasks)
        return perform(engine, label, tasks)

    monkeypatch.setattr(Engine, "perform", counted)
    return kinds


def again(folder, **options):
    return hemicycle.run(None, folder, quiet=True, **options)


def edit_codebook(folder, **columns):
    codebook = pd.read_csv(folder / "codebook.csv", dtype=str, index_col="topic_id")
    for column, entries in columns.items():
        for topic, value in entries.items():
            codebook.loc[topic, column] = value
    codebook.to_csv(folder / "codebook.csv")


def test_one_core_shuffled_rows_and_another_hash_seed_give_the_same_tables(run, speeches, tmp_path):
    for name, rows in [("a", speeches), ("b", speeches[::-1].sample(frac=1, random_state=0))]:
        (tmp_path / name).mkdir()
        rows.to_csv(tmp_path / name / "speeches.csv")
    run(tmp_path / "a/speeches.csv")
    command = [
        Path(sys.executable).with_name("hemicycle"),
        "run",
        "b/speeches.csv",
        "--out",
        "other",
        "--config",
        "study/settings.toml",
        "--master",
        "local[1]",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True, text=True, check=True
    )
    assert_same_tables(hemicycle.load(tmp_path / "study"), hemicycle.load(tmp_path / "other"))
    assert "WARN" not in done.stderr
    assert "WARN" in (tmp_path / "other/spark.log").read_text()


def test_with_nothing_to_do_spark_does_not_start(copy, monkeypatch):
    monkeypatch.delattr(Engine, "spark")
    number = hemicycle.load(copy).manifest.number
    assert again(copy).manifest.number == hemicycle.update(copy, quiet=True).manifest.number == number


def test_after_a_change_of_k_later_stages_are_named_as_stale_and_then_rebuilt(copy, jobs):
    study = again(copy, settings={"windows.k": 9}, until="windows")
    assert "dynamic    stale" in status_lines(study)
    assert not (copy / "report.html").exists()
    with pytest.raises(HemicycleError, match="stale"):
        study.table("trends")
    assert len(again(copy).table("window_topics")) == 16 * 9
    assert not {"turns", "tokens", "vectors"} & set(jobs)


def test_a_change_of_party_refits_nothing(copy, jobs):
    study = again(copy, settings={"parties.aliases": {"Northern Party": "Southern Party"}})
    assert "Northern Party" not in set(study.table("trends")["party"])
    assert set(jobs) == {"tallies", "networks"}


def test_an_interrupted_run_keeps_the_last_state_and_the_rerun_resumes(copy, demo, jobs, monkeypatch):
    perform = Engine.perform

    def interrupted(engine, label, tasks):
        perform(engine, label, tasks[:10])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Engine, "perform", interrupted)
        again(copy, settings={"windows.k": 9})
    assert_same_tables(hemicycle.load(copy), demo)
    again(copy, settings={"windows.k": 9}, until="windows")
    assert jobs == ["fits"] * 16


@pytest.mark.parametrize("kind", ["turns", "tokens", "lda-model", "trends"])
def test_status_names_a_damaged_output_and_the_next_run_rebuilds_it(copy, demo, kind):
    victim = next((copy / "data" / kind).glob("*/*.parquet"))
    data = victim.read_bytes()
    victim.write_bytes(data[:40] + bytes(20) + data[60:])
    assert any(str(victim.relative_to(copy)) in line for line in status_lines(hemicycle.load(copy)))
    assert_same_tables(again(copy), demo)


def test_a_study_of_a_dataframe_can_be_moved_and_read_again(run, speeches, tmp_path):
    run(speeches, until="ingest")
    moved = (tmp_path / "study").rename(tmp_path / "moved")
    study = again(moved, settings={"columns.debate": "party"}, until="ingest")
    assert study.table("speeches")["debate"].tolist() == speeches["party"].tolist()


def test_outputs_that_nothing_refers_to_go_but_the_previous_state_stays_readable(copy):
    first = hemicycle.load(copy)
    second = again(copy, settings={"trends.period": "year"})
    assert "2020-Q1" in set(first.table("trends")["period"])
    third = again(copy, settings={"report.title": "Third"})
    assert {
        str(path.relative_to(copy)) for path in copy.glob("data/*/*")
    } == second.manifest.folders() | third.manifest.folders()


def test_a_label_redoes_only_the_report(copy, monkeypatch):
    monkeypatch.delattr(Engine, "spark")
    before = hemicycle.load(copy)
    edit_codebook(copy, label={"D02": "Mine"})
    assert any("was edited" in line for line in status_lines(before))
    typed, after = (copy / "codebook.csv").read_bytes(), again(copy)
    assert [name for name in after.stages if after.stages[name] != before.stages[name]] == ["report"]
    assert after.table("topics").set_index("topic_id")["label"]["D02"] == "Mine"
    assert (copy / "codebook.csv").read_bytes() == typed


def test_merged_topics_add_their_shares_and_get_a_new_interval(copy, demo):
    one, other = topic_of(demo, "health"), topic_of(demo, "tax")
    edit_codebook(copy, merge_into={other: one})
    study = again(copy)
    parts = (
        demo.table("trends").query("topic_id in (@one, @other)").groupby(["period", "party"])[["share", "high"]].sum()
    )
    merged = study.table("trends").query("topic_id == @one").set_index(["period", "party"]).sort_index()
    pd.testing.assert_series_equal(merged["share"], parts["share"])
    assert (merged["high"] < parts["high"]).mean() > 0.9
    assert all(
        other not in set(study.table(name)["topic_id"])
        for name in ("topics", "speech_topics", "links", "panel", "window_topics")
    )
    assert not study.table("speech_topics").duplicated(["speech_id", "topic_id"]).any()


def test_labels_follow_their_words_through_another_seed_and_k(copy, demo):
    themes = ["health", "tax", "floods", "privacy"]
    edit_codebook(copy, label={topic_of(demo, theme, "lda"): theme for theme in themes})
    study = again(copy, settings={"seed": 5, "lda.k": 3}, until="trends")
    assert len(study.codebook["labels"]) + len(study.codebook["unapplied"]) == 4
    assert any("Unapplied" in line for line in status_lines(study))
    study = again(copy, settings={"lda.k": 13}, until="trends")
    assert study.codebook["labels"] == {topic_of(study, theme, "lda"): theme for theme in themes}
