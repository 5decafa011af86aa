"""A whole topic model: a speech's topics are the parts of the alphabet that its words start in."""

import numpy as np
from hemicycle.pipeline.model import Description, Topic, topic_model, write_speech_topics
from hemicycle.study.results import WindowWeights
from hemicycle.study.store.tokens import Words, word_totals
from hemicycle.text.tfidf import counts_of

PARTS = {"T01": "abc", "T02": "defgh", "T03": "ijklmnop", "T04": "qrstuvwxyz"}


def fit(context, previous) -> list[str]:
    totals = word_totals(context.store, [Words(tokens) for tokens in context.study.text.windows.values()])
    return previous or totals.sort_by([("tokens_sum", "descending"), ("word", "ascending")])["word"].to_pylist()


def score(context, fitted):
    return [context.task("weights", score_window, tokens) for tokens in context.study.text.windows.values()]


def score_window(out, tokens) -> WindowWeights:
    stream = Words(tokens).read(out.store)
    belongs = np.array([[word[0] in letters for letters in PARTS.values()] for word in stream.words], float)
    return write_speech_topics(out, "toy", tokens, list(PARTS), (counts_of(stream) @ belongs) ** 4)


def describe(context, fitted, weights):
    words = {topic: [word for word in fitted if word[0] in letters][:20] for topic, letters in PARTS.items()}
    topics = [Topic(topic, own, [1 / rank for rank in range(1, len(own) + 1)]) for topic, own in words.items()]
    return Description(topics, len(topics), "4 parts of the alphabet", "Words were sorted by their first letters.")


toy = topic_model("toy", fit=fit, score=score, describe=describe)
