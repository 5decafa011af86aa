"""Adds a tiny study of the demo in the current format, which every later release must open."""

import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import hemicycle
from hemicycle.demo.simulation import simulate
from hemicycle.demo.study import run_simulation
from hemicycle.study.store.manifest import FORMAT

SETTINGS = {
    "windows.length": "term",
    "windows.k": [4, 5],
    "dynamic.k": [4, 5],
    "lda.k": 4,
    "vectors.dimensions": 8,
    "text.min_words": 10,
}

with tempfile.TemporaryDirectory() as folder, hemicycle.spark_session():
    target, study = Path(__file__).with_name(f"format-{FORMAT}"), Path(folder) / "study"
    simulation = simulate(members=8, speeches_a_day=1)
    later = simulation.speeches[["speech_id", "date", "speaker", "debate", "text"]][108:126]
    run_simulation(replace(simulation, speeches=simulation.speeches[:108]), study, SETTINGS, until="dynamic")
    (study / "codebook.csv").write_text("topic_id,label\nD01,A label from the codebook\n")
    hemicycle.run(None, study, until="tallies")
    hemicycle.update(study, later, until="tallies")
    made = hemicycle.run(None, study, until="findings", also=["networks"], settings={"undo_steps": 1})
    (study / "spark.log").unlink(missing_ok=True)
    shutil.make_archive(str(target), "zip", study)
    rows = {name: len(made.table(name)) for name in made.tables}
    target.with_suffix(".json").write_text(json.dumps(rows, indent=2) + "\n")
