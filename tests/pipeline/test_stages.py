"""The contracts of stages, tasks and models."""

import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import hemicycle
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hemicycle import HemicycleError, api, figures, stages
from hemicycle.pipeline.fingerprints import fingerprint
from hemicycle.pipeline.stage import stage
from hemicycle.pipeline.task import task_of
from hemicycle.settings import Settings
from hemicycle.settings.section import Section
from hemicycle.study.results import StageResult
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from small import TINY, edit_codebook


@pytest.fixture
def toy(monkeypatch, tmp_path):
    """Puts the one file among the stages."""
    (folder := tmp_path / "more").mkdir()
    shutil.copy(Path(__file__).with_name("toy_model.py"), folder)
    monkeypatch.setattr(stages, "__path__", [*stages.__path__, str(folder)])
    yield
    del sys.modules["hemicycle.stages.toy_model"]


@pytest.mark.parametrize("models", [["toy"], ["nmf", "lda", "toy"]])
def test_a_model_in_one_file_gets_trends_networks_the_report_and_updates(toy, speeches, tmp_path, models):
    folder, settings = tmp_path / "study", TINY | {"models": models, "networks.threshold": 1.1}
    hemicycle.run(speeches[:648], folder, settings=settings, until="tallies", quiet=True)
    edit_codebook(folder, label={"T02": "Dee to aitch"}, procedural={f"T0{each}": "no" for each in (1, 2, 3, 4)})
    study = hemicycle.update(folder, speeches[648:], quiet=True)
    for name in ("topics", "trends", "networks", "links", "panel"):
        assert study.table(name)["model"].unique().tolist() == models
    trend = study.table("trends").query("topic_id == 'T01' and party == '*'").set_index("period")["share"]
    late = (
        study.speeches(topic="T01", period="2023")["topic_words"].sum() / study.speeches(period="2023")["n_words"].sum()
    )
    assert trend["2023"] == pytest.approx(late)
    assert figures.network(study, model="toy").to_dict()["datasets"]["rows"]
    page = (folder / "report.html").read_text()
    assert all(part in page for part in ('data-model="toy"', "Dee to aitch", "sorted by their first letters"))


def with_stages(monkeypatch, *more, **changes):
    declared = [replace(each, **changes.get(each.name, {})) for each in stages.all_stages()]
    monkeypatch.setattr(api, "all_stages", lambda: [*declared, *more])


def test_a_new_version_of_a_stage_rebuilds_it_and_what_its_result_changes(copy, monkeypatch, built, jobs):
    with_stages(monkeypatch, networks={"version": 99})
    hemicycle.run(None, copy, quiet=True)
    assert (built, jobs) == (["networks"], ["networks"] * 4)


def test_a_new_stage_with_settings_of_its_own_runs_on_an_old_study(copy, monkeypatch, built):
    class Extra(Section):
        times: int = 3

    class Later(Settings):
        extra: Extra = Extra()

    @stage("extra", needs=("text",), settings=("extra",), optional=True)
    def extra(context) -> StageResult:
        return StageResult(summary=f"{context.settings.extra.times * context.study.text.used}")

    monkeypatch.setattr("hemicycle.settings.Settings", Later)
    with_stages(monkeypatch, extra)
    assert hemicycle.update(copy, until="extra", quiet=True).stages["extra"].summary == str(3 * 4032)
    assert built == ["extra"]


@pytest.mark.parametrize(
    ("peek", "error"),
    [
        (lambda context: context.settings.lda, AttributeError),
        (lambda context: context.settings.windows.k, AttributeError),
        (lambda context: context.study.ingest, HemicycleError),
        (lambda context: context.study.table("trends"), HemicycleError),
    ],
)
def test_a_stage_sees_nothing_that_it_does_not_declare(copy, monkeypatch, peek, error):
    @stage("nosy", needs=("text",), settings=("windows.length",), optional=True)
    def nosy(context) -> StageResult:
        assert (context.settings.windows.length, context.study.side_table("events")) == (None, [])
        return peek(context)

    with_stages(monkeypatch, nosy)
    with pytest.raises(error):
        hemicycle.run(None, copy, until="nosy", quiet=True)


def test_every_module_among_the_stages_declares_one():
    names = {path.stem for path in Path(stages.__file__).parent.glob("[a-z]*.py")}
    assert sorted(each.name for each in stages.all_stages()) == sorted(names)


@dataclass
class Pair:
    first: object
    second: object


FORMS = [
    list,
    np.array,
    lambda values: Pair(values[:1], values[1:]),
    lambda values: dict(enumerate(values)),
    lambda values: pa.table({"a": values}),
    lambda values: pa.table({"a": [9, *map(int, values)]}).slice(1),
    lambda values: pd.DataFrame({"a": list(map(str, values))}),
    lambda values: sparse.csr_array(np.array([values], float)),
]
VALUES = st.lists(st.integers(0, 2), min_size=1, max_size=3)


@pytest.mark.parametrize("form", FORMS)
@given(first=VALUES, second=VALUES)
def test_arguments_have_one_fingerprint_just_if_they_are_equal(form, first, second):
    assert (fingerprint(form(first)) == fingerprint(form(second))) == (first == second)


def test_a_tasks_key_is_of_its_function_version_and_arguments():
    tasks = [(1, min, (1,)), (2, min, (1,)), (1, max, (1,)), (1, min, (2,)), (1, min, (1,))]
    assert len({task_of("kind", *each, cost).folder for cost, each in enumerate(tasks)}) == 4
    with pytest.raises(TypeError, match="no fingerprint"):
        task_of("kind", 1, min, (object(),), 1)
