"""A window's tokens, as the `text` stage stores them and every model reads them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.study.store.files import Output, Store

if TYPE_CHECKING:
    from hemicycle.text.forms import Stream


@dataclass(frozen=True)
class TokenCounts:
    """The size of a window. All but the last three are of its main language, and 0 if that has too few speeches."""

    speeches: int = 0
    tokens: int = 0
    words: int = 0  # those in at least `min_df` speeches
    min_df: int = 0
    digest: str = ""  # of the tokens and `min_df`
    others: dict[str, int] = field(default_factory=dict)  # the speeches in each other language
    other_tokens: int = 0
    other_digest: str = ""


Tokens = Output[TokenCounts]


@dataclass(frozen=True)
class Words:
    """A window's tokens without its speeches' ids, so that a task which takes it is not redone for new ids."""

    _tokens: Tokens
    _PREFIX = ""

    @property
    def fingerprint(self) -> str:
        """What a task's key knows of it."""
        return self.counts.digest

    @property
    def counts(self) -> TokenCounts:
        """The window's size."""
        return self._tokens.result

    def read(self, store: Store) -> "Stream":
        """Each speech's tokens, in the window's order."""
        from hemicycle.text.forms import Stream

        words = self.vocabulary(store)["word"].to_pylist()
        return Stream.of_lists(words, store.read(self._path("tokens"), ["words"])["words"].combine_chunks())

    def vocabulary(self, store: Store) -> pa.Table:
        """Each `word`, with the `speeches` that have it and its `tokens`."""
        return store.read(self._path("vocabulary"))

    def speeches(self, store: Store) -> pa.Table:
        """Each one's `speech_id` and `n_words`, and in other languages its `language`."""
        return store.read(self._path("tokens"), ["speech_id", "n_words", *["language"] * bool(self._PREFIX)])

    def _path(self, name: str) -> str:
        return self._tokens.path(self._PREFIX + name)


class OtherWords(Words):
    """The same, for the window's speeches in other languages. Its vocabulary has only the words."""

    _PREFIX = "other_"

    @property
    def fingerprint(self) -> str:
        """What a task's key knows of it."""
        return self.counts.other_digest


def word_totals(store: Store, windows: Sequence[Words]) -> pa.Table:
    """Each `word` of all the windows, with `speeches_sum` and `tokens_sum`, in no set order."""
    words = pa.concat_tables(window.vocabulary(store) for window in windows)
    return words.group_by("word").aggregate([("speeches", "sum"), ("tokens", "sum")])


def word_numbers(words: list[str], vocabulary: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Each word's place in `vocabulary`, or -1."""
    return pc.index_in(pa.array(words, pa.string()), vocabulary).fill_null(-1).to_numpy().astype(np.int64)


def in_token_order(store: Store, speeches: pa.Table, windows: Sequence[Tokens], part: str = "tokens") -> pa.Table:
    """The rows of `speeches` for these windows' tokens, in their order."""
    ids = store.read_table(windows, part, ["speech_id"])["speech_id"]
    return speeches.take(pc.index_in(ids, speeches["speech_id"]))
