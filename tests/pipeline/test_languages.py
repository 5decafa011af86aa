import datetime as dt
import shutil

import hemicycle
import numpy as np
import pandas as pd
import pytest
from bilingual import bilingual, cipher, speaks_french, translated
from hemicycle import HemicycleError
from hemicycle.cli.status import status_lines
from hemicycle.cli.topics import topic_lines, topics_lines
from hemicycle.demo.themes import THEMES
from small import QUICK, TINY, edit_codebook, topic_of

SETTINGS = QUICK | {"dynamic.k": 16, "windows.k": [12, 14], "lda.k": 16, "lda.max_sweeps": 200}


@pytest.fixture(scope="module")
def record(simulation):
    return simulation.speeches.drop(columns=["theme", "sentences"])


@pytest.fixture(scope="module")
def study(record, tmp_path_factory):
    return hemicycle.run(bilingual(record), tmp_path_factory.mktemp("two") / "study", settings=SETTINGS, quiet=True)


@pytest.fixture(scope="module")
def twin(record, tmp_path_factory):
    return hemicycle.run(
        record, tmp_path_factory.mktemp("one") / "study", settings=SETTINGS, until="trends", quiet=True
    )


def trends_by_theme(study, model):
    """Of the planted themes that have one topic to themselves."""
    topics, trends = (
        study.table(name).query("model == @model", local_dict={"model": model}) for name in ("topics", "trends")
    )
    themes = {
        theme: topics["topic_id"][[len(set(each) & set(words)) >= 6 for each in topics["terms"]]]
        for theme, words in THEMES.items()
    }
    trends["theme"] = trends["topic_id"].map({ids.item(): theme for theme, ids in themes.items() if len(ids) == 1})
    return trends.dropna(subset=["theme", "low"]).set_index(["theme", "period", "party"])


def assert_same_trends(study, twin, model, within):
    both = trends_by_theme(study, model).join(trends_by_theme(twin, model), how="inner", rsuffix="_twin")
    both = both[both["share_twin"] > 0.01]
    assert both.index.get_level_values("theme").nunique() >= 9
    for rows in (both, both.xs("Western Party", level="party")):
        assert rows["share"].between(rows["low_twin"], rows["high_twin"]).mean() >= within


@pytest.mark.parametrize("model", ["nmf", "lda"])
def test_a_bilingual_parliament_has_the_trends_of_its_one_language_twin(study, twin, model):
    assert_same_trends(study, twin, model, within=0.95)


@pytest.mark.parametrize("titles", ["none", "translated"])
def test_without_shared_titles_it_learns_from_neighbours_in_the_sitting(run, record, twin, titles):
    in_order = bilingual(record).sort_values(["date", "debate"], kind="stable").drop(columns="speech_id")
    debate = in_order["debate"].mask(speaks_french(in_order), in_order["debate"].map(cipher))
    table = in_order.drop(columns="debate") if titles == "none" else in_order.assign(debate=debate)
    study = run(table, settings=SETTINGS | {"models": ["nmf"]}, until="trends")
    assert_same_trends(study, twin, "nmf", within=0.9)


def test_every_speech_is_in_every_table(study, record):
    speeches = study.table("speeches")
    assert set(speeches["excluded"]) == {""}
    assert (speeches["language"] == np.where(speaks_french(record), "fr", "en")).all()
    sums = study.table("speech_topics").groupby(["model", "speech_id"])["weight"].sum()
    np.testing.assert_allclose(sums, np.ones(2 * len(record)))
    assert set(study.table("panel")["speaker"]) == set(record["speaker"])
    assert set(study.table("members")["party"]) == set(record["party"])
    topics, words = study.table("topics").set_index("topic_id"), study.table("trends").query("party == '*'")
    np.testing.assert_allclose(
        words.groupby("topic_id")["words"].sum()[topics.index] / speeches["n_words"].sum(), topics["share"]
    )
    assert study.table("windows")["speeches"].sum() == len(record)


def test_a_topic_shows_its_words_in_each_language(study):
    topic, french = topic_of(study, "fisheries"), set(map(cipher, THEMES["fisheries"]))
    words = study.table("language_words").query("topic_id == @topic")
    assert set(words["language"]) == {"fr"} and len(set(words["word"]) & french) >= 9
    listed = next(line for line in topics_lines(study, "nmf", "FR") if line.startswith(topic))
    assert cipher("fishery") in listed and list(topic_lines(study, topic))[-1].split()[:2] == [
        "fr",
        words["word"].iat[0],
    ]
    with pytest.raises(HemicycleError, match="codes: en, fr"):
        list(topics_lines(study, None, "de"))


def test_the_run_says_how_each_language_was_modelled_and_whom_it_touches(study):
    rows = study.table("languages").query("model == 'nmf'").set_index("language")
    assert rows["topics_from"].to_dict() == {"en": "model", "fr": "words"}
    assert rows["agreement"].min() > 0.9 > 0.3 > rows["by_chance"].max()
    status = "\n".join(status_lines(study))
    assert "By their own words: French (fr)" in status and "Western Party 100%" in status


def test_a_merge_takes_the_merged_topics_words_away(study, tmp_path):
    folder, merged = shutil.copytree(study.store.root, tmp_path / "study"), topic_of(study, "nuclear")
    edit_codebook(folder, merge_into={merged: topic_of(study, "renewables")})
    assert merged not in set(
        hemicycle.run(None, folder, until="tallies", quiet=True).table("language_words")["topic_id"]
    )


def test_a_language_with_too_little_takes_its_debates_topics_and_is_marked(run, speeches):
    speeches = speeches.assign(debate=speeches["date"].astype(str).str[-2:])  # debates of mixed themes
    few = speeches.index % 20 == 0
    table = speeches.assign(text=speeches["text"].mask(few, speeches["text"].map(lambda text: translated(text, "de"))))
    study = run(table, settings=TINY | {"models": ["lda"]}, until="tallies")
    row = study.table("languages").set_index("language").loc["de"]
    assert (row["topics_from"], row["speeches"], row["linked"]) == ("debates", few.sum(), few.sum())
    assert any("German (de)" in doubt and "debates' topics" in doubt for doubt in study.input_doubts)
    weights = study.table("speech_topics").pivot(index="speech_id", columns="topic_id", values="weight").fillna(0)
    weights = weights.loc[speeches["speech_id"]].reset_index(drop=True)
    expected = weights[~few].groupby(speeches["date"]).mean().loc[speeches["date"][few]]
    np.testing.assert_allclose(weights[few], expected, atol=0.01)


def test_a_window_without_the_main_language_is_scored_too(run, speeches):
    late = speeches["date"] >= dt.date(2023, 1, 9)
    table = bilingual(speeches)
    study = run(
        table.assign(text=table["text"].mask(late, table["text"].map(translated))),
        settings=QUICK | {"text.language": "en"},
    )
    assert set(study.table("speeches")["excluded"]) == {""}
    assert "2023" not in set(study.table("window_topics")["window"])
    main = study.speeches(topic=topic_of(study, "health"), period="2023", main=True)
    assert len(main) > 5 and (main["debate"] == "Debate on health").mean() > 0.9


def test_languages_that_never_meet_are_a_doubt(run, speeches):
    late = speeches["date"] >= dt.date(2023, 1, 1)
    table = speeches.assign(text=speeches["text"].mask(late, speeches["text"].map(translated)))
    study = run(table, settings=TINY | {"models": ["lda"]}, until="lda")
    assert any("no debates or neighbours" in doubt for doubt in study.input_doubts)


@pytest.mark.parametrize("order", ["stacked", "shuffled"])
def test_rows_out_of_order_teach_nothing_and_words_spelt_alike_decide(run, record, order, monkeypatch):
    monkeypatch.setattr("bilingual.cipher", lambda word: word + "e")
    table = bilingual(record).drop(columns=["speech_id", "date"]).rename(columns={"debate": "truth"})
    table = table.sample(frac=1, random_state=0).assign(date="2020-03-15")
    table = table.iloc[np.argsort(speaks_french(table), kind="stable")] if order == "stacked" else table
    study = run(table, settings=SETTINGS | {"models": ["nmf"]}, until="dynamic")
    assert study.table("languages")["topics_from"].tolist() == ["model", "spelling"]
    assert any("spoken order" in doubt for doubt in study.input_doubts)
    french = study.speeches(topic=topic_of(study, "fisheries"), main=True).query("language == 'fr'")
    assert len(french) > 50 and (french["truth"] == "Debate on fisheries").mean() > 0.9


def test_an_update_keeps_old_weights_and_learns_anew_only_when_a_language_has_grown(speeches, tmp_path, jobs):
    table, years = bilingual(speeches), pd.to_datetime(speeches["date"]).dt.year
    first = hemicycle.run(table[years < 2022], tmp_path / "study", settings=QUICK | {"models": ["lda"]}, quiet=True)
    before, later = first.table("speech_topics"), table[years >= 2022]
    for part, learns in ((later[:30], False), (later[30:], True)):
        jobs.clear()
        updated = hemicycle.update(tmp_path / "study", part, quiet=True)
        assert ("languages" in jobs) == learns
        assert len(before.merge(updated.table("speech_topics"))) == len(before)
    assert updated.table("languages").set_index("language")["topics_from"]["fr"] == "words"


def test_the_order_of_titled_rows_and_the_cores_change_nothing(speeches, tmp_path, request):
    table = bilingual(speeches)
    first = hemicycle.run(table, tmp_path / "first", settings=TINY, until="trends", quiet=True)
    request.getfixturevalue("spark")
    second = hemicycle.run(
        table.sample(frac=1, random_state=0), tmp_path / "second", settings=TINY, until="trends", quiet=True
    )
    for name in ("speech_topics", "languages", "language_words", "trends"):
        pd.testing.assert_frame_equal(first.table(name), second.table(name), check_exact=True)


@pytest.mark.parametrize("preset", ["greene-cross", "pedrosa", "curran"])
def test_the_papers_presets_leave_other_languages_out(run, speeches, preset):
    rows = run(bilingual(speeches), preset=preset, until="text").table("speeches").query("excluded != 'too_short'")
    assert set(rows["excluded"][speaks_french(rows)]) == {"other_language"}


def test_other_languages_leave_the_main_ones_weights_as_they_are(speeches, tmp_path):
    both, one = (
        hemicycle.run(
            bilingual(speeches),
            tmp_path / str(others),
            settings=TINY | {"text.other_languages": others},
            until="lda",
            quiet=True,
        )
        for others in (True, False)
    )
    assert len(one.table("speech_topics").merge(both.table("speech_topics"))) == len(one.table("speech_topics")) > 0


def test_a_main_language_that_hardly_occurs_is_an_error(run, speeches):
    with pytest.raises(HemicycleError, match=r"main language, Finnish \(fi\)"):
        run(speeches, settings={"text.language": "fi"}, until="text")


JAPANESE = [
    "港 の 防波堤 は 冬 の 嵐 が 来る 前 に 修理 が 必要 です 。",
    "学校 に は 教員 が 足り ず 、 生徒 は 通学 に 苦労 して います 。",
]


def test_text_without_spaces_is_refused_by_name_until_it_is_segmented(run):
    table = pd.DataFrame(
        {"date": "2020-03-15", "text": [f"{text} {number}" for number in range(15) for text in JAPANESE]}
    )
    with pytest.raises(HemicycleError, match=r"Japanese \(ja\), which has no spaces"):
        run(table.assign(text=table["text"].str.replace(" ", "")), until="text")
    study = run(table, until="text")
    assert study.text.adapted.language == "ja"
    words = {*study.store.read_table(study.text.windows.values(), "vocabulary")["word"].to_pylist()}
    assert "防波堤" in words


def test_a_language_without_lists_gets_its_stop_words_from_the_corpus(run):
    glue = "في من على إلى أن هذا التي".split()
    themes = [
        "مدرسة معلم طالب كتاب امتحان".split(),
        "مستشفى طبيب دواء مريض لقاح".split(),
        "ميناء سفينة بحر سمك ساحل".split(),
    ]
    random = np.random.default_rng(0)
    texts = [
        " ".join(f"{random.choice(glue)} {random.choice(themes[each % 3])}" for _ in range(25)) for each in range(60)
    ]
    study = run(
        pd.DataFrame({"date": "2020-03-15", "text": texts}), settings={"windows.k": 3, "dynamic.k": 3}, until="dynamic"
    )
    assert (study.text.adapted.language, set(study.text.adapted.stop_words)) == ("ar", set(glue))
    assert any(doubt.startswith("Arabic (ar) has no word lists") for doubt in study.input_doubts)
    assert len(set(study.table("topics")["terms"].explode())) == 15


def test_a_language_that_cannot_be_told_is_not_taken_for_english(run):
    study = run(
        pd.DataFrame({"date": "2020-03-15", "text": [f"q{each % 3}x z{each % 5}x" for each in range(30)]}), until="text"
    )
    assert study.text.adapted.language == "und"
    assert any("language could not be told" in doubt for doubt in study.input_doubts)


def test_phrases_are_found_by_themselves_unless_that_is_turned_off(run, record):
    table = record.assign(text=record["text"].mask(record.index % 40 == 0, record["text"] + " Think of Sierra Leone."))
    for settings, expected in [({}, {"sierra_leone"}), ({"text.find_phrases": False}, {"sierra", "leone"})]:
        study = run(table, settings=settings, until="text")
        words = study.store.read_table(study.text.windows.values(), "vocabulary")["word"].to_pylist()
        assert {word for word in words if "sierra" in word or "leone" in word or "_" in word} == expected
