"""Every figure of the report, as a function of a study that returns an Altair chart.

hemicycle.figures.trend(study, topic_id="D03")
"""

from hemicycle.report.figures.checks import (
    contest,
    dynamic_k,
    homophily_checks,
    lineage,
    recurrence,
    regression,
    window_k,
)
from hemicycle.report.figures.networks import (
    communities,
    degrees,
    homophily,
    network,
    network_communities,
    party_degrees,
)
from hemicycle.report.figures.overview import dendrogram, lengths, party_words, topic_map, topic_shares
from hemicycle.report.figures.people import member_emphasis, party_emphasis
from hemicycle.report.figures.saving import save_all
from hemicycle.report.figures.topic import leading_members, party_trends, topic_words, trend, word_changes

__all__ = [
    "communities", "contest", "degrees", "dendrogram", "dynamic_k", "homophily", "homophily_checks", "leading_members",
    "lengths", "lineage", "member_emphasis", "network", "network_communities", "party_degrees", "party_emphasis",
    "party_trends", "party_words", "recurrence", "regression", "save_all", "topic_map", "topic_shares", "topic_words",
    "trend", "window_k", "word_changes",
]  # fmt: skip
