from pathlib import Path

import fsspec
import hemicycle
import pytest
from hemicycle.cli import main
from hemicycle.spark.jars import find_jars
from moto.server import ThreadedMotoServer
from s3fs import S3FileSystem
from small import assert_same_tables

ROOT = Path(__file__).parents[2]


def local(record):
    return hemicycle.run(record / "early.csv", record / "local", config=record / "quick.toml", quiet=True)


@pytest.mark.production
def test_spark_submit_gives_the_same_tables_stage_by_stage(processes, record):
    submit = "spark-submit", "--master", "local[2]", "--jars", ",".join(map(str, find_jars("graphframes")))
    processes.run(
        *submit, ROOT / "jobs/submit_text.py", "early.csv", "--out", "study", "--config", "quick.toml", cwd=record
    )
    assert list(hemicycle.load(record / "study").stages) == ["ingest", "text"]
    processes.run(*submit, ROOT / "jobs/submit_report.py", "--out", "study", cwd=record)
    assert_same_tables(hemicycle.load(record / "study"), local(record))


@pytest.fixture
def cluster(processes, tmp_path):
    """A standalone master's URL, and its two workers."""
    port, log = processes.free_port(), tmp_path / "master.log"
    url, quiet = f"spark://127.0.0.1:{port}", ["--host", "127.0.0.1", "--webui-port", "0"]
    with log.open("w") as file:
        daemon = {"stdout": file, "stderr": file, "env": {"SPARK_SCALA_VERSION": "2.13"}}
        processes.start("spark-class", "org.apache.spark.deploy.master.Master", *quiet, "--port", port, **daemon)
        processes.wait_until(lambda: "ALIVE" in log.read_text())
        worker = "spark-class", "org.apache.spark.deploy.worker.Worker", *quiet, "--cores", 1, "--memory", "2g"
        workers = [
            processes.start(*worker, "--work-dir", tmp_path / f"worker{number}", url, **daemon) for number in (1, 2)
        ]
    processes.wait_until(lambda: log.read_text().count("Registering worker") == 2)
    return url, workers


@pytest.mark.production
@pytest.mark.parametrize("lose_a_worker", [False, True])
def test_a_standalone_cluster_gives_the_same_tables(processes, record, cluster, lose_a_worker):
    """The executors run the packed environment, as conf/standalone.properties has them do."""
    (url, workers), study = cluster, record / "study"
    options = "--properties-file", "conf/standalone.properties", "--master", url
    arguments = record / "early.csv", "--out", study, "--config", record / "quick.toml"
    with (record / "driver.log").open("w") as log:
        job = processes.start(
            "spark-submit", *options, "jobs/submit_report.py", *arguments, cwd=ROOT, stdout=log, stderr=log
        )
    if lose_a_worker:
        processes.wait_until(lambda: any(study.glob("data/fits/*")) or job.poll() is not None)
        processes.kill(workers[0])
        assert not any(study.glob("data/windows/*")), "the windows stage was over before the kill"
    assert job.wait(timeout=400) == 0, (record / "driver.log").read_text()[-4000:]
    assert ("Lost executor" in (record / "driver.log").read_text()) == lose_a_worker
    assert_same_tables(hemicycle.load(study), local(record))


@pytest.mark.parametrize("on_spark", [False, pytest.param(True, marks=pytest.mark.production)])
def test_a_study_on_s3_is_run_updated_undone_and_read(processes, record, monkeypatch, on_spark):
    server = ThreadedMotoServer("127.0.0.1", port := processes.free_port(), verbose=False)
    server.start()
    processes.callback(server.stop)
    access = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
    }
    for name, value in (access | {"AWS_DEFAULT_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    S3FileSystem.clear_instance_cache()
    s3, study = fsspec.filesystem("s3"), "s3a://bucket/study"

    def command(*arguments):
        if on_spark:
            return processes.run("hemicycle", *arguments)
        with pytest.raises(SystemExit, match="0"):
            return main(list(map(str, arguments)))

    s3.mkdir("bucket")
    s3.put(str(record / "early.csv"), "bucket/record/early.csv")
    command("run", "s3a://bucket/record/*.csv", "--out", study, "--config", record / "quick.toml", "--until", "trends")
    s3.put(str(record / "late.csv"), "bucket/record/late.csv")
    command("update", study)
    expected = hemicycle.update(local(record).store.root, record / "late.csv", quiet=True)
    assert_same_tables(hemicycle.load(study), expected)
    assert s3.cat("bucket/study/report.html").startswith(b"<!doctype html>")
    assert hemicycle.load(study).manifest.inputs.places[0].location == "../record/*.csv"
    assert hemicycle.undo(study, quiet=True).ingest.turns == 432
