import csv
import datetime as dt
import io
import json

import pandas as pd
import pytest
import rdata
from hemicycle import HemicycleError
from hemicycle.errors import SettingNeededError
from hemicycle.sources.identity.rosters import facts_of
from hemicycle.sources.tables.rosters import read_roster, read_terms
from hypothesis import assume, given
from hypothesis import strategies as st
from small import turns

FRAME = pd.DataFrame(
    {
        "date": ["2021-02-13", "2021-03-01", "2021-03-02"],
        "speaker": ["Member 1", "Member 2", "Member 3"],
        "party": ["Grüne", "NA", None],
        "text": ['The café said "no";\nthen, yes', "Jürgen’s élève", "Plain"],
    }
)
CLEAN = FRAME.to_csv(index=False)


def as_bytes(write):
    sink = io.BytesIO()
    write(sink)
    return sink.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", FRAME.to_csv(index=False, sep=";").encode("cp1252")),
        ("a.txt", FRAME.to_csv(index=False, sep="\t").encode("utf-16")),
        ("a.csv", FRAME.to_csv(sep="|")),
        ("a.csv", "Speeches of 2021, by date\n\n" + CLEAN + ",,,\n\nTotal,,3,\n"),
        ("a.csv", CLEAN.replace("date,speaker,party,text", " DATE ,Speaker Name,Party,Speech")),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True)),
        ("a.json", FRAME.to_json(orient="records")),
        ("a.json", FRAME.to_json()),
        ("a.json", json.dumps({"count": 3, "speeches": FRAME.to_dict("records")}, indent=2)),
        ("a.parquet", FRAME.assign(date=pd.to_datetime(FRAME["date"]) + pd.Timedelta("23:59:00")).to_parquet()),
        ("a.feather", as_bytes(FRAME.to_feather)),
        ("a.dta", as_bytes(lambda sink: FRAME.fillna("").to_stata(sink, write_index=False, version=118))),
        ("a.json", json.dumps([{"speaker": {"name": row.pop("speaker")}, **row} for row in FRAME.to_dict("records")])),
        ("a.csv", CLEAN[: CLEAN.index("2021-03-01")].encode() + CLEAN[CLEAN.index("2021-03-01") :].encode("cp1252")),
        ("a.xlsx", as_bytes(lambda sink: FRAME.assign(date=pd.to_datetime(FRAME["date"])).to_excel(sink, startrow=2))),
    ],
    ids=lambda each: each if len(each) < 12 else "",
)
def test_a_table_reads_the_same_however_it_was_saved(name, data):
    assert turns(data, name) == turns(CLEAN, "a.csv")
    assert [turn["text"] for turn in turns(data, name)] == FRAME["text"].tolist()


def test_parlspeech_rds(tmp_path):
    rdata.write_rds(tmp_path / "a.rds", FRAME.assign(party=FRAME["party"].astype("string"), chair=[False, False, True]))
    found = turns((tmp_path / "a.rds").read_bytes(), "a.rds")
    assert [(turn["party"], turn["role"]) for turn in found] == [("Grüne", "member"), ("NA", "member"), (None, "chair")]


def test_every_data_frame_of_an_rdata_file_that_has_speeches_is_read(tmp_path):
    frame = FRAME[["speaker", "text"]]
    rdata.write_rda(tmp_path / "a.RData", {"one": frame, "notes": pd.DataFrame({"x": [1.0]}), "two": frame[:1]})
    assert len(turns((tmp_path / "a.RData").read_bytes(), "a.RData")) == 4


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Núñez", "cp1252"), ("Seán Müller", "cp1252"), ("Vážený Dvořák", "cp1250"), ("Иван Иванов", "cp1251")],
)
def test_a_few_letters_show_the_encoding_however_late_they_come(name, encoding):
    data = "speaker,text\n" + "A,Plain words.\n" * 9000 + f"{name},Plain words.\n"
    assert turns(data.encode(encoding), "a.csv", join_rows=False)[-1]["speaker"] == name


def test_settings_give_the_encoding_and_the_separator():
    data = "speaker~text\nNúñez~One, two; three\n".encode("cp850")
    (turn,) = turns(data, "a.txt", encoding="cp850", delimiter="~")
    assert (turn["speaker"], turn["text"]) == ("Núñez", "One, two; three")


def test_a_row_of_data_that_reads_like_a_header_is_none():
    data = "Transcript\nwho,kind,place,text\nMember 1,Question,Hall,a\nSpeaker,Party,Debate,Speech\n"
    assert [turn["text"] for turn in turns(data, "a.csv")] == ["a", "Speech"]


@pytest.mark.parametrize(
    "header",
    [
        "politicianId,firstName,lastName,factionId,positionShort,speechContent",
        "rep_id,Rep First Name,Rep Last Name,mp_party,speaker_role,speech_text",
    ],
)
def test_a_speakers_columns_are_known_under_any_usual_prefix(header):
    found = turns(f"{header}\n7,Ann,Lee,A,,a\n-1,,Tarn,,andra kammarens talman,b\n", "a.csv")
    assert [[turn[name] for name in ("speaker_id", "speaker", "party", "role")] for turn in found] == [
        ["7", "Ann Lee", "A", "member"],
        [None, "Tarn", None, "chair"],
    ]


def test_no_party_and_a_party_called_na_stay_distinct():
    assert [turn["party"] for turn in turns(CLEAN, "a.csv")] == ["Grüne", "NA", None]
    from_r = '"party","text"\n"NA","one, NA, two"\nNA,"three"\n'
    assert [(turn["party"], turn["text"]) for turn in turns(from_r, "a.csv")] == [
        ("NA", "one, NA, two"),
        (None, "three"),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("file,speech\na.xml,12\n", "'speech' holds numbers"),
        ("speaker,text\nMāori,a\n".encode() + b"B,caf\xe9\n", "row 3 is not UTF-8"),
        ("date,text\n2021-02-30,a\n", "row 2"),
        ("date,words\n2021-01-01,a\n", r"no column for text.*columns\.text"),
        ("date,text\n2021-01-01,a,b\n", "row 2 has 3 cells"),
        ('date,text\n2021-01-01,"open\n2021-01-02,b\n', "line 2 has a stray quote"),
        ("text,text\na,b\n", "two columns"),
    ],
)
def test_a_bad_table_is_refused_with_its_row_or_setting(data, message):
    with pytest.raises(HemicycleError, match=message):
        turns(data, "a.csv")


def test_a_named_column_overrules_the_usual_one():
    assert turns("text,English\nRede,Speech\n", "a.csv", text="english")[0]["text"] == "Speech"
    with pytest.raises(SettingNeededError, match=r"columns\.party"):
        turns(CLEAN, "a.csv", party="group")


def test_unquoted_tsv_may_open_with_a_quotation():
    assert [turn["text"] for turn in turns('speaker\ttext\nA\t"Never" she said\nB\t"Again\n', "a.tsv")] == [
        '"Never" she said',
        '"Again',
    ]


def test_a_quotation_that_opens_one_speech_and_closes_another_swallows_no_row():
    assert len(turns('id|speech\n1|"Fix it\n2|We shall.\n3|They said, fix it"\n', "a.txt")) == 3


@given(
    st.lists(st.text("ab ,;\t|\"'\nŁé", min_size=1).filter(lambda each: each == each.strip()), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_text_survives_any_separator(texts, separator):
    # Such a cell cannot be told from two rows of a file that quotes nothing.
    assume(separator in ",;" or not any("\n" in text and separator in text for text in texts))
    sink = io.StringIO()
    csv.writer(sink, delimiter=separator).writerows([("speaker", "text"), *(("A", text) for text in texts)])
    assert [turn["text"] for turn in turns(sink.getvalue(), "a.csv")] == texts


def test_rosters_and_terms_go_through_the_same_reader():
    (spell,) = read_roster(b"Roster\nMEP ID;Political group;From;To;Gender\n7;A;13-01-2020;2021;F\n", "r.csv", None)
    assert (spell.speaker_id, spell.start, spell.end, spell.attributes) == (
        "7",
        dt.date(2020, 1, 13),
        dt.date(2021, 12, 31),
        '{"Gender": "F"}',
    )
    with pytest.raises(HemicycleError, match="row 2 ends"):
        read_terms(b"term,start,end\n1,2020-01-01,2019-01-01\n", "t.csv", None)


def test_a_yaml_roster_gives_a_spell_for_each_nested_term():
    data = b"""
- id: {bioguide: M007}
  name: {first: Member, last: One}
  bio: {gender: F}
  terms:
  - {type: rep, start: 2001-01-03, end: 2003-01-03, party: NO}
  - type: sen
    start: 2003-01-03
    party: B
    party_affiliations: [{start: 2003-01-03, end: 2004-01-01, party: B}, {start: 2004-01-02, party: C}]
"""
    spells = read_roster(data, "r.yaml", None)
    assert [(each.speaker_id, each.speaker, each.party, each.start.year) for each in spells] == [
        ("M007", "Member One", party, year) for party, year in [("NO", 2001), ("B", 2003), ("C", 2004)]
    ]
    assert [(facts_of(each)["house"], facts_of(each)["sex"]) for each in spells] == [("rep", "F"), *[("sen", "F")] * 2]


@pytest.mark.parametrize("data", ["a: &a [1, 2]\nb: [*a, *a]\n", "[" * 5000, "- name: [unclosed\n"])
def test_yaml_that_would_grow_without_end_or_is_broken_is_refused(data):
    with pytest.raises(HemicycleError, match="its YAML is"):
        read_roster(data.encode(), "r.yml", None)
