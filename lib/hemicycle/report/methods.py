"""The methods paragraph, from the settings and choices that the study really used."""

from importlib.metadata import version

from hemicycle.analysis.links import MOST_TOPICS
from hemicycle.models.coherence import NEAR_TIE
from hemicycle.plan import NO_THEME
from hemicycle.study.study import Study

REFERENCES = [
    "Curran, B., Higham, K., Ortiz, E. and Vasques Filho, D. (2017). Look Who's Talking.",
    "Greene, D. and Cross, J. P. (2017). Exploring the Political Agenda of the European Parliament Using a Dynamic "
    "Topic Modeling Approach. Political Analysis 25(1).",
]


def methods(study: Study) -> list[str]:
    paragraphs = [_text(study), _models(study), _trends(study)]
    return [*paragraphs, _networks(study)] if "networks" in study.tables else paragraphs


def _span(values: list[int]) -> str:
    return str(values[0]) if min(values) == max(values) else f"{min(values)} to {max(values)}"


def _text(study: Study) -> str:
    facts, text, history = study.stages["text"].facts, study.settings["text"], study.manifest.history
    who = {"guests": "guests' speeches", "written": "written statements", "chair": "the chair's turns"}
    left_out = "".join(f"{name}, " for key, name in who.items() if not study.settings["speeches"][key])
    updates = len(history) - 1 - max((at for at, each in enumerate(history) if each.refit), default=0)
    later = f" Speeches added by later updates ({updates}) were placed in the topics fitted before them."
    return (
        f"Of {study.stages['ingest'].facts['turns']:,} turns, we modelled {facts['used']:,} speeches with hemicycle "
        f"{version('hemicycle')} (seed {study.settings['seed']}). We left out {left_out}speeches of under "
        f"{facts['adapted']['text.min_words']} words, and those not in the study's language "
        f"({facts['adapted']['text.language']}). Words were lower-cased and lemmatised with "
        f"{'Spark NLP' if text['engine'] == 'sparknlp' else 'simplemma'}; numbers, stop words, forms of address and "
        f"speakers' names were dropped{', and only nouns were kept' if text['nouns_only'] else ''}."
    ) + (later if updates else "")


def _models(study: Study) -> str:
    fits, lda, settings = study.table("model_selection"), study.stages["lda"].facts, study.settings
    windows, dynamic = fits[fits["window"] != "dynamic"], fits[fits["window"] == "dynamic"]
    chosen, ties = dynamic[dynamic["chosen"]]["k"].item(), int(dynamic["near_tie"].sum()) - 1
    choice = f", the most coherent of {_span(dynamic['k'].tolist())}, with {ties} others within {NEAR_TIE} of it"
    length = study.stages["text"].facts["adapted"]["windows.length"]
    matrices = "the corpus" if length == "none" else f"each of {windows['window'].nunique()} windows (by {length})"
    engines = {"gibbs": "collapsed Gibbs sampling with learnt priors", "mllib": "MLlib's online variational Bayes"}
    return (
        f"Following Greene and Cross (2017), we factorised the TF-IDF matrix of {matrices} with NMF, for k = "
        f"{_span(windows['k'].tolist())}, and kept the k with the highest TC-W2V coherence on word2vec vectors of "
        f"{settings['vectors']['dimensions']} dimensions trained on the corpus. The top "
        f"{settings['dynamic']['top_words']} words of the {study.stages['windows'].facts['topics']:,} window topics "
        f"were factorised again into {chosen} dynamic topics{choice if len(dynamic) > 1 else ''}. {_scoring(study)} "
        f"On the same tokens we fitted LDA with {lda['k']} topics, with "
        f"{settings['lda']['documents']} as documents, by {engines[settings['lda']['engine']]} "
        f"({lda['sweeps']} passes)."
    )


def _scoring(study: Study) -> str:
    if study.settings["dynamic"]["scoring"] == "chained":
        return "A speech's weights chain the two layers."
    ids = study.stored_of("dynamic", "topics")["topic_id"].to_pylist()
    return (
        "These started a mixed-membership fit on the word counts, with a topic for general words, which joined topics "
        f"that were one subject and split those that were two, leaving {len(set(ids) - {NO_THEME})}. A speech's "
        "weights come from its telling words, and its general words go with its leading themes; a speech no "
        "clearer than random words has no theme."
    )


def _trends(study: Study) -> str:
    flagged, automatic = study.codebook["procedural"], study.stages["tallies"].facts["procedural"]
    changes, merges = len(set(flagged) ^ set(automatic)), len(study.codebook.get("merges", ()))
    settings = study.settings["trends"]
    words = (
        "the words on themes, which leaves those topics out"
        if settings["share_of"] == "themes"
        else "all modelled words"
    )
    return (
        f"We flagged {len(flagged)} topics as procedural or without a theme, by their words and by how evenly they "
        "spread over sitting days"
        + (f", with {changes} flags changed in the codebook" if changes else "")
        + (f", and merged {merges} into others" if merges else "")
        + f". A trend is a topic's share, in each {settings['period']}, of {words}. Its 95% interval is a jackknife "
        "over members, and leaves out the model's own uncertainty."
    )


def _networks(study: Study) -> str:
    settings = study.settings["networks"]
    least = settings["min_words"]
    words = "10,000 words (or half the median member's, if fewer)" if least is None else f"{least:,} words"
    pooled = "over the term" if settings["shares"] == "term" else "in any one year"
    methods = {"louvain": f"weighted Louvain (the best of {settings['seeds']} seeds)"}
    return (
        f"Following Curran et al. (2017), each member who spoke at least {words} in a term was linked to the topics "
        f"that took at least {settings['threshold']:g}/K of their words {pooled}, K being the number of topics or "
        f"{MOST_TOPICS} if that is fewer, and two members were joined by the "
        f"number of topics that they share. Communities were found by "
        f"{methods.get(settings['communities'], 'label propagation')}. Homophily is Newman's assortativity by party, "
        f"set against {settings['rewirings']:,} rewirings that keep the degrees, with a one-sided p-value from "
        f"{settings['permutations']:,} permutations of the parties."
    )
