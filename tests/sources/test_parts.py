import pandas as pd
import pytest
from hemicycle.sources.tables import cells
from hypothesis import given
from hypothesis import strategies as st
from small import reading, turns


def parts_of(lengths):
    """Speeches of so many parts each, by three members in turn, and the texts that they should make."""
    rows = pd.DataFrame(
        (speech, part + 1, f"Member {speech % 3}", f"Speech {speech}, part {part}.")
        for speech, length in enumerate(lengths)
        for part in range(length)
    ).set_axis(["number", "part", "speaker", "text"], axis=1)
    return rows.assign(date="2021-03-04"), rows.groupby("number")["text"].agg("\n".join).tolist()


def texts(rows, **options):
    return [turn["text"] for turn in turns(rows.to_csv(index=False), "a.csv", **options)]


LENGTHS = st.lists(st.integers(1, 4), min_size=1, max_size=7).map(lambda lengths: [3, *lengths])


@given(LENGTHS, st.sampled_from(["speech_id", "id", "speechnumber"]), st.randoms(use_true_random=False))
def test_numbered_parts_are_joined_in_whatever_order_they_come(lengths, unit, random):
    rows, expected = parts_of(lengths)
    rows = rows.rename(columns={"number": unit, "part": "paragraph"}).sample(frac=1, random_state=random.randrange(99))
    assert sorted(texts(rows)) == expected


@given(LENGTHS)
def test_parts_are_joined_by_an_id_alone_or_by_a_count_that_starts_again(lengths):
    rows, expected = parts_of(lengths)
    assert texts(rows.drop(columns="part").rename(columns={"number": "doc_id"})) == expected
    assert texts(rows.drop(columns="number").rename(columns={"part": "Seq"})) == expected


def test_parts_that_nothing_numbers_are_joined_only_in_a_whole_record_and_either_way_with_a_doubt():
    rows, expected = parts_of([3] * 12)
    extract = rows[["date", "speaker", "text"]]
    whole = extract.replace("Member 2", "Mr Speaker")
    assert texts(whole) == texts(extract, join_rows=True) == expected
    assert (
        len(texts(extract)) == len(texts(whole, join_rows=False)) == len(texts(whole.assign(speech_id=range(36)))) == 36
    )
    assert len(texts(whole.sort_values("speaker", kind="stable"))) == 36
    for table, doubt in [
        (whole, "36 rows were taken for the paragraphs of 12"),
        (extract, "each was taken for a speech"),
    ]:
        found = reading(table.to_csv(index=False), "a.csv")
        assert list(found.batches) and doubt in found.table.doubt


@pytest.mark.parametrize(
    "differ", [{"debate": list("ABCABC")}, {"date": ["2021-03-04", "2021-03-04", "2021-03-05"] * 2}]
)
def test_a_members_number_or_count_of_turns_joins_nothing_in_a_table_sorted_by_speaker(differ):
    rows = parts_of([1] * 6)[0].sort_values("speaker")[["date", "text"]].assign(speaker=list("AAABBB"), **differ)
    assert len(texts(rows.assign(id=[7, 7, 7, 8, 8, 8]))) == len(texts(rows.assign(turn=[1, 2, 3] * 2))) == 6


@pytest.mark.parametrize("kept", [{"number": "rede_id"}, {"part": "paragraph"}])
def test_only_a_speechs_first_row_need_name_the_speaker(kept):
    rows, expected = parts_of([3, 1, 2, 4])
    rows["speaker"] = rows["speaker"].where(rows["part"] == 1)
    assert texts(rows[["date", "speaker", "text", *kept]].rename(columns=kept)) == expected


def test_a_speech_is_joined_across_batches_and_loses_its_page_numbers(monkeypatch):
    monkeypatch.setattr(cells, "BATCH_ROWS", 4)
    rows, expected = parts_of([3, 4, 2])
    rows.loc[1, "text"] = "Page  586"
    assert texts(rows.rename(columns={"number": "id"})) == [
        expected[0].replace("Speech 0, part 1.\n", ""),
        *expected[1:],
    ]


@pytest.mark.parametrize("ids", [["d1"] * 6, ["m0", "m1", "m2"] * 2], ids=["a sitting's", "a member's"])
def test_an_id_that_names_something_else_is_an_ordinary_column(ids):
    rows, expected = parts_of([1] * 6)
    found = turns(rows[["date", "speaker", "text"]].assign(id=ids).to_csv(index=False), "a.csv")
    assert [(turn["speech_id"], turn["+id"], turn["text"]) for turn in found] == [
        (None, *pair) for pair in zip(ids, expected, strict=True)
    ]
