"""Whatever a study has been through, its speeches are those of a fresh run on the files that it should hold."""

import io
import os
import shutil
import tempfile
from pathlib import Path

import hemicycle
import pandas as pd
import pytest
from hemicycle.demo.simulation import simulate
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from small import TINY

ROWS = 48  # in a file: eight sittings
RECORD = simulate(seed=4, members=12, speeches_a_day=6).speeches[["speech_id", "date", "speaker", "party", "text"]]
# An update keeps the values that were adapted to the first corpus, so they are set.
START = TINY | {"text.min_words": 20, "text.language": "en", "windows.min_speeches": 5}
CHANGES = [
    {"columns.text": "text"},
    {"columns.debate": "party"},
    {"parties.aliases": {"Northern Party": "Southern Party"}},
    {"parties.aliases": {}},
    {"text.min_words": 90},
    {"windows.length": "quarter"},
    {"lda.k": 3},
    {"models": ["lda"]},
    {"dynamic.scoring": "chained"},
]
EDITS = [
    lambda rows: rows.assign(speaker=rows["speaker"].str.upper()),
    lambda rows: rows.assign(speaker=rows["speaker"].str.replace("Member", "Deputy")),
    lambda rows: rows.assign(text=rows["text"] + " Order."),
    lambda rows: rows.assign(date=rows["date"].where(rows.index >= 6, rows["date"].str[:8] + "01")),
    lambda rows: rows.drop(rows.index[::7]),
    lambda rows: rows.assign(party=rows["party"].str.removesuffix(" Party")),
]
NUMBERS = st.integers(0, 99)


class Histories(RuleBasedStateMachine):
    """`held` is the oracle: each file that the study should have, as it was when the study last took it in."""

    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.folder, self.files, self.earlier = self.root / "project", 0, []
        self.held, self.settings, self.way_back = {}, START, None
        (self.folder / "in").mkdir(parents=True)

    def teardown(self):
        shutil.rmtree(self.root)

    def on_disk(self):
        return {path.name: path.read_bytes() for path in sorted(self.folder.glob("in/*"))}

    def one_file(self, number):
        names = list(self.on_disk())
        return self.folder / "in" / names[number % len(names)]

    def add(self, has_ids):
        rows = RECORD[self.files * ROWS % len(RECORD) :][:ROWS]
        rows.drop(columns=[] if has_ids else "speech_id").to_csv(self.folder / f"in/{self.files:02d}.csv", index=False)
        self.files += 1

    def check(self, study, held, chosen):
        if study.manifest.undo != self.way_back:
            self.earlier.append((self.held, self.settings))
        elif self.held:
            assert held == self.held, "a change that cannot be undone"
        self.held, self.settings, self.way_back = held, chosen, study.manifest.undo
        self.compare(study)

    def compare(self, study):
        with tempfile.TemporaryDirectory() as scratch:
            (record := Path(scratch, "in")).mkdir()
            for name, data in self.held.items():
                (record / name).write_bytes(data)
            fresh = hemicycle.run(record, Path(scratch, "study"), settings=self.settings, until="text", quiet=True)
            pd.testing.assert_frame_equal(study.table("speeches"), fresh.table("speeches"))
        for _, weights in study.table("speech_topics").query("is_main").groupby("model"):
            assert sorted(weights["speech_id"]) == sorted(study.speeches()["speech_id"])

    @initialize(has_ids=st.booleans())
    def start(self, has_ids):
        self.add(has_ids)
        self.add(not has_ids)
        self.run()

    @rule()
    def run(self):
        study = hemicycle.run(
            self.folder / "in", self.folder / "study", settings=self.settings, until="tallies", quiet=True
        )
        self.check(study, self.on_disk(), self.settings)

    @rule(refit=st.sampled_from([False, False, True]))
    def update(self, refit=False):
        study, now = hemicycle.update(self.folder / "study", refit=refit, until="tallies", quiet=True), self.on_disk()
        renamed = {data for name, data in now.items() if name not in self.held}
        self.check(study, {name: data for name, data in self.held.items() if data not in renamed} | now, self.settings)

    @rule(has_ids=st.booleans())
    def add_a_file(self, has_ids):
        self.add(has_ids)
        self.update()

    @rule(number=NUMBERS, edit=st.sampled_from(EDITS), then=st.sampled_from(["update", "update", "run"]))
    def edit_a_file(self, number, edit, then):
        path = self.one_file(number)
        edit(pd.read_csv(io.BytesIO(path.read_bytes()))).to_csv(path, index=False)
        getattr(self, then)()

    @precondition(lambda self: len(self.on_disk()) > 1)
    @rule(number=NUMBERS)
    def delete_a_file(self, number):
        self.one_file(number).unlink()

    @rule(number=NUMBERS)
    def rename_a_file(self, number):
        path = self.one_file(number)
        path.rename(path.with_stem(f"{path.stem}x"))
        self.update()

    @rule()
    def move_the_project(self):
        self.folder = self.folder.rename(self.folder.with_name(f"{self.folder.name}x"))

    @rule(change=st.sampled_from(CHANGES))
    def change_a_setting(self, change):
        if "columns.debate" in change and not self.held.items() <= self.on_disk().items():
            return  # only a file can say what another column holds
        study = hemicycle.run(None, self.folder / "study", settings=change, until="tallies", quiet=True)
        self.check(study, self.held, self.settings | change)

    @rule()
    def undo(self):
        if not self.earlier:
            with pytest.raises(hemicycle.HemicycleError, match="nothing to undo"):
                hemicycle.undo(self.folder / "study")
            return
        study = hemicycle.undo(self.folder / "study", quiet=True)
        (self.held, self.settings), self.way_back = self.earlier.pop(), study.manifest.undo
        self.compare(study)


TestHistories = Histories.TestCase
# Ten steps are short enough to read, and shrinking them would take minutes.
TestHistories.settings = settings(
    max_examples=int(os.environ.get("HEMICYCLE_HISTORIES", 15)),
    stateful_step_count=10,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
