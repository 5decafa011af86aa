"""The part of `tallies` that judges topics: each window's sums, and from those the flags and the doubts."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hemicycle.analysis.topic_sums import TopicSums, topic_sums
from hemicycle.settings.topics import Text
from hemicycle.study.results import NO_THEME, WindowTallies
from hemicycle.study.store.files import Output, Store, Writer
from hemicycle.study.store.tokens import Tokens, Words, word_numbers
from hemicycle.text.tfidf import counts_of
from hemicycle.text.word_lists import listed

Sums = dict[str, dict[str, TopicSums]]  # by topic and window


def write_sums(
    out: Writer,
    source: Tokens,
    speeches: pa.Table,
    by_day: sparse.csr_array,
    words: dict[str, np.ndarray],
    terms: dict[str, dict[str, list[str]]],
) -> None:
    """For each model, `words` has each speech's words in each topic, and `terms` those topics' top words."""
    if source.result.speeches:
        _write_topic_sums(out, Words(source), speeches, by_day, words, terms)
    parties = speeches["party"].combine_chunks().dictionary_encode()
    for model, own in terms.items():
        by_party = np.zeros((len(parties.dictionary) + 1, len(own)))
        np.add.at(by_party, parties.indices.fill_null(-1).to_numpy(), words[model])
        out.write(
            f"party_sums_{model}",
            pa.table({"party": parties.dictionary} | dict(zip(own, by_party[:-1].T, strict=True))),
        )


def _write_topic_sums(
    out: Writer,
    main: Words,
    speeches: pa.Table,
    by_day: sparse.csr_array,
    words: dict[str, np.ndarray],
    terms: dict[str, dict[str, list[str]]],
) -> None:
    """Topics are judged by their words, and so by the main language's speeches alone."""
    tokens, places = main.read(out.store), pc.index_in(speeches["speech_id"], main.speeches(out.store)["speech_id"])
    rows, counts = np.flatnonzero(places.is_valid()), counts_of(tokens)[places.drop_null().to_numpy()]
    vocabulary, by_day = pa.array(tokens.words, pa.string()), by_day[:, rows]
    for model, own in terms.items():
        numbers = word_numbers([word for each in own.values() for word in each], vocabulary)
        top_words = np.split(numbers, np.cumsum(list(map(len, own.values())))[:-1])
        sums = pa.Table.from_pylist(list(map(vars, topic_sums(words[model][rows], counts, top_words, by_day))))
        out.write(f"topic_sums_{model}", sums.append_column("topic_id", [list(own)]))


def read_sums(store: Store, windows: Sequence[Output[WindowTallies]], model: str) -> Sums:
    """Those of a model's topics that have a theme."""
    sums: Sums = defaultdict(dict)
    for output in filter(lambda output: output.paths(f"topic_sums_{model}"), windows):
        for row in store.read(output.path(f"topic_sums_{model}")).to_pylist():
            if (topic := row.pop("topic_id")) != NO_THEME:
                own = {name: np.asarray(value) for name, value in row.items()}
                sums[topic][output.result.window] = TopicSums(**own)  # type: ignore[arg-type]
    return sums


def flag_topics(
    store: Store,
    windows: Sequence[Output[WindowTallies]],
    model: str,
    sums: Sums,
    terms: dict[str, list[str]],
    text: Text,
) -> list[str]:
    """The model's procedural topics. `text` has the study's language."""
    from hemicycle.analysis.procedural import procedural_topics
    from hemicycle.tasks.tokens import lexicon_of

    lexicon, known = lexicon_of(text.model_dump_json()), listed(text.language or "", "procedure")
    words = {*known, *(lexicon.lemma(form) for word in known for form in (word, word.capitalize()))}
    whole = {topic: reduce(add, own.values()) for topic, own in sums.items()}
    parts = [store.read(output.path(f"party_sums_{model}")) for output in windows]  # updates may have added topics
    by_party = pa.concat_tables(parts, promote_options="default").to_pandas().groupby("party").sum()
    return procedural_topics(terms, whole, words, by_party, [output.result.days for output in windows])
