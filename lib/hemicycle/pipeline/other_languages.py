"""The last step of every model's stage: its topics for the speeches that are not in the main language."""

from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.keys import seed_of
from hemicycle.pipeline.fingerprints import fingerprint
from hemicycle.pipeline.stage import StageContext
from hemicycle.pipeline.transfer_tasks import Window, learn_languages, score_others
from hemicycle.study.results import Learnt, OtherLanguages, WindowWeights
from hemicycle.study.store.files import Output
from hemicycle.study.store.schemas import SCHEMAS, as_table
from hemicycle.study.store.tokens import OtherWords, Words, in_token_order

_GROWTH, _MORE_SPEECHES = 1.25, 50  # of any language, from which an update learns anew


def score_other_languages(
    context: StageContext[Any], model: str, weights: dict[str, Output[WindowWeights]], before: OtherLanguages | None
) -> OtherLanguages | None:
    """None if there are no such speeches. In an update, a window that is as it was keeps its weights."""
    text = context.study.text
    spoken = sum((Counter(tokens.result.others) for tokens in text.tokens.values()), Counter[str]())
    if not spoken:
        return None
    topic_ids = list(dict.fromkeys(topic for part in weights.values() for topic in part.result.words))
    windows, learnt = _windows(context, weights), before.learnt if before else None
    if not learnt or not context.store.is_whole(learnt) or _is_outgrown(learnt.result, topic_ids, spoken):
        arguments = model, list(windows.values()), topic_ids, text.adapted.language, seed_of(0, "languages")
        (learnt,) = context.distribute("Other languages", [context.task("languages", learn_languages, *arguments)])

    mixed = {name: window for name, window in windows.items() if window.others}
    contents = {name: fingerprint(window, text.tokens[name]) for name, window in mixed.items()}
    kept = {
        name: part
        for name, part in (before.weights if before else {}).items()
        if before and before.contents[name] == contents.get(name) and context.store.is_whole(part)
    }
    tasks = {
        name: context.task("weights", score_others, model, window, text.tokens[name], learnt, cost=len(window.seats))
        for name, window in mixed.items()
        if name not in kept
    }
    made = dict(zip(tasks, context.distribute("Their speeches' topics", list(tasks.values())), strict=True))
    return OtherLanguages(learnt, {name: kept.get(name) or made[name] for name in mixed}, contents)


def languages_table(context: StageContext[Any], model: str, others: OtherLanguages | None) -> pa.Table:
    """The model's rows of `languages`, the main language first and then the most spoken."""
    speeches = context.study.stored("speeches", ["language", "excluded", "n_words"]).filter(pc.field("excluded") == "")
    sums = speeches.group_by("language").aggregate([("n_words", "count"), ("n_words", "sum")]).to_pylist()
    main, rows = context.study.text.adapted.language, []
    learnt = others.learnt.result if others else None
    linked = sum((Counter(part.result.linked) for part in others.weights.values()), Counter[str]()) if others else {}
    for row in sorted(sums, key=lambda row: (row["language"] != main, -row["n_words_sum"], row["language"])):
        language = row["language"]
        if language == main or (learnt and language in learnt.by_words):
            source = "model" if language == main else "words"
        else:
            source = "debates" if 2 * linked.get(language, 0) >= row["n_words_count"] else "spelling"
        check = learnt and learnt.checks.get(language)
        sizes = row["n_words_count"], row["n_words_sum"], None if language == main else linked.get(language, 0)
        rows.append((model, language, source, *sizes, *(vars(check).values() if check else [None] * 3)))
    return as_table(rows, SCHEMAS["languages"])


def _is_outgrown(learnt: Learnt, topic_ids: list[str], spoken: Counter[str]) -> bool:
    known = Counter(learnt.spoken)
    grown = (count >= max(_GROWTH * known[each], known[each] + _MORE_SPEECHES) for each, count in spoken.items())
    return learnt.topic_ids != topic_ids or any(grown)


def _windows(context: StageContext[Any], weights: dict[str, Output[WindowWeights]]) -> dict[str, Window]:
    speeches = context.study.stored("speeches")
    speeches = speeches.select(
        [name for name in ("speech_id", "date", "house", "debate") if name in speeches.column_names]
    )
    speeches = speeches.append_column("place", [np.arange(len(speeches))])
    found = {}
    for name, tokens in context.study.text.scored.items():
        if tokens.result.others:
            parts = ["tokens"] * (name in weights) + ["other_tokens"]
            seats = _seats(pa.concat_tables(in_token_order(context.store, speeches, [tokens], part) for part in parts))
        else:
            seats = np.empty((0, 3), np.int32)
        main = Words(tokens) if name in weights else None
        found[name] = Window(main, weights.get(name), OtherWords(tokens) if tokens.result.others else None, seats)
    return found


def _seats(speeches: pa.Table) -> np.ndarray:
    """Each speech's sitting, debate and place."""

    def numbered(*names: str) -> np.ndarray:
        columns = [speeches[name].cast(pa.string()).fill_null("") for name in names if name in speeches.column_names]
        return pc.binary_join_element_wise(*columns, "\0").combine_chunks().dictionary_encode().indices.to_numpy()

    has_title = pc.not_equal(speeches["debate"].fill_null(""), "").to_numpy()
    debates = np.where(has_title, numbered("date", "house", "debate"), -1)
    return np.column_stack([numbered("date", "house"), debates, np.argsort(np.argsort(speeches["place"]))]).astype(
        np.int32
    )
