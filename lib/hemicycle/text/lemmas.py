"""simplemma's lemmas, with the kinds of fault mended that would show in a topic."""

import re
import unicodedata
from collections import Counter
from functools import cached_property

import simplemma
from simplemma.strategies import DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY, SUPPORTED_LANGUAGES

_NAMES = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs"}
_NO_CASES = {"ca", "es", "fr", "gl", "it", "pt"}  # a noun has one other form in these, and at least three in the rest
# English forms that end so are inflected. Any other differs from its lemma by an irregular verb, or by a fault.
_INFLECTED = ("s", "ed", "ing", "er", "est", "men")
# The dictionary leads some English verbs to spellings that are long gone, or American: growe, fixe, labell, preferr.
_STRAY_LETTER = re.compile(
    r"(.+(?:ow|ew|x|ay|nk|rd|ft|ss|aim|osit))e|(.*[aeiou][^aeiou]+(?:el|nal|er|ol|til))[lr]|(.{3,}ic)k"
)
# It has some German nouns as they were spelt before 1996, and so do older records.
_OLD_SPELLING = re.compile(r"(schu|schlu|flu|proze|gre|promi|[lfh]a|nu|wu|[rb]i|schl?o|(?<!s)pa|^mi)ß")
_DECLINED = re.compile(r"(.{3,}(?:lich|isch|bar|end|los|al|ig))e[mnrs]?")
_SHORTEST_HEAD = 5  # letters, in the last part of a compound


class Dictionary:
    """One language's. It is loaded at the first look-up, which takes up to four seconds."""

    def __init__(self, language: str) -> None:
        self.language, self.name = language, _NAMES.get(language, language)
        self._lemmatiser, self._lookup = simplemma.Lemmatizer(cache_max_size=0), DictionaryLookupStrategy()

    @classmethod
    def of(cls, language: str) -> "Dictionary | None":
        """None if there is none."""
        return cls(language) if _NAMES.get(language, language) in SUPPORTED_LANGUAGES else None

    def knows(self, form: str) -> bool:
        """With or without a first capital."""
        return self._lookup.get_lemma(form, self.name) is not None

    def is_ordinary(self, lower: str) -> bool:
        """Whether it is a common word, as `bill` and `green` are but not `barroso`."""
        lemma = self._lookup.get_lemma(lower, self.name)
        return lemma is not None and (self.language == "de" or lemma.islower())

    def lemma(self, form: str) -> str:
        """In any case."""
        lemma = self._lemmatiser.lemmatize(form, self.name)
        if not lemma.isascii():
            lemma = unicodedata.normalize("NFKC", lemma)
        if self.language == "de":
            return _OLD_SPELLING.sub(r"\1ss", self._german(form, lemma).lower())
        if lemma == form:
            return form
        if self.language == "en":
            return self._english(form.lower(), lemma.lower())
        # A form that is inflected in turn is a word of its own, whatever else it is a form of: mise, adó, voda.
        return form if self._forms[form.lower()] >= (1 if self.language in _NO_CASES else 3) else lemma

    @cached_property
    def _forms(self) -> Counter[str]:
        """How many lead to each lemma."""
        return Counter(DEFAULT_DICTIONARY_FACTORY.get_dictionary(self.name).values())

    def _exact(self, form: str) -> str | None:
        return self._lookup.exact_lemma(form, self.name)

    def _english(self, form: str, lemma: str) -> str:
        is_compound = "-" in form or (form.startswith("un") and not form.startswith("under"))
        if is_compound and not form.endswith("s") and lemma != form.replace("-", ""):
            return form  # medium-sized and unpaid come from no verb
        if not form.endswith(_INFLECTED) and (form.endswith(("a", "i", "ly")) or self._exact(form + "s") == form):
            return form  # defence is no form of defense, nor ora of oris
        if (stray := _STRAY_LETTER.fullmatch(lemma)) and self._exact(shorter := stray[stray.lastindex or 0]) == shorter:
            return shorter
        return lemma

    def _german(self, form: str, lemma: str) -> str:
        if not form[0].isupper():
            return lemma
        if lemma[0].islower() and len(lemma) > len(form):  # a name is no verb: Hartz, Kellner
            return form
        if (declined := _DECLINED.fullmatch(form.lower())) and self._exact(form.lower()) == declined[1]:
            return declined[1]  # Erneuerbare is erneuerbar
        if lemma == form and not self.knows(form):  # a compound is declined as its last part is
            for start in range(3, len(form) - _SHORTEST_HEAD + 1):
                if (head := self._exact(form[start:].capitalize())) and head[0].isupper():
                    return form[:start] + head
        return lemma
