"""words.txt was written by a model that had not seen the stop lists."""

from collections import defaultdict
from pathlib import Path

import pytest
from hemicycle.languages import LANGUAGES
from hemicycle.settings.topics import Text
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.word_lists import listed

WORDS = defaultdict(list)
for line in (Path(__file__).parent / "words.txt").read_text(encoding="utf-8").splitlines()[1:]:
    language, kind, *words = line.split()
    WORDS[language, kind] += words


@pytest.mark.parametrize("language", LANGUAGES)
def test_fifty_policy_nouns_stay_and_fifty_function_words_go(language):
    nouns, function_words = WORDS[language, "nouns"], WORDS[language, "function"]
    assert len(set(nouns)) == len(set(function_words)) == 50
    for lexicon in (Lexicon(Text(language=language), lemmas) for lemmas in (True, False)):
        modelled = {noun: lexicon.word(noun) for noun in nouns}
        assert [noun for noun, word in modelled.items() if not word or word in function_words] == []
        assert list(filter(lexicon.word, function_words)) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_courtesies_and_notes_in_lower_case(language):
    for kind in ("stop", "address", "note"):
        assert listed(language, kind) and all(word == word.lower() for word in listed(language, kind))
