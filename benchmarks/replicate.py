"""Rewrites docs/replication.md. Each verdict comes from the test that stands beside it."""

import hemicycle
import pandas as pd
import vl_convert
from harness import NEW_ZEALAND, ROOT, SHARED, WORK, unpacked
from hemicycle import figures

UNTESTED = "cannot be tested"
INTRODUCTION = """# Replication

Each claim of the three texts beside what its preset gives, with seed 1. `make replicate` writes this page and its
figures. Nothing is tuned toward a paper's number. A topic is picked by rule: the one in which a given word weighs most,
of those that are not procedural.

The full text of Greene and Cross was not at hand. Its claims are as Pedrosa and a third party's notes report them.
"""


def verdict(holds):
    return "reproduced" if holds else "differs"


def near(claim, theirs, ours):
    return f"{claim}: {theirs:,}", f"{ours:,}", "within 10%", verdict(abs(ours / theirs - 1) <= 0.1)


def about(study, word, model="nmf"):
    words = study.table("topic_words")
    words = words[(words["model"] == model) & (words["window"] == "") & (words["word"] == word)]
    words = words[~words["topic_id"].isin(study.codebook.procedural)]
    return next(iter(words.sort_values("weight")["topic_id"][::-1]), None)


def name(study, topic):
    return f"{topic} ({' '.join(study.table('topics').set_index('topic_id')['terms'][topic][:4])})"


def shares(study, topic, party="*"):
    trends = study.table("trends")
    return trends[(trends["topic_id"] == topic) & (trends["party"] == party)].set_index("period")["share"]


def episode(study, claim, word, first, last):
    """Whether the word's topic, in either model, has a burst in the span."""
    bursts, topics = study.table("bursts"), [about(study, word, model) for model in ("nmf", "lda")]
    found = {
        topic: bursts[(bursts["topic_id"] == topic) & bursts["period"].between(first, last)]["period"].tolist()
        for topic in filter(None, topics)
    }
    ours = "; ".join(f"{name(study, topic)}: {', '.join(periods) or 'none'}" for topic, periods in found.items())
    ours += "; the other model has no such topic" * (None in topics)
    return claim, ours, f"a burst of *{word}*, {first} to {last}", verdict(any(found.values()))


def picture(chart, stem):
    (ROOT / f"docs/images/{stem}.svg").write_text(vl_convert.vegalite_to_svg(chart.to_dict()))
    return f"![{chart.title}](images/{stem}.svg)"


def greene_and_cross():
    study = hemicycle.run(
        unpacked("european-parliament"), WORK / "greene-cross", preset="greene-cross", also=["contest"]
    )
    fits, chosen = (
        study.table("model_selection").query("window == 'dynamic'"),
        study.stored("chosen")["words"].to_pylist(),
    )
    ties = fits[fits["near_tie"]]["k"]
    scores = study.table("contest").pivot(index=["window", "k"], columns="model")
    wins, means = (
        {each: (scores[each]["nmf"] > scores[each]["lda"]).mean() for each in ("tc_w2v", "npmi")},
        scores["tc_w2v"].mean(),
    )
    fisheries = about(study, "fishery")
    life = study.table("lifetimes").set_index("topic_id").loc[fisheries]
    rows = [
        near("Speeches", 210_247, study.text.used),
        near("Window topics in 60 quarters", 1017, len(chosen)),
        near("Words in the matrix B", 2710, len({word for words in chosen for word in words[:20]})),
        (
            "k′ = 57",
            f"{fits[fits['chosen']]['k'].item()}, with {len(ties) - 1} near ties from {ties.min()} to {ties.max()}",
            "57 is chosen or a near tie",
            verdict(57 in set(ties)),
        ),
        (
            "NMF is more coherent than LDA in 94.7% of 300 pairs",
            f"{wins['tc_w2v']:.1%} of {len(scores)} by TC-W2V (means: NMF {means['nmf']:.3f}, LDA {means['lda']:.3f}, "
            f"random words {means['random']:.3f}); {wins['npmi']:.1%} by NPMI",
            "within 10 points",
            verdict(abs(wins["tc_w2v"] - 0.947) <= 0.1),
        ),
        episode(study, "The financial crisis begins", "crisis", "2008-Q3", "2009-Q4"),
        episode(study, "Greece's hidden debt", "euro", "2009-Q4", "2010-Q2"),
        episode(study, "Ireland's rescue", "euro", "2010-Q4", "2011-Q1"),
        episode(study, "The central bank's pledge to save the euro", "euro", "2012-Q3", "2012-Q4"),
        episode(study, "Ireland rejects the Treaty of Nice", "treaty", "2001-Q2", "2001-Q3"),
        episode(study, "The Constitutional Treaty is negotiated", "constitution", "2003-Q2", "2004-Q4"),
        episode(study, "The enlargement treaty", "enlargement", "2002-Q4", "2003-Q2"),
        episode(study, "The Lisbon Treaty is signed", "treaty", "2007-Q3", "2008-Q2"),
        (
            "Fisheries is a lasting topic",
            f"{name(study, fisheries)} is present in {life['windows']} windows, {life['first']} to {life['last']}",
            "in over half the windows",
            verdict(life["windows"] > 30),
        ),
        (
            "Members' attributes explain who speaks on a topic",
            "The regression runs, but we lack the paper's attributes and estimates",
            "",
            UNTESTED,
        ),
    ]
    note = "Our corpus is the official English pages of terms 5 to 7, not the authors' file. "
    note += "Only a fifth is English after 2012."
    pictures = [picture(figures.trend(study, topic_id=about(study, word)), word) for word in ("crisis", "treaty")]
    return "Greene and Cross (2017)", note, rows, pictures


def pedrosa():
    study = hemicycle.run(SHARED / "corpora/bbc-news/sample.zip", WORK / "pedrosa", preset="pedrosa")
    topics, main = study.table("topics"), study.table("speech_topics").query("model == 'nmf' and is_main")
    classes = pd.crosstab(main["topic_id"], main["speech_id"].str.extract(r"/([a-z]+)")[0])
    purity, themes = classes.max(axis=1).sum() / len(main), classes.idxmax(axis=1).value_counts().sort_index()
    generic = topics["terms"].map(lambda words: bool({"said", "say", "would", "also", "could"} & set(words)))
    coherence = topics.groupby("model")["coherence"].mean()
    k = len(classes)
    rows = [
        ("k = 11 is the most coherent", f"k = {k}", "equal", verdict(k == 11)),
        (
            "The topics are technology, football, politics, entertainment and business",
            "Topics for each: " + ", ".join(f"{theme} {count}" for theme, count in themes.items()),
            "each class leads a topic",
            verdict(len(themes) == 5),
        ),
        (
            "Articles' main topics align with their classes",
            f"{purity:.0%} are in a topic that their class leads",
            "over 80%",
            verdict(purity > 0.8),
        ),
        (
            "LDA's topics are full of *said*, *would* and *also*, and NMF's are not",
            f"{generic[topics['model'] == 'lda'].sum()} of 11 LDA topics have such a word",
            "over half do",
            verdict(generic[topics["model"] == "lda"].mean() > 0.5),
        ),
        (
            "NMF's topics are the more coherent",
            f"TC-W2V {coherence['nmf']:.3f} against {coherence['lda']:.3f}, each at its own k",
            "higher",
            verdict(coherence["nmf"] > coherence["lda"]),
        ),
    ]
    note = "The same articles. The post gave NMF only nouns and LDA all words, "
    note += "and trained word2vec on its own topics' word lists. "
    note += "Here both models get the same nouns, which rules out its generic words, and the corpus's own vectors."
    return "Pedrosa (2025)", note, rows, []


def curran():
    options = {"preset": "curran", "terms": NEW_ZEALAND.with_name("terms.csv"), "also": ["robustness"]}
    study = hemicycle.run(NEW_ZEALAND, WORK / "curran", settings={"trends.period": "window"}, **options)
    words = study.table("party_words").set_index("party")["words"] / 1e6
    procedural = study.table("topics").query("model == 'lda' and procedural")
    members, network = (
        study.table("members").query("model == 'lda'"),
        study.table("networks").query("model == 'lda'").iloc[0],
    )
    environment = about(study, "environment", "lda")
    earthquake = about(study, "earthquake", "lda") or about(study, "earthquake")
    green = {party: shares(study, environment, party).mean() for party in ("Green", "Labour", "National")}
    makeup = pd.crosstab(members["community"], members["party"]).loc[lambda each: each.sum(axis=1) >= 10]
    national = makeup.loc[(makeup["National"] / makeup.sum(axis=1)).idxmax()]
    checks = study.table("homophily_checks").query("model == 'lda' and threshold == 2")
    rows = [
        (
            "The opposition speaks more than the government",
            f"Labour {words['Labour']:.1f}M words, National {words['National']:.1f}M, Green {words['Green']:.1f}M",
            "Labour over National",
            verdict(words["Labour"] > words["National"]),
        ),
        (
            "Nine procedural topics, 36% of the corpus",
            f"{len(procedural)} flagged, {procedural['share'].sum():.0%}: "
            + ", ".join(name(study, topic) for topic in procedural["topic_id"]),
            "within 10 points",
            verdict(abs(procedural["share"].sum() - 0.36) <= 0.1),
        ),
        episode(study, "Canterbury rises with the first earthquake", "earthquake", "2010-Q3", "2010-Q4"),
        episode(study, "And again with the second", "earthquake", "2011-Q1", "2011-Q2"),
        (
            "The Greens lead on the environment",
            f"{name(study, environment)}: " + ", ".join(f"{party} {share:.1%}" for party, share in green.items()),
            "highest mean share",
            verdict(green["Green"] > max(green["Labour"], green["National"])),
        ),
        (
            "Most members have 2 or 3 topics",
            f"{members['topics'].isin([2, 3]).mean():.0%} of {len(members)} members; "
            f"mean {members['topics'].mean():.1f}",
            "over half",
            verdict(members["topics"].isin([2, 3]).mean() > 0.5),
        ),
        (
            "A close-knit National community",
            f"{national['National']} of one community's {national.sum()} members; "
            f"National has {(members['party'] == 'National').mean():.0%} of all",
            "two thirds of one of 10 or more",
            verdict(national["National"] >= national.sum() * 2 / 3),
        ),
        (
            "Homophily lies above its null",
            f"{network['homophily']:.3f}, against {network['null_mean']:.3f} ± {network['null_sd']:.3f}; "
            f"p = {network['p_value']:.3f}",
            "p under 0.05",
            verdict(network["p_value"] < 0.05),
        ),
        (
            "Homophily and members' repertoires grow over four terms; housing rises from 2013",
            "We have the 49th Parliament alone",
            "",
            UNTESTED,
        ),
    ]
    choices = [
        (each.documents, each.shares, f"{each.topics_a_member:.1f}", f"{each.homophily:.3f}", f"{each.p_value:.3f}")
        for each in checks.itertuples()
    ]
    more = "The paper leaves two choices open, and its finding depends on them:\n\n" + table(
        ["`lda.documents`", "`networks.shares`", "Topics a member", "Homophily", "p"], choices
    )
    note = "The 49th Parliament, one of the paper's four terms. Trends are by quarter here, to date the bursts. "
    note += "The paper set rhetorical topics aside too. We keep a party's own rhetoric, which raises homophily."
    return (
        "Curran, Higham, Ortiz and Vasques Filho (2017)",
        note,
        rows,
        [more, picture(figures.trend(study, topic_id=earthquake), "earthquake")],
    )


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


(ROOT / "docs/images").mkdir(exist_ok=True)
parts = [INTRODUCTION.strip()]
for title, note, rows, more in (greene_and_cross(), pedrosa(), curran()):
    parts += [f"## {title}", note, table(["Claim", "Our result", "Test", "Verdict"], rows), *more]
(ROOT / "docs/replication.md").write_text("\n\n".join(parts) + "\n")
