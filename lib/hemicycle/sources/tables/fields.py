"""The names that people give the columns of their tables, and the words that they write in them."""

import datetime as dt
import itertools
import re
from functools import lru_cache

from hemicycle.sources.labels.names import is_missing, plain_words
from hemicycle.sources.labels.parser import parse_label
from hemicycle.sources.labels.vocabulary import OWN_CHAIRS
from hemicycle.sources.turns import Role

_WHOSE = "speaker member mp mep person politician rep representative deputy legislator orator".split()


def _of_speaker(names: str, bare: str | None = None) -> str:
    """Each name as in `speaker_party` and `mp_party`, after those that will do `bare`, by default all."""
    owned = (f"{whose}_{name}" for name, whose in itertools.product(names.split(), _WHOSE))
    return " ".join([names if bare is None else bare, *owned])


SPEAKER = {
    "speaker_id": _of_speaker("id", "speaker_id") + " bioguide bioguide_id",
    "speaker": _of_speaker("name full_name", "speaker") + " member mp mep name full_name official_full author redner "
    "orateur oratore orador spreker talare",
    "given": _of_speaker("first_name given_name forename") + " first vorname prenom",
    "surname": _of_speaker("last_name family_name surname") + " last nachname",
    "party": _of_speaker("party party_name party_abbreviation party_abbrev party_short party_full_name")
    + " political_party political_group parliamentary_group group faction partei fraktion parti partido partito partij"
    " party_id faction_id",
}
TERM = "term parliamentary_term legislative_period legislature electoral_term wahlperiode parl_period"
# A column that holds one of these is also kept as the user's own.
FACTS = {
    "parliament": "parliament iso3country",
    "house": _of_speaker("house chamber") + " kammer terms_type",
    "seat": _of_speaker("constituency district electorate riding seat") + " const_name wahlkreis",
    "sex": _of_speaker("sex gender") + " geschlecht sexe",
    "born": _of_speaker("born birth birth_date birth_year date_of_birth year_of_birth birthday dob") + " geburtsjahr",
    "side": _of_speaker("side") + " party_status party_role government in_government gov_opp coalition",
    "minister": _of_speaker("minister") + " is_minister minister_role ministerial_post",
    "is_member": "is_member is_mp speaker_mp",
}

_YES = {"true", "t", "1", "yes", "y", "x", "wahr", "vrai", "ja", "oui", "si", "sí", "tak", "mp"}
_NO = {
    "false",
    "f",
    "0",
    "no",
    "n",
    "falsch",
    "faux",
    "nein",
    "nej",
    "nee",
    "nei",
    "nie",
    "ne",
    "ei",
    "nem",
    "non",
    "notmp",
    "notminister",
}
# Model-written, as are the sides and sexes below.
_GUESTS = """
    guest nonmember visitor witness gast gost gosc host gæst gjest gäst gestur vieras külaline viesis svečias vendég
    invité invitado invitada convidado convidat ospite invitat gonbidatua konuk гост гость гість προσκεκλημένος
"""
_ROLES = {role.value: role for role in Role} | {plain_words(word)[0]: Role.GUEST for word in _GUESTS.split()}
_OWN_CHAIRS = set(plain_words(OWN_CHAIRS))
_SIDES = {
    "government": "government gov govt coalition cabinet majority ruling regierung koalition regering gouvernement",
    "opposition": "opposition opp oppositie oposicion opposizione opozicija",
}
_NO_POSTS = set("not non no shadow former ex mp member backbench backbencher opposition whip speaker chair".split())
_SEXES = {
    "F": "f w k female woman women weiblich frau kvinna kvinne kvinde femme vrouw mujer",
    "M": "m male man men mannlich mann mand homme hombre",
}


@lru_cache(maxsize=2**12)
def flag_of(cell: str | None) -> bool | None:
    """True for `yes`, `1`, `x` and the like, False for their opposites, and None for anything else."""
    plain = (cell or "").casefold()
    return True if plain in _YES else False if plain in _NO else None


def role_of(cell: str) -> Role | None:
    """The role that a cell names, in any supported language. A minister's is left open."""
    words = plain_words(cell)
    presides = parse_label(cell).is_chair or _OWN_CHAIRS.intersection(words[-1:])
    return _ROLES.get("".join(words)) or (Role.CHAIR if presides else None)


@lru_cache(maxsize=2**12)
def holds_post(cell: str | None) -> bool | None:
    """From a flag, or from the name of the post."""
    if cell is None or is_missing(cell):
        return None
    words = plain_words(cell)
    if _NO_POSTS.intersection(words) and not parse_label(cell).is_minister:
        return False
    return flag_of(cell) is not False and (flag_of(cell) or not "".join(words).isdigit())


@lru_cache(maxsize=2**12)
def side_of(cell: str | None) -> str | None:
    """`government` or `opposition`, from a word or from a flag for the first."""
    if (flag := flag_of(cell)) is not None:
        return "government" if flag else "opposition"
    words = set(plain_words(cell or ""))
    sides = [side for side, own in _SIDES.items() if words & set(own.split())]
    return sides[0] if len(sides) == 1 and not words & {"non", "not", "support", "supporting"} else None


@lru_cache(maxsize=2**12)
def sex_key(cell: str) -> str:
    """The same for `F`, `female` and `kvinna`."""
    plain = "".join(plain_words(cell))
    return next((key for key, words in _SEXES.items() if plain in words.split()), plain)


@lru_cache(maxsize=2**14)
def year_of(cell: str | None) -> int | None:
    """The year in a date of birth that has one of four digits."""
    if re.fullmatch(r"-?\d{10,13}", cell or ""):  # milliseconds since 1970, as pandas writes dates in JSON
        return (dt.date(1970, 1, 1) + dt.timedelta(milliseconds=int(cell or 0))).year
    found = re.search(r"(?<!\d)(1[5-9]|20)\d\d(?=\d{4}$|\D|$)", cell or "")
    return int(found[0]) if found else None
