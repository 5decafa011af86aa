import pytest
from hemicycle.sources.turns import Record, Spell, stating
from small import FEB, JAN, MAR, resolved, said


def parties(*turns, **options):
    return resolved({"a": list(turns)}, **options)[0]["party"].tolist()


def test_a_label_of_the_day_beats_an_undated_spell_and_a_dated_one_beats_the_label():
    turns = [said("Member 1", JAN), said("Member 1", FEB, "B"), said("Member 1", MAR), said("Member 2", MAR, "A")]
    assert parties(*turns, roster=[Spell(None, "Member 1", "A")]) == ["A", "B", "B", "A"]
    assert parties(*turns, roster=[Spell(None, "Member 1", "A", JAN)]) == ["A"] * 4


def test_a_label_holds_in_another_term_only_if_the_party_sits_in_it():
    before = [said("Member 1", JAN, "A", term="1"), said("Member 2", JAN, "B", term="1")]
    after = [said("Member 1", MAR, term="2"), said("Member 2", MAR, term="2"), said("Member 3", MAR, "A", term="2")]
    assert parties(*before, *after)[2:] == ["A", None, "A"]


def test_a_table_leaves_a_ministers_cell_empty_for_the_office_and_not_for_the_party():
    assert parties(said("Member 1", JAN, "A"), said("Member 1", FEB, minister="Health"), format="table") == ["A", "A"]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (["North) (Con", "South, Lib.", "D-NY", "East"], ["Con", "Lib", "D", None]),
        (["Harbour", "Harbour", "Upland", "Upland", "Harbour", "Fell"], None),
        (["SPD", "CDU/CSU", "BÜNDNIS 90/DIE GRÜNEN", "Sinn Féin"], None),
        (["North", "South", "East", "Green Bay", "Minister of Labour"], [None] * 5),
    ],
    ids=["by their form", "shared by many", "by their place", "seats"],
)
def test_brackets_give_parties(notes, expected):
    turns = [said(f"Member {number} ({note})") for number, note in enumerate(notes)]
    assert parties(*turns, format="table") == (expected or notes)


def test_a_bracket_is_a_party_if_a_column_has_it_and_otherwise_not():
    assert parties(said("Member 1", party="Fell"), said("Member 2 (fell)"), said("Member 3 (DE)")) == [
        "Fell",
        "Fell",
        None,
    ]


def test_na_is_a_party_with_a_doubt_and_other_placeholders_are_none():
    turns = [said(f"Member {number}", party=party) for number, party in enumerate(["NA", "-", "unknown", "-1"])]
    speeches, doubts = resolved({"a": turns}, format="table")
    assert (speeches["party"].tolist(), ("odd_party", "NA") in doubts) == (["NA", None, None, None], True)
    assert parties(*turns, aliases={"NA": ""}) == [None] * 4


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ({"National Harbour": 2, "Upland Party": 2}, "Harbour"),
        ({"National Harbour": 2, "Upland Party": 3}, None),
        ({"National Harbour": 2, "Upland Party": 2, "Fell": 1}, None),
        ({"National Harbour": 2}, None),
    ],
    ids=["one party has room", "two have", "an unknown one has", "not all voted"],
)
def test_the_votes_give_a_party_only_where_no_other_could_hold_the_member(votes, expected):
    turns = [
        said(f"Member {number}", party=party) for number, party in enumerate(["Upland", "Upland", "Harbour", None])
    ]
    seats = [Spell(None, None, party, JAN, JAN, attributes=stating(seats=count)) for party, count in votes.items()]
    assert parties(*turns, source=Record(spells=seats))[-1] == expected
