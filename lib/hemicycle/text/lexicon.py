"""From a word as written to the word that is modelled, or to nothing."""

import re
import unicodedata
from functools import lru_cache

from hemicycle.settings.topics import Text
from hemicycle.text.cleaning import BROKEN
from hemicycle.text.lemmas import Dictionary
from hemicycle.text.word_lists import listed, listed_anywhere

_LONGEST_WORD = 60
_DOTLESS_I = ("az", "tr")
_PLURAL_OF_CAPITALS = re.compile(r"[A-Z]{2,}s")
_PORTUGUESE = r"(?:-(?:se|me|te|nos|vos|lhes?|[ln]?[oa]s?))+$"
# Function words that are written as part of another word.
_CLITICS = {
    "ca": r"(?:['-](?:se|s|me|m|te|t|nos|ns|vos|us|lo|l|la|los|ls|les|li|ho|hi|ne|n))+$",
    "cy": r"'(?:r|n|i|w|u|ch|m|th)$",
    "fr": r"(?<!rendez)(?:-(?:t|je|tu|ils?|elles?|on|nous|vous|ce|moi|le|la|les|lui|leur|y|en|ci|là))+$",
    "ga": r"^(?:[nt]-|[bdm]')",
    "gl": _PORTUGUESE,
    "mt": r"^(?:(?:i|ta|ma|fi|bi|mi|sa|għa|bħa|li|da|di)?(?:ll?|[ċdnrstxżz])-|(?:[bfmstx]|ta|ma)')",
    "pt": _PORTUGUESE,
    "ro": r"^(?:[cilmnsv]|ne|le|mi|[șş]i|(?:î|di|pri)ntr|să|nu|de)-|-(?:ul(?:ui)?|uri(?:le|lor)?|[mșş]i|[nls]e|[lio])$",
}


def plain(word: str) -> str:
    """The word in lower case and NFC, with its accents. Turkish `İ` becomes a simple `i`."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", word.lower().replace("i̇", "i"))


class Lexicon:
    """One language's lemmas and stop words, with the user's additions. Each form is looked up once.

    A listed word is dropped only as it is written, so no lemma can take a noun with it: `Estado` is not `estar`.
    Without `lemmas`, as for a study's further languages, no dictionary is loaded and words stay as they are written.
    """

    def __init__(self, text: Text, lemmas: bool = True) -> None:
        self.language = language = text.language or "en"
        self.dictionary = Dictionary.of(language) if lemmas else None
        self.stops = listed(language, "stop") | listed(language, "address")
        self.kept = listed(language, "keep")
        self.no_lemmas = listed(language, "stop") - set(map(self.lower, self.kept))
        self.parties = frozenset() if text.party_names else listed(language, "party")
        self.built_in = {
            form: lemma or form for form, _, lemma in (each.partition("=") for each in listed(language, "lemma"))
        }
        self.overrides = {self.lower(form): self.lower(lemma) for form, lemma in text.lemmas.items()}
        self.unwanted = set(map(self.lower, text.stop_words))
        self._listed = {*self.stops, *self.unwanted, *self.overrides, *self.built_in}
        self.clitics = re.compile(_CLITICS[language], re.I) if language in _CLITICS else None
        self.nouns_only = text.nouns_only and lemmas
        self.lemma = lru_cache(2**19)(self._lemma) if self.dictionary else self._lemma
        self.word = lru_cache(2**19)(self._word) if self.dictionary else self._word

    def lower(self, form: str) -> str:
        """`plain`, by the language's own rule: in Turkish `I` is the capital of `ı`."""
        return plain(form.replace("I", "ı") if self.language in _DOTLESS_I else form)

    def is_ordinary(self, form: str) -> bool:
        """Whether the dictionary has it as a common word."""
        return self.dictionary is not None and self.dictionary.is_ordinary(self.lower(form))

    def analysed(self, form: str, lemma: str, tag: str) -> str | None:
        """The word to model for a form whose lemma, and maybe part of speech, another engine has found."""
        bare = self._bare(form)
        return self._accept(bare, lemma if bare == form else bare, tag)

    def _accept(self, form: str, lemma: str, tag: str | None = None) -> str | None:
        lower = self.lower(form)
        word = self.overrides.get(lower) or plain(lemma)
        if form not in self.kept and (lower in self.stops or form.partition("-")[0] in self.parties):
            return None
        if word in self.no_lemmas and lower not in self.overrides:
            word = lower
        if lower in self.unwanted or word in self.unwanted or not 1 < len(word) <= _LONGEST_WORD:
            return None
        if self.dictionary and form in listed_anywhere("stop") and not self.dictionary.knows(form):
            return None  # from a few words in another language
        if not word.isalpha() and sum(map(str.isdigit, word)) > 2:  # the number of a document, such as A5-0140
            return None
        if (
            self.nouns_only
            and form not in self.kept
            and not (tag or _english_tag(form)).startswith(("NN", "NOUN", "PROPN"))
        ):
            return None
        return word

    def _word(self, form: str) -> str | None:
        if self.dictionary is None and form.isalpha() and form.islower() and form not in self._listed:
            return form if 1 < len(form) <= _LONGEST_WORD else None  # a short cut, for most of a further language
        return self._accept(form := self._bare(form), self.lemma(form))

    def _bare(self, form: str) -> str:
        """Mended if it was broken, and without any function word that is attached to it."""
        if form.isalpha() or len(form) > _LONGEST_WORD or self.lower(form) in self.stops:
            return form
        form = self._mended(form) if BROKEN in form else form
        return (self.clitics.sub("", form) or form) if self.clitics else form

    def _mended(self, form: str) -> str:
        """A word broken at a line's end keeps its hyphen only if it is unknown without, and its parts are words."""
        whole, parts = form.replace(BROKEN, ""), form.split(BROKEN)
        is_compound = self.dictionary and not self.dictionary.knows(whole) and all(map(self.dictionary.knows, parts))
        return "-".join(parts) if is_compound else whole

    def _lemma(self, form: str) -> str:
        lower = self.lower(form)
        if known := self.overrides.get(lower) or self.built_in.get(lower):
            return known
        if _PLURAL_OF_CAPITALS.fullmatch(form):
            return lower[:-1]
        if self.dictionary is None or len(form) > _LONGEST_WORD or (form.isupper() and len(form) <= 4):
            return lower
        lemma = self.lower(self.dictionary.lemma(lower if self.language in _DOTLESS_I else form))
        return self.built_in.get(lemma, lemma)


def _english_tag(form: str) -> str:
    """The word's most frequent Penn Treebank tag, or a guess from its ending."""
    from textblob.en import parser  # slow to import, and few studies need it

    return parser.find_tags([form.lower() if form.lower() in parser.lexicon else form])[0][1]
