from importlib.util import find_spec

import pandas as pd
import pytest
from hemicycle import HemicycleError
from hemicycle.study.store.tokens import OtherWords, Words

pytestmark = pytest.mark.skipif(
    not find_spec("sparknlp"), reason="Spark NLP's jar is tested with Spark 3.5: make test-spark3"
)

TAGGED = (
    "The|DT geese|NNS attack|VBP the|DT oxen|NNS angrily|RB .|.\n"
    "The|DT mice|NNS devour|VBP the|DT loaves|NNS greedily|RB .|.\n"
)


@pytest.fixture(scope="module")
def models(spark_session, tmp_path_factory):
    from sparknlp.annotator import Lemmatizer, PerceptronApproach
    from sparknlp.training import POS

    folder = tmp_path_factory.mktemp("models")
    (folder / "lemmas.txt").write_text("gander -> geese\nbullock -> oxen\nrodent -> mice\nbread -> loaves\n")
    (folder / "tagged.txt").write_text(TAGGED * 10)
    tagged = POS().readDataset(spark_session, str(folder / "tagged.txt"), "|", "tags")
    tokens = tagged.withColumn("token", tagged["tags"].alias("token", metadata={"annotatorType": "token"}))
    lemmatizer = (
        Lemmatizer().setInputCols("token").setOutputCol("lemma").setDictionary(str(folder / "lemmas.txt"), "->", " ")
    )
    lemmatizer.fit(tokens).save(str(folder / "lemmatizer"))
    tagger = (
        PerceptronApproach().setInputCols("document", "token").setOutputCol("tag").setPosColumn("tags").setIterations(5)
    )
    tagger.fit(tokens).save(str(folder / "tagger"))
    return {f"sparknlp.{name}": str(folder / name) for name in ("lemmatizer", "tagger")}


@pytest.mark.parametrize(
    ("nouns_only", "others"), [(True, set()), (False, {"attack", "angrily", "devour", "greedily"})]
)
def test_its_lemmas_and_tags_feed_the_later_stages(run, spark, models, nouns_only, others):
    texts = ["The geese attack the oxen angrily. (Applause)", "The mice devour the loaves greedily."] * 15
    settings = {"text.engine": "sparknlp", "text.nouns_only": nouns_only, "windows.length": "none", "windows.k": 2}
    study = run(pd.DataFrame({"text": texts}), settings=models | settings, until="dynamic")
    assert set(study.table("topics")["terms"].explode()) == {"gander", "bullock", "rodent", "bread"} | others


def test_the_pretrained_models_are_those_of_the_detected_language(run, spark, models, monkeypatch):
    from sparknlp.annotator import LemmatizerModel, PerceptronModel

    asked = []
    for kind, setting in ((LemmatizerModel, "sparknlp.lemmatizer"), (PerceptronModel, "sparknlp.tagger")):

        def pretrained(*names, kind=kind, setting=setting):  # in place of the download
            asked.append(names)
            return kind.load(models[setting])

        monkeypatch.setattr(kind, "pretrained", pretrained)
    german = "The geese attack. Wir müssen aber auch über diese Tiere und über jede Brücke etwas sagen können."
    french = "Nous devons penser à la pêche et aux geese avant toute chose, et cela dès aujourd’hui."
    settings = {"text.engine": "sparknlp", "text.nouns_only": True, "windows.length": "none"}
    study = run(pd.DataFrame({"text": [german, french, german] * 10}), settings=settings, until="text")
    assert asked == [("lemma", "de"), ("pos_ud_hdt", "de")]
    assert study.table("speeches")["language"].value_counts().to_dict() == {"de": 20, "fr": 10}
    (tokens,) = study.text.windows.values()
    main, other = (set(each(tokens).vocabulary(study.store)["word"].to_pylist()) for each in (Words, OtherWords))
    assert "gander" in main - other and "pêche" in other - main


def test_a_missing_model_names_its_setting(run, spark, speeches, tmp_path):
    with pytest.raises(HemicycleError, match=r"sparknlp\.lemmatizer"):
        run(speeches, settings={"text.engine": "sparknlp", "sparknlp.lemmatizer": str(tmp_path / "none")})
