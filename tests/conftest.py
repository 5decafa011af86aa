import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import hemicycle
import hypothesis
import in_process
import pytest
from hemicycle.demo.simulation import simulate
from hemicycle.demo.study import run_simulation
from hemicycle.pipeline.runner import Runner
from hemicycle.spark.executor import Executor
from small import QUICK

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
hypothesis.settings.load_profile("seeded")
in_process.install()


@pytest.fixture(scope="session")
def spark_session():
    """Started once."""
    libraries = ["graphframes", *["sparknlp"] * bool(find_spec("sparknlp"))]
    with hemicycle.spark_session("local[2]", libraries=libraries) as session:
        yield session


@pytest.fixture
def spark(spark_session):
    """Every run inside the test goes through Spark, and shares its session."""
    with in_process.on_spark():
        yield spark_session


@pytest.fixture
def jobs(monkeypatch):
    """The kinds of task that were handed out."""
    kinds = []

    def counted(executor, label, function, tasks, costs):
        kinds.extend(task.folder.split("/")[1] for task in tasks)
        return in_process.map_here(executor, label, function, tasks, costs)

    monkeypatch.setattr(Executor, "map", counted)
    return kinds


@pytest.fixture
def built(monkeypatch):
    """The names of the stages that were built."""
    names, build = [], Runner._build

    def counted(runner, stage, *arguments):
        names.append(stage.name)
        return build(runner, stage, *arguments)

    monkeypatch.setattr(Runner, "_build", counted)
    return names


@pytest.fixture(scope="session")
def simulation():
    return simulate()


@pytest.fixture(scope="session")
def demo(spark_session, simulation, tmp_path_factory):
    """The demo's study, made on Spark. A test that changes a study takes `copy` instead."""
    with in_process.on_spark():
        return run_simulation(simulation, tmp_path_factory.mktemp("demo") / "study", quiet=True)


@pytest.fixture
def copy(demo, tmp_path):
    return Path(shutil.copytree(demo.store.root, tmp_path / "study"))


@pytest.fixture(scope="session")
def speeches():
    """A small table of simulated speeches over four years."""
    return simulate(seed=2, members=24, speeches_a_day=6).speeches.drop(columns=["theme", "sentences"])


@pytest.fixture
def run(tmp_path):
    """`hemicycle.run` with quick settings, into a new study unless one is named."""

    def run(inputs, out="study", settings=None, **options):
        return hemicycle.run(inputs, tmp_path / out, settings=QUICK | (settings or {}), quiet=True, **options)

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and format samples, which HEMICYCLE_SHARED names."""
    folder = Path(os.environ.get("HEMICYCLE_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "corpora").is_dir():
        pytest.skip("the real corpora are absent; set HEMICYCLE_SHARED to their folder")
    return folder
