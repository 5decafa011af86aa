"""From files to `speeches`, the panel and the networks: attributes, and what a run says of its input."""

import datetime as dt
import io

import hemicycle
import pandas as pd
import pytest
from hemicycle import HemicycleError, figures
from hemicycle.analysis.regression import regress
from hemicycle.cli.status import status_lines
from hemicycle.study.exports import export_table
from small import TINY

WORDS = "The harbour wall needs repair before the winter storms."


@pytest.fixture
def ingest(tmp_path, run):
    def ingest(files, **options):
        for name, data in files.items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        return run(tmp_path / "in", until="ingest", **options)

    return ingest


def cells(study, *columns):
    return [list(row.values()) for row in study.arrow("speeches").select(columns).to_pylist()]


def test_tables_without_text_describe_the_speeches_of_their_folder(ingest):
    study = ingest(
        {
            "speeches.txt": 'speech_id|speech\n1|Order.\n2|"Fix it" they say.\n',
            "descr.txt": "speech_id|date|speaker|state\n1|20150106|The SPEAKER|\n2|20150106|Ms. LEE|ZZ\n",
            "map.txt": "speakerid|speech_id|lastname|firstname|party\n70|2|Lee|Ann|R\n",
            "other/titles.csv": "id,date,title\n2,1999-01-01,Not of these\n",
        }
    )
    day = dt.date(2015, 1, 6)
    assert cells(study, "date", "speaker", "party", "role", "state") == [
        [day, None, None, "chair", None],
        [day, "Ann Lee", "R", "member", "ZZ"],
    ]
    assert study.table("problems")[["kind", "subject"]].to_numpy().tolist() == [["skipped", "in/other/titles.csv"]]


def test_a_list_of_members_describes_no_speech_in_its_folder_or_workbook(ingest):
    speeches = pd.DataFrame({"id": [1, 2], "text": [WORDS, "More."]})
    members = pd.DataFrame({"id": [1, 2], "name": ["Ann Lee", "Bo Tarn"], "party": "A"})
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for name, sheet in {"speeches": speeches.assign(id=[3, 4]), "members": members}.items():
            sheet.to_excel(writer, sheet_name=name)
    study = ingest({"a.csv": speeches.to_csv(), "members.csv": members.to_csv(), "b.xlsx": book.getvalue()})
    assert cells(study, "speaker", "party") == [[None, None]] * 4


def test_a_table_whose_text_column_was_renamed_stops_an_update(ingest, tmp_path):
    study = ingest({"a.csv": f"id,date,text\n1,2021-03-04,{WORDS}\n"})
    (tmp_path / "in/a.csv").write_text(f"id,date,words\n1,2021-03-04,{WORDS}\n")
    with pytest.raises(HemicycleError, match="no column for text"):
        hemicycle.update(study.store.root, until="ingest", quiet=True)


def test_folders_of_one_name_are_two_windows_unless_one_is_a_copy(ingest):
    files = {f"{year}/Q{quarter}/1.txt": f"{WORDS} {year} {quarter}" for year in (2019, 2020) for quarter in (1, 2)}
    study = ingest(files | {"backup/2020/Q2/1.txt": files["2020/Q2/1.txt"]})
    speeches = study.stored("speeches").to_pandas()
    assert speeches.query("excluded == ''")["folder"].tolist() == ["2019/Q1", "2019/Q2", "2020/Q1", "2020/Q2"]
    assert speeches["excluded"].tolist().count("duplicate") == 1


@pytest.mark.parametrize("slip", ["0215-03-06", "2915-03-06", "1915-03-06", "2015-02-30"])
def test_a_date_that_cannot_be_right_costs_its_row_which_is_named(ingest, slip):
    days = ["2015-03-04", "2015-03-05", slip, "2015-03-10"]
    study = ingest({"a.csv": "date,text\n" + "".join(f"{day},{WORDS}\n" for day in days)})
    assert cells(study, "date", "excluded")[-1] == [None, "no_date"]
    assert any("row 4" in doubt and slip in doubt for doubt in study.input_doubts)


def test_from_and_to_leave_out_other_days_and_take_periods_whole(run, speeches):
    study = run(speeches, start="2021-02", end=dt.date(2022, 6, 30), until="text")
    inside = speeches["date"].between(dt.date(2021, 2, 1), dt.date(2022, 6, 30))
    assert (study.text.used, study.text.excluded) == (inside.sum(), {"out_of_range": (~inside).sum()})
    assert study.table("windows")["partial"].tolist() == [True, True]
    with pytest.raises(HemicycleError, match="start is after its end"):
        run(speeches, start="2022", end="2021")


def test_the_titles_by_which_the_chair_is_addressed_are_no_words(run, speeches):
    chair = speeches[:1].assign(speech_id="c", speaker="The ASSISTANT SPEAKER (Ann Lee)")
    record = pd.concat([speeches.assign(text="Mr Assistant Speaker, the quay. " + speeches["text"]), chair])
    study = run(record, until="text")
    words = set(study.store.read_table(study.text.windows.values(), "vocabulary")["word"].to_pylist())
    assert ("quay" in words, "assistant" in words) == (True, False)


TEI = '<{0} xmlns="http://www.tei-c.org/ns/1.0" xml:id="ParlaMint-XX{1}">{2}</{0}>'
ORGS = """<org xml:id="LH" role="parliament" ana="#parla.lower"/>
<org xml:id="parliamentaryGroup.A" role="parliamentaryGroup"><orgName full="abb">Club A</orgName></org>
<org xml:id="politicalParty.A" role="politicalParty"><orgName full="abb">A</orgName></org>
<relation name="representing" active="#parliamentaryGroup.A" passive="#politicalParty.A"/>
<relation name="opposition" active="#politicalParty.A" to="2020-01-31"/>
<relation name="coalition" mutual="#politicalParty.A" from="2020-02-01"/>"""
PERSONS = """<person xml:id="p1"><persName>Member 1</persName><sex value="F"/><birth when="1970-05-06"/>
<affiliation role="member" ref="#LH" to="2020-01-31"/><affiliation role="member" ref="#politicalParty.A"/>
<affiliation role="member" ref="#parliamentaryGroup.A" to="2020-01-31"/>
<affiliation role="minister" ref="#GOV" from="2020-02-01" to="2020-02-28"/>
<affiliation role="member" ref="#LH" from="2020-03-01"/></person>"""


def test_parlamint_gives_the_seat_post_side_and_party_of_the_day(ingest):
    sitting = """<meeting ana="#parla.lower"/><settingDesc><date when="{}"/></settingDesc>
    <text><u who="#p1" ana="#regular">Some words.</u></text>"""
    files = {
        f"{day}.xml": TEI.format("TEI", f"_{day}", sitting.format(day)) for day in ("2020-01", "2020-02", "2020-03")
    }
    lists = {"orgs.xml": TEI.format("listOrg", "-listOrg", ORGS), "persons.xml": TEI.format("listPerson", "", PERSONS)}
    study = ingest(files | lists)
    assert cells(study, "role", "party", "side", "minister") == [
        ["member", "Club A", "opposition", False],
        ["guest", "A", "government", True],
        ["member", None, None, False],
    ]
    assert cells(study, "house", "sex", "born") == [["lower", "F", 1970]] * 3


def test_markup_is_read_as_it_declares_and_a_setting_overrules_that(ingest):
    page = """<?xml version="1.0" encoding="{}"?><publicwhip><speech id="uk.org.publicwhip/lords/2021-03-04a.1"
    person_id="p9" speakername="Núñez"><p>These:</p><ul><li>walls</li><li><p>piers</p></li></ul>
    </speech></publicwhip>"""
    expected = [["Núñez", "These:\nwalls\npiers", "lords"]]
    assert cells(ingest({"a.xml": page.format("ISO-8859-1").encode("cp1252")}), "speaker", "text", "house") == expected
    with pytest.raises(HemicycleError, match=r"input\.encoding"):
        ingest({"a.xml": page.format("UTF-8").encode("cp1252")})
    assert cells(ingest({}, settings={"input.encoding": "cp1252"}), "speaker", "text", "house") == expected


def test_own_columns_keep_their_values_and_take_no_name_that_is_in_use(ingest):
    study = ingest(
        {"a.csv": f"text,Code,Age,source,Sex,weight\n{WORDS},007,41,radio,f,0.5\nMore.,12,NA,print,Female,1\n"}
    )
    own = study.table("speeches").columns[19:]
    assert own.tolist() == ["Code", "Age", "input_source", "input_Sex", "input_weight"]
    assert cells(study, *own[:3]) == [["007", 41, "radio"], ["12", None, "print"]]
    assert cells(study, "sex") == [["f"], ["f"]]


def test_flags_and_numbers_are_read_as_programs_and_people_write_them(ingest):
    rows = ["1.0;0.0;Health;1.200,5;2.1", "0.0;1.0;Backbencher;980;2.10", ";;Shadow minister;;3"]
    data = "text;chair;government;minister;votes;item\n" + "".join(f"Two\xa0words;{row}\n" for row in rows)
    assert cells(ingest({"a.csv": data}), "n_words", "role", "side", "minister", "votes", "item") == [
        [2, "chair", "opposition", True, 1200.5, "2.1"],
        [2, "member", "government", False, 980, "2.10"],
        [2, "member", None, False, None, "3"],
    ]


@pytest.mark.parametrize("period", ["term", "year", "start_year", "remark"])
def test_a_roster_with_a_row_for_each_term_or_year_is_dated_by_it_and_one_without_dates_is_doubted(ingest, period):
    values = ["1", "2"] if period == "term" else ["2019", "2020"]
    roster = pd.DataFrame({"name": "Ann Lee", period: values, "side": ["opposition", "government"]})
    record = f"date,term,speaker,text\n2019-05-01,1,Ann Lee,{WORDS}\n2020-05-01,2,Ann Lee,{WORDS}\n"
    study = ingest({"a.csv": record}, roster=roster)
    assert any("says two things" in doubt for doubt in study.input_doubts) == (period == "remark")
    assert (cells(study, "side") == [["opposition"], ["government"]]) == (period != "remark")
    assert "side = 'side'" in study.input_notes[-1]


@pytest.fixture(scope="module")
def two_houses(speeches, tmp_path_factory):
    """Member 1 is a minister until March 2020, Member 2 has no party, and one party is mostly very brief."""
    number = speeches["speaker"].str.removeprefix("Member ").astype(int)
    brief = (speeches["party"] == speeches["party"][number == 3].iat[0]) & (speeches.index % 5 > 0)
    record = speeches.assign(
        chamber=number.map(lambda each: "Lords" if each > 12 else "Commons"),
        region=number.map(lambda each: "NS"[each % 2]),
        page=speeches.index,
        party=speeches["party"].where(number != 2),
        text=speeches["text"].where(~brief, speeches["text"].str[:200]),
    )
    roster = pd.DataFrame(
        {
            "name": ["Member 1", "Member 4"],
            "end": ["2020-03-31", None],
            "minister": ["Health", None],
            "gender": ["F", "M"],
        }
    )
    folder = tmp_path_factory.mktemp("houses")
    settings = TINY | {"models": ["lda"], "text.min_words": 50, "networks.min_words": 0}
    return hemicycle.run(record, folder, settings=settings, roster=roster, quiet=True)


def test_a_post_ends_with_its_spell_and_sex_does_not(two_houses):
    own = two_houses.table("speeches").query("speaker == 'Member 1'")
    in_office = own["date"] <= "2020-03-31"
    assert 0 < in_office.sum() < len(own)
    assert (own["minister"].tolist(), set(own["sex"])) == (in_office.tolist(), {"F"})
    assert own["roster_minister"].notna().tolist() == in_office.tolist()


def test_members_attributes_reach_the_tallies_and_the_panel_and_a_speechs_own_do_not(two_houses):
    speeches, panel = two_houses.table("speeches").query("excluded == ''"), two_houses.table("panel")
    expected = speeches.groupby(["house", "region"])["n_words"].sum()
    assert two_houses.tallies("lda").exposure.groupby(["house", "region"])["words"].sum().equals(expected)
    assert panel.groupby(["house", "region"])["words"].sum().tolist() == pytest.approx(expected.tolist())
    assert ("page" in speeches, "page" in panel) == (True, False)
    assert set(panel.query("speaker == 'Member 1'")["minister"]) == {False}


@pytest.mark.parametrize("table", ["speeches", "panel", "members"])
def test_attributes_survive_every_export(two_houses, table, tmp_path):
    for suffix, read in [("csv", pd.read_csv), ("dta", pd.read_stata), ("parquet", pd.read_parquet)]:
        export_table(two_houses, table, None, tmp_path / f"a.{suffix}", {})
        back = read(tmp_path / f"a.{suffix}")
        assert back["house"].tolist() == two_houses.table(table)["house"].tolist()
        assert table != "speeches" or back["minister"].sum() == two_houses.table(table)["minister"].sum() > 0


def test_a_flag_and_a_house_can_be_regressed_on(two_houses):
    cells = two_houses.table("panel").query("topic_id == 'L01'")
    found = regress(cells.assign(minister=(cells["region"] == "N").astype("boolean")), ["house", "minister"])
    assert [(row["variable"], row["level"]) for row in found[1:]] == [("house", "Lords"), ("minister", "True")]


def test_each_house_has_its_own_network(two_houses):
    members = two_houses.table("members")
    assert members.groupby(["term", "house"]).size().to_dict() == {
        ("all (Commons)", "Commons"): 12,
        ("all (Lords)", "Lords"): 12,
    }
    house = members.set_index("speaker_id")["house"]
    edges = two_houses.table("edges")
    assert len(edges) and edges["source"].map(house).equals(edges["target"].map(house))


def test_doubts_are_in_the_report_the_status_and_every_figure_of_parties(two_houses, speeches):
    no_party, unequal = two_houses.party_doubts
    assert "Member 2" in no_party
    assert speeches.query("speaker == 'Member 3'")["party"].iat[0] in unequal
    page = two_houses.store.get("report.html").decode()
    assert page.index("No party is known") < page.index("How the input was read") < page.index('data-figure="topic_')
    assert f"  {unequal}" in status_lines(two_houses)
    assert "No party is known" in figures.party_trends(two_houses).to_json()
    assert "No party is known" not in figures.trend(two_houses).to_json()


def test_a_run_ends_with_how_it_read_and_a_clean_record_has_no_doubts(speeches, tmp_path, capsys):
    days = speeches["date"].map(lambda day: day.strftime("%d/%m/%Y"))
    speeches.assign(date=days, café="é").to_csv(tmp_path / "a.csv", sep=";", encoding="cp1252", index=False)
    study = hemicycle.run(tmp_path / "a.csv", tmp_path / "study", until="ingest")
    last = capsys.readouterr().err.splitlines()[-1]
    assert all(part in last for part in ("speaker = 'speaker'", "'café'", "windows-1252", "';'", "day first"))
    assert study.input_doubts == []
