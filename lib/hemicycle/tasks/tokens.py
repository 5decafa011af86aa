"""The executors' part of `text`: one window's speeches to its tokens."""

from functools import lru_cache

import numpy as np
import pyarrow as pa

from hemicycle.keys import key_of
from hemicycle.settings.topics import Text
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.texts import read_texts
from hemicycle.study.store.tokens import TokenCounts
from hemicycle.text.forms import Stream, joined, split_forms
from hemicycle.text.language import speech_languages
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.tfidf import counts_of, frequent_words, usual_min_df
from hemicycle.text.tokens import to_tokens

_BATCH_SPEECHES = 10_000


@lru_cache(maxsize=2)
def lexicon_of(text_as_json: str) -> Lexicon:
    """A worker keeps its lexicon from window to window, so that it looks each form up once."""
    return Lexicon(Text.model_validate_json(text_as_json))


def tokenise(
    out: Writer, speeches: pa.Table, speakers: list[str], text: Text, min_speeches: int, annotated: Output | None
) -> TokenCounts:
    """`speeches` has each one's id, length, language tag and the pointer to its text."""
    lexicon = lexicon_of(text.model_dump_json())
    if annotated is None:
        batches = (speeches.slice(start, _BATCH_SPEECHES) for start in range(0, len(speeches), _BATCH_SPEECHES))
        forms, words = joined([split_forms(read_texts(out.store, batch)) for batch in batches]), None
    else:
        analyses = out.store.read(annotated.path("analyses")).to_pydict()
        ids = out.store.read(annotated.path("annotated"))["analyses"].combine_chunks()
        forms = Stream.of_lists(analyses["form"], ids)
        words = list(map(lexicon.accept, analyses["form"], analyses["lemma"], analyses["tag"]))

    tags = speeches["language"].to_numpy()
    languages = np.where(speeches["language"].is_valid(), tags, speech_languages(forms, lexicon.language))
    is_own = languages == lexicon.language
    tokens = to_tokens(forms.select(is_own), lexicon, speakers, text.phrases, words)

    counts = counts_of(tokens)
    min_df = text.min_df or usual_min_df(int(is_own.sum()))
    frequent = frequent_words(counts, min_df)
    has_words = counts @ frequent.astype(np.int32) > 0
    is_small = has_words.sum() < min_speeches
    excluded = np.full(len(speeches), "other_language", object)
    excluded[is_own] = np.where(
        has_words | (is_small & (np.diff(tokens.offsets) > 0)), "small_window" if is_small else "", "no_words"
    )
    out.write("verdicts", pa.table({"language": languages, "excluded": excluded}))
    if is_small:
        return TokenCounts()

    tokens = tokens.select(has_words)
    used = speeches.filter(excluded == "").select(["speech_id", "n_words"])
    out.write("tokens", used.append_column("words", tokens.as_lists()), compression="lz4", use_dictionary=False)
    out.write(
        "vocabulary",
        pa.table({"word": tokens.words, "speeches": np.bincount(counts.indices), "tokens": counts.sum(axis=0)}),
    )
    digest = key_of(tokens.words, tokens.ids.tobytes(), tokens.offsets.tobytes(), min_df)
    return TokenCounts(len(used), len(tokens.ids), int(frequent.sum()), min_df, digest)
