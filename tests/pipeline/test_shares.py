"""Shares against the planted truth, what they are shares of, and the doubts that go with them."""

import json

import hemicycle
import numpy as np
import pandas as pd
import pytest
from hemicycle import figures
from hemicycle.cli import main
from hemicycle.demo.simulation import simulate
from hemicycle.demo.themes import THEMES
from hemicycle.report.methods import methods
from small import topic_of


def planted_and_found(study, simulation):
    """Each theme's share of the words in each window."""
    speeches = study.table("speeches").set_index("speech_id").loc[simulation.speeches["speech_id"]]
    words = speeches["n_words"].where(speeches["excluded"] == "", 0).to_numpy()
    planted = simulation.weights.mul(words, axis=0).groupby(speeches["window"].to_numpy()).sum()
    found = study.table("trends").query("party == '*'").pivot(index="period", columns="topic_id", values="share")
    found = found[[topic_of(study, theme) for theme in THEMES]].set_axis(list(THEMES), axis=1)
    return planted.div(planted.sum(axis=1), axis=0), found


@pytest.fixture(scope="module")
def by_default(tmp_path_factory):
    simulation = simulate(seed=7, speeches_a_day=16)
    table = simulation.speeches.drop(columns="theme")
    return hemicycle.run(table, tmp_path_factory.mktemp("default"), until="trends", quiet=True), simulation


def test_planted_shares_are_recovered_within_a_tenth_and_a_theme_has_none_before_its_birth(
    demo, simulation, by_default
):
    for planted, found in [planted_and_found(demo, simulation), planted_and_found(*by_default)]:
        np.testing.assert_allclose(found.mean(), planted.mean(), rtol=0.1)
        assert found["floods"].max() == pytest.approx(planted["floods"].max(), rel=0.1)
        assert found["privacy"][:"2021-Q4"].max() < 0.003
        assert found.notna().all(axis=None)


def test_setting_k_to_the_value_that_was_chosen_changes_nothing(by_default, tmp_path):
    study, simulation = by_default
    fits = study.table("model_selection").query("window == 'dynamic'")
    assert len(fits) > 1
    settings = {"dynamic.k": int(fits[fits["chosen"]]["k"].item())}
    again = hemicycle.run(
        simulation.speeches.drop(columns="theme"), tmp_path, settings=settings, until="dynamic", quiet=True
    )
    for name in ("topic_words", "speech_topics"):
        pd.testing.assert_frame_equal(again.table(name), study.table(name).query("model == 'nmf'"), check_exact=True)


def test_a_flag_moves_no_share(copy, demo):
    codebook = pd.read_csv(copy / "codebook.csv", dtype=str)
    codebook.assign(procedural=np.where(codebook["topic_id"] == topic_of(demo, "tax"), "yes", "no")).to_csv(
        copy / "codebook.csv", index=False
    )
    study = hemicycle.run(None, copy, until="trends", quiet=True)
    assert study.codebook.procedural == [topic_of(demo, "tax")]
    pd.testing.assert_frame_equal(study.table("trends"), demo.table("trends"))


def test_every_share_is_of_all_the_modelled_words(demo):
    trends, windows = demo.table("trends").query("party == '*'"), demo.table("windows").set_index("window")
    np.testing.assert_allclose(trends["share"], trends["words"] / trends["period"].map(windows["words"]))
    assert set(trends["topic_id"]) == set(demo.table("topics")["topic_id"])
    row = figures.party_emphasis(demo, model="nmf").to_dict()["datasets"]["rows"][0]
    own = demo.speeches(party=row["party"], topic=row["topic_id"])["topic_words"].sum()
    assert row["share"] == pytest.approx(own / demo.speeches(party=row["party"])["n_words"].sum())


def test_the_papers_rescaling_is_a_setting_and_the_captions_say_so(copy, demo):
    study = hemicycle.run(None, copy, settings={"trends.share_of": "themes"}, quiet=True)
    themes = demo.table("trends")[lambda rows: ~rows["topic_id"].isin(demo.codebook.procedural)]
    rescaled = themes["share"] / themes.groupby(["model", "period", "party"])["share"].transform("sum")
    np.testing.assert_allclose(study.table("trends")["share"], rescaled)
    for each, says_so in [(study, True), (demo, False)]:
        shown = figures.trend(each).to_json(), each.store.get("report.html").decode(), " ".join(methods(each))
        assert ["words on themes" in text for text in shown] == [says_so] * 3


def test_speeches_of_unknown_words_get_no_theme_in_an_update_and_old_weights_stay(copy, demo, simulation):
    late = simulation.speeches[-28:].assign(date="2024-01-15", speech_id=lambda rows: rows["speech_id"] + "x")
    vague = " ".join(f"The {one}{other}ness" for one in "bcdfgh" for other in "aeiou")
    late.iloc[:4, late.columns.get_loc("text")] = [f"{vague} {number}." for number in range(4)]
    late.iloc[:4, late.columns.get_loc("text")] += " A motion."
    study = hemicycle.update(copy, late[["speech_id", "date", "speaker", "text"]], until="trends", quiet=True)
    weights = study.table("speech_topics").query("model == 'nmf'")
    old = demo.table("speech_topics").query("model == 'nmf'")
    pd.testing.assert_frame_equal(weights[: len(old)], old)
    mains = weights[weights["is_main"] & weights["speech_id"].isin(late["speech_id"][:4])]["topic_id"]
    assert len(mains) == 4
    assert not mains.isin(old["topic_id"]).any()


def test_a_doubt_is_shown_wherever_the_topics_figures_are(copy, capsys):
    study = hemicycle.run(None, copy, settings={"lda.k": 6})
    topic = study.table("topics").query("doubt.str.startswith('mixed')").iloc[0]
    themes = {theme for theme, words in THEMES.items() if set(words) & set(topic["terms"])}
    assert len(themes) > 1
    assert topic["topic_id"] in capsys.readouterr().err.splitlines()[-1]
    for command in (["topics"], ["topics", topic["topic_id"]], ["status"]):
        with pytest.raises(SystemExit, match="0"):
            main([command[0], str(copy), *command[1:]])
        assert topic["doubt"] in capsys.readouterr().out
    assert topic["doubt"] in study.store.get("report.html").decode()
    for figure in (figures.trend, figures.party_trends, figures.leading_members):
        assert topic["doubt"] in " ".join(figure(study, topic_id=topic["topic_id"]).title.subtitle)
    assert f"{topic['topic_id']}†" in json.dumps(figures.topic_map(study, model="lda").to_dict(), ensure_ascii=False)
