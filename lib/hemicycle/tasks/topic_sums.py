"""The part of `tallies` that judges topics: each window's sums, and from those the flags and the doubts."""

from collections import defaultdict
from functools import reduce
from operator import add
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hemicycle.analysis.doubts import doubt_about
from hemicycle.analysis.procedural import procedural_topics
from hemicycle.analysis.topic_sums import TopicSums, topic_sums
from hemicycle.pipeline.stage import Work
from hemicycle.plan import MODEL_STAGES, NO_THEME
from hemicycle.study.store.files import Output, Writer
from hemicycle.tasks.tokens import lexicon_of, read_tokens, word_numbers
from hemicycle.text.stop_words import listed_for
from hemicycle.text.tfidf import counts_of


def write_sums(
    out: Writer,
    source: Output,
    speeches: pa.Table,
    by_day: sparse.csr_array,
    words: dict[str, np.ndarray],
    terms: dict[str, dict[str, list[str]]],
) -> None:
    """For each model, `words` has each speech's words in each topic, and `terms` those topics' top words."""
    tokens, ids = read_tokens(out.store, source), out.store.read(source.path("tokens"), ["speech_id"])["speech_id"]
    counts = counts_of(tokens)[pc.index_in(speeches["speech_id"], ids).to_numpy()]
    parties = speeches["party"].combine_chunks().dictionary_encode()
    for model, own in terms.items():
        numbers = word_numbers([word for each in own.values() for word in each], pa.array(tokens.words, pa.string()))
        top_words = np.split(numbers, np.cumsum(list(map(len, own.values())))[:-1])
        sums = topic_sums(words[model], counts, top_words, by_day)
        out.write(
            f"topic_sums_{model}", pa.Table.from_pylist(list(map(vars, sums))).append_column("topic_id", [list(own)])
        )
        by_party = np.zeros((len(parties.dictionary) + 1, len(own)))
        np.add.at(by_party, parties.indices.fill_null(-1).to_numpy(), words[model])
        out.write(
            f"party_sums_{model}",
            pa.table({"party": parties.dictionary} | dict(zip(own, by_party[:-1].T, strict=True))),
        )


def verdicts(work: Work, outputs: list[Output], terms: dict[str, list[str]]) -> dict[str, Any]:
    """The `procedural` topics and the `doubts`. An update keeps the flags, since they shape earlier networks."""
    flagged = [NO_THEME] * (NO_THEME in terms)
    doubts: dict[str, str] = {}
    for model in MODEL_STAGES:
        sums: dict[str, dict[str, TopicSums]] = defaultdict(dict)
        for output in outputs:
            for row in work.store.read(output.path(f"topic_sums_{model}")).to_pylist():
                if (topic := row.pop("topic_id")) != NO_THEME:
                    own = {name: np.asarray(value) for name, value in row.items()}
                    sums[topic][output.facts["window"]] = TopicSums(**own)  # type: ignore[arg-type]
        doubts |= {topic: doubt for topic, own in sums.items() if (doubt := doubt_about(terms[topic], own))}
        if not work.before:
            whole = {topic: reduce(add, own.values()) for topic, own in sums.items()}
            by_party = work.store.read_table(outputs, f"party_sums_{model}").to_pandas().groupby("party").sum()
            days = [output.facts["days"] for output in outputs]
            flagged += procedural_topics(terms, whole, _listed(work), by_party, days)
    kept = work.before.facts["procedural"] if work.before else []
    return {"procedural": list(dict.fromkeys(kept + flagged)), "doubts": doubts}


def _listed(work: Work) -> set[str]:
    """The language's words of procedure, as written and as the study's lemmas."""
    language = work.stages["text"].facts["adapted"]["text.language"]
    lexicon = lexicon_of(work.settings.text.model_copy(update={"language": language}).model_dump_json())
    listed = listed_for("procedure", language)
    return {*listed, *(lexicon.lemma(form) for word in listed for form in (word, word.capitalize()))}
