"""The `tallies` stage: one member × party × period × topic table, which trends, links and the panel all read.

Each window's task makes its part, so every sum runs in a fixed order. It also finds each topic's leading speeches
and debates, and the sums that its flag and its doubts rest on.
"""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hemicycle.analysis.excerpts import excerpt, word_pattern
from hemicycle.keys import key_of
from hemicycle.pipeline.stage import Built, Work
from hemicycle.pipeline.task import Task
from hemicycle.plan import MODEL_STAGES, NO_THEME, STAGES
from hemicycle.study.store.files import Output, Writer
from hemicycle.study.store.texts import read_texts
from hemicycle.tasks.candidates import leading_words
from hemicycle.tasks.topic_sums import verdicts, write_sums

_WHO = ["year", "term", "speaker_id", "speaker", "party", "role"]
_LEADING = 3  # speeches and debates, for each topic and window


def build(work: Work) -> Built:
    speeches = work.store.read(work.stages["text"].outputs[-1].path("speeches")).filter(pc.field("excluded") == "")
    speeches = speeches.drop_columns(["language", "excluded", "folder", "delivery"])
    places = speeches["window"].to_pandas().groupby(speeches["window"].to_pandas()).indices
    words = {
        row["topic_id"]: row["terms"]
        for stage in MODEL_STAGES.values()
        for row in work.read(stage, "topics").to_pylist()
    }
    # Where D00 first comes with an update, it must add no topic to the windows that do without it.
    from_start = work.before.facts["no_theme_from_start"] if work.before else NO_THEME in words
    tasks = []
    for window, tokens in work.windows().items():
        own = speeches.take(places[window]).sort_by("speech_id")
        parts = {
            model: work.output(stage, work.stages[stage].facts["windows"][window])
            for model, stage in MODEL_STAGES.items()
        }
        terms: dict[str, dict[str, list[str]]] = {model: {} for model in parts}
        for model, part in parts.items():
            for topic, spoken in part.facts["words"].items():
                if topic != NO_THEME or from_start or spoken:
                    terms[model][topic] = [] if topic == NO_THEME else words[topic]
        described = [own[name].cast(pa.string()).to_pylist() for name in ("date", *_WHO[1:], "debate", "source")]
        key = key_of(STAGES["tallies"].version, window, [part.folder for part in parts.values()], terms, described)
        tasks.append(Task("tallies", key, _tally, (window, tokens, own, parts, terms), len(own)))
    outputs = work.distribute("Tallies", tasks)

    facts: dict[str, Any] = verdicts(work, outputs, words) | {"no_theme_from_start": from_start}
    return Built(
        outputs, f"{len(facts['procedural'])} topics flagged as procedural, {len(facts['doubts'])} in doubt", facts
    )


def _groups(columns: list[pa.ChunkedArray]) -> tuple[sparse.csr_array, np.ndarray]:
    """A matrix that sums the speeches of each distinct row of `columns`, and the first speech of each."""
    numbers: dict[tuple[Any, ...], int] = {}
    group = np.array(
        [numbers.setdefault(row, len(numbers)) for row in zip(*(each.to_pylist() for each in columns), strict=True)]
    )
    return sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group))))), np.unique(group, return_index=True)[
        1
    ]


def _tally(
    out: Writer,
    window: str,
    tokens: Output,
    speeches: pa.Table,
    parts: dict[str, Output],
    terms: dict[str, dict[str, list[str]]],
) -> dict[str, Any]:
    speeches = speeches.append_column("year", pc.year(speeches["date"]).cast(pa.string()))
    lengths = speeches["n_words"].to_numpy()
    by_member, members = _groups([speeches[name] for name in _WHO])
    by_debate, debates = _groups([speeches["date"], speeches["debate"]])
    by_day = _groups([speeches["date"]])[0]
    by_day = by_day if by_day.shape[0] > 1 else by_debate  # where dates are missing, or are only years
    who = speeches.select(["window", *_WHO]).take(members)
    exposure = {"speeches": by_member.sum(axis=1).astype(np.int64), "words": (by_member @ lengths).astype(np.int64)}
    out.write("exposure", pa.table({name: who[name] for name in who.column_names} | exposure))

    facts: dict[str, Any] = {"window": window, "days": by_day.shape[0]}
    leading, loudest, speakers = [], [], speeches["speaker_id"].to_pylist()
    of_models = {}
    for model, part in parts.items():
        ids = facts[model] = list(terms[model])
        weights, is_main = _weights(out, part, speeches, ids)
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
    out.write("leading_speeches", _leading_speeches(out, speeches, leading, ChainMap(*terms.values())))
    topics, firsts, sizes = zip(*loudest, strict=True)
    out.write(
        "leading_debates",
        speeches.select(["window", "year", "debate"])
        .take(list(firsts))
        .append_column("topic_id", [topics])
        .append_column("words", [sizes]),
    )
    return facts


def _of_distinct(speakers: list[str | None], clarity: np.ndarray) -> list[int]:
    """The clearest speeches, no two by one member."""
    firsts: dict[str | int, int] = {}
    for row in leading_words(clarity, 10 * _LEADING).tolist():
        firsts.setdefault(speakers[row] or row, row)
    return list(firsts.values())[:_LEADING]


def _weights(out: Writer, part: Output, speeches: pa.Table, ids: list[str]) -> tuple[np.ndarray, np.ndarray]:
    table = out.store.read(part.path("speech_topics"))
    rows = pc.index_in(table["speech_id"].cast(pa.string()), speeches["speech_id"]).to_numpy()
    columns = pc.index_in(table["topic_id"].cast(pa.string()), pa.array(ids)).to_numpy()
    weights, is_main = np.zeros((2, len(speeches), len(ids)))
    weights[rows, columns], is_main[rows, columns] = table["weight"].to_numpy(), table["is_main"].to_numpy()
    return weights, is_main


def _leading_speeches(
    out: Writer, speeches: pa.Table, leading: list[tuple[Any, ...]], terms: Mapping[str, list[str]]
) -> pa.Table:
    topics, rows, weights, clarity = zip(*leading, strict=True)
    found = speeches.take(list(rows))
    patterns = {topic: word_pattern(words) for topic, words in terms.items()}
    excerpts = [
        excerpt(text, patterns[topic])
        for text, topic in zip(read_texts(out.store, found).to_pylist(), topics, strict=True)
    ]
    shown = {
        name: found[name] for name in ("window", "year", "speech_id", "date", "speaker", "party", "debate", "source")
    }
    return pa.table(shown | {"topic_id": topics, "weight": weights, "clarity": clarity, "excerpt": excerpts})
