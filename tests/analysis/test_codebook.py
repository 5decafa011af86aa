from dataclasses import replace

import pytest
from hemicycle import HemicycleError
from hemicycle.analysis.codebook import Row, carry_over, effect_of, read_codebook, write_codebook
from hypothesis import given
from hypothesis import strategies as st


def topics(*words):
    return [Row(f"D{number:02d}", "nmf", tuple(each)) for number, each in enumerate(words, 1)]


def test_entries_follow_their_words_and_merges_their_targets():
    old = topics("abcd", "efgh", "ijkl")
    old = [replace(old[0], label="First", merge_into="D02"), old[1], replace(old[2], procedural=True)]
    effect = effect_of(carry_over(old, topics("ijkx", "abcx", "efgh")))
    assert effect == {"labels": {"D02": "First"}, "procedural": ["D01"], "merges": {"D02": "D03"}, "unapplied": []}


def test_an_entry_that_matches_nothing_stays_unapplied_until_its_topic_comes_back():
    without = carry_over([replace(topics("abcd")[0], label="Kept")], topics("wxyz"))
    assert (effect_of(without)["labels"], effect_of(without)["unapplied"]) == ({}, ["Kept (a b c d)"])
    assert effect_of(carry_over(read_codebook(write_codebook(without)), topics("wxyz", "abcd")))["labels"] == {
        "D02": "Kept"
    }


def test_a_word_that_has_slipped_out_of_the_top_counts_half():
    old = [replace(topics("abcd")[0], label="Kept")]
    assert effect_of(carry_over(old, topics("axyz"), {"D01": "axyzbc"}))["labels"] == {"D01": "Kept"}
    assert effect_of(carry_over(old, topics("axyz"), {"D01": "axyzbw"}))["labels"] == {}


def test_a_topic_with_the_same_first_three_words_keeps_its_entries():
    old = [replace(topics("abcdefghij")[0], label="Kept")]
    assert effect_of(carry_over(old, topics("bacqrstuvw"), {"D01": "bacqrstuvw"}))["labels"] == {"D01": "Kept"}


WORDS = st.lists(st.lists(st.sampled_from("abcdefgh"), min_size=4, max_size=4, unique=True), min_size=1, max_size=5)


@given(
    WORDS, st.lists(WORDS, max_size=4), st.text("a=+-@'\",;\né ", min_size=1).filter(lambda each: each == each.strip())
)
def test_no_chain_of_refits_loses_an_entry(first, refits, text):
    rows = [replace(row, label=text + row.topic_id, others={"notes": text}) for row in topics(*first)]
    entries = sorted((row.label, text) for row in rows)
    for words in refits:
        rows = read_codebook(write_codebook(carry_over(rows, topics(*words))))
    assert sorted((row.label, row.others["notes"]) for row in rows if row.label) == entries


def test_a_codebook_as_people_type_it():
    rows = read_codebook("My codes\nTopic ID;Label;Procedural\nd02;Santé;NO\n\n".encode("cp1252"))
    found = effect_of(carry_over(rows, [replace(row, auto_procedural=True) for row in topics("abcd", "efgh")]))
    assert (found["labels"], found["procedural"]) == ({"D02": "Santé"}, ["D01"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("D01,maybe,", "row 2 has procedural"),
        ("D01,,D09", "which is no topic"),
        ("D01,,D02\nD02,,D01", "circle"),
        ("D01,,\nD01,,", "two rows"),
    ],
)
def test_mistakes_are_named(rows, message):
    with pytest.raises(HemicycleError, match=message):
        effect_of(
            carry_over(read_codebook(f"topic_id,procedural,merge_into\n{rows}\n".encode()), topics("abcd", "efgh"))
        )


def test_no_entry_moves_to_or_from_the_topic_of_no_theme():
    old = [Row("D02", "nmf", tuple("abcd"), "Procedure"), Row("D00", "nmf", tuple("wxyz"), "Nothing")]
    new = [Row("D00", "nmf", tuple("abcd")), Row("D01", "nmf", tuple("wxyz"))]
    effect = effect_of(carry_over(old, new, by_id=["D00"]))
    assert (effect["labels"], effect["unapplied"]) == ({"D00": "Nothing"}, ["Procedure (a b c d)"])
