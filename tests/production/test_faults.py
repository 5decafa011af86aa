import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import hemicycle
import psutil
import pytest
from small import assert_same_tables


def commands(record, study):
    return [
        ["run", record / "early.csv", "--out", study, "--config", record / "quick.toml"],
        ["update", study, record / "late.csv"],
    ]


def finish(record, study, updating):
    if updating:
        return hemicycle.update(study, record / "late.csv", quiet=True)
    return hemicycle.run(record / "early.csv", study, config=record / "quick.toml", quiet=True)


def lives_in_group(process, group):
    with suppress(psutil.Error, ProcessLookupError):
        return os.getpgid(process.pid) == group and process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_opens(study):
    opened = hemicycle.load(study)
    assert all(opened.arrow(name) is not None for name in opened.tables)


@pytest.mark.parametrize(
    ("updating", "kills"),
    [(True, 1), *(pytest.param(each, 10, marks=pytest.mark.production) for each in (False, True))],
)
def test_after_sigkill_the_study_opens_and_a_rerun_ends_the_same(processes, record, updating, kills):
    first = finish(record, record / "first", False)
    expected = finish(record, shutil.copytree(first.store.root, record / "expected"), updating)
    outputs = len(expected.manifest.folders() - (first.manifest.folders() if updating else set()))
    chance = random.Random(0)
    for number in range(kills):
        study = record / f"killed{number}"
        if updating:
            shutil.copytree(first.store.root, study)
        # A moment is so many outputs in, and a little more: that spreads the kills over the stages on any machine.
        target = len(list(study.glob("data/*/*"))) + chance.randrange(1, outputs - 1)
        process = processes.start("hemicycle", *commands(record, study)[updating], stderr=subprocess.DEVNULL)
        processes.wait_until(lambda study=study, target=target: len(list(study.glob("data/*/*"))) >= target)
        time.sleep(chance.uniform(0, 0.05))
        processes.kill(process)
        assert process.returncode == -9
        assert_opens(study)
        assert_same_tables(finish(record, study, updating), expected)


@pytest.mark.parametrize(
    ("moment", "seconds"),
    [
        ("tokens", 0),
        *(pytest.param(kind, 0, marks=pytest.mark.production) for kind in ("fits", "dynamic", "trends", "findings")),
        *(pytest.param("", seconds, marks=pytest.mark.production) for seconds in (1, 2, 3, 4)),  # as Spark starts
    ],
)
def test_ctrl_c_ends_a_run_with_one_line_and_130(processes, record, moment, seconds):
    """As a terminal does, it signals the whole group: the JVM and the workers too. None of them lives on."""
    study = record / "study"
    process = processes.start("hemicycle", *commands(record, study)[0], stderr=subprocess.PIPE, start_new_session=True)
    processes.wait_until(lambda: any(study.glob(f"data/{moment}/*" if moment else "leases/*.json")))
    time.sleep(seconds)
    os.killpg(process.pid, signal.SIGINT)
    lines = [line for line in process.communicate(timeout=60)[1].splitlines() if " s  " not in line]
    assert (process.returncode, lines) == (130, ["hemicycle: interrupted. Run it again to go on from there."])
    processes.wait_until(lambda: not any(lives_in_group(each, process.pid) for each in psutil.process_iter()), 30)
    assert "report" in finish(record, study, False).stages


@pytest.mark.production
def test_after_a_full_disk_the_study_opens_and_a_rerun_ends_the_same(processes, record):
    (disk := record / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400k", "tmpfs", disk], check=False).returncode:
        pytest.skip("a small disk can only be mounted by root")
    processes.callback(subprocess.run, ["umount", "--lazy", disk], check=False)
    for updating, command in enumerate(commands(record, disk / "study")):
        output = processes.run("hemicycle", *command, code=1)
        assert "No space left" in output
        assert "Traceback" not in output
        assert_opens(disk / "study")
        processes.run("mount", "-o", "remount,size=50m", disk)
        assert_same_tables(finish(record, disk / "study", updating), finish(record, record / "expected", updating))
        processes.run("mount", "-o", f"remount,size={shutil.disk_usage(disk).used + 200_000}", disk)
