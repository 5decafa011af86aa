"""The whole pipeline against the simulated parliament's known truth."""

import numpy as np
import pytest
from hemicycle.demo import simulation as planted
from hemicycle.demo.themes import PARTIES, THEMES
from hemicycle.periods import period_of
from hemicycle.study.store.schemas import SCHEMAS
from sklearn.metrics import normalized_mutual_info_score
from small import topic_of

MODELS = pytest.mark.parametrize("model", ["nmf", "lda"])


def test_every_table_has_its_stated_columns(demo):
    assert len(demo.tables) == 24
    assert all(demo.arrow(name).column_names == SCHEMAS[name].names for name in demo.tables)


@MODELS
def test_every_theme_is_one_topic_and_only_procedure_is_flagged(demo, simulation, model):
    topics = demo.table("topics").query("model == @model")
    assert len({topic_of(demo, theme, model) for theme in THEMES}) == len(topics)
    assert topics[topics["procedural"]]["topic_id"].tolist() == [topic_of(demo, "procedure", model)]
    main = demo.table("speech_topics").query("model == @model and is_main").merge(simulation.speeches, validate="1:1")
    assert normalized_mutual_info_score(main["theme"], main["topic_id"]) > 0.9


def test_weights_and_shares_add_up(demo):
    weights = demo.table("speech_topics").groupby(["model", "speech_id"])[["weight", "is_main"]].sum()
    assert len(weights) == 2 * len(demo.table("speeches"))
    np.testing.assert_allclose(weights, 1)
    np.testing.assert_allclose(demo.table("topics").groupby("model")["share"].sum(), 1)
    np.testing.assert_allclose(demo.table("trends").groupby(["model", "period", "party"])["share"].sum(), 1)


@MODELS
def test_any_figure_leads_back_to_speeches_that_add_up_to_it(demo, model):
    for row in demo.table("trends").query("model == @model").sample(6, random_state=0).itertuples():
        speeches = demo.speeches(topic=row.topic_id, party=row.party, period=row.period)
        assert (speeches["topic_words"].sum(), speeches["is_main"].sum()) == (pytest.approx(row.words), row.speeches)


@MODELS
def test_each_party_leads_on_its_own_themes(demo, model):
    shares = demo.table("trends").query("party != '*'").groupby(["topic_id", "party"])["share"].mean()
    for party, themes in PARTIES.items():
        assert {shares[topic_of(demo, theme, model)].idxmax() for theme in themes} == {party}


def test_the_defector_changes_party_on_the_day(demo):
    own = demo.speeches(speaker="Member 1")
    assert own.groupby(own["date"].dt.date >= planted.DEFECTION)["party"].unique().map(list).tolist() == [
        ["Northern Party"],
        ["Southern Party"],
    ]


def test_the_birth_and_the_split_are_found_in_their_windows_and_nothing_else_is(demo):
    assert demo.table("lineage").drop(columns="similarity").to_numpy().tolist() == [
        [topic_of(demo, "nuclear"), "split", period_of(planted.SPLIT, "quarter"), topic_of(demo, "renewables")],
        [topic_of(demo, "privacy"), "birth", period_of(planted.BIRTH, "quarter"), None],
    ]
    before = demo.table("trends").query("party == '*' and period < '2022'").set_index("topic_id")
    assert not before.loc[topic_of(demo, "privacy"), "present"].any()


@MODELS
def test_the_shock_is_a_burst_in_which_all_parties_move(demo, model):
    (burst,) = demo.table("bursts")[lambda rows: rows["topic_id"] == topic_of(demo, "floods", model)].itertuples()
    assert (burst.period, burst.moved, burst.debates[0]) == (
        period_of(planted.SHOCK, "quarter"),
        "all",
        "Debate on floods",
    )


def test_each_term_has_a_network_with_the_planted_homophily(demo):
    networks, members = demo.table("networks"), demo.table("members")
    assert networks[["model", "term"]].to_numpy().tolist() == [["nmf", "1"], ["nmf", "2"], ["lda", "1"], ["lda", "2"]]
    assert (networks["p_value"] < 0.01).all()
    assert members["degree"].sum() == 2 * len(demo.table("edges")) == 2 * networks["edges"].sum()
    assert not demo.table("links")["topic_id"].isin(demo.table("topics").query("procedural")["topic_id"]).any()


def test_the_panel_has_its_zeros_and_adds_up(demo):
    panel = demo.table("panel").query("model == 'nmf'")
    assert len(panel) == 2 * 48 * len(THEMES)
    members = panel.groupby(["term", "speaker_id"])
    np.testing.assert_allclose(members[["speeches", "words"]].sum(), members[["all_speeches", "all_words"]].first())
