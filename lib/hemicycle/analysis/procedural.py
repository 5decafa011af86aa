"""Procedural topics: those whose words are the house's own business, or the talk that fills every day alike.

Evenness alone proves nothing, since a policy can come up at every question time. When in doubt, nothing is flagged.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from hemicycle.analysis.topic_sums import TopicSums

_ALL_PROCEDURE, _MOSTLY_PROCEDURE = 0.8, 0.55  # of the top words, the nth counting 1/n
_FAIRLY_EVEN, _EVEN = 0.75, 0.2  # of the median topic's divergence over days
_EVERYDAY, _TELLING = 1 / 3, 0.1  # of the top words' upper quartile of divergence; and one that always tells
_THEMED_DAYS = 0.1  # that quartile, from which days have themes of their own
_FEWEST_DAYS, _FEWEST_DAYS_A_WINDOW = 20, 3
_OWN_RATE, _OWN_PART = 3, 1 / 4  # a party's own: at thrice the others' rate, and with a quarter of the topic's words


def procedural_topics(
    terms: Mapping[str, Sequence[str]],
    sums: Mapping[str, TopicSums],
    listed: Collection[str],
    by_party: pd.DataFrame,
    days: Sequence[int],
) -> list[str]:
    """Of one model's topics, from their top words and their sums over all windows.

    `listed` has the language's words of procedure, `by_party` each party's words in each topic, and `days` each
    window's sitting days. Divergence is Kullback and Leibler's, of words over days from all words over days.
    """
    sums = {topic: own for topic, own in sums.items() if own.words > 0}
    has_days = sum(days) >= _FEWEST_DAYS and sum(days) > _FEWEST_DAYS_A_WINDOW * len(days)
    of_topics = {topic: own.day_logs / own.words - np.log(own.words / own.all_words) for topic, own in sums.items()}
    of_words = {topic: (own.word_logs - own.shuffled_logs) / np.maximum(own.tokens, 1) for topic, own in sums.items()}
    median, themed = np.median(list(of_topics.values())), np.quantile(np.concatenate(list(of_words.values())), 0.75)

    def is_procedural(topic: str) -> bool:
        is_listed = np.array([word in listed for word in terms[topic]])
        part = np.average(is_listed, weights=1 / np.arange(1, len(is_listed) + 1)) if len(is_listed) else 0
        if part >= _ALL_PROCEDURE or not has_days:
            return bool(part >= _ALL_PROCEDURE)
        if part >= _MOSTLY_PROCEDURE and of_topics[topic] < _FAIRLY_EVEN * median:
            return True
        telling = ~is_listed & (of_words[topic] >= min(_EVERYDAY * themed, _TELLING))
        is_talk = themed >= _THEMED_DAYS and of_topics[topic] < _EVEN * median and not telling[:5].any()
        return bool(is_talk and telling.sum() <= 1 and not _is_a_partys_own(by_party, topic))

    return list(filter(is_procedural, sums))


def _is_a_partys_own(by_party: pd.DataFrame, topic: str) -> bool:
    own, spoken = by_party[topic], by_party.sum(axis=1)
    others = (own.sum() - own) / (spoken.sum() - spoken)  # NaN, and so false, where one party is the whole house
    return bool(((own / spoken >= _OWN_RATE * others) & (own >= _OWN_PART * own.sum())).any())
