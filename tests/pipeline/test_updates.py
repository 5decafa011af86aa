import datetime as dt
import shutil

import hemicycle
import pandas as pd
import pytest
from hemicycle.cli.topics import topic_lines
from hemicycle.demo.simulation import BIRTH, TERMS, simulate
from small import QUICK, assert_same_tables, topic_of

SETTINGS = QUICK | {"windows.k": [10, 12], "dynamic.k": 12}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A study of the first term, and the second term's speeches, in which privacy is a new theme."""
    folder = tmp_path_factory.mktemp("first")
    speeches = simulate(seed=3, speeches_a_day=10).speeches
    pd.DataFrame(TERMS, columns=["term", "start", "end"]).to_csv(folder / "terms.csv")
    speeches[speeches["date"] < BIRTH].to_csv(folder / "early.csv")
    speeches[speeches["date"] >= BIRTH].to_csv(folder / "late.csv")
    return hemicycle.run(
        folder / "early.csv", folder / "study", settings=SETTINGS, terms=folder / "terms.csv", quiet=True
    ), folder


@pytest.fixture
def updated(first, tmp_path):
    shutil.copytree(first[0].store.root, tmp_path / "study")
    return hemicycle.update(tmp_path / "study", first[1] / "late.csv", quiet=True)


def test_an_update_leaves_old_ids_labels_and_rows_and_flags_the_new_theme(first, updated):
    before = first[0]
    for name in set(before.tables) - {"topics", "lifetimes", "languages"}:
        old, new = ({repr(row) for row in study.arrow(name).to_pylist()} for study in (before, updated))
        assert old <= new, name
    for name, column, untouched in [
        ("trends", "period", ["2020", "2021"]),
        ("links", "term", ["1"]),
        ("panel", "term", ["1"]),
    ]:
        assert updated.table(name)[column].isin(untouched).sum() == len(before.table(name))
    topics, columns = updated.table("topics"), ["topic_id", "label", "terms", "procedural"]
    assert (
        topics.query("update == 0")[columns].to_numpy().tolist() == before.table("topics")[columns].to_numpy().tolist()
    )
    assert topics.query("update == 1")["topic_id"].tolist() == [topic_of(updated, "privacy")] == ["D13"]
    assert "D13" not in set(updated.table("lineage")["topic_id"])  # nobody knows what it had before
    assert ["not measured" in line for line in topic_lines(updated, "D13")] == [False, True, True, False, False]


def test_the_same_files_again_change_nothing_and_run_keeps_the_history(first, updated, tmp_path):
    folder, both = updated.store.root, [first[1] / "early.csv", first[1] / "late.csv"]
    assert hemicycle.update(folder, both, quiet=True).manifest == updated.manifest
    assert (
        hemicycle.update(folder, shutil.copy(both[1], tmp_path / "copy.csv"), quiet=True).manifest == updated.manifest
    )
    again = hemicycle.run(both, folder, settings=SETTINGS, terms=first[1] / "terms.csv", quiet=True)
    assert again.manifest.stages == updated.manifest.stages


def test_derived_outputs_of_an_updated_study_are_rebuilt_the_same(updated, tmp_path):
    other = shutil.copytree(updated.store.root, tmp_path / "other")
    for kind in ("text", "windows", "weights", "tallies"):
        shutil.rmtree(f"{other}/data/{kind}")
    assert_same_tables(hemicycle.run(None, other, quiet=True), updated)


def test_a_damaged_model_of_an_updated_study_is_fitted_afresh_and_the_run_says_so(updated, tmp_path, capsys):
    shutil.rmtree(tmp_path / "study/data/lda-model")
    study = hemicycle.run(None, tmp_path / "study", until="trends")
    assert "What lda had fitted is damaged" in capsys.readouterr().err
    assert (study.models["lda"].updates, study.models["nmf"]) == (0, updated.models["nmf"])


def test_a_corrected_day_replaces_the_first_copy_and_touches_only_its_window(first, updated, tmp_path):
    day = pd.read_csv(first[1] / "late.csv").query("date == '2023-05-15'")
    day.assign(text=day["text"] + " Corrected.").to_csv(tmp_path / "a.csv")
    before, after = updated.table("trends"), hemicycle.update(updated.store.root, tmp_path / "a.csv", quiet=True)
    speeches = after.speeches(period="2023-05")
    assert (
        speeches[speeches["date"].dt.date == dt.date(2023, 5, 15)]["text"].str.endswith("Corrected.").tolist()
        == [True] * 10
    )
    assert after.text.used == updated.text.used
    pd.testing.assert_frame_equal(*(each.query("period < '2023'") for each in (before, after.table("trends"))))


def test_a_refit_is_a_fresh_fit_with_a_table_from_old_ids_to_new(first, updated, tmp_path):
    old = {theme: topic_of(updated, theme) for theme in ("health", "tax", "floods")}
    refit = hemicycle.update(updated.store.root, refit=True, quiet=True)
    new_ids = refit.table("topic_map").set_index("old_topic_id")["new_topic_id"]
    assert all(new_ids[topic] == topic_of(refit, theme) for theme, topic in old.items())
    fresh = hemicycle.run(first[1] / "*[ye].csv", tmp_path / "fresh", settings=SETTINGS, until="dynamic", quiet=True)
    pd.testing.assert_frame_equal(refit.table("window_topics"), fresh.table("window_topics"))


def test_an_update_with_only_unreadable_files_is_refused_and_changes_nothing(updated, tmp_path):
    (tmp_path / "bad.csv").write_text("date,text\nsoon,words\n")
    with pytest.raises(hemicycle.HemicycleError, match=r"bad\.csv: row 2"):
        hemicycle.update(updated.store.root, tmp_path / "bad.csv", quiet=True)
    assert hemicycle.load(updated.store.root).manifest == updated.manifest
