import tracemalloc
import unicodedata

import numpy as np
import pyarrow as pa
import pytest
from hemicycle.models.nmf.solver import fit_each_k
from hemicycle.settings.topics import Text
from hemicycle.text.forms import Stream, count_words, forms_in, joined, split_forms
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.mentions import party_initials
from hemicycle.text.phrases import find_phrases
from hemicycle.text.tfidf import tfidf
from hemicycle.text.tokens import Names, modelled, spoken_texts, to_tokens
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer


def forms(*texts):
    return split_forms(pa.array(texts, pa.large_string()))


def lists(stream):
    return [[stream.words[each] for each in ids] for ids in stream.as_lists().to_pylist()]


def tokens(text, speakers=(), **settings):
    chosen = Text(**{"language": "en"} | settings)
    said = spoken_texts(pa.array([text], pa.large_string()), [chosen.language], chosen.language)[1][chosen.language]
    return lists(to_tokens(split_forms(said), Lexicon(chosen), Names(speakers), chosen.phrases))[0]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accented_words_stay_whole(form):
    assert tokens(unicodedata.normalize(form, "élève, whānau; “Łódź”")) == ["élève", "whānau", "łódź"]


def test_short_words_that_matter_are_kept():
    assert tokens("The tax on oil, a law of war, and the EU and the US for us") == [
        "tax",
        "oil",
        "law",
        "war",
        "eu",
        "usa",
    ]


def test_numbers_notes_and_forms_of_address_go():
    assert tokens("Madam President, 2,000 ships (Applause from the left) in A5-0140 [Interruption] emit CO2") == [
        "ship",
        "emit",
        "co2",
    ]


def test_lemmas_and_their_overrides():
    assert tokens("The media’s rights to fisheries—taxes") == ["media", "rights", "fishery", "tax"]
    assert tokens("Die Schulen der Kinder", language="de") == ["schule", "kind"]
    assert tokens("l’école et les enfants", language="fr") == ["école", "enfant"]


def test_users_add_stop_words_lemmas_and_phrases():
    settings = {
        "stop_words": ["Ship"],
        "lemmas": {"MPs": "parliamentarian"},
        "phrases": ["rule of law", "climate change"],
    }
    assert tokens("MPs on ships, the Rule of Law, climate changes and climate", **settings) == [
        "parliamentarian",
        "rule_of_law",
        "climate_change",
        "climate",
    ]


def test_nouns_only_needs_no_download():
    assert tokens("The government quickly announced beautiful hospitals", nouns_only=True) == ["government", "hospital"]


def test_speakers_names_go_but_not_the_words_that_some_are():
    text = "Mr Key and Bill Green heard Zzyzx. The key bill gives power. Power and the Green Party back the Bill."
    found = tokens(text, ["Member Key", "Bill Green", "Member Power", "Member Zzyzx"])
    assert found == ["hear", "key", "bill", "power", "power", "green", "party", "back", "bill"]


TEXTS = st.lists(st.text("ab'’-.é\u0301Ж1 \n\xa0", max_size=30), min_size=1, max_size=6)


@given(TEXTS, TEXTS)
def test_arrow_splits_as_plain_python_would_in_one_batch_or_two(first, second):
    expected = [
        [form for chunk in text.encode().split() for form in forms_in(chunk.decode())] for text in first + second
    ]
    assert lists(forms(*first, *second)) == lists(joined([forms(*first), forms(*second)])) == expected


@given(TEXTS)
def test_words_are_counted_as_split_counts_them(texts):
    assert count_words(pa.array(["x y", *texts])[1:]).tolist() == [
        len(text.replace("\xa0", " ").encode().split()) for text in texts
    ]


@given(st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=12), max_size=20), st.integers(1, 3))
def test_every_tfidf_value_matches_scikit_learns(speeches, min_df):
    speeches = [*speeches, *[["a", "b"]] * 3]
    stream = forms(*map(" ".join, speeches))
    X, words = tfidf(stream.renamed(stream.words), min_df)
    theirs = TfidfVectorizer(analyzer=list, min_df=min_df, sublinear_tf=True)
    np.testing.assert_allclose(X.toarray(), theirs.fit_transform(speeches).toarray(), rtol=1e-12)
    assert words == theirs.get_feature_names_out().tolist()


def test_a_large_vocabulary_makes_nothing_dense():
    ids = np.random.default_rng(0).integers(100_000, size=600_000, dtype=np.int32)
    stream = Stream([f"w{number}" for number in range(100_000)], ids, np.arange(0, 600_001, 300))
    next(fit_each_k(np.eye(3), [2], 0))  # loads the kernels, which is no part of what is measured
    tracemalloc.start()
    fit = next(fit_each_k(tfidf(stream, 1)[0], [10], 0, max_iterations=3))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fit.H.shape[1] > 99_000
    assert peak < 2000 * 100_000 * 4 / 5  # a fifth of speeches × words in float32


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "The U.S., U.K. and E.U. fund 5G, 3D and R&D at the mine, e.g. its 5th.",
            "usa uk eu fund 5g 3d r&d mine",
        ),
        (
            "en",
            '<p class="a b"><i>D</i>ocks &amp;amp; piers&nbsp;too<br/>at https://example.org/x 9[nbsp ]%',
            "dock pier",
        ),
        ("en", "If tax<rent and rent>wage", "tax rent rent wage"),
        (
            "en",
            "The parlia-\nment’s long-\nlived ﬂeet, a settle\xad ment, pre-\nand post-war",
            "parliament long-lived fleet settlement pre post-war",
        ),
        (
            "en",
            "labelled labelling ora training trains defence defense SMEs growing",
            "label labelling ora training train defence defense sme grow",
        ),
        ("en", "The latter (noise from aircraft)", "latter noise aircraft"),
        ("en", "Ships (Loud applause from the left) (The President cut off the speaker)", "ship"),
        ("ca", "Una cancel·lació il·legal. (Remor de veus.)", "cancel·lació il·legal"),
        (
            "de",
            "Mieter:innen und Ärzt*innen (Anhaltender Beifall bei der A [B]) (Member 2 [C]: Falsch!)",
            "mieter:innen ärzt:innen",
        ),
        (
            "de",
            "Daten, Ausschuß, Ausschusses, Straße, Spaß und Haushaltsverhandlungen",
            "daten ausschuss ausschuss straße spaß haushaltsverhandlung",
        ),
        ("de", "Frau Präsidentin! Werte Kollegen! Jede Frau macht Werte zur Macht der AfD-Fraktion", "frau wert macht"),
        (
            "es",
            "El Estado ha estado de acuerdo con el trabajo. (Grandes aplausos.) (Risas.)",
            "estado estado acuerdo trabajo",
        ),
        (
            "fr",
            "Pouvez-vous, dit-il, fixer un rendez-vous aux sans-abri ? (Vifs applaudissements.)",
            "fixer rendez-vous sans-abri",
        ),
        ("hu", "Az adó, az adók és az élet", "adó adó élet"),
        ("it", "Quest’anno l’acqua dell’isola", "anno acqua isola"),
        ("mt", "Is-saħħa tal-poplu", "saħħa poplu"),
        ("tr", "IŞIK, Işık ve ışık", "ışık ışık ışık"),
    ],
)
def test_words_stay_whole_and_what_nobody_said_goes(language, text, expected):
    assert tokens(text, language=language) == expected.split()


def test_parties_initials_go_but_not_the_words_in_their_names():
    initials = party_initials(["ABC/DeF", "Harbour Party", "Māori", "NZ First"])
    found = to_tokens(
        forms("ABC and DeF-led Māori at the Harbour in NZ"), Lexicon(Text()), Names(parties=sorted(initials))
    )
    assert lists(found) == [["māori", "harbour", "nz"]]
    assert tokens("Labour and labour") == ["labour"] != tokens("Labour and labour", party_names=True)


def test_only_pairs_that_seldom_come_apart_are_found_as_phrases():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{each}x" for each in random.integers(99, size=200)) for _ in range(300)]
    planted = ["Sierra Leone", "carbon sinks", "carbon sinks", "a carbon sink", "w1x w2x", "rule of law"]
    texts = [f"{text} {planted[number % 6]}" for number, text in enumerate(texts)] + ["tally ho " * 40]
    for said, expected in ((texts, ["carbon sinks", "Sierra Leone"]), (texts[:100], [])):
        assert find_phrases(forms(*said), *modelled(forms(*said), Lexicon(Text()), Names())) == expected


@given(st.lists(st.lists(st.sampled_from(["ship", "ships", "tax", "oil"]), max_size=9), min_size=1, max_size=4))
def test_phrases_are_joined_within_a_speech_as_replace_would(speeches):
    texts = list(map(" ".join, speeches))
    found = to_tokens(forms(*texts), Lexicon(Text()), Names(), ["tax oil", "oil ship", "ship tax oil"])
    for old, new in [
        ("ships", "ship"),
        ("ship tax oil", "SHIP_TAX_OIL"),
        ("tax oil", "TAX_OIL"),
        ("oil ship", "OIL_SHIP"),
    ]:
        texts = [text.replace(old, new) for text in texts]
    assert lists(found) == [text.lower().split() for text in texts]
