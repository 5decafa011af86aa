"""The jars that go with the installed Spark, fetched from Maven once and then kept."""

import os
import shutil
import subprocess
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from hemicycle.errors import HemicycleError

# Spark NLP's neural runtimes: over a gigabyte that its tokeniser, lemmatiser and tagger never load.
_LEFT_OUT = [
    "com.microsoft.onnxruntime:onnxruntime",
    *(
        f"com.johnsnowlabs.nlp:{name}{scala}"
        for name in ("tensorflow-cpu", "jsl-llamacpp-cpu", "jsl-openvino-cpu")
        for scala in ("", "_2.12", "_2.13")
    ),
]


def coordinate(library: str, spark_version: str | None = None) -> str:
    """The jar of `graphframes` or `sparknlp`, in the version of its Python package, for this Spark's Scala."""
    major = (spark_version or version("pyspark")).partition(".")[0]
    scala = "2.12" if major == "3" else "2.13"
    if library == "graphframes":
        return f"io.graphframes:graphframes-spark{major}_{scala}:{version('graphframes-py')}"
    if find_spec("sparknlp") is None:
        raise HemicycleError('text.engine = "sparknlp" needs the sparknlp extra: pip install ".[sparknlp]"')
    return f"com.johnsnowlabs.nlp:spark-nlp_{scala}:{version('spark-nlp')}"


def find_jars(library: str) -> list[Path]:
    """The library's jars: those in HEMICYCLE_JARS if it is set, or else those in the user's cache."""
    if given := os.environ.get("HEMICYCLE_JARS"):
        return sorted(Path(given).glob("*.jar"))
    name = coordinate(library)
    folder = user_cache_path("hemicycle") / "jars" / name.replace(":", "_")
    if not folder.exists():
        _fetch(name, folder)
    return sorted(folder.glob("*.jar"))


def require_java() -> None:
    """Raises HemicycleError unless `java` is in JAVA_HOME or, if that is unset, on the PATH. Any version passes."""
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=f"{home}/bin" if home else None):
        raise HemicycleError("Spark needs Java 17 or 21, and none was found. Install one, or set JAVA_HOME to it.")


def _fetch(name: str, folder: Path) -> None:
    """spark-submit resolves the jar and what it needs, as it would for a job, and honours the same mirrors."""
    import pyspark

    require_java()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        job = Path(scratch) / "nothing.py"
        job.touch()
        options = ["--packages", name, "--exclude-packages", ",".join(_LEFT_OUT), "--conf", f"spark.jars.ivy={scratch}"]
        home = Path(os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent)
        command = [str(home / "bin" / "spark-submit"), "--master", "local", *options, str(job)]
        done = subprocess.run(command, env=os.environ | {"SPARK_HOME": str(home)}, capture_output=True, text=True)
        if not any(Path(scratch).glob("jars/*.jar")):
            cause = next((line for line in done.stderr.splitlines() if "Exception" in line), done.stderr[-300:])
            raise HemicycleError(
                f"Could not fetch {name} ({cause.strip()}). Set DEFAULT_ARTIFACT_REPOSITORY to a Maven mirror, "
                "or HEMICYCLE_JARS to a folder that holds the jars."
            )
        if not folder.exists():  # another run may have got there first
            (Path(scratch) / "jars").rename(folder)
