"""The settings and stages that a default run does not use."""

import shutil

import hemicycle
import pandas as pd
import pytest
from hemicycle.demo.themes import THEMES
from small import assert_same_tables, topic_of


def test_mllib_gives_the_same_schemas_and_finds_themes(run, speeches, demo, spark):
    study = run(speeches, settings={"lda.engine": "mllib", "lda.max_sweeps": 15}, until="lda")
    assert all(
        study.arrow(name).schema == demo.arrow(name).schema for name in ("topics", "topic_words", "speech_topics")
    )
    pure = [any(set(terms[:5]) <= set(words) for words in THEMES.values()) for terms in study.table("topics")["terms"]]
    assert sum(pure) >= 6


def test_curran_fits_member_years_and_still_scores_each_speech(run, speeches, spark):
    study = run(
        speeches, preset="curran", settings={"networks.min_words": 0, "networks.communities": "label_propagation"}
    )
    used = study.speeches()
    assert used["n_words"].min() == 151
    assert study.models["lda"].fitted["result"]["documents"] == len(used.groupby(["speaker_id", used["date"].dt.year]))
    assert study.table("speech_topics").query("model == 'lda' and is_main")["speech_id"].nunique() == len(used)


def test_meeting_the_threshold_in_any_year_gives_more_links(copy, demo):
    study = hemicycle.run(None, copy, settings={"networks.shares": "year"}, until="networks", quiet=True)
    pooled, yearly = (set(each.table("links").drop(columns="share").itertuples(index=False)) for each in (demo, study))
    assert pooled < yearly


def test_pedrosa_is_one_static_model(speeches, tmp_path):
    study = hemicycle.run(speeches, tmp_path, preset="pedrosa", until="dynamic", quiet=True)
    assert study.table("window_topics")["terms"].tolist() == study.table("topics")["terms"].tolist()


@pytest.mark.parametrize(("model", "skipped"), [("nmf", {"lda"}), ("lda", {"windows", "dynamic"})])
def test_a_model_can_be_left_out_and_the_other_gives_the_same_figures(copy, demo, jobs, model, skipped):
    study = hemicycle.run(None, copy, settings={"models": model.upper()}, quiet=True)
    assert set(demo.stages) - set(study.stages) == skipped
    for name in ("topics", "speech_topics", "trends", "networks", "bursts", "panel"):
        expected = demo.table(name).query("model == @model").reset_index(drop=True)
        pd.testing.assert_frame_equal(study.table(name), expected)
    assert ("lineage" in study.tables) == (model == "nmf")
    assert_same_tables(hemicycle.run(None, copy, settings={"models": ["nmf", "lda"]}, quiet=True), demo)
    assert set(jobs) <= {"tallies", "networks"}


def test_a_model_that_is_left_out_is_never_fitted(run, speeches, built):
    run(speeches, settings={"models": ["nmf"]}, until="trends")
    assert built == ["ingest", "text", "vectors", "windows", "dynamic", "tallies", "trends"]


@pytest.fixture(scope="module")
def checked(demo, simulation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checked")
    shutil.copytree(demo.store.root, folder / "study")
    simulation.roster.assign(bench=["front", "back"] * 24 + ["back"], age=range(30, 79)).to_csv(
        folder / "roster.csv", index=False
    )
    settings = {
        "contest.k": [13],
        "robustness.seeds": 1,
        "robustness.k_factors": [0.5],
        "regression.by": ["party", "age"],
    }
    return hemicycle.run(
        None,
        folder / "study",
        settings=settings,
        roster=folder / "roster.csv",
        also=["contest", "robustness", "regression"],
        quiet=True,
    )


def test_both_models_beat_random_words_in_the_contest(checked):
    scores = checked.table("contest").pivot(index="window", columns="model", values=["tc_w2v", "npmi"])
    assert len(scores) == 16
    assert all(
        (scores[measure][model] > scores[measure]["random"] + 0.2).all()
        for measure in ("tc_w2v", "npmi")
        for model in ("nmf", "lda")
    )


def test_planted_topics_come_back_under_another_seed_but_not_all_under_half_the_k(checked, demo):
    found = checked.table("robustness").query("model == 'nmf'")["found"]
    assert (found.min(), found.max()) == (1, 2)
    pd.testing.assert_frame_equal(checked.table("topics"), demo.table("topics"))


def test_a_plain_run_rebuilds_a_damaged_optional_stage(checked, tmp_path):
    folder = shutil.copytree(checked.store.root, tmp_path / "study")
    next(folder.glob("data/regression/*/*.parquet")).unlink()
    pd.testing.assert_frame_equal(
        hemicycle.run(None, folder, quiet=True).table("regression"), checked.table("regression")
    )


def test_the_homophily_checks_include_the_studys_own(checked):
    checks = checked.table("homophily_checks")
    own = checks.query("shares == 'term' and threshold == 2 and documents != 'member-years'")
    assert len(checks) == 3 * 2 * 3 * 2
    assert own["homophily"].tolist() == checked.table("networks")["homophily"].tolist()


def test_the_panel_carries_the_rosters_columns_and_the_regression_finds_the_planted_party(checked):
    assert checked.table("panel").query("speaker == 'Member 2'")[["bench", "age"]].iloc[0].tolist() == ["front", 32]
    rows = checked.table("regression").query("variable == 'party'")
    farming = rows[rows["topic_id"] == topic_of(checked, "farming")].set_index("level")
    assert farming["low"]["Western Party"] > 1.5
    assert all(
        name in checked.store.get("report.html").decode() for name in ("NMF against LDA", "Who speaks on it more")
    )
