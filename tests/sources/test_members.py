import datetime as dt

import pytest
from hemicycle.sources.turns import Record, Role, Spell, stating
from hypothesis import given, settings
from hypothesis import strategies as st
from small import FEB, JAN, MAR, resolved, said

DAYS = [JAN + dt.timedelta(7 * week) for week in range(8)]


def table(*turns, **options):
    return resolved({"a": list(turns)}, format="table", **options)


def ids(*turns, **options):
    return table(*turns, **options)[0]["speaker_id"].tolist()


NAMES = ["Ann Lee", "Ann Tarn", "Bo Lee", "Işıl Öz-Wex", "Łucja van Roe", "Member 1", "Member 12", "Dan O'Yarrow"]
CASES = [str, str.upper, str.lower, str.title]
FORMS = [
    "{}",
    "Ms {}",
    "The Rt. Hon. Dr {}",
    "{} (Northport)",
    "  {} :",
    "{});",
    "The Minister for Health (Mr {})",
    "{} MP",
]
EDITS = st.tuples(st.sampled_from(NAMES), st.sampled_from(CASES), st.sampled_from(FORMS), st.sampled_from(" \xa0\t"))


@settings(max_examples=40)
@given(st.lists(EDITS, min_size=1, max_size=20), st.booleans(), st.randoms(use_true_random=False))
def test_no_edit_of_case_spacing_titles_or_row_order_changes_who_is_who(edits, has_ids, random):
    def turn(number, label):
        name = edits[number][0]
        source_id = f"p{NAMES.index(name)}" if has_ids and number % 3 == 0 else None
        return said(label, DAYS[number % 8], speech_id=f"s{number}", speaker_id=source_id, text=f"Speech {number}")

    plain = [turn(number, name) for number, (name, *_) in enumerate(edits)]
    edited = [
        turn(number, case(form.format(name)).replace(" ", space * 2))
        for number, (name, case, form, space) in enumerate(edits)
    ]
    random.shuffle(edited)
    before, after = (table(*each)[0].set_index("speech_id")["speaker_id"].to_dict() for each in (plain, edited))
    assert before == after
    assert len(set(before.values())) == len({name for name, *_ in edits})


def test_placeholder_ids_and_ids_that_several_share_leave_it_to_the_names():
    turns = [said(name, speaker_id=each) for each in ("-1", "unknown", "999") for name in ("Ann Lee", "Bo Tarn")]
    speeches, doubts = table(*turns, said("Cy Wex", speaker_id="3"), said("Cy Wex-Roe", speaker_id="3"))
    assert (speeches["speaker_id"].tolist(), doubts) == (["ann-lee", "bo-tarn"] * 3 + ["3"] * 2, [("shared_id", "999")])


def test_a_joint_statement_counts_for_its_party_and_gives_no_member_its_name():
    own = [said(name, party="A", speaker_id=name[0]) for name in ("Lee", "Tarn") for _ in range(3)]
    joint = [
        said("Wex and Roe", party="B", speaker_id="L"),
        said("Lee, Tarn", party="A"),
        said("Lee e Tarn", party="A"),
    ]
    speeches, _ = resolved({"a": [*own, *joint, said("Lee, Ann", party="A", speaker_id="L")]})
    assert speeches["speaker"].tolist() == ["Ann Lee"] * 3 + ["Tarn"] * 3 + [None] * 3 + ["Ann Lee"]
    assert speeches[["party", "co_signers"]][6:8].to_numpy().tolist() == [["B", "Wex and Roe"], ["A", "Lee, Tarn"]]


@pytest.mark.parametrize("short", ["Mr Lee", "A. Lee", "Lee Ann", "AnnLee", "Ann Marie Lee"])
def test_another_form_of_a_name_is_the_one_member_that_it_fits(short):
    assert ids(said("Ann Lee"), said("Ann Lee"), said("Bo Tarn"), said(short)) == ["ann-lee"] * 2 + [
        "bo-tarn",
        "ann-lee",
    ]


@pytest.mark.parametrize(
    "turns",
    [
        [said("Lee"), said("Ann Lee"), said("Bo Lee")],
        [said("Lee", party="A"), said("Ann Lee", party="B")],
        [said("Lee", dt.date(1990, 1, 1)), said("Ann Lee")],
        [said("Lee", sex="F"), said("Bo Lee", sex="male")],
        [said("Van Lee"), said("Van Tarn-van Lee")],
        [said("Bo Lee"), said("Bo Lee, Jr.")],
        [said("Sudan"), said("South Sudan"), said("Trinidad and Tobago"), said("SEN")],
        [said("Bo W. Lee"), said("Bo H. W. Lee"), said("Cy Di Wex"), said("Wex Cy Di Roe")],
        [said(("Bo Lee", "Bo T C Lee")[number % 2], day) for number, day in enumerate(DAYS)],
    ],
    ids=[
        "two fit",
        "another party",
        "other years",
        "another sex",
        "a double name",
        "a son",
        "countries",
        "reordered",
        "told apart by initials",
    ],
)
def test_names_that_may_be_two_people_stay_apart(turns):
    assert len(set(ids(*turns)) - {None}) == len({turn.speaker for turn in turns})


def test_a_roster_can_hold_two_forms_apart_or_join_two_spellings():
    assert (
        ids(said("Lee"), said("Ann Lee"), roster=[Spell(None, name, None) for name in ("Lee", "Ann Lee")])[0] == "lee"
    )
    assert (
        ids(said("Ann Lee"), said("Ann Li"), roster=[Spell("7", name, None) for name in ("Ann Lee", "Ann Li")])
        == ["7"] * 2
    )


def test_a_misspelt_name_and_one_name_under_two_ids_are_reported():
    turns = [
        said("Ann Quillon"),
        said("Ann Quilon"),
        said("Bo Tarn", speaker_id="1"),
        said("Bo Tarn", MAR, speaker_id="2"),
    ]
    assert table(*turns, said("Member 1"), said("Member 11"))[1] == [
        ("split_member", "Ann Quillon"),
        ("split_member", "Bo Tarn"),
    ]


@pytest.mark.parametrize(
    ("turns", "members", "is_reported"),
    [
        ([said("Ann Lee", day, "AB"[number % 2]) for number, day in enumerate(DAYS)], 2, True),
        ([said("Ann Lee", JAN, "A", seat="North"), said("Ann Lee", JAN, "B", seat="South")], 2, True),
        ([said("Ann Lee", born="1950"), said("Ann Lee", born="1971-02-03")], 2, True),
        ([said("Ann Lee", day, house=house) for day in (JAN, FEB) for house in ("Commons", "Lords")], 2, True),
        ([said("Ann Lee", dt.date(1975, 1, 1), "A"), said("Ann Lee", JAN, "B")], 2, True),
        ([said("Ann Lee", JAN, "A"), said("Ann Lee", JAN, "B")], 1, True),
        ([said("Ann Lee", day, party) for day, party in zip(DAYS, "AABBBAAA", strict=True)], 1, False),
        ([said("Ann Lee (North)", JAN), said("Ann Lee (South)", FEB)], 1, False),
    ],
    ids=["side by side", "two seats", "two births", "two houses", "two ages", "one day", "a defector", "a new seat"],
)
def test_namesakes(turns, members, is_reported):
    speeches, doubts = table(*turns)
    assert (speeches["speaker_id"].nunique(), ("namesakes", "Ann Lee") in doubts) == (members, is_reported)


def test_a_surname_is_whoever_the_roster_has_sitting_on_the_day():
    roster = [Spell("1", "Ann Lee", "A", FEB, FEB), Spell("2", "Bo Lee", "A", MAR)]
    assert ids(*(said("Mr. LEE", day) for day in (JAN, FEB, MAR)), roster=roster) == ["lee", "1", "2"]


def test_two_spellings_of_a_party_make_no_namesakes():
    turns = [said(name, day, ("Lab", "Labour")[number % 2]) for name in NAMES[:3] for number, day in enumerate(DAYS)]
    assert len(set(ids(*turns))) == 3


def test_ids_of_seats_lead_to_one_person_by_the_roster_or_else_by_name():
    turns = [said("Ann Lee", day, seat_id=f"member/{number}") for number, day in enumerate((JAN, FEB, MAR))]
    roster = Record(
        spells=[Spell("person/7", "A Lee", None, attributes=stating(seat_id=each.seat_id)) for each in turns]
    )
    assert set(resolved({"a": turns}, source=roster)[0]["speaker_id"]) == {"person/7"}
    assert set(resolved({"a": turns})[0]["speaker_id"]) == {"ann-lee"}
    at_once = [said("Ann Lee", seat_id="member/1"), said("Ann Lee", seat_id="member/2")]
    assert resolved({"a": at_once})[0]["speaker_id"].nunique() == 2


def test_a_table_that_numbers_seats_gives_each_member_once_but_two_ids_alone_are_two_members():
    turns = [said("Ann Lee", day, speaker_id=f"m{number}") for number, day in enumerate((JAN, FEB, MAR))]
    assert ids(*turns, said("Bo Tarn", MAR, speaker_id="m9")) == ["m0"] * 3 + ["m9"]
    assert ids(*turns[:2]) == ["m0", "m1"]


def test_an_office_alone_is_its_last_named_holder():
    labels = ["The Prime Minister", "The Prime Minister (Ms Ann Lee)", "PRIME MINISTER"]
    assert ids(*map(said, labels, (JAN, FEB, MAR))) == [None, "ann-lee", "ann-lee"]


def test_where_all_names_have_titles_a_heading_is_nobody():
    members = [said(f"Mr Member {number}") for number in range(30)]
    assert ids(*members, said("Vernacular Speeches"), said("8"), said("Member 3"))[-3:] == [None, None, "member-3"]
    assert ids(*members[:5], said("Ann Lee"))[-1] == "ann-lee"


def test_a_minister_without_the_id_that_all_members_have_is_a_guest():
    turns = [said("Member 1", speaker_id="1"), said("Member 2", speaker_id="2", minister="yes")]
    turns += [said(f"Member {number}", speaker_id=str(number)) for number in range(3, 13)]
    others = said("Bo Tarn", minister="FALSE"), said("Minister Lee")
    assert table(*turns, *others)[0]["role"].tolist() == ["member"] * 13 + ["guest"]
    assert set(table(said("Member 1"), said("Minister Lee"))[0]["role"]) == {"member"}


def test_a_member_who_returns_as_a_guest_keeps_the_id_but_a_guests_surname_is_not_enough():
    members = [said(name, day, "A", speaker_id=name[0]) for name in ("Ann Lee", "Tarn") for day in (JAN, MAR)]
    speeches, _ = resolved({"a": [*members, said("Ann Lee", FEB, role=Role.GUEST), said("Tarn", FEB, role=Role.GUEST)]})
    guests = speeches[speeches["role"] == "guest"]
    assert (guests["speaker_id"].tolist(), guests["party"].count()) == (["A", "tarn"], 0)


def test_two_parliaments_share_no_member_and_no_party():
    turns = [said("Ann Lee", party="Labour", parliament=name) for name in ("NZ", "GB")]
    speeches, _ = table(*turns, said("Bo Tarn", party="Green", parliament="NZ"))
    assert speeches[["speaker_id", "party", "house"]].to_numpy().tolist() == [
        ["ann-lee@NZ", "Labour (NZ)", "NZ"],
        ["ann-lee@GB", "Labour (GB)", "GB"],
        ["bo-tarn", "Green", "NZ"],
    ]


@pytest.mark.parametrize("names", [("NZ", "NZ-House"), ("NZ", None), ("49", "50")])
def test_two_names_for_one_parliament_split_nobody(names):
    assert len(set(ids(*(said(name, parliament=each) for each in names for name in NAMES)))) == len(NAMES)
