import shutil

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import samples
from hemicycle import HemicycleError
from small import assert_same_tables


def main_topics(study):
    return study.table("speech_topics").query("is_main").set_index("speech_id")["topic_id"]


def test_empty_rows_shift_no_ids_and_nothing_vanishes(run, speeches):
    broken = speeches.copy()
    broken.loc[[1, 3, 5], "text"] = ["", None, "it is what it is " * 20]
    study, clean = run(broken, until="dynamic"), run(speeches.drop([1, 3, 5]), "clean", until="dynamic")
    table = study.table("speeches")
    assert table["speaker"].tolist() == speeches["speaker"].tolist()
    assert table["excluded"][table["excluded"] != ""].to_dict() == {1: "empty", 3: "empty", 5: "no_words"}
    pd.testing.assert_series_equal(main_topics(study), main_topics(clean))


def test_windows_are_calendar_periods_with_gaps_and_a_partial_last_one(run, speeches):
    days = ["2021-03-31 23:59"] * 60 + ["2021-04-01 00:00"] * 60 + ["2021-06-10 12:00"] * 3 + ["2021-07-15 09:00"] * 60
    study = run(speeches[: len(days)].assign(date=pd.to_datetime(days)), settings={"windows.length": "month"})
    windows = study.table("windows").set_index("window")
    assert windows["speeches"].to_dict() == {"2021-03": 60, "2021-04": 60, "2021-07": 60}
    assert windows["partial"].tolist() == [True, False, True]
    assert study.text.excluded == {"small_window": 3}
    assert set(study.table("trends")["period"]) == set(windows.index)


def test_a_corrupt_file_is_named_and_counted_and_the_rest_go_on(run, speeches, tmp_path):
    (folder := tmp_path / "in").mkdir()
    speeches.to_parquet(folder / "good.parquet")
    (folder / "cut.parquet").write_bytes((folder / "good.parquet").read_bytes()[:999])
    (folder / "cut.html").write_text(samples.EP_HTML[:900])
    (folder / "long.txt").write_text("word " * 1_000_001)
    (folder / "notes.md").write_text("Notes")
    study = run(folder, until="ingest")
    assert len(study.table("speeches")) == len(speeches)
    assert study.table("problems").groupby("kind")["subject"].agg(list).to_dict() == {
        "corrupt": ["in/cut.html", "in/cut.parquet", "in/long.txt"],
        "skipped": ["in/notes.md"],
    }


def test_ambiguous_dates_stop_the_run_and_name_the_file_and_setting(run, tmp_path):
    (tmp_path / "a.csv").write_text("date,text\n01/02/2021,words\n")
    with pytest.raises(HemicycleError, match=r"a\.csv: .*input\.date_order"):
        run(tmp_path / "a.csv")


@pytest.mark.parametrize("packed", ["folder", "glob", "zip", "xztar"])
def test_text_files_in_folders_are_windows_however_they_come(run, speeches, tmp_path, packed):
    for number, text in enumerate(speeches["text"][:60]):
        (folder := tmp_path / "in" / f"month{9 + number % 2}").mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(text)
    given = {"folder": tmp_path / "in", "glob": tmp_path / "in/*/*.txt"}.get(packed)
    study = run(
        given or shutil.make_archive(tmp_path / "in", packed, tmp_path / "in"),
        settings={"windows.length": None},
        until="text",
    )
    assert study.table("windows")[["window", "speeches"]].to_numpy().tolist() == [["month9", 30], ["month10", 30]]


def test_pandas_arrow_and_spark_frames_give_the_same_study(run, speeches, spark):
    frames = [
        speeches,
        pa.Table.from_pandas(speeches),
        spark.createDataFrame(speeches.sample(frac=1, random_state=0)).repartition(7),
    ]
    first, *others = (run(frame, f"study{number}", until="dynamic") for number, frame in enumerate(frames))
    for other in others:
        assert_same_tables(first, other)


def test_rosters_that_come_with_the_record_give_the_party_on_the_day(run, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, data in [*samples.FILES.values(), ("ParlaMint-XX-meta.tsv", samples.PARLAMINT_META)]:
        (folder / name.replace("XX_2020", "YY_2020")).write_text(data)
    speeches = run(folder, until="ingest").table("speeches").query("speaker == 'Member 1'").set_index("source")
    assert speeches["party"][["in/sitting.xml", "in/debates.xml", "in/debate.xml"]].tolist() == [
        "B",
        "Party A (GB)",
        "Party A (IE)",
    ]
    assert speeches.loc["in/ParlaMint-YY_2020-01-10.txt", ["date", "text"]].tolist() == [
        pd.Timestamp("2020-01-10"),
        "Cod is scarce.",
    ]


@pytest.mark.parametrize(
    ("language", "glue", "themes"),
    [
        ("bg", "и това е за", ["болница лекар пациент здраве лекарство", "училище учител ученик изпит урок"]),
        (
            "el",
            "και το για την",
            ["νοσοκομείο γιατρός ασθενής υγεία φάρμακο", "σχολείο δάσκαλος μαθητής εξέταση μάθημα"],
        ),
    ],
)
def test_other_scripts_reach_the_topics(run, language, glue, themes):
    random = np.random.default_rng(0)
    texts = [
        " ".join(f"{glue} {word}" for word in random.choice(themes[number % 2].split(), 9)) for number in range(40)
    ]
    study = run(pd.DataFrame({"text": texts}), settings={"windows.length": None, "windows.k": 2}, until="dynamic")
    assert set(study.table("speeches")["language"]) == {language}
    tops = [set(terms) for terms in study.table("topics")["terms"]]
    assert all(any(len(top & set(theme.split())) >= 4 for top in tops) for theme in themes)


@pytest.mark.parametrize("columns", [["text"], ["text", "date", "speaker"], ["text", "party"]])
def test_a_corpus_without_speakers_or_parties_skips_what_needs_them_and_says_so(run, speeches, columns):
    study = run(speeches[columns], settings={"windows.length": None})
    assert ("networks" in study.tables) == ("speaker" in columns)
    assert "skipped" in study.stages["networks"].summary
    assert "report" in study.stages


def test_with_nothing_left_to_model_the_error_says_why(run, speeches):
    with pytest.raises(HemicycleError, match=r"864: it has too few words \(text\.min_words\)"):
        run(speeches, settings={"text.min_words": 9999})
