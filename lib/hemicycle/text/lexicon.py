"""From a word as written to the word that is modelled, or to nothing."""

import unicodedata
from functools import lru_cache

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from hemicycle.settings.topics import Text
from hemicycle.text.stop_words import languages_by_word, listed_for, stop_words

_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs"}
# Plurals that mean something else than their singular, and abbreviations that look like stop words.
_ENGLISH = {
    **{word: word for word in ["media", "rights", "arms", "goods", "customs", "aids", "data", "united", "left"]},
    "states": "state",
    "US": "usa",
    "WHO": "WHO",
    "IT": "IT",
}
_LONGEST_WORD = 60


def plain(word: str) -> str:
    """The word in lower case and NFC, with its accents. Turkish `İ` becomes a simple `i`."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", word.lower().replace("i̇", "i"))


class Lexicon:
    """One language's lemmas and stop words, with the user's additions. Each form is looked up once."""

    def __init__(self, text: Text) -> None:
        self.language = text.language or "en"
        dictionary = _DICTIONARY_NAMES.get(self.language, self.language)
        self.dictionary = dictionary if dictionary in SUPPORTED_LANGUAGES else None
        self.overrides = {plain(form): plain(lemma) for form, lemma in text.lemmas.items()}
        self.built_in = _ENGLISH if self.language == "en" else {}
        self.stops = stop_words(self.language) - listed_for("themes", self.language) | set(map(plain, text.stop_words))
        self.address = listed_for("address", self.language)  # as written: `Frau` goes, and `Frauen` stays
        self.nouns_only = text.nouns_only
        self.lemmatiser = simplemma.Lemmatizer(cache_max_size=0)
        self.lemma = lru_cache(2**19)(self._lemma)
        self.word = lru_cache(2**19)(self._word)

    def is_ordinary(self, form: str) -> bool:
        """Whether the dictionary has it as a common word, as it has `bill` and `green` but not `barroso`."""
        if self.dictionary is None or not simplemma.is_known(plain(form), self.dictionary):
            return False
        return self.language == "de" or simplemma.lemmatize(plain(form), self.dictionary).islower()

    def accept(self, form: str, lemma: str, tag: str | None = None) -> str | None:
        """The word to model for a form whose lemma, and maybe part of speech, are known."""
        lower = plain(form)
        word = self.overrides.get(lower) or plain(lemma)
        if form.isupper() and form in self.built_in:
            return self.overrides.get(lower) or plain(self.built_in[form])
        if lower in self.address or lower in self.stops or word in self.stops or not 1 < len(word) <= _LONGEST_WORD:
            return None
        if form in languages_by_word() and not self.is_ordinary(form):  # from a passage in another language
            return None
        if not word.isalpha() and sum(map(str.isdigit, word)) > 2:  # the number of a document, such as A5-0140
            return None
        if self.nouns_only and not (tag or _english_tag(form)).startswith(("NN", "NOUN", "PROPN")):
            return None
        return word

    def _word(self, form: str) -> str | None:
        return self.accept(form, self._lemma(form))

    def _lemma(self, form: str) -> str:
        lower = plain(form)
        if known := self.overrides.get(lower) or self.built_in.get(lower):
            return known
        if self.dictionary is None or len(form) > _LONGEST_WORD or (form.isupper() and len(form) <= 4):
            return lower
        return plain(self.lemmatiser.lemmatize(form, self.dictionary))


def _english_tag(form: str) -> str:
    """The word's most frequent Penn Treebank tag, or a guess from its ending."""
    from textblob.en import parser  # slow to import, and few studies need it

    return parser.find_tags([form.lower() if form.lower() in parser.lexicon else form])[0][1]
