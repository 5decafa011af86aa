"""The methods paragraph, from the settings and choices that the study really used."""

from importlib.metadata import version

from hemicycle.study import Study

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
    facts, text = study.stages["text"].facts, study.settings["text"]
    who = {"guests": "guests' speeches", "written": "written statements", "chair": "the chair's turns"}
    left_out = [name for key, name in who.items() if not study.settings["speeches"][key]]
    updates = len(study.manifest.history) - 1 - max([at for at, each in enumerate(study.manifest.history) if each.refit], default=0)
    return (
        f"Of {study.stages['ingest'].facts['turns']:,} turns, we modelled {facts['used']:,} speeches with hemicycle "
        f"{version('hemicycle')} (seed {study.settings['seed']}). We left out {''.join(f'{each}, ' for each in left_out)}"
        f"speeches of under {facts['adapted']['text.min_words']} words, and those not in the study's language "
        f"({facts['adapted']['text.language']}). Words were lower-cased and lemmatised with "
        f"{'Spark NLP' if text['engine'] == 'sparknlp' else 'simplemma'}; numbers, stop words, forms of address and "
        f"speakers' names were dropped{', and only nouns were kept' if text['nouns_only'] else ''}."
    ) + (f" The models were fitted before the last {updates} updates, whose speeches were placed in the existing topics." if updates else "")


def _models(study: Study) -> str:
    fits, lda, settings = study.table("model_selection"), study.stages["lda"].facts, study.settings
    windows, dynamic = fits[fits["window"] != "dynamic"], fits[fits["window"] == "dynamic"]
    chosen, ties = dynamic[dynamic["chosen"]]["k"].item(), int(dynamic["near_tie"].sum()) - 1
    choice = f", the most coherent of {_span(dynamic['k'].tolist())}, with {ties} other values within 0.005 of it" if len(dynamic) > 1 else ""
    fitted = "collapsed Gibbs sampling with learnt priors" if settings["lda"]["engine"] == "gibbs" else "Spark MLlib's online variational Bayes"
    return (
        f"Following Greene and Cross (2017), we factorised the TF-IDF matrix of each of {windows['window'].nunique()} "
        f"windows (by {study.stages['text'].facts['adapted']['windows.length']}) with NMF, for k = {_span(windows['k'].tolist())}, "
        f"and kept the k with the highest TC-W2V coherence on word2vec vectors of {settings['vectors']['dimensions']} "
        f"dimensions trained on the corpus. The top {settings['dynamic']['top_words']} words of the "
        f"{study.stages['windows'].facts['topics']:,} window topics were factorised again into {chosen} dynamic topics{choice}. "
        f"On the same tokens we fitted LDA with {lda['k']} topics, with {settings['lda']['documents']} as documents, "
        f"by {fitted} ({lda['sweeps']} passes)."
    )


def _trends(study: Study) -> str:
    flagged, automatic = study.codebook["procedural"], study.stages["tallies"].facts["procedural"]
    changes = len(set(flagged) ^ set(automatic))
    return (
        f"{len(flagged)} topics were set aside as procedural, by how evenly they spread over sitting days"
        + (f", with {changes} flags changed in the codebook" if changes else "")
        + (f"; {len(merges)} topics were merged into others" if (merges := study.codebook.get("merges")) else "")
        + f". A trend is a topic's share of the words on the other topics in each {study.settings['trends']['period']}. "
        "Its 95% interval is a jackknife over members, and leaves out the model's own uncertainty."
    )


def _networks(study: Study) -> str:
    settings = study.settings["networks"]
    least = "10,000 words (or half the median member's, if that is fewer)" if settings["min_words"] is None else f"{settings['min_words']:,} words"
    found = f"weighted Louvain (the best of {settings['seeds']} seeds)" if settings["communities"] == "louvain" else "label propagation"
    return (
        f"Following Curran et al. (2017), each member who spoke at least {least} in a term was linked to the topics that "
        f"took at least {settings['threshold']:g}/K of their words {'over the term' if settings['shares'] == 'term' else 'in any one year'}, "
        f"and two members were joined by the number of topics that they share. Communities were found by {found}. "
        f"Homophily is Newman's assortativity by party, set against {settings['rewirings']:,} rewirings that keep the "
        f"degrees, with a one-sided p-value from {settings['permutations']:,} permutations of the parties."
    )
