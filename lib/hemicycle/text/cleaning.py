"""Takes out of a text what nobody said: markup, the typesetter's hyphens and transcribers' notes."""

import html
import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc
import regex

from hemicycle.text.word_lists import listed

BROKEN = "\u2027"  # stands for a hyphen at a line's end, which the lexicon keeps or drops
# Tags, comments, addresses, and entities that an export has put in brackets.
_MARKUP = r"</?[a-zA-Z][a-zA-Z0-9:]*(?:\s[^<>=]*=[^<>]*)?\s?/?>|<!--[^<>]*-->|https?://[^\s<>]+|\[nbsp ?\]"
_UNTIDY = _MARKUP + r"|&#?\w+;|-[ \t]*\r?\n|\x{ad}\s"
_INLINE_TAG = re.compile(r"</?(?:b|i|em|strong|u|sub)>")  # these may lie within a word
# `Arbeits-` before `und` is no broken word.
_LINE_END = regex.compile(
    r"(?<=\p{L})-[ \t]*\r?\n\s*(?=\p{Ll})(?!(?:and|or|und|oder|bzw|sowie|en|of|och|og|eller|ja)\b)"
)
_SOFT_HYPHEN = re.compile(r"\xad\s+")
_INSIDE = r"(?:[^()\[\]]|\[[^\[\]]*\]|\([^()]*\))*"
_INTERJECTION = r"\([^()\[\]:]+\[[^\[\]]+\][^()\[\]:]*:" + _INSIDE + r"\)"  # (Name [Party]: Nonsense!)


def without_markup(texts: pa.Array) -> pa.Array:
    """Plain text, with its broken words joined. A null becomes empty."""
    texts = pc.fill_null(texts, "")
    untidy = pc.match_substring_regex(texts, _UNTIDY)
    tidied = list(map(_tidied, texts.filter(untidy).to_pylist()))
    return pc.replace_with_mask(texts, untidy, pa.array(tidied, texts.type)) if tidied else texts


def without_notes(texts: pa.Array, language: str) -> pa.Array:
    """Each text with a space for every note in brackets, such as `(Applause)`, in that language or in English."""
    return pc.replace_substring_regex(texts, _notes(language), " ")


def _tidied(text: str) -> str:
    text = re.sub(_MARKUP, " ", html.unescape(_INLINE_TAG.sub("", text)))
    return _LINE_END.sub(BROKEN, _SOFT_HYPHEN.sub("", html.unescape(text)))  # exports often escape twice


@cache
def _notes(language: str) -> str:
    openings = [
        re.escape(word).replace("_", r"\s").replace(r"\*", r"[^\s()\[\]]*")
        for word in sorted(listed(language, "note") | listed("en", "note"))
    ]
    opening = rf"\s?(?:[^\s()\[\]]+\s){{0,2}}(?:[^\s()\[\]]*')?(?i:{'|'.join(openings)})(?:[\s.,:;!–—-]{_INSIDE})?"
    return rf"[(\[]{opening}[)\]]|{_INTERJECTION}"
