import pyarrow as pa
import pytest
from hemicycle.text.language import main_language, sort_out
from hemicycle.text.tokens import spoken_texts
from hypothesis import given
from hypothesis import strategies as st

SAID = {
    "en": "We think that the harbour wall must be mended before the winter storms, and that the state should pay. ",
    "fr": "Nous pensons que la digue du port doit être réparée avant les tempêtes, et que l’État doit payer. ",
    "uk": "Ми вважаємо, що стіну в порту треба відремонтувати до зимових штормів, і що держава має за це заплатити. ",
    "ru": "Мы считаем, что стену в порту нужно отремонтировать до зимних штормов, и что государство должно заплатить. ",
    "cy": "Rydym yn credu bod rhaid trwsio wal yr harbwr cyn stormydd y gaeaf, ac y dylai’r llywodraeth dalu. ",
    "hr": "Smatramo da se lučki zid mora popraviti prije zimskih oluja i da bi država za to trebala platiti. ",
    "sw": "Tunaamini kwamba ukuta wa bandari lazima urekebishwe kabla ya dhoruba, na kwamba serikali inapaswa kulipa. ",
}


def array(texts):
    return pa.array(texts, pa.large_string())


def sorted_out(texts, main="en", tags=None):
    languages, kept = sort_out(array(texts), tags or [None] * len(texts), main)
    return languages.tolist(), kept.to_pylist()


@pytest.mark.parametrize("times", [1, 12])
def test_each_speech_is_told_and_one_too_short_has_the_main_language(times):
    assert sorted_out([*(text * times for text in SAID.values()), "Oui", "", "12 34"])[0] == [*SAID, "en", "en", "en"]


def test_a_tag_is_believed_unless_the_text_is_plainly_in_another_language():
    assert sorted_out(["Not at all", SAID["fr"] * 3, SAID["hr"] * 3], tags=["fr", "en", "bs"])[0] == ["fr", "fr", "bs"]
    assert main_language(array([SAID["fr"] * 3]), ["en"], [None]) == "fr"


def test_a_mixed_speech_keeps_one_language_and_the_main_one_if_it_has_a_third():
    english, french = SAID["en"], SAID["fr"]
    languages, texts = sorted_out([french * 6 + english * 5, english * 2 + french * 9])
    assert languages == ["en", "fr"]
    assert [("harbour" in text, "digue" in text) for text in texts] == [(True, False), (False, True)]


def test_close_standards_are_one_language():
    assert sorted_out([SAID["hr"]], main="bs")[0] == ["bs"]


def test_the_main_language_is_not_that_of_one_prolific_speaker():
    texts = array([SAID["fr"]] * 5 + [SAID["uk"]] * 3)
    assert main_language(texts, [None] * 8, list("aaaaabcd")) == "uk"
    assert main_language(texts, [None] * 8, [None] * 8) == "fr"


@given(st.lists(st.one_of(st.text(), st.text("<>&#;([-\n\xad \x00\x85é字a", max_size=700)), min_size=1, max_size=5))
def test_any_text_gets_a_language_and_is_kept_once(texts):
    languages, said = spoken_texts(array(texts), [None] * len(texts), "en")
    assert {language: len(own) for language, own in said.items()} == {
        each: sum(languages == each) for each in languages
    }
