"""How a study's languages were modelled, and what in that could change a finding."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from hemicycle.languages import LANGUAGES, UNKNOWN, language_name
from hemicycle.study.results import Adapted
from hemicycle.wording import first_of

Row = dict[str, Any]  # of the table `languages`
_NAMED = 3
_MANY = 0.02  # of the words
_MOSTLY = 0.5
_TELLING = 0.1  # how far the main language's agreement must be above chance for debates to say much


def language_note(rows: list[Row]) -> str:
    """One model's rows as a sentence or two. Empty for a study in one language."""
    if len(rows) < 2:
        return ""
    main, *others = rows
    ways = {"words": "By their own words", "debates": "By their debates' topics, with too little to learn from"}
    note = f"Topics were found in {language_name(main['language'])}, with {_share([main], rows)} of the words."
    for source, how in ways.items():
        if own := [row for row in others if row["topics_from"] == source]:
            note += f" {how}: {_names(own)} ({_share(own, rows)})."
    return note


def main_language_doubts(adapted: Adapted) -> Iterator[str]:
    """For a main language that has no word lists."""
    if adapted.language in LANGUAGES:
        return
    found = f"{len(adapted.stop_words):,} stop words were found in the corpus ({first_of(adapted.stop_words, 5)})"
    stop_words = found if adapted.stop_words else "no stop words were dropped"
    if adapted.language == UNKNOWN:
        yield f"The speeches' language could not be told, so words have no lemmas and {stop_words}. Set text.language."
    else:
        yield f"{language_name(adapted.language)} has no word lists, so {stop_words}. text.stop_words adds more."


def language_doubts(rows: list[Row]) -> Iterator[str]:
    """From one model's rows, the main language's first."""
    main, *others = rows
    words = sum(row["words"] for row in rows)

    def are_many(own: list[Row]) -> bool:
        return sum(row["words"] for row in own) > _MANY * words

    unlinked = [row for row in others if row["topics_from"] == "debates" and row["linked"] < _MOSTLY * row["speeches"]]
    borrowing = [row for row in others if row["topics_from"] == "debates" and row not in unlinked]
    if are_many(unlinked):
        yield (
            f"Speeches in {_names(unlinked)}, with {_share(unlinked, rows)} of the words, seldom share a debate or "
            "sitting with the main language. Their topics are a guess from words that are spelt alike; "
            "text.other_languages = false leaves them out."
        )
    if are_many(borrowing):
        yield (
            f"Speeches in {_names(borrowing)}, with {_share(borrowing, rows)} of the words, take their debates' "
            "topics, so they cannot differ from the other speakers there."
        )
    if are_many(others) and main["hidden"] and main["agreement"] - main["by_chance"] < _TELLING:
        yield (
            "Speeches of one debate, or neighbours in a sitting, have little in common here, so the topics of other "
            "languages than the main one are unsure. Debates' titles (columns.debate) or the true order would help."
        )


def party_language_doubts(speeches: pa.Table, main: str) -> Iterator[str]:
    """`speeches` has the party, language and n_words of those in use."""
    words, others = Counter[str](), Counter[str]()
    for row in speeches.group_by(["party", "language"]).aggregate([("n_words", "sum")]).drop_null().to_pylist():
        words[row["party"]] += row["n_words_sum"]
        others[row["party"]] += row["n_words_sum"] * (row["language"] != main)
    shares = {party: others[party] / words[party] for party in sorted(words) if words[party]}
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
