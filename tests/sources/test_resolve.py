from hemicycle.sources.turns import Spell, Term
from small import FEB, JAN, MAR, resolved, said


def test_spellings_of_a_member_and_a_party_become_one():
    turns = [
        said("Member Óne", party="Māori Party"),
        said("Hon MEMBER ONE", party="Māori Party"),
        said("One, Member", party="maori"),
    ]
    speeches, _ = resolved({"a": turns})
    assert (speeches["speaker_id"].nunique(), set(speeches["party"])) == (1, {"Māori Party"})


def test_aliases_settle_the_rest():
    speeches, _ = resolved(
        {"a": [said("Member 1", party="Lab"), said("Member 2", party="Labour")]}, aliases={"lab": "Labour"}
    )
    assert set(speeches["party"]) == {"Labour"}


def test_a_defector_has_the_party_of_the_day_from_the_roster():
    roster = [Spell(None, "Member 1", "A", None, FEB), Spell(None, "Member 1", "B", FEB, None)]
    speeches, doubts = resolved({"a": [said("Member 1", day) for day in (JAN, FEB, MAR)]}, roster)
    assert (speeches["party"].tolist(), doubts) == (["A", "B", "B"], [])


def test_without_a_roster_the_last_label_holds_but_a_tables_empty_cell_stays_empty():
    files = {"a": [said("Member 1", JAN, "A"), said("Member 1", FEB), said("Member 1", MAR, "B")]}
    assert resolved(files)[0]["party"].tolist() == ["A", "A", "B"]
    assert resolved(files, format="table")[0]["party"].tolist() == ["A", None, "B"]


def test_overlapping_memberships_are_reported_and_double_no_row():
    roster = [Spell(None, "Member 1", "A", JAN, None), Spell(None, "Member 1", "B", FEB, None)]
    speeches, doubts = resolved({"a": [said("Member 1", MAR)]}, roster)
    assert (speeches["party"].tolist(), doubts) == (["B"], [("party_conflict", "Member 1")])


def test_two_members_of_one_name_are_told_apart_by_date_or_party_or_else_reported():
    roster = [Spell("7", "Member 1", "A", JAN, None), Spell("8", "Member 1", "B", FEB, None)]
    speeches, doubts = resolved(
        {"a": [said("Member 1", JAN), said("Member 1", FEB, "B"), said("Member 1", MAR)]}, roster
    )
    assert speeches["speaker_id"].tolist() == ["7", "8", "member-1"]
    assert ("unresolved", "Member 1") in doubts


def test_a_rosters_long_party_name_takes_the_labels_short_one_but_a_defection_does_not():
    roster = [Spell(None, f"Member {number}", "Alliance of All") for number in (1, 2, 3, 4)] + [
        Spell(None, "Member 5", "Independent", JAN)
    ]
    turns = [said(f"Member {number}", party="AA") for number in (1, 2, 3, 4, 5)]
    assert resolved({"a": turns}, roster)[0]["party"].tolist() == ["AA"] * 4 + ["Independent"]


def test_terms_follow_the_date():
    speeches, _ = resolved({"a": [said("Member 1", JAN), said("Member 1", MAR)]}, terms=[Term("1", JAN, FEB)])
    assert speeches["term"].tolist() == ["1", None]
