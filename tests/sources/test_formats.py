import datetime as dt
import gzip
from contextlib import suppress

import pytest
import samples
from hemicycle import HemicycleError
from hemicycle.sources.formats import READERS
from hypothesis import given
from hypothesis import strategies as st
from small import reading, turns


def seen(format, *fields):
    name, data = samples.FILES[format]
    return [tuple(turn[field] for field in fields) for turn in turns(data, name)]


@pytest.mark.parametrize("format", [reader.NAME for reader in READERS])
@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda text: text.encode("utf-16"), lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")],
)
def test_each_format_is_known_by_its_content_however_it_was_saved(format, saved):
    name, data = samples.FILES[format]
    found = reading(gzip.compress(saved(data)), f"{name}.gz")
    assert (found.format, found.record) == (format, reading(data, name).record)


def test_european_pages_part_labels_and_notes_from_speech():
    assert seen("ep-html", "speaker_id", "party", "role", "text") == [
        ("9", None, "chair", "The next item is the report."),
        ("1", "Verts/ALE", "member", "Cod is scarce.\nSo is herring."),
        ("2", "PSE", "member", "Quotas work."),
        ("3", "NI", "written", "I voted against."),
        (None, None, "guest", "We agree."),
    ]
    assert set(seen("ep-html", "date", "term", "debate", "language")) == {
        (dt.date(2009, 3, 11), "6", "Cod quotas (debate)", None)
    }


def test_european_xml():
    assert seen("ep-xml", "speech_id", "speaker", "party", "role", "debate", "text") == [
        ("CRE-9-2021-02-11_4-001-0000", "Member 9", None, "chair", "Cod quotas", "Seuraava asia."),
        ("CRE-9-2021-02-11_4-002-0000", "Member 1", "S&D", "written", "Cod quotas", "Cod is scarce."),
        ("CRE-9-2021-02-11_4-003-0000", "Guest 4", None, "guest", "Cod quotas", "We agree."),
    ]


def test_europarl_takes_its_date_from_the_name():
    assert seen("europarl", "date", "party", "role", "text")[1] == (
        dt.date(2000, 1, 17),
        "PSE",
        "member",
        "Cod is scarce.\nSo is herring.",
    )
    with pytest.raises(HemicycleError, match="date is in its name"):
        reading(samples.EUROPARL, "day.txt")


def test_hansard_joins_a_speech_across_interjections_and_leaves_out_votes():
    assert seen("nz-hansard", "speaker", "party", "role", "text") == [
        (
            "Hon MEMBER 1 (Co-Leader—Māori Party)",
            "Māori Party",
            "member",
            "Our whānau fish.\nThey always have.\nAnd will.",
        ),
        ("Hon Members", None, "guest", "No!"),
        ("The CHAIRPERSON (Member 9)", None, "chair", "Order."),
        ("MEMBER 2 (National—Napier)", "National", "member", "Why?"),
        ("Hon MEMBER 3 (Minister of Labour)", None, "member", "Because."),
    ]
    assert set(seen("nz-hansard", "date", "term")) == {(dt.date(2009, 9, 16), "49")}


def test_parlamint_reads_notes_out_and_partial_dates_whole():
    assert seen("parlamint", "role", "term", "debate", "text")[1] == ("member", "27", "Cod quotas", "Cod is scarce.")
    spell = reading(samples.PARLAMINT, "a.xml").record.spells[-1]
    assert (spell.speaker, spell.start, spell.end) == ("Member 1", dt.date(2019, 1, 1), dt.date(2020, 2, 29))


def test_annotated_parlamint_reads_as_the_plain_does():
    words = '<s><w>Cod</w> <w>is</w><w join="right">scarce</w><pc>.</pc><linkGrp><link/></linkGrp></s>'
    annotated = samples.PARLAMINT.replace("Cod is<kinesic><desc>Applause</desc></kinesic>scarce.", words)
    assert turns(annotated, "a.ana.xml")[1]["text"] == "Cod is scarce."


def test_parlparse_joins_a_speech_across_an_intervention():
    assert seen("parlparse", "speaker_id", "debate", "text") == [
        ("p/1", "Fisheries: Cod quotas", "Cod is scarce.\nIt is."),
        ("p/2", "Fisheries: Cod quotas", "Is it?"),
    ]


def test_akoma_ntoso_leads_from_a_speech_to_its_person():
    assert seen("akoma-ntoso", "speaker_id", "speaker", "role")[1:] == [("Member-1", "Ms. Member 1", "member")]
    assert seen("akoma-ntoso", "role")[0] == ("chair",)


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("SECRET")
    doctype = f'<!DOCTYPE publicwhip [<!ENTITY inner "EXPANDED"><!ENTITY outer SYSTEM "{secret.as_uri()}">]>'
    assert (
        turns(doctype + samples.PARLPARSE.replace("Is it?", "Is &inner; it&outer;so?"), "a.xml")[1]["text"]
        == "Is it so?"
    )


@pytest.mark.parametrize(("format", "word"), [("parlparse", "Is it?"), ("nz-hansard", "Because.")])
def test_deep_nesting_is_refused(format, word):
    name, data = samples.FILES[format]
    with pytest.raises(HemicycleError, match="nested over 256"):
        reading(data.replace(word, "<span>" * 5000 + "</span>" * 5000), name)


def test_a_page_that_was_cut_short_is_refused():
    with pytest.raises(HemicycleError, match="cut short"):
        reading(samples.EP_HTML[:-200], "page.html")


@pytest.mark.parametrize("format", [*samples.FILES, "table"])
@given(data=st.data())
def test_a_cut_or_garbled_file_gives_turns_or_a_clear_error(format, data):
    name, text = samples.FILES.get(format, ("a.csv", 'date,speaker,text\n2020-01-13,Member 1,"Cod, again"\n' * 3))
    content = text.encode()
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        content = (
            content[:start]
            + data.draw(st.binary(max_size=4))
            + content[start + data.draw(st.sampled_from([0, 1, 9, 9999])) :]
        )
    with suppress(HemicycleError):
        assert all(turn["text"] is None or isinstance(turn["text"], str) for turn in turns(content, name))
