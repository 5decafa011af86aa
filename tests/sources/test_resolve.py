import datetime as dt
import zlib

import pandas as pd
import pytest
from hemicycle.settings.sources import Speeches
from hemicycle.sources.identity.resolve import Context, resolve
from hemicycle.sources.turns import TURN_SCHEMA, Spell, Term, Turn, to_table

JAN, FEB, MAR = (dt.date(2020, month, 15) for month in (1, 2, 3))


def resolved(files, roster=(), aliases=None, terms=(), format="nz-hansard"):
    """`files` maps each name to its turns; a name that starts with `later` comes in an update."""
    parts = []
    for number, (name, turns) in enumerate(files.items()):
        rows = to_table(turns, TURN_SCHEMA).to_pandas()
        text = rows.pop("text")
        place = {"position": rows.index, "text_row": rows.index, "delivery": int(name.startswith("later"))}
        content = {"text_hash": [zlib.crc32(each.encode()) for each in text], "n_words": text.str.split().str.len()}
        parts.append(rows.assign(source=name, format=format, file=number, **place, **content))
    speeches, doubts, _ = resolve(
        pd.concat(parts, ignore_index=True), Context([list(roster)], list(terms), aliases or {}, Speeches())
    )
    return speeches, [(each["kind"], each["subject"]) for each in doubts]


def said(speaker, date=JAN, party=None, **more):
    return Turn(more.pop("text", "some words"), date=date, speaker=speaker, party=party, **more)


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
        Spell(None, "Member 5", "Independent")
    ]
    turns = [said(f"Member {number}", party="AA") for number in (1, 2, 3, 4, 5)]
    assert resolved({"a": turns}, roster)[0]["party"].tolist() == ["AA"] * 4 + ["Independent"]


def test_terms_follow_the_date():
    speeches, _ = resolved({"a": [said("Member 1", JAN), said("Member 1", MAR)]}, terms=[Term("1", JAN, FEB)])
    assert speeches["term"].tolist() == ["1", None]


def day(ids=False, corrected=False):
    texts = [f"speech {number} " * 20 for number in range(4)]
    texts[0] += "corrected" * corrected
    return [
        said(f"Member {number}", text=text, speech_id=f"s{number}" if ids else None)
        for number, text in enumerate(texts)
    ]


@pytest.mark.parametrize("ids", [False, True])
def test_a_day_given_twice_counts_once_and_its_correction_replaces_it(ids):
    speeches, doubts = resolved({"z": day(ids), "y": day(ids), "later": day(ids, corrected=True)}, format="table")
    used = speeches[speeches["excluded"] == ""]
    assert (len(speeches), set(used["source"]), len(used)) == (12, {"later"}, 4)
    assert speeches["speech_id"].is_unique
    assert not used["speech_id"].str.contains("~").any()
    assert ("duplicate", "z") in doubts


def test_a_day_split_over_two_tables_is_no_duplicate_and_nor_is_equal_text():
    files = {
        "a": [*day()[:2], said("Member 1", text="Yes."), said("Member 1", text="Yes.")],
        "b": [*day()[2:], said("Member 1", text="Yes.")],
    }
    assert set(resolved(files, format="table")[0]["excluded"]) == {""}


def test_ids_that_start_afresh_in_each_table_are_no_duplicates():
    speeches, _ = resolved(
        {"a": [said("Member 1", JAN, speech_id="1")], "b": [said("Member 1", FEB, speech_id="1")]}, format="table"
    )
    assert (set(speeches["excluded"]), speeches["speech_id"].tolist()) == ({""}, ["1", "1~2"])


def test_between_copies_of_a_sitting_the_later_version_wins():
    speeches, _ = resolved(
        {"a": [said("Member 1", sitting="s", version="b")], "b": [said("Member 1", sitting="s", version="a")]}
    )
    assert speeches.set_index("source")["excluded"].to_dict() == {"a": "", "b": "duplicate"}
