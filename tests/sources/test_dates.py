import datetime as dt

import pytest
from hemicycle import HemicycleError
from hemicycle.errors import SettingNeededError
from hypothesis import given
from hypothesis import strategies as st
from small import reading, turns

MARCH_31 = dt.date(2021, 3, 31)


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
        "Wed 31/03/2021",
        "Mi., 31.03.2021 09:00",
        "Wednesday, 31st March 2021",
        "31mar2021",
        "Wed Mar 31 09:00:00 UTC 2021",
        "Wed, 31 Mar 2021 23:00:00 -0500",
        "1617184800",
        "2021-03-31T23:59:00-05:00",
    ],
)
def test_date_spellings(spelling):
    assert dates(spelling) == [MARCH_31]


def test_ambiguous_dates_are_refused_unless_one_or_a_setting_settles_them():
    with pytest.raises(SettingNeededError, match=r"input\.date_order"):
        dates("01/02/2021", "03/02/2021")
    assert dates("01/02/2021", "13/02/2021")[0] == dt.date(2021, 2, 1)
    assert dates("01/02/2021", date_order="mdy") == [dt.date(2021, 1, 2)]


def test_the_language_of_the_months_is_that_of_the_whole_column():
    assert dates("2 Mart 2021", "9 Nisan 2021") == [dt.date(2021, 3, 2), dt.date(2021, 4, 9)]
    assert dates("4. listopada 2021.", "5. ožujka 2021.")[0].month == 10
    assert dates("4 listopada 2021 r.", "5 marca 2021 r.")[0].month == 11
    assert dates("mar. 4 mai 2021", "2021年3月31日") == [dt.date(2021, 5, 4), MARCH_31]


def test_a_name_whose_day_and_month_could_be_swapped_needs_the_setting():
    with pytest.raises(SettingNeededError, match=r"input\.date_order"):
        turns("speaker,text\nA,x\n", "04-03-2021.csv")
    assert turns("speaker,text\nA,x\n", "04-03-2021.csv", date_order="mdy")[0]["date"] == dt.date(2021, 4, 3)


def test_a_weekday_settles_the_order():
    assert dates("Wed 10/02/2010", "Thu 11/02/2010") == [dt.date(2010, 2, 10), dt.date(2010, 2, 11)]
    assert dates("Sat 10/02/2010") == [dt.date(2010, 10, 2)]


def test_two_digits_that_could_be_the_year_or_the_day_are_refused():
    spellings = "21-03-04", "21-03-05", "21-03-16"
    with pytest.raises(SettingNeededError, match="year first or last"):
        dates(*spellings)
    assert dates(*spellings, date_format="%y-%m-%d")[2] == dt.date(2021, 3, 16)


@given(
    st.lists(st.dates(dt.date.today() - dt.timedelta(99 * 365), dt.date.today()), min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%d %B %Y", "%Y %B %d", "%a %d/%m/%Y", "%Y%m%d", "%d-%b-%y"]),
)
def test_no_spelling_moves_a_date_or_puts_it_in_the_future(days, spelling):
    written = [day.strftime(spelling) for day in days]
    assert dates(*written, date_format=spelling) == days
    try:
        assert dates(*written) == days
    except SettingNeededError as error:
        assert "input.date_" in str(error)


def test_numbers_of_days_are_rs_with_a_doubt_unless_that_is_in_the_future_or_a_setting_says():
    found = reading("date,text\n18717,x\n", "a.csv")
    assert [each["date"][0].as_py() for each in found.batches] == [MARCH_31]
    assert "input.date_format" in found.table.dates.doubt
    assert dates("18717", date_format="Excel") == [dt.date(1951, 3, 30)]
    assert dates("22370", date_format="stata") == [MARCH_31]


@pytest.mark.parametrize(
    ("data", "name", "expected"),
    [
        ("year,month,day,text\n2021,3,31,x\n", "a.csv", MARCH_31),
        ("Jahr,Monat,Tag,Rede\n2021,März,31,x\n", "a.csv", MARCH_31),
        ("year,month,date,text\n2021,03,31,x\n", "a.csv", MARCH_31),
        ("year,day,text\n2020,2021-03-31,x\n", "a.csv", MARCH_31),
        ("year,month,day,text\n2021,3,Wednesday,x\n", "a.csv", dt.date(2021, 3, 1)),
        ("year,date,text\n2021,31 March,x\n", "a.csv", MARCH_31),
        ("year,text\n2021,x\n", "a.csv", dt.date(2021, 1, 1)),
        ("speaker,text\nA,x\n", "in/sitting_2021_03_31.csv", MARCH_31),
        ("speaker,text\nA,x\n", "2021/03/31/debate.csv", MARCH_31),
        ("speaker,text\nA,x\n", "debates-2021-03.csv", dt.date(2021, 3, 1)),
        ("speaker,text\nA,x\n", "debates-2019-2021.csv", None),
        *[
            ("speaker,text\nA,x\n", f"{name}.csv", MARCH_31)
            for name in (
                "03-31-2021",
                "Sitzung 12 vom 31. März 2021",
                "March 31, 2021",
                "2021-3-31",
                "20210331_2024-01-09",
            )
        ],
        ("Some words.", "in/31st March 2021.txt", MARCH_31),
        ("Some words.", "in/2021.txt", None),
    ],
)
def test_a_date_comes_from_its_parts_or_from_the_files_name(data, name, expected):
    assert [turn["date"] for turn in turns(data, name)] == [expected]


def test_a_bad_date_costs_its_row_alone_unless_most_are_bad():
    found = turns("date,text\n2021-03-31,a\n2021-00-00,b\nNA,c\n", "a.csv")
    assert [(turn["date"], turn["bad_date"]) for turn in found] == [
        (MARCH_31, None),
        (None, "2021-00-00"),
        (None, None),
    ]
    with pytest.raises(HemicycleError, match=r"row 3: the date 'soon'.*input\.date_format"):
        dates("2021-03-31", "soon", "later")
