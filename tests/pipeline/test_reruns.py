"""A rerun does only what is stale, and always ends with the same tables."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import hemicycle
import pandas as pd
import pytest
from hemicycle import HemicycleError
from hemicycle.cli.status import status_lines
from hemicycle.folder import Folder
from hemicycle.settings import parse_assignment
from hemicycle.spark.executor import Executor
from small import assert_same_tables, edit_codebook, topic_of


def again(folder, **options):
    return hemicycle.run(None, folder, quiet=True, **options)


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


def test_a_run_with_nothing_to_do_starts_no_spark_and_reads_no_table(copy, monkeypatch, capsys, built):
    number, read, get = hemicycle.load(copy).manifest.number, [], Folder.get
    monkeypatch.delattr(Executor, "map")
    monkeypatch.setattr(Folder, "get", lambda folder, path: read.append(path) or get(folder, path))
    assert hemicycle.run(None, copy).manifest.number == hemicycle.update(copy).manifest.number == number
    assert capsys.readouterr().err == "Nothing to do.\n" * 2
    assert built == [path for path in read if path.startswith("data/")] == []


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
    counted = Executor.map

    def interrupted(executor, label, function, tasks, costs):
        counted(executor, label, function, tasks[:10], costs)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Executor, "map", interrupted)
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


def test_status_finds_what_has_rotted_unseen_and_says_how_to_mend_it(copy, demo):
    victim = next(copy.glob("data/trends/*/trends.parquet"))
    data, times = victim.read_bytes(), victim.stat()
    victim.write_bytes(data[:400] + bytes(20) + data[420:])
    os.utime(victim, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert any("trends.parquet is damaged or missing; delete it" in line for line in status_lines(again(copy)))
    victim.unlink()
    assert_same_tables(again(copy), demo)


def test_a_copied_studys_report_takes_the_new_folders_name(copy, built):
    study = again(shutil.copytree(copy, copy.with_name("second")))
    assert '"study":"second"' in study.store.get("report.html").decode()
    assert (built, study.manifest.undo) == (["report"], None)


def test_an_empty_table_of_aliases_clears_them(copy, demo):
    again(copy, settings={"parties.aliases": {"Northern Party": "Southern Party"}}, until="ingest")
    study = again(copy, settings=dict([parse_assignment("parties.aliases={}")]), until="text")
    pd.testing.assert_frame_equal(study.table("speeches"), demo.table("speeches"))


def test_a_study_of_a_dataframe_can_be_moved_and_read_again(run, speeches, tmp_path):
    run(speeches, until="ingest")
    moved = (tmp_path / "study").rename(tmp_path / "moved")
    study = again(moved, settings={"columns.debate": "party"}, until="ingest")
    assert study.table("speeches")["debate"].tolist() == speeches["party"].tolist()


def test_outputs_that_nothing_refers_to_go_but_the_previous_state_stays_readable(copy):
    first = hemicycle.load(copy)
    second = again(copy, settings={"trends.period": "year", "undo_steps": 0})
    assert "2020-Q1" in set(first.table("trends")["period"])
    third = again(copy, settings={"report.title": "Third"})
    assert {
        str(path.relative_to(copy)) for path in copy.glob("data/*/*")
    } == second.manifest.folders() | third.manifest.folders()
    with pytest.raises(HemicycleError, match="has changed since this Study was loaded"):
        first.table("trends")


def test_a_label_redoes_only_the_report(copy, monkeypatch):
    monkeypatch.delattr(Executor, "map")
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
    assert len(study.codebook.labels) + len(study.codebook.unapplied) == 4
    assert any("Unapplied" in line for line in status_lines(study))
    study = again(copy, settings={"lda.k": 13}, until="trends")
    assert study.codebook.labels == {topic_of(study, theme, "lda"): theme for theme in themes}
