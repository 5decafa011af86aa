"""Text to counts on one core, from a cold start: ours with lemmas, and scikit-learn's vectoriser without."""

import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq
from harness import NEW_ZEALAND, european_table, in_child, show, timed
from hemicycle.settings.topics import Text
from hemicycle.text.cleaning import without_markup, without_notes
from hemicycle.text.forms import joined, split_forms
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.tfidf import counts_of
from hemicycle.text.tokens import Names, spoken_texts, to_tokens
from sklearn.feature_extraction.text import CountVectorizer


def compare(path, language):
    table = pq.read_table(path)
    texts, speakers = table["text"].cast(pa.large_string()).combine_chunks(), table["speaker"].unique().drop_null()

    def said(batch):
        if language == "Detected":
            return spoken_texts(batch, [None] * len(batch), "en")[1]["en"]
        return without_notes(without_markup(batch), "en")

    def ours():
        batches = (texts[start : start + 10_000] for start in range(0, len(texts), 10_000))
        forms = joined([split_forms(said(each)) for each in batches])
        counts_of(to_tokens(forms, Lexicon(Text(language="en")), Names(speakers.to_pylist())))

    strings = texts.to_pylist()
    return timed(ours)[0], timed(lambda: CountVectorizer(stop_words="english").fit_transform(strings))[0]


def rows():
    for name, path in [("New Zealand", NEW_ZEALAND), ("European Parliament", european_table())]:
        for language in ("Assumed", "Detected"):
            ours, theirs = map(min, zip(*(in_child(__file__, path, language, cores=1) for _ in range(2)), strict=True))
            yield name, language, ours, theirs, f"{theirs / ours:.1f}×"


if len(sys.argv) > 1:
    print(json.dumps(compare(*sys.argv[1:])))
else:
    show(["Corpus", "Language", "hemicycle, s", "scikit-learn, s", "Ratio"], rows())
