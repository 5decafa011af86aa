"""A stored study, for reading. Nothing here starts Spark."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.compute as pc

from hemicycle.errors import HemicycleError
from hemicycle.keys import key_of
from hemicycle.layout import MARK
from hemicycle.study.overlay import apply_codebook, with_doubts, with_merged_ids
from hemicycle.study.results import IngestResult, ModelResult, NetworksResult, TalliesResult, TextResult
from hemicycle.study.selection import find_topic, select_speeches
from hemicycle.study.store.files import Output, Store
from hemicycle.study.store.manifest import Codebook, Manifest, latest_manifest, manifest_path
from hemicycle.study.store.schemas import ATTRIBUTES, SCHEMAS, own_names
from hemicycle.study.store.texts import read_texts

if TYPE_CHECKING:
    import pandas as pd

    from hemicycle.analysis.tallies import Tallies
    from hemicycle.settings import Settings

R = TypeVar("R")
_WITH_GAPS = {"born": "Int64", "minister": "boolean"}
_TEXTS_AT_ONCE = 20_000


def load(location: str | os.PathLike[str]) -> Study:
    """Open a study as it stands at its last commit. It needs neither Spark nor the input files.

    Parameters
    ----------
    location : str or path
        The study's folder or URI.

    Returns
    -------
    Study
        It keeps showing that state while later runs go on, for as long as `undo` could reach it.

    Raises
    ------
    HemicycleError
        If there is no study, or its manifest is damaged or of a later format.

    Examples
    --------
    >>> hemicycle.load("study").tables[:3]
    ['speeches', 'problems', 'windows']
    """
    store = Store(location)
    if manifest := latest_manifest(store):
        store.opened_at = manifest_path(manifest.number)
    elif not store.exists(MARK):
        raise HemicycleError(f"{location} is not a study. Make one with: hemicycle run INPUT --out {location}")
    return Study(store, manifest or Manifest())


class Study:
    """One state of a study, as `run`, `update`, `undo` and `load` return it.

    Attributes
    ----------
    tables : list of str
        The names of the tables that it has.
    doubts : dict
        For each topic whose figures should not be trusted, the reason.
    input_notes, input_doubts : list of str
        How the input was read, and what in it could change a finding.
    settings : Settings
        Those in use, as in ``study.settings.lda.k``.
    stages : dict
        The stages that are current, each with its `summary` and `seconds`.

    Examples
    --------
    >>> study = hemicycle.load("study")
    >>> study.table("topics").groupby("model")["share"].sum().round(6).to_dict()
    {'lda': 1.0, 'nmf': 1.0}
    """

    def __init__(self, store: Store, manifest: Manifest, tallies: dict[str, Tallies] | None = None) -> None:
        self.store, self.manifest = store, manifest
        self.stages = {name: manifest.stages[name] for name in manifest.current}
        self._tallies = {} if tallies is None else tallies  # the stages of one run share them
        self._results: dict[tuple[str, Any], Any] = {}

    def __repr__(self) -> str:
        return f"<Study at {self.store.location}: {', '.join(self.stages) or 'no stage has run'}>"

    @property
    def tables(self) -> list[str]:
        """The names of the tables that the study has now."""
        return [name for name in SCHEMAS if self._outputs(name)]

    def table(self, name: str) -> pd.DataFrame:
        """One of the study's tables, with the codebook applied.

        Parameters
        ----------
        name : str
            One of `tables`. docs/tables.md has their columns.

        Returns
        -------
        pandas.DataFrame

        Raises
        ------
        HemicycleError
            If there is no such table, or its stage is stale or has not run.

        Examples
        --------
        >>> hemicycle.load("study").table("party_words").columns.tolist()
        ['term', 'party', 'members', 'speeches', 'words']
        """
        return as_frame(self.arrow(name))

    def arrow(self, name: str) -> pa.Table:
        """As `table`, in Arrow, which is quicker and smaller.

        Parameters
        ----------
        name : str
            One of `tables`.

        Returns
        -------
        pyarrow.Table

        Examples
        --------
        >>> hemicycle.load("study").arrow("speech_topics").column_names
        ['model', 'speech_id', 'topic_id', 'weight', 'is_main']
        """
        return pa.concat_tables(self.batches(name))

    def speeches(
        self,
        *,
        topic: str | None = None,
        party: str | None = None,
        period: str | None = None,
        speaker: str | None = None,
        main: bool = False,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """The speeches in use that lie behind a figure, with their text.

        Parameters
        ----------
        topic : str, optional
            An id. Keeps the speeches with weight on it, the most first.
        party : str, optional
            Its name, in any case and with or without "Party".
        period : str, optional
            As `2008`, `2008-Q4` or `2008-10`, or a window's name.
        speaker : str, optional
            An id, a name, or part of one.
        main : bool, default False
            Keep only those whose main topic is `topic`.
        limit : int, optional
            Keep at most so many.

        Returns
        -------
        pandas.DataFrame
            The columns of `speeches`. With a topic, also `weight`, `is_main` and `topic_words`, which adds up to
            `trends.words`.

        Raises
        ------
        HemicycleError
            If the study has no such topic, party, period or speaker. It names the nearest.

        Examples
        --------
        >>> found = hemicycle.load("study").speeches(topic="D01", period="2021", limit=3)
        >>> len(found), found["weight"].is_monotonic_decreasing
        (3, True)
        """
        chosen = self.speech_batches(topic, party, period, speaker, main, limit)
        return as_frame(pa.concat_tables(chosen))

    def speech_batches(
        self,
        topic: str | None,
        party: str | None,
        period: str | None,
        speaker: str | None,
        main: bool,
        limit: int | None,
    ) -> Iterator[pa.Table]:
        """What `speeches` gives, in parts."""
        weights = None
        if topic:
            weights = self.topic(topic)["topic_id"], self.batches("speech_topics")
        speeches, added = select_speeches(self.stored("speeches"), party, period, speaker, weights, main)
        return self._with_text(speeches.slice(0, limit), added)

    def topic(self, topic_id: str) -> dict[str, Any]:
        """A row of `topics`, by an id as people type it, such as `d5`."""
        return find_topic(self.arrow("topics"), self.codebook.merges, topic_id, self.store.location)

    def batches(self, name: str) -> Iterator[pa.Table]:
        """A table in parts, none of them large."""
        if name == "speeches":
            yield from self._with_text(self.stored("speeches"))
            return
        if name not in SCHEMAS:
            nearest = difflib.get_close_matches(name, SCHEMAS, n=1, cutoff=0)[0]
            raise HemicycleError(
                f"There is no table {name!r}. Did you mean {nearest}? The tables are: {', '.join(SCHEMAS)}."
            )
        for path in self._paths(name):
            table = self.store.read(path)
            if name == "topics":
                table = with_doubts(table, self.doubts)
            yield apply_codebook(name, table.cast(SCHEMAS[name]) if name == "speech_topics" else table, self.codebook)

    def stored(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """A table as it lies in the study, without the codebook. `speeches` has pointers there in place of its text."""
        return pa.concat_tables(self.store.read(path, columns) for path in self._paths(name))

    @property
    def name(self) -> str:
        """That of the study's folder."""
        return self.store.location.rpartition("/")[2]

    @cached_property
    def settings(self) -> Settings:
        """Those in use. One that is newer than the study has its default."""
        from hemicycle.settings import resolve_settings

        return resolve_settings(base=self.manifest.settings)

    @cached_property
    def codebook(self) -> Codebook:
        """The user's entries if they were matched with these topics, or else the automatic flags alone."""
        if "tallies" not in self.stages:
            return Codebook()
        is_matched = self.manifest.codebook.tallies == self.stages["tallies"].key
        return self.manifest.codebook if is_matched else Codebook(procedural=self.verdicts.procedural)

    @property
    def doubts(self) -> dict[str, str]:
        """For each topic whose figures should not be trusted, the reason."""
        doubts = self.verdicts.doubts if "tallies" in self.stages else {}
        return {topic: doubt for topic, doubt in doubts.items() if topic not in self.codebook.merges}

    @property
    def input_notes(self) -> list[str]:
        """How the input was read: each kind of file with its columns, encoding and order of dates."""
        return self.ingest.accounts

    @cached_property
    def input_doubts(self) -> list[str]:
        """Each doubt about the input that could change a finding, as a sentence."""
        from hemicycle.analysis.input_doubts import input_doubts
        from hemicycle.analysis.language_doubts import language_doubts, main_language_doubts

        doubts = input_doubts(self._parties_and_reasons, self.stored("problems").to_pylist())
        if "text" in self.stages:
            doubts += main_language_doubts(self.text.adapted.language, self.text.adapted.stop_words)
        doubts += language_doubts(self._languages) if self._languages else ()
        return doubts + self._party_language_doubts

    @cached_property
    def party_doubts(self) -> list[str]:
        """Those of `input_doubts` that bear on any comparison of parties."""
        from hemicycle.analysis.input_doubts import party_doubts

        return party_doubts(self._parties_and_reasons) + self._party_language_doubts

    @property
    def language_note(self) -> str:
        """Which languages were modelled, and how. Empty for a study in one."""
        from hemicycle.analysis.language_doubts import language_note

        return language_note(self._languages)

    def result(self, stage: str, result_type: type[R]) -> R:
        """A current stage's result."""
        if (stage, result_type) not in self._results:
            if stage not in self.stages:
                raise HemicycleError(f"The {stage} stage is stale or has not run. {self._see_status}")
            self._results[stage, result_type] = msgspec.convert(self.stages[stage].result, result_type)
        return self._results[stage, result_type]

    @property
    def ingest(self) -> IngestResult:
        """That stage's result."""
        return self.result("ingest", IngestResult)

    @property
    def text(self) -> TextResult:
        """That stage's result."""
        return self.result("text", TextResult)

    @property
    def models(self) -> dict[str, ModelResult[Any]]:
        """The current topic models' results, by the models' names."""
        return {result.model: result for result in self.model_stages.values()}

    @property
    def model_stages(self) -> dict[str, ModelResult[Any]]:
        """The same, by the names of their stages."""
        return {
            name: self.result(name, ModelResult[Any]) for name, each in self.stages.items() if "model" in each.result
        }

    @property
    def verdicts(self) -> TalliesResult:
        """The result of the `tallies` stage."""
        return self.result("tallies", TalliesResult)

    @property
    def all_tallies(self) -> list[Tallies]:
        """Every model's `tallies`."""
        return [self.tallies(model) for model in self.verdicts.models]

    @property
    def layered_tallies(self) -> Tallies:
        """The `tallies` of the model that the table `window_topics` belongs to."""
        return next(self.tallies(name) for name, each in self.models.items() if each.tables.paths("window_topics"))

    def tallies(self, model: str) -> Tallies:
        """Each member's words in each topic of a model, by window, year, term and party."""
        from hemicycle.analysis.tallies import tallies_of

        verdicts, codebook = self.verdicts, self.codebook
        key = key_of(self.stages["tallies"].digest, model, codebook.procedural, codebook.merges)
        if key not in self._tallies:
            cells = [self.store.read(output.path(f"tallies_{model}")) for output in verdicts.windows]
            scored_on = {output.result.window: output.result.topics[model] for output in verdicts.windows}
            exposure, ids = self.stored("exposure").to_pandas(), verdicts.models[model].topics
            self._tallies[key] = tallies_of(
                model, exposure, cells, ids, scored_on, codebook.merges, codebook.procedural
            )
        return self._tallies[key]

    def edges(self, model: str, term: str) -> pd.DataFrame:
        """One network's rows of `edges`, which as a whole can run to millions."""
        networks = self.result("networks", NetworksResult).networks
        output = next(each for each in networks if (each.result.model, each.result.term) == (model, term))
        edges = self.store.read(output.path("edges"), ["source", "target", "weight"])
        return edges.to_pandas(strings_to_categorical=True)

    def side_table(self, kind: str) -> list[dict[str, Any]]:
        """The rows of the `roster`, `terms` or `events` that the study was given, if any."""
        table = self.manifest.inputs.side_tables.get(kind)
        return self.store.read(table.copy.path(kind)).to_pylist() if table else []

    def leading(self, kind: str) -> pd.DataFrame:
        """Each topic's leading `speeches` or `debates` in each window."""
        return with_merged_ids(self.stored(f"leading_{kind}"), self.codebook.merges).to_pandas()

    @cached_property
    def _parties_and_reasons(self) -> pa.Table:
        return self.stored("speeches", ["speaker", "party", "role", "excluded", "n_words"])

    @cached_property
    def _languages(self) -> list[dict[str, Any]]:
        """The first model's rows of `languages`."""
        return next(self.batches("languages")).to_pylist() if self._outputs("languages") else []

    @cached_property
    def _party_language_doubts(self) -> list[str]:
        from hemicycle.analysis.language_doubts import party_language_doubts

        if len(self._languages) < 2:
            return []
        speeches = self.stored("speeches", ["party", "language", "n_words", "excluded"])
        return list(party_language_doubts(speeches.filter(pc.field("excluded") == ""), self.text.adapted.language))

    @property
    def _see_status(self) -> str:
        return f"See: hemicycle status {self.store.location}"

    def _with_text(self, speeches: pa.Table, added: Sequence[str] = ()) -> Iterator[pa.Table]:
        for start in range(0, max(len(speeches), 1), _TEXTS_AT_ONCE):
            part = speeches.slice(start, _TEXTS_AT_ONCE)
            part = part.append_column("text", read_texts(self.store, part))
            shown = [name for name in SCHEMAS["speeches"].names if name in part.column_names]  # format 1 has fewer
            yield part.select([*shown, *added, *own_names(part)])

    def _outputs(self, name: str) -> list[Output]:
        if name == "topic_map" and self.manifest.topic_map:
            return [self.manifest.topic_map]
        outputs = [output for stage in self.stages.values() for output in stage.outputs if output.paths(name)]
        return outputs[-1:] if name == "speeches" else outputs  # `text` adds to what `ingest` says of them

    def _paths(self, name: str) -> list[str]:
        if outputs := self._outputs(name):
            return [path for output in outputs for path in output.paths(name)]
        stored = {stage: record for stage, record in self.manifest.stages.items() if stage in self.manifest.planned}
        stale = [stage for stage, record in stored.items() if any(each.paths(name) for each in record.outputs)]
        cause = f"the {stale[0]} stage is stale" if stale else "the stage that makes it has not run, or was skipped"
        if name == "language_words" and self._languages:
            cause = "it is in one language"
        raise HemicycleError(f"The study has no table {name}: {cause}. {self._see_status}")


def as_frame(table: pa.Table) -> pd.DataFrame:
    """With dates as timestamps, lists as Python's, and `born` and `minister` in types that allow gaps."""
    frame = table.to_pandas(date_as_object=False)
    for field in table.schema:
        if pa.types.is_list(field.type):
            frame[field.name] = table[field.name].to_pylist()
        elif field in ATTRIBUTES and field.name in _WITH_GAPS:
            frame[field.name] = frame[field.name].astype(_WITH_GAPS[field.name])
    return frame
