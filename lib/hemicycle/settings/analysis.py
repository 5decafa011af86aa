"""Settings for what is made of the topics. None stands for a value that adapts to the corpus."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from hemicycle.settings.section import Section
from hemicycle.settings.topics import MAX_TOPICS


class Trends(Section):
    """The periods over which a topic's share is followed, and the words that it is a share of."""

    period: Literal["window", "year"] = "window"
    share_of: Literal["all", "themes"] = "all"  # the words; "themes" leaves out those on procedural topics


class Networks(Section):
    """Which members and links make a term's network, and how its communities and homophily are found and tested."""

    min_words: NonNegativeInt | None = None
    threshold: PositiveFloat = 2.0  # times an even share of a member's words
    shares: Literal["term", "year"] = "term"
    communities: Literal["louvain", "label_propagation"] = "louvain"
    seeds: PositiveInt = 10
    rewirings: int = Field(default=1000, ge=2)
    permutations: PositiveInt = 1000


class Contest(Section):
    """The numbers of topics at which NMF and LDA are compared in each window."""

    k: list[Annotated[int, Field(ge=2, le=MAX_TOPICS)]] = Field(default=[10, 20, 30, 40, 50], min_length=1)


class Robustness(Section):
    """What the checks vary: how many other seeds, which multiples of k, and which values of `networks.threshold`."""

    seeds: PositiveInt = 3
    k_factors: list[PositiveFloat] = [0.8, 1.2]
    thresholds: list[PositiveFloat] = Field(default=[1.5, 2.0, 3.0], min_length=1)


class Regression(Section):
    """What a member's number of speeches on a topic is regressed on: `party`, `term`, or their attributes."""

    by: list[str] = Field(default=["party"], min_length=1)


class Report(Section):
    """The report's title, and parties' colours, each a name or a hex code such as `#098137`."""

    title: str | None = None
    colours: dict[str, Annotated[str, Field(pattern=r"^(#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[a-zA-Z]+)$")]] = {}
