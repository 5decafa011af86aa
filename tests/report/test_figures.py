from pathlib import Path

import hemicycle
import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from hemicycle import figures
from hemicycle.report.figures.figure import FIGURES
from hemicycle.report.figures.seating import seats
from hemicycle.report.methods import methods
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist


def test_every_figure_is_a_function_that_gives_a_valid_chart(demo):
    names = [name for name, figure in FIGURES.items() if figure.needs in demo.tables]
    drawn = [getattr(figures, name)(demo).to_dict() for name in names if name != "dynamic_k"]  # the demo fixes k′
    assert len(drawn) == 20
    assert all(spec["datasets"]["rows"] for spec in drawn)


def test_a_figure_draws_the_rows_asked_for(demo):
    rows = figures.trend(demo, topic_id="L03").to_dict()["datasets"]["rows"]
    assert [row["share"] for row in rows] == demo.table("trends").query("topic_id == 'L03' and party == '*'")[
        "share"
    ].tolist()
    with pytest.raises(hemicycle.HemicycleError, match="nothing to draw"):
        figures.trend(demo, topic_id="L99")


@pytest.mark.parametrize(("format", "start"), [("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_figures_are_saved(demo, tmp_path, monkeypatch, format, start):
    monkeypatch.setattr(
        "hemicycle.report.figures.saving.FIGURES", {name: FIGURES[name] for name in ("lengths", "homophily")}
    )
    figures.save_all(demo, format, tmp_path)
    saved = {path.stem: path.read_bytes()[:4] for path in tmp_path.iterdir()}
    assert saved == dict.fromkeys(["lengths", "homophily-nmf", "homophily-lda"], start)


def test_a_partys_colour_is_the_users_and_the_same_throughout(copy):
    study = hemicycle.run(None, copy, settings={"report.colours": {"western party": "#123456"}}, quiet=True)
    scale = figures.party_degrees(study).to_dict()["encoding"]["color"]["scale"]
    in_network = {
        row["party"]: row["colour"] for row in figures.network(study).to_dict()["datasets"]["rows"] if row["party"]
    }
    assert in_network["Western Party"] == "#123456"
    assert in_network.items() <= dict(zip(scale["domain"], scale["range"], strict=True)).items()


def test_the_methods_say_what_was_used(demo):
    text = " ".join(methods(demo))
    assert all(
        part in text
        for part in [
            "4,032 speeches",
            "16 windows (by quarter)",
            "k = 11 to 14",
            "13 dynamic topics",
            "1,000 rewirings",
        ]
    )


@given(st.lists(st.integers(1, 9), min_size=2, max_size=200))
def test_no_two_members_share_a_seat(communities):
    places = seats(pd.DataFrame({"community": communities, "degree": 1, "party": None}))
    assert 0 < places.min() <= places.max() < 1
    assert pdist(places).min() > 0.1 / np.sqrt(len(communities))


def test_the_tour_runs(tmp_path):
    tour = nbformat.read(Path(__file__).parents[2] / "notebooks/tour.ipynb", 4)
    nbclient.execute(tour, cwd=tmp_path)
    assert sum("text/html" in output.get("data", {}) for cell in tour.cells for output in cell.get("outputs", [])) >= 6
