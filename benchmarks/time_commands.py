"""Every command, through each interface, on corpora of four sizes; and the floors that they are held against."""

import shutil
import sys

from harness import NEW_ZEALAND, ROOT, SHARED, WORK, measure, show, stage_seconds
from hemicycle.demo.simulation import simulate
from hemicycle.spark.jars import find_jars

BARE_SPARK = (
    "from pyspark.sql import SparkSession as S; spark = S.builder.master('local[*]').getOrCreate(); "
    "spark.sparkContext.parallelize([1], 1).map(abs).collect(); spark.stop()"
)
folder = WORK / "commands"
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(parents=True)
simulate().speeches.to_parquet(folder / "demo.parquet")
CORPORA = {
    "Demo": folder / "demo.parquet",
    "Austria": next(SHARED.glob("corpora/austria/*.tar.xz")),
    "New Zealand": NEW_ZEALAND,
}


def best(*command, repeats=3):
    return min(measure(*command).seconds for _ in range(repeats))


def runs():
    jars = ",".join(map(str, find_jars("graphframes")))
    interfaces = {
        "command line": ["hemicycle", "run"],
        "Python": ["python", "-c", "import sys, hemicycle; hemicycle.run(sys.argv[1], sys.argv[3])"],
        "spark-submit": [
            "spark-submit",
            "--properties-file",
            ROOT / "conf/local.properties",
            "--jars",
            jars,
            ROOT / "jobs/submit_report.py",
        ],
    }
    for corpus, path in CORPORA.items():
        for interface, command in interfaces.items():
            study = folder / f"{corpus}, {interface}"
            yield corpus, interface, measure(*command, path, "--out", study).seconds, *stage_seconds(study).values()


def readings():
    calls = {
        "`status`": ["hemicycle", "status", None],
        "`topics`": ["hemicycle", "topics", None],
        "`speeches --topic D05 --limit 100`": ["hemicycle", "speeches", None, "--topic", "D05", "--limit", "100"],
        "`export trends`": ["hemicycle", "export", None, "trends"],
        "`report`, with nothing to do": ["hemicycle", "report", None],
        '`load().table("speech_topics")`': [
            "python",
            "-c",
            "import sys, hemicycle as h; h.load(sys.argv[1]).table('speech_topics')",
            None,
        ],
        "`figures.trend`": ["python", "-c", "import sys, hemicycle as h; h.figures.trend(h.load(sys.argv[1]))", None],
    }
    for name, command in calls.items():
        yield name, *(best(*(part or study for part in command), repeats=2) for study in studies.values())


floors = {
    "Importing pandas": lambda: best(sys.executable, "-c", "import pandas", repeats=5),
    "`hemicycle --help`": lambda: best("hemicycle", "--help"),
    "A bare Spark start with one Python task": lambda: best(sys.executable, "-c", BARE_SPARK),
    "`hemicycle demo`": lambda: min(
        measure("hemicycle", "demo", "--out", folder / f"demo{each}").seconds for each in (1, 2)
    ),
}
show(["Command", "Seconds"], ((name, run()) for name, run in floors.items()))
show(["Corpus", "Interface", "Whole run", *stage_seconds(folder / "demo1")], runs())
studies = {corpus: folder / f"{corpus}, Python" for corpus in CORPORA}
studies |= {"European Parliament": large} if (large := WORK / "pipeline/study").exists() else {}  # of time_pipeline.py
show(["Seconds for", *studies], readings())
