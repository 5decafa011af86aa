from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.production


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_it_runs_the_demo_and_fetches_its_jars_once(processes, tmp_path, source):
    package = next(ROOT.glob("dist/*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    processes.run("uv", "venv", "--python", processes.bin / "python", tmp_path / "env")
    processes.run("uv", "pip", "install", "--compile-bytecode", "--python", tmp_path / "env/bin/python", package)
    options = {
        "cwd": tmp_path,
        "env": {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PYSPARK_PYTHON": str(tmp_path / "env/bin/python")},
    }
    assert "flood river" in processes.run(tmp_path / "env/bin/hemicycle", "demo", **options)
    assert (tmp_path / "demo-study/report.html").exists()
    jars = {path: path.stat().st_mtime for path in (tmp_path / "cache").rglob("*.jar")}
    assert set(processes.run(tmp_path / "env/bin/hemicycle", "setup", **options).split()) == set(map(str, jars))
    assert all(path.stat().st_mtime == made for path, made in jars.items())
