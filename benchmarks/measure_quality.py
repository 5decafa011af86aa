"""How well speeches' main topics agree with what no model has seen: agenda items, debates, and the BBC's classes."""

import hemicycle
import numpy as np
import pyarrow.compute as pc
from harness import SHARED, WORK, show, unpacked
from sklearn.metrics import normalized_mutual_info_score

NO_ONE_SUBJECT = "explanation|question time|one-minute|vot"


def main_topics(study):
    main = study.arrow("speech_topics").filter(pc.field("is_main") & (pc.field("model") == "nmf")).to_pandas()
    return study.stored("speeches").to_pandas().merge(main)


def by_window(study, column):
    speeches = main_topics(study).query("not debate.str.contains(@NO_ONE_SUBJECT, case=False, na=False)")
    return np.mean(
        [normalized_mutual_info_score(rows[column], rows["topic_id"]) for _, rows in speeches.groupby("window")]
    )


def by_class(study):
    speeches = main_topics(study)
    return normalized_mutual_info_score(speeches["speech_id"].str.extract(r"/([a-z]+)")[0], speeches["topic_id"])


def row(name, inputs, score, settings, out, preset=None):
    def scored(scoring):
        chosen = settings | {"dynamic.scoring": scoring}
        return float(
            score(hemicycle.run(inputs, WORK / out, preset=preset, settings=chosen, until="dynamic", quiet=True))
        )

    return name, *(f"{scored(scoring):.3f}" for scoring in ("chained", "blended"))


def rows():
    pages, bbc = unpacked("european-parliament"), {"windows.length": "folder", "windows.k": [4, 10], "dynamic.k": 5}
    for name, preset in [
        ("European Parliament, `greene-cross`", "greene-cross"),
        ("European Parliament, no preset", None),
    ]:
        yield row(
            name, pages, lambda study: by_window(study, "source"), {"dynamic.k": 57}, out="greene-cross", preset=preset
        )
    yield row(
        "New Zealand's pages",
        SHARED / "corpora/new-zealand/hansard-49th.tar.xz",
        lambda study: by_window(study, "debate"),
        {},
        out="hansard",
    )
    yield row("BBC news", SHARED / "corpora/bbc-news/sample.zip", by_class, bbc, out="bbc")


show(["Corpus", "Chained", "Blended"], rows())
