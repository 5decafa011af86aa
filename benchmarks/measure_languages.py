"""How well the topics carry over to a study's other languages, and what those cost."""

import shutil

import hemicycle
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from harness import WORK, show, unpacked
from hemicycle.models.transfer import debates, learning, stems
from hemicycle.pipeline.weights import read_speech_topics
from hemicycle.study.store.tokens import Words
from hemicycle.text.forms import joined
from hemicycle.text.tfidf import counts_of
from scipy import sparse

FOLDS, MANY = 5, 500
NO_SUBJECT = "explanation|question time|one-minute|vot"
COLUMNS = ["speech_id", "date", "speaker_id", "speaker", "party", "debate", "text"]


def european_turns():
    """The long enough turns of 2012 to 2014 that are not the chair's."""
    pages = [str(unpacked("european-parliament") / f"**/CRE-7-{year}-*") for year in (2012, 2013, 2014)]
    turns = hemicycle.run(pages, WORK / "languages", until="text", quiet=True).table("speeches")
    return turns[~turns["excluded"].isin(["chair", "empty", "duplicate", "too_short"])].reset_index(drop=True)


def coverage(turns):
    for party, own in turns.groupby("party"):
        yield party, len(own), f"{(own['excluded'] == '').mean():.2%}", f"{(own['language'] == 'en').mean():.0%}"


def weights_of(study, parts, speech_ids):
    ids = sorted({topic for part in parts for topic in part.result.words})
    return read_speech_topics(study.store, parts, pa.chunked_array([speech_ids]), ids)[0]


def hidden_debates(turns):
    """Five runs. In each, the other languages' speeches of a fifth of the debates get titles that no others have."""
    turns = turns[turns["excluded"] == ""].reset_index(drop=True)
    debate, is_english = turns.groupby(["date", "debate"]).ngroup().to_numpy(), (turns["language"] == "en").to_numpy()
    fold, hits = np.random.default_rng(0).integers(FOLDS, size=debate.max() + 1)[debate], {"nmf": [], "lda": []}
    by_debate = sparse.csr_array((np.ones(len(turns)), (debate, np.arange(len(turns)))))
    counted = ((by_debate @ is_english)[debate] >= 3) & ((by_debate @ ~is_english)[debate] > 0)
    for number in range(FOLDS):
        table = turns[COLUMNS].assign(debate=turns["debate"].mask((fold == number) & ~is_english, turns["speech_id"]))
        study = hemicycle.run(table, WORK / "hidden", settings={"text.min_words": 0}, until="tallies", quiet=True)
        for model, found in hits.items():
            parts = [part for window in study.text.scored for part in study.models[model].parts(window)]
            weights = weights_of(study, parts, turns["speech_id"])
            english = weights * is_english[:, None]
            is_hit = weights.argmax(axis=1) == ((by_debate @ english)[debate] - english).argmax(axis=1)
            found.append(turns.assign(hit=is_hit)[(fold == number) & counted])
    sizes = turns["language"].value_counts()
    for model, found in hits.items():
        rows = pd.concat(found)
        for name, own in [
            ("All", rows),
            ("With a subject", rows[~rows["debate"].str.contains(NO_SUBJECT, case=False)]),
        ]:
            rates, others = own.groupby("language")["hit"].mean(), own[own["language"] != "en"]["hit"].mean()
            ratios = (rates / rates["en"])[sizes.index[sizes >= MANY]].sort_values()
            lowest = ", ".join(f"{language} {ratio:.0%}" for language, ratio in ratios[:3].items())
            yield model, name, f"{rates['en']:.1%}", f"{others:.1%}", f"{others / rates['en']:.1%}", lowest


def costs(turns):
    """The stages after `ingest`, with and without the other languages."""
    seconds = {True: [], False: []}
    for others in (False, True) * 2:
        shutil.rmtree(WORK / "costs", ignore_errors=True)
        table = turns[COLUMNS] if others else turns[turns["language"] == "en"][COLUMNS]
        study = hemicycle.run(table, WORK / "costs", quiet=True)
        seconds[others].append(sum(record.seconds for name, record in study.stages.items() if name != "ingest"))
    words = turns.groupby(turns["language"] == "en")["n_words"].sum() / 1e6
    english, added = min(seconds[False]), min(seconds[True]) - min(seconds[False])
    yield "English", words[True], english, english / words[True]
    yield "The others", words[False], added, added / words[False]


def in_cipher(name, party, has_titles):
    """One party and a quarter of the other members get words of their own, and are then scored as another language."""
    study = hemicycle.run(unpacked(name), WORK / f"cipher-{name}", until="tallies", quiet=True)
    windows, random = list(study.text.windows.values()), np.random.default_rng(0)
    ids = study.store.read_table(windows, "tokens", ["speech_id"])["speech_id"].to_pylist()
    rows = study.stored("speeches").to_pandas().reset_index(names="place").set_index("speech_id").loc[ids]
    members, in_party = pd.factorize(rows["speaker_id"])[0], (rows["party"] == party).to_numpy()
    is_other, words = in_party | (random.random(members.max() + 1) < 0.25)[members], rows["n_words"].to_numpy()
    tokens = joined([Words(each).read(study.store) for each in windows])
    counts, spelt = counts_of(tokens).astype(np.float32), stems.spelt_alike(tokens.words)
    counts = sparse.hstack([counts * ~is_other[:, None], counts * is_other[:, None]], format="csr")
    counts.eliminate_zeros()
    spelt = pa.concat_arrays([spelt, pc.ascii_upper(spelt)])
    counts = stems.stemmed(counts, spelt, pc.unique(pa.concat_arrays(stems.beginnings(spelt))).drop_null())
    titles = rows.groupby(["date", "debate"]).ngroup().to_numpy() if has_titles else np.full(len(rows), -1)
    seats = debates.Seats(pd.factorize(rows["date"])[0], titles, rows["place"].to_numpy())
    for model in study.models:
        true = weights_of(study, list(study.models[model].weights.values()), ids).astype(np.float32)
        around, hidden = debates.around(seats, true, ~is_other), seats.items() % FOLDS == 0
        languages, known = np.where(is_other, "xx", "en"), true * ~is_other[:, None]
        sample = learning.Sample(counts, languages, ~is_other, known, around, hidden, hidden, words)
        found = true.copy()
        found[is_other] = learning.score(learning.learn(sample, 0)[0], "xx", counts[is_other], around[is_other])

        def shares(weights, mask):
            return np.average(weights[mask], axis=0, weights=words[mask])

        by_window = [(rows["window"] == window).to_numpy() for window in study.text.windows]
        moved = np.mean([abs(shares(found, each) - shares(true, each)).sum() / 2 for each in by_window])
        real, drawn = (shares(each, in_party) - shares(true, ~is_other) for each in (true, found))
        of_party = abs(real - drawn).sum() / 2
        yield name, model, f"{moved:.1%}", f"{of_party:.1%}", f"{real @ drawn / (real @ real):.0%}"


if __name__ == "__main__":
    with hemicycle.spark_session(libraries=["graphframes"]):
        turns = european_turns()
        show(["Group", "Long enough turns", "Used", "In English"], coverage(turns))
        show(["Model", "Debates", "English", "Others", "Ratio", "Lowest ratios"], hidden_debates(turns))
        show(["Languages", "Million words", "Seconds", "Seconds a million"], costs(turns))
        ciphers = [*in_cipher("new-zealand", "Green", True), *in_cipher("austria", "FPÖ", False)]
        show(["Corpus", "Model", "House's words moved", "Party's words moved", "Party's difference drawn"], ciphers)
