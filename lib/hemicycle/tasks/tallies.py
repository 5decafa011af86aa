"""One window's sums by member and topic, and each topic's leading speeches and debates in it."""

from collections import ChainMap, defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hemicycle.analysis.excerpts import excerpt, word_pattern
from hemicycle.pipeline.weights import read_speech_topics
from hemicycle.study.results import WindowTallies
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.schemas import ATTRIBUTES, own_names
from hemicycle.study.store.texts import read_texts
from hemicycle.study.store.tokens import Tokens
from hemicycle.tasks.candidates import leading_words
from hemicycle.tasks.topic_sums import write_sums

OtherTerms = dict[tuple[str, str], list[str]]  # by topic and language
_WHO = ["year", "term", "speaker_id", "speaker", "party", "role", *ATTRIBUTES.names]
_LEADING = 3  # speeches and debates, for each topic and window


def _groups(columns: list[pa.ChunkedArray]) -> tuple[sparse.csr_array, np.ndarray]:
    """A matrix that sums the speeches of each distinct row of `columns`, and the first speech of each."""
    numbers: dict[tuple[Any, ...], int] = {}
    group = np.array(
        [numbers.setdefault(row, len(numbers)) for row in zip(*(each.to_pylist() for each in columns), strict=True)]
    )
    firsts = np.unique(group, return_index=True)[1]
    return sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group))))), firsts


def tally(
    out: Writer,
    window: str,
    tokens: Tokens,
    speeches: pa.Table,
    parts: dict[str, list[Output]],
    terms: dict[str, dict[str, list[str]]],
) -> WindowTallies:
    """For each model, `parts` has the window's weights, and `terms` the top words of the topics to tally."""
    speeches = speeches.append_column("year", pc.year(speeches["date"]).cast(pa.string()))
    lengths = speeches["n_words"].to_numpy()
    described = [*_WHO, *own_names(speeches)]
    by_member, members = _groups([speeches[name] for name in described])
    by_debate, debates = _groups([speeches["date"], speeches["debate"]])
    by_day = _groups([speeches["date"]])[0]
    by_day = by_day if by_day.shape[0] > 1 else by_debate  # where dates are missing, or are only years
    who = speeches.select(["window", *described]).take(members)
    exposure = {"speeches": by_member.sum(axis=1).astype(np.int64), "words": (by_member @ lengths).astype(np.int64)}
    out.write("exposure", pa.table({name: who[name] for name in who.column_names} | exposure))

    leading, loudest, speakers = [], [], speeches["speaker_id"].to_pylist()
    of_models = {}
    for model, own_parts in parts.items():
        ids = list(terms[model])
        weights, is_main = read_speech_topics(out.store, own_parts, speeches["speech_id"], ids)
        words = of_models[model] = weights * lengths[:, None]
        of_members, mains = by_member @ words, by_member @ is_main
        rows, columns = np.nonzero(of_members)
        cells = {"row": rows.astype(np.int32), "topic": columns.astype(np.int32)}  # of `exposure` and of `topics`
        sums = {"words": of_members[rows, columns], "speeches": mains[rows, columns].astype(np.int64)}
        out.write(f"tallies_{model}", pa.table(cells | sums), use_dictionary=False)

        of_debates = by_debate @ words
        clarity = weights * np.sqrt(np.minimum(lengths, 400))[:, None]  # a one-line speech is easily all one topic
        for column, topic in enumerate(ids):
            leading += [
                (topic, row, weights[row, column], clarity[row, column])
                for row in _of_distinct(speakers, clarity[:, column])
            ]
            loudest += [
                (topic, debates[row], of_debates[row, column]) for row in leading_words(of_debates[:, column], _LEADING)
            ]
    write_sums(out, tokens, speeches, by_day, of_models, terms)
    words_of = _excerpt_words(out, [part for own in parts.values() for part in own])
    out.write("leading_speeches", _leading_speeches(out, speeches, leading, ChainMap(*terms.values()), words_of))
    topics, firsts, sizes = zip(*loudest, strict=True)
    out.write(
        "leading_debates",
        speeches.select(["window", "year", "debate"])
        .take(list(firsts))
        .append_column("topic_id", [topics])
        .append_column("words", [sizes]),
    )
    return WindowTallies(window, by_day.shape[0], {model: list(own) for model, own in terms.items()})


def _of_distinct(speakers: list[str | None], clarity: np.ndarray) -> list[int]:
    """The clearest speeches, no two by one member."""
    firsts: dict[str | int, int] = {}
    for row in leading_words(clarity, 10 * _LEADING).tolist():
        firsts.setdefault(speakers[row] or row, row)
    return list(firsts.values())[:_LEADING]


def _excerpt_words(out: Writer, parts: list[Output]) -> OtherTerms:
    found = defaultdict(list)
    for path in (path for part in parts for path in part.paths("excerpt_words")):
        for topic, language, word in zip(*out.store.read(path).to_pydict().values(), strict=True):
            found[topic, language].append(word)
    return found


def _leading_speeches(
    out: Writer,
    speeches: pa.Table,
    leading: list[tuple[Any, ...]],
    terms: Mapping[str, list[str]],
    words_of: OtherTerms,
) -> pa.Table:
    topics, rows, weights, clarity = zip(*leading, strict=True)
    found = speeches.take(list(rows))
    keys = list(zip(topics, found["language"].to_pylist(), strict=True))
    patterns = {key: word_pattern(words_of.get(key) or terms[key[0]]) for key in set(keys)}
    excerpts = [
        excerpt(text, patterns[key]) for text, key in zip(read_texts(out.store, found).to_pylist(), keys, strict=True)
    ]
    shown = {
        name: found[name] for name in ("window", "year", "speech_id", "date", "speaker", "party", "debate", "source")
    }
    return pa.table(shown | {"topic_id": topics, "weight": weights, "clarity": clarity, "excerpt": excerpts})
