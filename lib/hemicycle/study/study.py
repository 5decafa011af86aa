"""A stored study, for reading. Nothing here starts Spark."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from hemicycle.errors import HemicycleError
from hemicycle.layout import MARK
from hemicycle.plan import MODEL_STAGES
from hemicycle.study.overlay import apply_codebook, with_doubts, with_merged_ids
from hemicycle.study.store.files import Output, Store
from hemicycle.study.store.manifest import Manifest, latest_manifest, read_given
from hemicycle.study.store.schemas import SCHEMAS
from hemicycle.study.store.texts import read_texts

if TYPE_CHECKING:
    import pandas as pd

    from hemicycle.analysis.tallies import Tallies

TEXTS_AT_ONCE = 20_000


def load(location: str | Path) -> Study:
    """Open the study in a folder or at a URI, as it stands at its last commit."""
    store = Store(str(location))
    manifest = latest_manifest(store) or (Manifest() if store.exists(MARK) else None)
    if manifest is None:
        raise HemicycleError(f"{location} is not a study. Make one with: hemicycle run INPUT --out {location}")
    return Study(store, manifest)


class Study:
    def __init__(self, store: Store, manifest: Manifest) -> None:
        self.store, self.manifest = store, manifest
        self.stages = {name: manifest.stages[name] for name in manifest.current}
        # The entries name topics by id, so they hold only for the fit that they were matched with.
        tallies = self.stages.get("tallies")
        matched = tallies and manifest.codebook.get("tallies") == tallies.key
        self.codebook = manifest.codebook if matched else {"procedural": tallies.facts["procedural"] if tallies else []}
        self._tallies: dict[str, Tallies] = {}

    def __repr__(self) -> str:
        return f"<Study at {self.store.root}: {', '.join(self.stages) or 'no stage has run'}>"

    @property
    def settings(self) -> dict[str, Any]:
        return self.manifest.settings

    @property
    def doubts(self) -> dict[str, str]:
        """For each topic whose figures should not be trusted, the reason."""
        doubts = self.stages["tallies"].facts["doubts"] if "tallies" in self.stages else {}
        return {topic: doubt for topic, doubt in doubts.items() if topic not in self.codebook.get("merges", ())}

    @property
    def tables(self) -> list[str]:
        """The names of the tables that the study has now."""
        return [name for name in SCHEMAS if self._outputs(name)]

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables in docs/tables.md."""
        return as_frame(self.arrow(name))

    def speeches(self, **selection: Any) -> pd.DataFrame:
        """The speeches in use, by `topic`, `party`, `period` or `speaker`, as `hemicycle speeches` lists them."""
        from hemicycle.study.selection import select_speeches

        return as_frame(pa.concat_tables(select_speeches(self, **selection)))

    def arrow(self, name: str) -> pa.Table:
        return pa.concat_tables(self.batches(name))

    def batches(self, name: str) -> Iterator[pa.Table]:
        """A table in parts, none of them large."""
        if name == "speeches":
            speeches = self.stored("speeches")
            for start in range(0, len(speeches), TEXTS_AT_ONCE):
                yield self.with_text(speeches.slice(start, TEXTS_AT_ONCE))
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
        """A table as it lies in the study. `speeches` has pointers there in place of its text."""
        return pa.concat_tables(self.store.read(path, columns) for path in self._paths(name))

    def stored_of(self, stage: str, name: str) -> pa.Table:
        return self.store.read_table(self.stages[stage].outputs, name)

    def tallies(self, model: str) -> Tallies:
        """Each member's words in each topic of a model, by window, year, term and party."""
        from hemicycle.analysis.tallies import tallies_of

        if model not in self._tallies:
            stage = self.stages["tallies"]
            cells = [self.store.read(output.path(f"tallies_{model}")) for output in stage.outputs]
            ids = self.stored_of(MODEL_STAGES[model], "topics")["topic_id"].to_pylist()
            scored_on = {output.facts["window"]: list(output.facts[model]) for output in stage.outputs}
            self._tallies[model] = tallies_of(
                model, self.stored("exposure").to_pandas(), cells, ids, scored_on, self.codebook
            )
        return self._tallies[model]

    def edges(self, model: str, term: str) -> pd.DataFrame:
        """One network's rows of `edges`, which as a whole can run to millions."""
        output = next(
            each for each in self._outputs("edges") if (each.facts["model"], each.facts["term"]) == (model, term)
        )
        return self.store.read(output.path("edges"), ["source", "target", "weight"]).to_pandas(
            strings_to_categorical=True
        )

    def given(self, kind: str) -> list[dict[str, Any]]:
        """The rows of the `roster`, `terms` or `events` that the study was given."""
        return read_given(self.store, self.manifest.history, kind)

    def leading(self, kind: str) -> pd.DataFrame:
        """Each topic's leading `speeches` or `debates` in each window."""
        return with_merged_ids(self.stored(f"leading_{kind}"), self.codebook.get("merges", {})).to_pandas()

    def with_text(self, speeches: pa.Table, added: Sequence[str] = ()) -> pa.Table:
        speeches = speeches.append_column("text", read_texts(self.store, speeches))
        return speeches.select([*SCHEMAS["speeches"].names, *added])

    def _outputs(self, name: str) -> list[Output]:
        outputs = [output for stage in self.stages.values() for output in stage.outputs if output.paths(name)]
        if name == "topic_map" and self.manifest.topic_map:
            return [self.manifest.topic_map]
        return outputs[-1:] if name == "speeches" else outputs  # `text` adds to what `ingest` says of them

    def _paths(self, name: str) -> list[str]:
        if outputs := self._outputs(name):
            return [path for output in outputs for path in output.paths(name)]
        stale = [
            stage for stage, record in self.manifest.stages.items() if any(each.paths(name) for each in record.outputs)
        ]
        cause = f"the {stale[0]} stage is stale" if stale else "the stage that makes it has not run, or was skipped"
        raise HemicycleError(f"The study has no table {name}: {cause}. See: hemicycle status {self.store.root}")


def as_frame(table: pa.Table) -> pd.DataFrame:
    frame = table.to_pandas(date_as_object=False)
    for field in table.schema:
        if pa.types.is_list(field.type):
            frame[field.name] = table[field.name].to_pylist()
    return frame
