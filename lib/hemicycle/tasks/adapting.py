"""What `text` settles once, on the driver, from a sample: the main language, and its stop words and phrases."""

import pandas as pd
import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.languages import LANGUAGES, language_name
from hemicycle.settings.topics import Text
from hemicycle.study.store.files import Store
from hemicycle.study.store.texts import read_texts
from hemicycle.text.cleaning import without_markup
from hemicycle.text.forms import split_forms
from hemicycle.text.language import lacks_spaces, main_language
from hemicycle.text.lexicon import Lexicon
from hemicycle.text.phrases import find_phrases
from hemicycle.text.stop_words import find_stop_words
from hemicycle.text.tokens import Names, modelled, spoken_texts

_SPEECHES, _WORDS = 4000, 800_000  # in the sample, at most
_FOR_LANGUAGE = 1000  # speeches


def language_and_words(
    store: Store, speeches: pd.DataFrame, text: Text, names: Names
) -> tuple[str, list[str], list[str]]:
    """The main language, its stop words if it has no list, and its phrases. The speeches' order has no part in them."""
    sample = speeches.nsmallest(_SPEECHES, "text_hash")
    sample = sample[sample["n_words"].cumsum() - sample["n_words"] < _WORDS]
    texts = read_texts(store, pa.Table.from_pandas(sample[["text_file", "text_row"]]))
    tags, speakers = (sample[name].fillna("").tolist() for name in ("language", "speaker_id"))
    first = slice(_FOR_LANGUAGE)
    language = text.language or main_language(without_markup(texts[first]), tags[first], speakers[first])
    finds_phrases = text.find_phrases and not text.nouns_only
    if language in LANGUAGES and not finds_phrases:
        return language, [], []
    if (said := spoken_texts(texts, tags, language)[1].get(language)) is None:
        return language, [], []
    if lacks_spaces(language, said):
        raise HemicycleError(
            f"The speeches are in {language_name(language)}, which has no spaces between its words, and hemicycle has "
            "no segmenter. Put spaces between the words with one, such as MeCab, jieba or PyThaiNLP, and run it again."
        )
    forms = split_forms(said)
    stop_words = [] if language in LANGUAGES else find_stop_words(forms)
    lexicon = Lexicon(text.model_copy(update={"language": language, "stop_words": [*text.stop_words, *stop_words]}))
    return language, stop_words, find_phrases(forms, *modelled(forms, lexicon, names)) if finds_phrases else []
