"""The executors' part of `text`: one window's speeches to its tokens."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyarrow as pa

from hemicycle.keys import key_of
from hemicycle.languages import LANGUAGES
from hemicycle.settings.topics import Text
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.texts import read_texts
from hemicycle.study.store.tokens import TokenCounts
from hemicycle.text.forms import Stream, joined, split_forms
from hemicycle.text.language import lacks_spaces
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.stop_words import find_stop_words
from hemicycle.text.tfidf import counts_of, frequent_words, usual_min_df
from hemicycle.text.tokens import Names, spoken_texts, to_tokens

_BATCH_SPEECHES = 10_000


@dataclass(frozen=True)
class Rules:
    """Those of every window."""

    text: Text  # with the main language, and any stop words found for it
    phrases: list[str]  # found in the main language
    min_speeches: int
    version: int


@lru_cache(maxsize=2)
def lexicon_of(text_as_json: str) -> Lexicon:
    """A worker keeps its lexicon from window to window, so that it looks each form up once."""
    return Lexicon(Text.model_validate_json(text_as_json))


def tokenise(out: Writer, speeches: pa.Table, names: Names, rules: Rules, annotated: Output | None) -> TokenCounts:
    """`speeches` has each one's id, length, language tag and the pointer to its text."""
    text = rules.text
    lexicon = lexicon_of(text.model_dump_json())
    languages, forms = _forms(out.store, speeches, text, skips_main=annotated is not None)
    is_main, words = languages == lexicon.language, None
    main = forms.pop(lexicon.language, None) or split_forms(pa.array([], pa.large_string()))
    if annotated:
        analyses = out.store.read(annotated.path("analyses")).to_pydict()
        ids = out.store.read(annotated.path("annotated"))["analyses"].combine_chunks()
        main = Stream.of_lists(analyses["form"], ids).select(is_main)
        words = list(map(lexicon.analysed, analyses["form"], analyses["lemma"], analyses["tag"]))
    tokens = to_tokens(main, lexicon, names, [*text.phrases, *rules.phrases], words)
    others = {language: _plain_tokens(own, language, names, text) for language, own in sorted(forms.items())}

    excluded = np.full(len(speeches), "no_spaces" if text.other_languages else "other_language", object)
    for language, own in (others | {lexicon.language: tokens}).items():
        excluded[languages == language] = np.where(np.diff(own.offsets) > 0, "", "no_words")
    counts = counts_of(tokens)
    min_df = text.min_df or usual_min_df(int(is_main.sum()))
    frequent = frequent_words(counts, min_df)
    has_words, size = counts @ frequent.astype(np.int32) > 0, TokenCounts()
    if has_words.sum() >= rules.min_speeches:
        excluded[np.flatnonzero(is_main)[~has_words]] = "no_words"
        tokens = tokens.select(has_words)
        used = speeches.filter(is_main & (excluded == ""))
        _write(out, "tokens", used.select(["speech_id", "n_words"]), tokens)
        totals = {"speeches": np.bincount(counts.indices), "tokens": counts.sum(axis=0)}
        out.write("vocabulary", pa.table({"word": tokens.words} | totals))
        digest = key_of(tokens.words, tokens.ids.tobytes(), tokens.offsets.tobytes(), min_df)
        size = TokenCounts(len(used), len(tokens.ids), int(frequent.sum()), min_df, digest)
    elif (~is_main & (excluded == "")).sum() >= rules.min_speeches:  # it gets no topics of its own, but can be scored
        others[lexicon.language] = tokens
    else:
        excluded[excluded == ""], others = "small_window", {}
    out.write("verdicts", pa.table({"language": languages, "excluded": excluded}))
    return _with_others(out, size, speeches, languages, others)


def _forms(store: Store, speeches: pa.Table, text: Text, skips_main: bool) -> tuple[np.ndarray, dict[str, Stream]]:
    """Each speech's language, and the words of the speeches of each language that is to be modelled."""
    languages, parts, left_out = [], defaultdict[str, list[Stream]](list), set()
    for start in range(0, len(speeches), _BATCH_SPEECHES):
        batch = speeches.slice(start, _BATCH_SPEECHES)
        found, texts = spoken_texts(read_texts(store, batch), batch["language"].to_pylist(), text.language or "")
        languages.append(found)
        for language, own in texts.items():
            if language == text.language:
                parts[language] += [] if skips_main else [split_forms(own)]
            elif not text.other_languages or lacks_spaces(language, own):
                left_out.add(language)
            else:
                parts[language].append(split_forms(own))
    return np.concatenate(languages), {name: joined(own) for name, own in parts.items() if own and name not in left_out}


def _plain_tokens(forms: Stream, language: str, names: Names, text: Text) -> Stream:
    """A further language's, without lemmas."""
    found = [] if language in LANGUAGES else find_stop_words(forms)
    own = text.model_copy(update={"language": language, "stop_words": [*text.stop_words, *found]})
    return to_tokens(forms, Lexicon(own, lemmas=False), names, text.phrases)


def _with_others(
    out: Writer, size: TokenCounts, speeches: pa.Table, languages: np.ndarray, others: dict[str, Stream]
) -> TokenCounts:
    if not any(len(own.ids) for own in others.values()):
        return size
    tokens, rows = joined(list(others.values())), np.concatenate([np.flatnonzero(languages == each) for each in others])
    has_words = np.diff(tokens.offsets) > 0
    tokens, rows = tokens.select(has_words), rows[has_words]
    used = speeches.select(["speech_id", "n_words"]).take(rows).append_column("language", [languages[rows]])
    _write(out, "other_tokens", used, tokens)
    out.write("other_vocabulary", pa.table({"word": tokens.words}), compression="lz4", use_dictionary=False)
    spoken = dict(Counter(languages[rows]))
    digest = key_of(tokens.words, tokens.ids.tobytes(), tokens.offsets.tobytes(), spoken)
    return replace(size, others=spoken, other_tokens=len(tokens.ids), other_digest=digest)


def _write(out: Writer, name: str, speeches: pa.Table, tokens: Stream) -> None:
    out.write(name, speeches.append_column("words", tokens.as_lists()), compression="lz4", use_dictionary=False)
