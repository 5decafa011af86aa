"""Runs every stage on the simulated parliament."""

from pathlib import Path
from typing import Any

from hemicycle.api import run
from hemicycle.demo.simulation import LABEL, Simulation
from hemicycle.demo.themes import THEMES
from hemicycle.study.study import Study

# Planted themes are all equally coherent, and so is half of one: coherence cannot count them, as it can real ones.
SETTINGS = {
    "windows.k": [11, 14],
    "dynamic.k": len(THEMES),
    "lda.k": len(THEMES),
    "report.title": "A simulated parliament",
}


def run_simulation(
    simulation: Simulation, out: str | Path, settings: dict[str, Any] | None = None, **options: Any
) -> Study:
    """The models see no planted theme, and parties come from the roster, as they would for a real record."""
    side_tables = {name: getattr(simulation, name) for name in ("roster", "terms", "events")}
    speeches = simulation.speeches[["speech_id", "date", "speaker", "debate", "text"]]
    return run(speeches, out, settings=SETTINGS | (settings or {}), label=LABEL, **side_tables, **options)
