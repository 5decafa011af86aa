import pytest
from small import FEB, JAN, resolved, said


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


def used(files):
    speeches, _ = resolved(files, format="table")
    return speeches[speeches["excluded"] == ""].groupby("source").size().to_dict()


def sitting(numbers, first_id=1):
    return [
        said(f"Member {number % 3}", text=f"speech {number} " * 20, speech_id=first_id and str(first_id + place))
        for place, number in enumerate(numbers)
    ]


def test_different_texts_under_one_id_in_one_file_both_count_and_equal_ones_once():
    turns = [said("Member 1", text=text, speech_id="s1") for text in ("First words.", "Other words.", "First words.")]
    assert used({"a": turns}) == {"a": 2}


@pytest.mark.parametrize("corrected", [[9, 0, 1, 2, 3, 4], [0, 1, 3, 4], [3, 4, 0, 1, 2]])
def test_a_day_that_was_numbered_afresh_replaces_the_earlier_one(corrected):
    assert used({"a": sitting(range(5)), "later": sitting(corrected)}) == {"later": len(corrected)}


def test_a_morning_and_an_afternoon_that_each_count_from_one_are_both_kept():
    assert used({"a": sitting([0, 1, 2, 3]), "later": sitting([6, 8, 7, 10])}) == {"a": 4, "later": 4}


@pytest.mark.parametrize("first_id", [None, 1])
def test_two_tables_that_overlap_lose_nothing_and_double_nothing(first_id):
    files = {"a": sitting(range(10), first_id), "b": sitting(range(4, 13), first_id and 5)}
    assert used(files) == {"a": 4, "b": 9}


@pytest.mark.parametrize("second", ["b", "later"])
@pytest.mark.parametrize("numbers", [[0, 2, 3, 5, 6, 7], [3, 10, 11, 12, 13, 14, 15, 16]])
def test_two_extracts_of_a_day_give_their_union(second, numbers):
    first, other = ([said(each.speaker, text=each.text * 2) for each in sitting(own)] for own in (range(6), numbers))
    assert sum(used({"a": first, second: other}).values()) == len({*range(6), *numbers})


def test_one_speech_is_corrected_by_its_id():
    correction = [said("Member 1", text="Better words.", speech_id="2")]
    assert used({"a": sitting(range(5)), "later": correction}) == {"a": 4, "later": 1}
