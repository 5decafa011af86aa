"""Names of members and parties, reduced to what stays the same however they are spelt."""

import re
import unicodedata
from functools import lru_cache

_TITLE = re.compile(
    r"^(?:(?:the|rt|right|hon|honourable|mr|mrs|ms|miss|dr|prof|sir|dame|deputy|senator|mag|ing)\.?\s+)+", re.I
)
_CHAIR = re.compile(
    r"""(?:(?:mr|madam|the|an|de|der|die|el|la|le|il|o|a)\.?\s+)?
    (?:(?:deputy|assistant|acting|temporary|provisional|first|second|leas|vice|vize)[\s-]?)*
    (?:speaker(?:-elect)?|chair(?:man|woman|person)?|pr[eéä]siden[tc](?:e|a|in)?|voorzitter|ch?eann\ comhairle
      |ch?athaoirleach|puhemies|talman(?:nen)?|formanden|elnök(?:\ asszony)?|przewodnicząc[ya]|πρόεδρος
      |председател|předsed(?:a|kyně|ající)|predsed(?:a|ajúc[ia]|ni[kc]a?|níčka|ujoč[ia])|predsjed(?:ni[kc]a?|avajuć[ia])
      |preşedinte(?:le)?|președint(?:e|ele|a|ă)|pirminink(?:as|ė)|priekšsēdētāj[sa]|sēdes\ vadītāj[sa]
      |istungi\ juhataja|juhataja|il-president)
    \s*(?:\(.*\))?""",
    re.I | re.X,
)
_PARTY_FILLERS = {"party", "group", "the"}


@lru_cache(maxsize=2**14)
def is_chair(label: str) -> bool:
    """`Mr SPEAKER`, `The CHAIRPERSON (Eric Roy)`, `Der Präsident`: the office, with or without its holder."""
    return bool(_CHAIR.fullmatch(" ".join(label.split()).strip(" .,:–−-")))


@lru_cache(maxsize=2**14)
def without_titles(name: str) -> str:
    """The name in single spaces, less the titles before it: `Rt Hon Dr Ann Lee` is `Ann Lee`."""
    return _TITLE.sub("", " ".join(name.split()))


@lru_cache(maxsize=2**16)
def name_words(name: str) -> tuple[str, ...]:
    """Given names first, without case, accents or titles: `Kinnock, Stephen` is `Mr STEPHEN KINNOCK`."""
    surname, comma, given = name.partition(",")
    plain = without_titles(f"{given} {surname}" if comma else name)
    return tuple(_words(plain)) or (name,)


@lru_cache(maxsize=2**14)
def party_key(party: str) -> str:
    """The same for `Labour Party` and `LABOUR`, or `Māori Party` and `Maori`."""
    words = _words(party.replace("+", " plus "))
    return "".join(word for word in words if word not in _PARTY_FILLERS) or "".join(words) or party


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f'’ʻ`]", "", letters))
