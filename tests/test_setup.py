import shutil
import subprocess
from pathlib import Path

import pytest
from hemicycle import HemicycleError, progress
from hemicycle.spark import jars

SCRIPT = Path(__file__).parents[1] / "scripts/ensure-java.sh"


def ensure_java(folder, **programs):
    """Runs the script with stand-ins, each a line of shell, as the only programs besides sh and sed."""
    for name in ("sh", "sed"):
        (folder / name).symlink_to(shutil.which(name))
    for name, line in (programs | {"apt-get": 'echo "apt-get $*"'}).items():
        (folder / name).write_text(f"#!/bin/sh\n{line}\n")
        (folder / name).chmod(0o755)
    return subprocess.run(["sh", SCRIPT], env={"PATH": str(folder)}, capture_output=True, text=True, check=False)


def test_a_recent_java_is_left_alone(tmp_path):
    done = ensure_java(tmp_path, java="echo 'openjdk version \"21.0.2\" 2024' >&2", id="echo 0")
    assert (done.returncode, done.stdout) == (0, "")


def test_root_gets_a_missing_java_installed(tmp_path):
    assert "apt-get install -y openjdk-17" in ensure_java(tmp_path, id="echo 0").stdout


def test_others_are_told_the_command(tmp_path):
    done = ensure_java(tmp_path, java="echo 'java version \"1.8.0\"' >&2", id="echo 1000")
    assert (done.returncode, done.stdout) == (1, "")
    assert "sudo sh -c 'apt-get update" in done.stderr


def test_without_java_a_run_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(HemicycleError, match="needs Java"):
        jars.require_java()


def test_jars_go_with_sparks_version_or_come_from_a_folder(tmp_path, monkeypatch):
    assert ":graphframes-spark3_2.12:" in jars.coordinate("graphframes", "3.5.10")
    assert ":graphframes-spark4_2.13:" in jars.coordinate("graphframes", "4.1.4")
    (tmp_path / "own.jar").touch()
    monkeypatch.setenv("HEMICYCLE_JARS", str(tmp_path))
    assert jars.find_jars("graphframes") == [tmp_path / "own.jar"]


def test_long_work_shows_its_progress_and_the_time_left(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_LOG_EVERY", -1)
    with progress.Reporter().bar("Windows") as advance:
        advance(0.25)
    assert capsys.readouterr() == ("", "  Windows: 25%, about 0 s left\n")
