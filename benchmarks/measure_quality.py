"""Holds the shares against what no model has seen: debates' titles, keywords in the raw text, and the BBC's classes.

The yardsticks, with their subjects, lie beside the corpora.
"""

import runpy

import hemicycle
import pandas as pd
from harness import SHARED, WORK, show, unpacked
from lxml import etree
from sklearn.metrics import normalized_mutual_info_score

YARDSTICKS = runpy.run_path(str(SHARED / "yardsticks/measure.py"))
OTHER_SEEDS = (2, 3, 4)


def bundestag_speeches():
    """Each speech without the chair's interruptions, other members' questions and the transcribers' notes."""
    for file in sorted(unpacked("bundestag").rglob("*.xml")):
        sitting = etree.parse(file, etree.XMLParser(recover=True)).getroot()
        date = pd.to_datetime(sitting.get("sitzung-datum"), dayfirst=True).date()
        for speech in sitting.iter("rede"):
            member, speaking, paragraphs = speech.find("p/redner"), None, []
            if member is None:
                continue
            for part in speech:
                if part.tag == "name" or part.get("klasse") == "redner":
                    speaking = next((each.get("id") for each in part.iter("redner")), None)
                elif part.tag == "p" and speaking == member.get("id"):
                    paragraphs.append("".join(part.itertext()))
            name = f"{member.findtext('.//vorname')} {member.findtext('.//nachname')}"
            yield speech.get("id"), date, member.get("id"), name, "\n".join(paragraphs)


def figures(folder, subjects, model="nmf", all_languages=False):
    """Of the main language's speeches, unless asked: the others' topics are learnt through their debates."""
    speeches, weights, _ = YARDSTICKS["load"](folder, model)
    rows = (speeches["language"] == hemicycle.load(folder).text.adapted.language).to_numpy() | all_languages
    speeches, weights = speeches[rows].reset_index(drop=True), weights[rows]
    found = YARDSTICKS["measure"](speeches, weights, SHARED / f"yardsticks/{subjects}.csv")
    agreement = YARDSTICKS["agreement"](speeches, weights) if "slope" in found else None
    means = found.reindex(columns=["overlap", "slope", "r"]).mean()
    return pd.Series([*means, found["r"].min(), agreement], dtype=float)


def cells(*runs):
    spans = pd.concat(runs, axis=1).agg(["min", "max"], axis=1).dropna()
    texts = {at: f"{low:.3f}" if len(runs) == 1 else f"{low:.2f} to {high:.2f}" for at, low, high in spans.itertuples()}
    return [texts.get(at, "") for at in runs[0].index]


def parliament(name, subjects, inputs):
    folder = WORK / f"quality-{subjects}"

    def refitted(settings):
        hemicycle.run(inputs, folder, settings=settings, until="dynamic", quiet=True)
        return figures(folder, subjects)

    hemicycle.run(inputs, folder, until="tallies", quiet=True)
    yield name, "Measured (the default)", *cells(figures(folder, subjects))
    if subjects == "european-parliament":
        yield "", "Measured, in all languages", *cells(figures(folder, subjects, all_languages=True))
    yield "", "LDA", *cells(figures(folder, subjects, "lda"))
    yield "", "Chained", *cells(refitted({"dynamic.scoring": "chained"}))
    yield "", "Measured, seeds 2 to 4", *cells(*(refitted({"seed": seed}) for seed in OTHER_SEEDS))


def news(scoring):
    settings = {"windows.length": "folder", "windows.k": [4, 10], "dynamic.k": 5, "dynamic.scoring": scoring}
    study = hemicycle.run(
        SHARED / "corpora/bbc-news/sample.zip", WORK / "bbc", settings=settings, until="dynamic", quiet=True
    )
    main = study.table("speech_topics").query("is_main")
    return (
        scoring,
        f"{normalized_mutual_info_score(main['speech_id'].str.extract(r'/([a-z]+)')[0], main['topic_id']):.3f}",
    )


def rows():
    yield from parliament("European Parliament", "european-parliament", unpacked("european-parliament"))
    yield from parliament("New Zealand", "new-zealand", unpacked("new-zealand"))
    table = pd.DataFrame(bundestag_speeches(), columns=["speech_id", "date", "speaker_id", "speaker", "text"])
    yield from parliament("Bundestag", "bundestag", table)


with hemicycle.spark_session():
    show(["Corpus", "Weights", "Overlap", "Slope", "r", "Lowest r", "Agreement"], rows())
    show(["BBC news", "NMI"], map(news, ("measured", "chained")))
