"""The stages' results that readers of a study use. They are stored in the manifest, so they are part of its format."""

from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from hemicycle.languages import Check
from hemicycle.study.store.files import Output
from hemicycle.study.store.tokens import Tokens

NO_THEME = "D00"  # the topic of speeches that the measuring pass finds no theme in
F = TypeVar("F")


@dataclass(frozen=True, kw_only=True)
class StageResult:
    """The base of all. The study keeps every `Output` that a result refers to, and offers the tables in them."""

    summary: str  # for the run and `status` to show
    is_provisional: bool = False  # it lacked something outside the study, so every run tries it again


@dataclass(frozen=True, kw_only=True)
class TablesResult(StageResult):
    """That of a stage whose tables the driver makes."""

    tables: Output[None]


@dataclass(frozen=True)
class Failure:
    """Why an input file gave nothing or, if it is an archive, maybe only a part."""

    kind: str  # `corrupt` or `skipped`
    cause: str
    gave_some: bool = False


@dataclass(frozen=True, kw_only=True)
class IngestResult(TablesResult):
    """Its tables are `speeches` and `problems`."""

    turns: int
    formats: dict[str, int]  # the files read in each
    accounts: list[str] = field(default_factory=list)  # of how the files were read
    failures: dict[str, Failure] = field(default_factory=dict)  # by the files' keys


@dataclass(frozen=True)
class Adapted:
    """The values in use for the settings that adapt to the corpus."""

    min_words: int
    language: str
    window_length: str
    stop_words: list[str] = field(default_factory=list)  # found in the corpus, if the language has no list
    phrases: list[str] = field(default_factory=list)  # found in the corpus


@dataclass(frozen=True, kw_only=True)
class TextResult(TablesResult):
    """Its tables are `windows`, and `speeches` with their windows, languages and reasons."""

    adapted: Adapted
    used: int
    excluded: dict[str, int]  # turns, by reason
    tokens: dict[str, Tokens]  # by window, in order of time
    updates: int  # that changed any tokens, since it was built afresh
    contents: dict[str, str] = field(default_factory=dict)  # a digest of each window's speeches, with their ids
    spoken: str = ""  # a digest of all that the tokens depend on
    rules: int = 1  # the version of those for tokens
    annotations: list[Output[None]] = field(default_factory=list)  # Spark NLP's

    @property
    def windows(self) -> dict[str, Tokens]:
        """The tokens of those that have enough speeches in the main language to find topics in."""
        return {window: tokens for window, tokens in self.tokens.items() if tokens.result.speeches}

    @property
    def scored(self) -> dict[str, Tokens]:
        """The same, and those that have enough speeches only in other languages."""
        return {window: each for window, each in self.tokens.items() if each.result.speeches or each.result.others}


@dataclass(frozen=True, kw_only=True)
class VectorsResult(StageResult):
    """The word vectors behind coherence."""

    vectors: Output[None]
    dimensions: int


@dataclass(frozen=True)
class WindowWeights:
    """What a model's task says of the part of `speech_topics` that it wrote."""

    words: dict[str, float]  # in each topic that the window was scored on


@dataclass(frozen=True)
class OtherWeights(WindowWeights):
    """The same, for a window's speeches in other languages."""

    linked: dict[str, int]  # each language's speeches that had others around them to lean on


@dataclass(frozen=True)
class Learnt:
    """What was learnt of the other languages. Its table is `language_words`."""

    main: str
    topic_ids: list[str]
    spoken: dict[str, int]  # each language's speeches at the time
    by_words: list[str]  # the languages whose own words decide
    may_borrow: bool  # the rest take the topics of the speeches around them, unless those were found to mislead
    checks: dict[str, Check]  # the main language's too


@dataclass(frozen=True)
class OtherLanguages:
    """A model's topics beyond the main language."""

    learnt: Output[Learnt]
    weights: dict[str, Output[OtherWeights]]  # by window
    contents: dict[str, str]  # a digest of what each window's weights were made from


@dataclass(frozen=True, kw_only=True)
class ModelResult(TablesResult, Generic[F]):
    """That of any topic model. Its tables are `topics`, `topic_words` and `languages`, and any of its own."""

    model: str
    weights: dict[str, Output[WindowWeights]]  # by window
    fitted: F  # what the model keeps in order to score later speeches
    fit_id: str  # stays through updates
    first_update: int  # `TextResult.updates` when it was fitted
    updates: int  # since then
    k: int
    method: str  # its sentences in the report's methods
    others: OtherLanguages | None = None

    def parts(self, window: str) -> list[Output[Any]]:
        """A window's parts of `speech_topics`."""
        return [each[window] for each in (self.weights, self.others.weights if self.others else {}) if window in each]


@dataclass(frozen=True)
class WindowTallies:
    """What a task says of one window's sums."""

    window: str
    days: int
    topics: dict[str, list[str]]  # for each model, the ids that its cells number


@dataclass(frozen=True)
class ModelFlags:
    """One model's topics, and those that look procedural."""

    topics: list[str]
    procedural: list[str]
    fit_id: str = ""  # of the fit that was judged
    has_no_theme: bool = False  # the fit had that topic before any update


@dataclass(frozen=True, kw_only=True)
class TalliesResult(StageResult):
    """Each window's sums by member and topic, and the verdicts on the topics."""

    windows: list[Output[WindowTallies]]
    models: dict[str, ModelFlags]
    doubts: dict[str, str]

    @property
    def procedural(self) -> list[str]:
        """The flagged topics of all the models, before the codebook has its say."""
        return [topic for flags in self.models.values() for topic in flags.procedural]


@dataclass(frozen=True, kw_only=True)
class TrendsResult(TablesResult):
    """Its tables are `trends`, `member_words` and `party_words`."""

    share_of: str


@dataclass(frozen=True)
class NetworkName:
    """Which network an output's tables describe."""

    model: str
    term: str  # with the house, where there are several


@dataclass(frozen=True, kw_only=True)
class NetworksResult(StageResult):
    """An output for each model and term."""

    networks: list[Output[NetworkName]]


@dataclass(frozen=True, kw_only=True)
class ReportResult(TablesResult):
    """Its table `page` holds report.html."""

    page_digest: str
