import csv
import io
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from hemicycle.cli import main
from hemicycle.settings import PRESETS, resolve_settings, setting_names
from hemicycle.study.store.schemas import SCHEMAS
from small import topic_of

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def cli(capfd):
    def cli(*arguments, code=0):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        out, errors = capfd.readouterr()
        assert stop.value.code == code, errors
        return errors if code else out

    return cli


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "windows.lenght=year"], "Did you mean windows.length?"),
        (["--set", "window.k=5"], "Did you mean windows.k?"),
        (["--set", "windows.k=[9,3]"], "windows.k"),
        (["--set", "windows.length=decade"], "'quarter'"),
        (["--set", "text.language=klingon"], "text.language"),
        (["--set", "seed"], "section.key=value"),
        (["--preset", "green"], "greene-cross"),
        (["--set", "models=[nmf, bert]"], "The models are: lda, nmf."),
        (["--set", "models=nmf", "--until", "lda"], "models leaves out lda"),
        (["--until", "end"], "networks"),
        (["--config", "absent.toml"], "absent.toml"),
        (["--format", "pdf"], "parlamint"),
        (["--roster", "absent.csv"], "absent.csv does not exist"),
        (["absent.csv"], "absent.csv does not exist"),
    ],
)
def test_a_mistake_exits_2_before_any_study_is_made(cli, tmp_path, options, message):
    assert message in cli("run", __file__, "--out", tmp_path / "study", *options, code=2)
    assert not (tmp_path / "study").exists()


def test_settings_overrule_the_file_which_overrules_the_preset(tmp_path):
    (tmp_path / "a.toml").write_text("seed = 3\n[text]\nmin_words = 7\n")
    settings = resolve_settings("greene-cross", tmp_path / "a.toml", {"seed": 4, "parties.aliases.Lab.": "Labour"})
    assert (settings.seed, settings.text.min_words, settings.dynamic.k) == (4, 7, (25, 90))
    assert settings.parties.aliases == {"Lab.": "Labour"}
    assert all(resolve_settings(preset.stem) != resolve_settings() for preset in PRESETS.iterdir())


def test_reading_a_study_imports_neither_spark_nor_numba(demo):
    script = "import atexit, sys; atexit.register(lambda: print({'pyspark', 'numba'} & set(sys.modules)))\n"
    script += "from hemicycle.cli import main; main()"
    for command in ("status", "topics", "speeches"):
        assert subprocess.check_output([sys.executable, "-c", script, command, demo.store.root], text=True).endswith(
            "set()\n"
        )


def test_status_counts_and_labels_the_demo(cli, demo):
    shown = cli("status", demo.store.root)
    assert "simulated" in shown
    assert "4,032  used" in shown


def test_topics_lists_them_or_follows_one(cli, demo):
    assert len(re.findall(r"^[DL]\d\d", cli("topics", demo.store.root), re.M)) == 26
    followed = cli("topics", demo.store.root, topic_of(demo, "privacy").lower())
    assert re.search(r"2021-Q4 +0\.0%\n +2022-Q1 +\d+\.\d% +match", followed)
    assert "no topic 'D99'" in cli("topics", demo.store.root, "D99", code=2)


def test_speeches_are_csv_in_a_pipe(cli, demo):
    shown = pd.read_csv(
        io.StringIO(
            cli("speeches", demo.store.root, "--topic", "D02", "--party", "northern", "--period", "2021", "--main")
        )
    )
    assert (
        len(shown)
        == demo.table("trends")
        .query("topic_id == 'D02' and party == 'Northern Party' and '2021' < period < '2022'")["speeches"]
        .sum()
    )
    assert shown["weight"].is_monotonic_decreasing
    assert "Northern Party" in cli("speeches", demo.store.root, "--party", "Nothern", code=2)


def test_every_table_exports_as_csv(cli, demo):
    for name in demo.tables:
        header, *rows = csv.reader(io.StringIO(cli("export", demo.store.root, name)))
        assert (header, len(rows)) == (SCHEMAS[name].names, len(demo.arrow(name)))
    assert " ".join(demo.table("topics")["terms"][0]) in cli("export", demo.store.root, "topics")


@pytest.mark.parametrize(("suffix", "read"), [("parquet", pd.read_parquet), ("dta", pd.read_stata)])
def test_the_panel_exports_for_r_and_stata(cli, demo, tmp_path, suffix, read):
    cli("export", demo.store.root, "panel", "--out", tmp_path / f"panel.{suffix}")
    pd.testing.assert_frame_equal(read(tmp_path / f"panel.{suffix}"), demo.table("panel"), check_dtype=False)


@pytest.mark.parametrize(("format", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_graphs_have_the_tables_own_ids_and_figures(cli, demo, tmp_path, format, read):
    def graph(table, *options):
        cli("export", demo.store.root, table, "--format", format, "--out", tmp_path / "graph", *options)
        return read(tmp_path / "graph")

    one, network = ["--model", "nmf", "--term", "1"], demo.table("networks").iloc[0]
    assert nx.attribute_assortativity_coefficient(graph("edges", *one), "party") == pytest.approx(network["homophily"])
    assert set(graph("topic_edges", *one)) == set(
        demo.table("links").query("model == 'nmf' and term == '1'")["topic_id"]
    )
    assert graph("links").number_of_edges() == len(demo.table("links"))


def test_a_failed_export_leaves_the_old_file(cli, demo, tmp_path):
    (tmp_path / "a.csv").write_text("old")
    assert "Did you mean trends?" in cli("export", demo.store.root, "trend", "--out", tmp_path / "a.csv", code=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_docs_name_every_setting_and_table():
    assert [
        name
        for name in setting_names()
        if f"`{re.sub(r'^columns[.].*', 'columns.FIELD', name)}`" not in (DOCS / "settings.md").read_text()
    ] == []
    assert [name for name in SCHEMAS if f"`{name}`" not in (DOCS / "tables.md").read_text()] == []
