"""The methods paragraph, from the settings and choices that the study really used."""

from importlib.metadata import version

from hemicycle.analysis.links import MOST_TOPICS
from hemicycle.languages import language_name
from hemicycle.study.results import ModelResult
from hemicycle.study.study import Study
from hemicycle.text.lemmas import Dictionary

REFERENCES = [
    "Curran, B., Higham, K., Ortiz, E. and Vasques Filho, D. (2017). Look Who's Talking.",
    "Greene, D. and Cross, J. P. (2017). Exploring the Political Agenda of the European Parliament Using a Dynamic "
    "Topic Modeling Approach. Political Analysis 25(1).",
]


def methods(study: Study) -> list[str]:
    """The paragraphs, in order."""
    paragraphs = [_text(study), " ".join(map(_model, study.models.values()))]
    paragraphs += [_languages(study), _trends(study)] if study.language_note else [_trends(study)]
    return [*paragraphs, _networks(study)] if "networks" in study.tables else paragraphs


def _text(study: Study) -> str:
    adapted, settings = study.text.adapted, study.settings
    who = {"guests": "guests' speeches", "written": "written statements", "chair": "the chair's turns"}
    left_out = "".join(f"{name}, " for key, name in who.items() if not getattr(settings.speeches, key))
    days = "".join(
        f" {word} {day}" for word, day in [("from", settings.speeches.start), ("to", settings.speeches.end)] if day
    )
    other_languages = f", and those not in {language_name(adapted.language)}" * (
        "other_language" in study.text.excluded
    )
    engine = "Spark NLP" if settings.text.engine == "sparknlp" else Dictionary.of(adapted.language) and "simplemma"
    lemmas = f" and lemmatised with {engine}" if engine else ""
    names = "speakers'" if settings.text.party_names else "speakers' and parties'"
    return (
        f"Of {study.ingest.turns:,} turns, we modelled {study.text.used:,} speeches{days} with hemicycle "
        f"{version('hemicycle')} (seed {settings.seed}). We left out {left_out}speeches of under "
        f"{adapted.min_words} words{other_languages}. Words were lower-cased{lemmas}; "
        f"numbers, stop words, forms of address and {names} names were dropped"
        f"{', and only nouns were kept' if settings.text.nouns_only else ''}."
        + f" {len(adapted.phrases)} pairs of words that seldom come apart were joined."
        * bool(adapted.phrases)
    )


def _languages(study: Study) -> str:
    return (
        f"Each speech's language was taken from the source or detected with CLD2. {study.language_note} A language's "
        "words for the topics were learnt from the debates that it shares with the main language, or from neighbours "
        "in the sitting where there are no titles, by a mixed-membership model for each language and a logistic "
        "regression on words' first letters for all of them. Intervals leave out the error of this step."
    )


def _model(model: ModelResult) -> str:
    later = f" Speeches that later updates ({model.updates}) added or changed were scored on the topics fitted before."
    return model.method + (later if model.updates else "")


def _trends(study: Study) -> str:
    flagged, automatic = study.codebook.procedural, study.verdicts.procedural
    changes, merges = len(set(flagged) ^ set(automatic)), len(study.codebook.merges)
    settings = study.settings.trends
    words = (
        "the words on themes, which leaves those topics out" if settings.share_of == "themes" else "all modelled words"
    )
    return (
        f"We flagged {len(flagged)} topics as procedural or without a theme, by their words and by how evenly they "
        "spread over sitting days"
        + (f", with {changes} flags changed in the codebook" if changes else "")
        + (f", and merged {merges} into others" if merges else "")
        + f". A trend is a topic's share, in each {settings.period}, of {words}. Its 95% interval is a jackknife "
        "over members, and leaves out the model's own uncertainty."
    )


def _networks(study: Study) -> str:
    settings = study.settings.networks
    least = settings.min_words
    words = "10,000 words (or half the median member's, if fewer)" if least is None else f"{least:,} words"
    pooled = "over the term" if settings.shares == "term" else "in any one year"
    methods = {"louvain": f"weighted Louvain (the best of {settings.seeds} seeds)"}
    return (
        f"Following Curran et al. (2017), each member who spoke at least {words} in a term was linked to the topics "
        f"that took at least {settings.threshold:g}/K of their words {pooled}, K being the number of topics or "
        f"{MOST_TOPICS} if that is fewer, and two members were joined by the "
        f"number of topics that they share. Communities were found by "
        f"{methods.get(settings.communities, 'label propagation')}. Homophily is Newman's assortativity by party, "
        f"set against {settings.rewirings:,} rewirings that keep the degrees, with a one-sided p-value from "
        f"{settings.permutations:,} permutations of the parties."
    )
