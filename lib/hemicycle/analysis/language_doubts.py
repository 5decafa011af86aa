"""How a study's languages were modelled, and what in that could change a finding."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from hemicycle.languages import LANGUAGES, UNKNOWN, language_name
from hemicycle.wording import first_of

Row = dict[str, Any]  # of the table `languages`
_NAMED = 3
_MANY = 0.02  # of the words
_MOSTLY = 0.5


def language_note(rows: list[Row]) -> str:
    """One model's rows as a sentence or two. Empty for a study in one language."""
    if len(rows) < 2:
        return ""
    main, *others = rows
    ways = {
        "words": "By their own words",
        "debates": "By their debates' topics",
        "spelling": "By a guess from spelling",
    }
    name = language_name(main["language"])
    note = f"Topics were found in the main language, {name}, with {_share([main], rows)} of the words."
    for source, how in ways.items():
        if own := [row for row in others if row["topics_from"] == source]:
            note += f" {how}: {_names(own)} ({_share(own, rows)})."
    return note


def main_language_doubts(language: str, found_words: list[str]) -> Iterator[str]:
    """For a main language that has no word lists, and the stop words that were found for it."""
    if language in LANGUAGES:
        return
    found = f"{len(found_words):,} stop words were found in the corpus ({first_of(found_words, 5)})"
    stop_words = found if found_words else "no stop words were dropped"
    if language == UNKNOWN:
        yield f"The speeches' language could not be told, so words have no lemmas and {stop_words}. Set text.language."
    else:
        yield f"{language_name(language)} has no word lists, so {stop_words}. text.stop_words adds more."


def language_doubts(rows: list[Row]) -> Iterator[str]:
    """From one model's rows."""
    words = sum(row["words"] for row in rows)

    def are_many(own: list[Row]) -> bool:
        return sum(row["words"] for row in own) > _MANY * words

    guessed, borrowing = ([row for row in rows if row["topics_from"] == each] for each in ("spelling", "debates"))
    if are_many(guessed):
        yield (
            f"Speeches in {_names(guessed)}, with {_share(guessed, rows)} of the words, have no debates or neighbours "
            "in the main language to learn from, so their topics are a guess from words that are spelt alike. Give the "
            "debates' titles (columns.debate) or the rows in spoken order, or set text.other_languages = false."
        )
    if are_many(borrowing):
        yield (
            f"Speeches in {_names(borrowing)}, with {_share(borrowing, rows)} of the words, are too few to learn their "
            "words well from. They take their debates' topics, so they cannot differ from the other speakers there."
        )


def party_language_doubts(speeches: pa.Table, main: str) -> Iterator[str]:
    """`speeches` has the party, language and n_words of those in use."""
    words, others = Counter[str](), Counter[str]()
    for row in speeches.group_by(["party", "language"]).aggregate([("n_words", "sum")]).drop_null().to_pylist():
        words[row["party"]] += row["n_words_sum"]
        others[row["party"]] += row["n_words_sum"] * (row["language"] != main)
    shares = {
        party: others[party] / words[party] for party in sorted(words) if words[party] > _MANY / 2 * words.total()
    }
    if len(shares) > 1 and (mostly := [party for party in shares if shares[party] > _MOSTLY]):
        named = first_of(
            (f"{party} {shares[party]:.0%}" for party in sorted(mostly, key=lambda each: -shares[each])), 3
        )
        yield (
            f"Some parties speak mostly in other languages than {language_name(main)}: {named}. Their topics are "
            "learnt through shared debates, which tends to understate how they differ from the rest."
        )


def _names(rows: Iterable[Row]) -> str:
    return first_of((language_name(row["language"]) for row in rows), _NAMED)


def _share(own: list[Row], rows: list[Row]) -> str:
    share = sum(row["words"] for row in own) / max(sum(row["words"] for row in rows), 1)
    return "under 0.1%" if share < 0.001 else f"{share:.1%}"
