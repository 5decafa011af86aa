"""Real corpora against their independent counts. These skip where the corpora are absent."""

import io
import tarfile
from pathlib import Path

import hemicycle
import pandas as pd
import pytest
from hemicycle.sources.reading import find_reader, head_of
from sklearn.metrics import normalized_mutual_info_score


@pytest.fixture(scope="module")
def formats(shared):
    with tarfile.open(shared / "formats/samples.tar.xz") as archive:
        return {each.name.removeprefix("./"): archive.extractfile(each).read() for each in archive if each.isfile()}


def counted(formats, folder):
    """Each row of the folder's counts.csv, with its file's turns before any are joined."""
    for row in pd.read_csv(io.BytesIO(formats[f"{folder}/counts.csv"])).itertuples():
        data = formats[f"{folder}/{row.file}"]
        yield row, find_reader(head_of(data)).read(data, row.file).turns


def test_the_format_samples_match_their_counts(formats):
    for row, turns in counted(formats, "parlamint"):
        assert (len(turns), len({turn.speaker_id for turn in turns}), str(turns[0].date)) == (
            row.u_counted,
            row.distinct_who,
            row.date,
        )
    for row, turns in counted(formats, "parlparse"):
        assert (len(turns), len({turn.speaker_id for turn in turns} - {None})) == (
            row.speech - row.nospeaker,
            row.distinct_speaker_ids,
        )
    for row, turns in counted(formats, "akoma-ntoso"):
        assert (len(turns), str(turns[0].date)) == (row.speech + row.question, row.date)


def test_all_the_samples_are_read_together_and_each_sitting_counts_once(shared, tmp_path):
    study = hemicycle.run(shared / "formats/samples.tar.xz", tmp_path, until="ingest", quiet=True)
    assert study.table("problems").query("kind == 'corrupt'")["subject"].tolist() == []
    replaced = {Path(name).name for name in study.table("speeches").query("excluded == 'duplicate'")["source"]}
    assert {"AK-dail-2015-11-12.xml", "AK-dail-2015-11-12-v2.xml"} & replaced
    assert {"ParlaMint-BG_2014-10-29.ana.xml", "ParlaMint-GB_2017-09-07-commons.txt"} <= replaced


def test_the_bbc_news_gives_its_five_themes(shared, tmp_path):
    settings = {"windows.length": "folder", "windows.k": [4, 10], "dynamic.k": 5}
    study = hemicycle.run(
        shared / "corpora/bbc-news/sample.zip", tmp_path, settings=settings, until="dynamic", quiet=True
    )
    main = study.table("speech_topics").query("is_main")
    classes = main["speech_id"].str.extract(r"/([a-z]+)")[0]
    assert normalized_mutual_info_score(classes, main["topic_id"]) >= 0.80
    assert pd.crosstab(classes, main["topic_id"]).idxmax(axis=1).nunique() == 5


def test_austria_runs_from_its_archive_with_no_setting(shared, tmp_path):
    study = hemicycle.run(next(shared.glob("corpora/austria/*.tar.xz")), tmp_path, quiet=True)
    speeches, counts = study.table("speeches"), pd.read_csv(shared / "corpora/austria/counts.csv", index_col="file")
    assert (
        speeches["source"].map(lambda name: Path(name).name).value_counts().to_dict()
        == counts["speeches_counted"].to_dict()
    )
    assert {"schule", "pflege", "landwirtschaft"} <= set(study.table("topics")["terms"].explode())
    flagged = set(study.table("topics").query("procedural")["terms"].explode())
    assert "entschließungsantrag" in flagged
    assert not flagged & {"schule", "pflege", "landwirtschaft", "steuer", "pension", "klimaschutz", "asyl", "frau"}
    assert {"ÖVP", "SPÖ", "FPÖ", "NEOS", "GRÜNE"} <= set(study.table("members")["party"])
    assert set(study.table("networks")["term"]) == {"26", "27"}


def test_new_zealands_pages_agree_with_its_table(shared, tmp_path):
    folder = shared / "corpora/new-zealand"
    study = hemicycle.run(folder / "hansard-49th.tar.xz", tmp_path, until="ingest", quiet=True)
    ours, theirs = (
        study.table("speeches").query("excluded == ''"),
        pd.read_parquet(folder / "speeches.parquet").query("not chair"),
    )
    theirs["n_words"] = theirs["text"].str.split().str.len()
    ours, theirs = (each[each["n_words"] > 150] for each in (ours, theirs))
    parties = [dict(zip(each["speaker"].str.lower(), each["party"], strict=True)) for each in (ours, theirs)]
    inferred = study.table("problems").query("kind == 'inferred_party'")["subject"].str.lower()
    assert {parties[0][name] for name in inferred} == {parties[1][name] for name in inferred} == {"National"}
    assert (len(inferred), parties[0]["phil goff"], ours["party"].count()) == (19, "Labour", len(ours))
    assert len(ours) == pytest.approx(len(theirs), rel=0.02)
    words = [
        each.groupby("party")["n_words"].sum()[["Labour", "National", "Green"]].tolist() for each in (ours, theirs)
    ]
    assert words[0] == pytest.approx(words[1], rel=0.02)
    parties = study.table("speeches").groupby(["speaker", "date"])["party"].unique()
    assert [parties["Chris Carter", day].item() for day in ("2010-07-28", "2010-10-20")] == ["Labour", "Independent"]
    assert [parties["Hone Harawira", day].item() for day in ("2011-03-08", "2011-07-14")] == ["Independent", "Mana"]


def test_singapores_tables_give_the_members_of_its_attendance_lists_once_and_no_chair(shared, tmp_path):
    with tarfile.open(shared / "formats/more-samples.tar.xz") as archive:
        archive.extractall(tmp_path, [each for each in archive if "singapore/" in each.name], filter="data")
    (folder,) = tmp_path.rglob("singapore")
    speeches = hemicycle.run(folder, tmp_path / "study", until="ingest", quiet=True).table("speeches")
    members = speeches.query("role == 'member'").dropna(subset="speaker_id").groupby("speaker_id")["speaker"].first()
    listed = pd.concat(map(pd.read_csv, folder.glob("*attendance.csv")))["MP_Name"].dropna().str.partition(" (")[0]
    matches = members.map(lambda name: set(listed[listed.str.endswith(f" {name}")]))
    rows = pd.concat(map(pd.read_csv, folder.glob("*speeches.csv")))
    assert len(speeches) == pytest.approx((rows["Seq"] == 1).sum(), rel=0.02)
    assert len(members) > 80
    assert matches.map(bool).all()
    assert len(set().union(*matches)) == matches.map(len).sum()
