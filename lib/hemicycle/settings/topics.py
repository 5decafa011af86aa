"""Settings for tokens and topic models. None stands for a value that adapts to the corpus."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, PositiveInt, StrictInt

from hemicycle.languages import LANGUAGES, language_code, language_names
from hemicycle.settings.section import Section

MAX_TOPICS = 500


def _as_pair(value: object) -> object:
    if isinstance(value, int):
        return (value, value)
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("give a number or [low, high]")
    return value


def _checked(pair: tuple[int, int]) -> tuple[int, int]:
    if not 1 <= pair[0] <= pair[1] <= MAX_TOPICS:
        raise ValueError(f"give a number or [low, high], from 1 to {MAX_TOPICS}, with the low one first")
    return pair


KRange = Annotated[tuple[StrictInt, StrictInt], BeforeValidator(_as_pair), AfterValidator(_checked)]
WindowLength = Literal["month", "quarter", "year", "term", "folder", "none"]


def _language(code: str) -> str:
    if (short := language_code(code)) not in LANGUAGES and short not in language_names():
        raise ValueError(f"give a language's code, such as {', '.join(LANGUAGES)}")
    return short


class Text(Section):
    """How speeches become words, and how long a speech and how common a word must be to be modelled."""

    language: Annotated[str, AfterValidator(_language)] | None = None
    other_languages: bool = True
    min_words: NonNegativeInt | None = None
    min_df: PositiveInt | None = None
    stop_words: list[str] = []
    lemmas: dict[str, str] = {}
    phrases: list[str] = []
    find_phrases: bool = True
    party_names: bool = False
    nouns_only: bool = False
    engine: Literal["arrow", "sparknlp"] = "arrow"


class SparkNlp(Section):
    """Each model is the name of a pretrained one, or the folder of a saved one. None is the language's usual one."""

    lemmatizer: str | None = None
    tagger: str | None = None


class Windows(Section):
    """The first layer: how the record is cut into windows, the range of k in each, and the fewest speeches for one."""

    length: WindowLength | None = None
    k: KRange | None = None
    min_speeches: int = Field(default=10, ge=2)


class Vectors(Section):
    """The word2vec model behind TC-W2V."""

    dimensions: PositiveInt = 100
    sample: PositiveInt = 6_000_000
    epochs: PositiveInt | None = None


class Dynamic(Section):
    """The second layer: its range of k, the words it takes of each window topic, and how speeches are scored on it."""

    k: KRange | None = None
    top_words: PositiveInt = Field(default=20, le=50)
    scoring: Literal["measured", "chained"] = "measured"


class Lda(Section):
    """The LDA model: its number of topics, what counts as a document, what fits it, and when sampling stops."""

    k: int | None = Field(default=None, ge=2, le=MAX_TOPICS)
    documents: Literal["speeches", "member-years"] = "speeches"
    engine: Literal["gibbs", "mllib"] = "gibbs"
    max_sweeps: PositiveInt = 1000
    tolerance: float = Field(default=1e-3, ge=0)
