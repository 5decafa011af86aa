import csv
import datetime as dt
import io
import json

import pandas as pd
import pytest
import rdata
from hemicycle import HemicycleError
from hemicycle.errors import SettingNeededError
from hemicycle.sources.tables.rosters import read_roster, read_terms
from hypothesis import given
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
        ("a.csv", "Speeches of 2021, by date\n\n" + CLEAN + ",,,\n\n"),
        ("a.csv", CLEAN.replace("date,speaker,party,text", " DATE ,Speaker Name,Party,Speech")),
        ("a.jsonl", FRAME.to_json(orient="records", lines=True)),
        ("a.json", FRAME.to_json(orient="records")),
        ("a.json", FRAME.to_json()),
        ("a.json", json.dumps({"count": 3, "speeches": FRAME.to_dict("records")}, indent=2)),
        ("a.parquet", FRAME.assign(date=pd.to_datetime(FRAME["date"]) + pd.Timedelta("23:59:00")).to_parquet()),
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


def test_no_party_and_a_party_called_na_stay_distinct():
    assert [turn["party"] for turn in turns(CLEAN, "a.csv")] == ["Grüne", "NA", None]
    from_r = '"party","text"\n"NA","one, NA, two"\nNA,"three"\n'
    assert [(turn["party"], turn["text"]) for turn in turns(from_r, "a.csv")] == [
        ("NA", "one, NA, two"),
        (None, "three"),
    ]


def dates(*spellings, **options):
    return [
        turn["date"] for turn in turns("date;text\n" + "".join(f"{each};x\n" for each in spellings), "a.csv", **options)
    ]


@pytest.mark.parametrize(
    "spelling",
    [
        "2021/3/31",
        "20210331",
        "31.03.2021",
        "3/31/21",
        "31 March 2021",
        "2021 March 31",
        "2021, March 31",
        "Mar 31, 2021",
        "31-Mar-21",
        "31. März 2021",
        "44286",
        "2021-03-31T23:59:00-05:00",
    ],
)
def test_date_spellings(spelling):
    assert dates(spelling) == [dt.date(2021, 3, 31)]


def test_ambiguous_dates_are_refused_unless_one_or_a_setting_settles_them():
    with pytest.raises(SettingNeededError, match=r"input\.date_order"):
        dates("01/02/2021", "03/02/2021")
    assert dates("01/02/2021", "13/02/2021")[0] == dt.date(2021, 2, 1)
    assert dates("01/02/2021", date_order="mdy") == [dt.date(2021, 1, 2)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("date,text\n2021-01-01,a\nsoon,b\n", "row 3: the date 'soon'"),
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


@given(
    st.lists(st.text("ab ,;\t|\"'\nŁé", min_size=1).filter(lambda each: each == each.strip()), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_text_survives_any_separator(texts, separator):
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
