"""The `text` stage: speeches into windows, and each window into tokens."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.languages import language_code, language_name
from hemicycle.pipeline.fingerprints import fingerprint
from hemicycle.pipeline.stage import CannotExtendError, StageContext, stage
from hemicycle.reasons import REASONS
from hemicycle.settings.topics import Text
from hemicycle.study.results import Adapted, TextResult
from hemicycle.study.store.files import Output
from hemicycle.study.store.schemas import ATTRIBUTES, SCHEMAS, STORED_SPEECHES, as_table, own_names
from hemicycle.study.store.tokens import Tokens

if TYPE_CHECKING:
    import pandas as pd

    from hemicycle.tasks.tokens import Rules
    from hemicycle.text.tokens import Names

Context = StageContext[TextResult]
_WORDS = 2  # the version of the rules for tokens; an update of an older study remakes its tokens and keeps its fits
_FOR_TASKS = pa.schema(map(STORED_SPEECHES.field, ["speech_id", "n_words", "language", "text_file", "text_row"]))


@stage(
    "text",
    needs=("ingest",),
    settings=("text", "sparknlp", "windows.length", "windows.min_speeches"),
    versions=lambda: {"words": _WORDS},
    extends=True,
    jars=lambda settings: ["sparknlp"] * (settings.text.engine == "sparknlp"),
)
def text(context: Context) -> TextResult:
    """An update keeps the adapted settings, and the tokens of every window whose speeches it leaves alone."""
    from hemicycle.text.windows import assign_windows, window_rows

    ingested, previous = context.study.stored("speeches"), context.previous
    speeches = ingested.drop_columns([*ATTRIBUTES.names, *own_names(ingested)]).to_pandas()
    speeches["language"] = speeches["language"].str.extract(r"^([A-Za-z]{2})(?:[-_]|$)")[0]
    speeches["language"] = speeches["language"].map(language_code, na_action="ignore").astype(object)
    adapted = previous.adapted if previous else _adapt(context, speeches[speeches["excluded"] == ""])
    rules = _rules(context, adapted)
    windows = assign_windows(speeches, adapted.window_length, adapted.min_words)
    chairs = context.study.stored("chairs")["title"].to_pylist()
    turns = speeches[["speaker", "party"]].groupby(speeches["window"])
    speakers = {window: _names(context, turns.get_group(window), chairs) for window in windows}
    said = {
        name: fingerprint(rows["text_hash"].to_numpy(), _joined(rows["language"]), _WORDS)
        for name, rows in windows.items()
    }
    spoken = fingerprint(said, speakers)
    if previous and spoken != previous.spoken and not context.study.manifest.inputs.is_update:
        raise CannotExtendError
    if previous and previous.rules != _WORDS:
        context.reporter.say(
            "An earlier release made this study's tokens, so they are made anew. Topics that are kept lack the words "
            "that are now spelt otherwise, until `hemicycle update --refit`."
        )

    contents = {window: fingerprint(said[window], _joined(rows["speech_id"])) for window, rows in windows.items()}
    kept = {
        window: tokens
        for window, tokens in (previous.tokens if previous else {}).items()
        if previous and previous.contents.get(window, "") == contents.get(window) and context.store.is_whole(tokens)
    }
    made, annotations = _tokenise(
        context, {name: rows for name, rows in windows.items() if name not in kept}, speakers, rules
    )
    tokens = {window: kept.get(window) or made[window] for window in windows}
    if tokens:
        verdicts = context.store.read_table(tokens.values(), "verdicts").to_pandas().to_numpy()
        speeches.loc[np.concatenate([rows.index for rows in windows.values()]), ["language", "excluded"]] = verdicts
    reasons = speeches["excluded"].value_counts().to_dict()
    used = reasons.pop("", 0)
    if not used:
        causes = [f"  {count:,}: {REASONS[reason]}" for reason, count in reasons.items()]
        raise HemicycleError("\n".join(["No speeches are left to model. Each was left out because:", *causes]))

    if not any(each.result.speeches for each in tokens.values()):
        raise HemicycleError(
            f"No window has {context.settings.windows.min_speeches} speeches in the main language, "
            f"{language_name(adapted.language)}, to find topics in. Set text.language, or a longer windows.length."
        )
    sizes = {window: size for window, each in tokens.items() if (size := each.result.tokens + each.result.other_tokens)}
    others = {language for each in tokens.values() for language in each.result.others} - {adapted.language}
    rows = list(window_rows(speeches, sizes, adapted.window_length))
    for name in ("language", "excluded", "window"):
        values = pa.array(speeches[name], pa.string(), from_pandas=True)
        ingested = ingested.set_column(ingested.schema.get_field_index(name), name, values)
    return TextResult(
        summary=f"{used:,} speeches in {len(sizes)} windows ({adapted.window_length}), language {adapted.language}"
        + f" and {len(others)} more" * bool(others),
        tables=context.keep({"speeches": ingested, "windows": as_table(rows, SCHEMAS["windows"])}),
        adapted=adapted,
        used=used,
        excluded=reasons,
        tokens=tokens,
        updates=previous.updates + (_digests(tokens) != _digests(previous.tokens)) if previous else 0,
        contents=contents,
        spoken=spoken,
        rules=_WORDS,
        annotations=annotations,
    )


def _joined(column: "pd.Series") -> str:
    return "\0".join(column.fillna(""))


def _digests(windows: dict[str, Tokens]) -> dict[str, str]:
    return {name: digest for name, each in windows.items() if (digest := each.result.digest + each.result.other_digest)}


def _adapt(context: Context, speeches: "pd.DataFrame") -> Adapted:
    from hemicycle.tasks.adapting import language_and_words
    from hemicycle.text import adapt

    settings = context.settings.text
    min_words = adapt.min_words(speeches["n_words"]) if settings.min_words is None else settings.min_words
    is_long = speeches["n_words"] >= min_words
    speeches = speeches[is_long] if is_long.any() else speeches  # a text without spaces counts as a word or two
    language, *words = language_and_words(context.store, speeches, settings, _names(context, speeches))
    return Adapted(min_words, language, context.settings.windows.length or adapt.window_length(speeches), *words)


def _names(context: Context, speeches: "pd.DataFrame", chairs: Sequence[str] = ()) -> "Names":
    from hemicycle.text.mentions import party_initials
    from hemicycle.text.tokens import Names

    speakers, parties = (speeches[name].dropna().unique() for name in ("speaker", "party"))
    return Names(
        [*sorted(speakers), *chairs], [] if context.settings.text.party_names else sorted(party_initials(parties))
    )


def _tokenise(
    context: Context, windows: "dict[str, pd.DataFrame]", names: "dict[str, Names]", rules: "Rules"
) -> tuple[dict[str, Tokens], list[Output[None]]]:
    from hemicycle.tasks.tokens import tokenise

    tables = [as_table(rows, _FOR_TASKS) for rows in windows.values()]
    annotations = _annotated(context, tables, rules.text) if rules.text.engine == "sparknlp" else []
    analyses: Sequence[Output[None] | None] = annotations or [None for _ in tables]
    tasks = [
        context.task("tokens", tokenise, table, names[name], rules, annotated, cost=rows["n_words"].sum())
        for (name, rows), table, annotated in zip(windows.items(), tables, analyses, strict=True)
    ]
    return dict(zip(windows, context.distribute("Tokens", tasks), strict=True)), annotations


def _rules(context: Context, adapted: Adapted) -> "Rules":
    from hemicycle.tasks.tokens import Rules

    text = context.settings.text
    if text.nouns_only and text.engine == "arrow" and adapted.language != "en":
        raise HemicycleError('text.nouns_only knows only English nouns. Other languages need text.engine = "sparknlp".')
    found = {"language": adapted.language, "min_words": None, "stop_words": [*text.stop_words, *adapted.stop_words]}
    return Rules(text.model_copy(update=found), adapted.phrases, context.settings.windows.min_speeches, _WORDS)


def _annotated(context: Context, windows: list[pa.Table], settings: Text) -> list[Output[None]]:
    """Spark NLP takes all the windows in one job, so their tasks serve only for their keys."""
    from hemicycle.spark.sparknlp import annotate

    how = Text(language=settings.language, nouns_only=settings.nouns_only), context.settings.sparknlp
    folders = [context.task("annotated", annotate, window, *how, _WORDS).folder for window in windows]
    missing = [
        (folder, window) for folder, window in zip(folders, windows, strict=True) if not context.store.find(folder)
    ]
    made = annotate(context.executor, missing, *how) if missing else {}
    return [output for folder in folders if (output := made.get(folder) or context.store.find(folder))]
