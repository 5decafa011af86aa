"""What the benchmarks share: the corpora, timers for calls and commands, and a way to print results."""

import json
import os
import subprocess
import sys
import tarfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("HEMICYCLE_SHARED", ROOT.parent / "shared"))
WORK = Path(os.environ.get("HEMICYCLE_WORK", ROOT / ".benchmarks"))  # unpacked corpora and studies, kept between runs
BIN = Path(sys.executable).parent
NEW_ZEALAND = SHARED / "corpora/new-zealand/speeches.parquet"


class Usage(NamedTuple):
    seconds: float
    all_gb: float  # the peak of all its processes together
    driver_gb: float  # the peak of the first process and the JVM


def unpacked(name: str) -> Path:
    """A folder with the contents of all the archives of a corpus, or of `formats`."""
    target = WORK / "corpora" / name
    if not target.exists():
        source, draft = SHARED / ("formats" if name == "formats" else f"corpora/{name}"), target.with_suffix(".draft")
        for archive in [*source.glob("*.tar.xz"), *source.glob("*.zip")]:
            with zipfile.ZipFile(archive) if archive.suffix == ".zip" else tarfile.open(archive) as files:
                files.extractall(draft)
        draft.rename(target)
    return target


def european_study(until: str = "text") -> Any:
    import hemicycle

    return hemicycle.run(
        unpacked("european-parliament"), WORK / "greene-cross", preset="greene-cross", until=until, quiet=True
    )


def european_table() -> Path:
    """The speeches that the `greene-cross` preset uses, as one Parquet file."""
    path = WORK / "european-parliament.parquet"
    if not path.exists():
        european_study().speeches()[
            ["speech_id", "date", "speaker_id", "speaker", "party", "debate", "text"]
        ].to_parquet(path)
    return path


def window_tokens(study: Any) -> dict[str, Any]:
    from hemicycle.study.store.tokens import Words

    return {window: Words(tokens).read(study.store) for window, tokens in study.text.windows.items()}


def timed(function: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The shortest of its times, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def measure(*command: object) -> Usage:
    """Runs a command from this environment."""
    start, peaks, ended = time.perf_counter(), [0, 0], threading.Event()
    path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    process = psutil.Popen(
        list(map(str, command)), env=os.environ | path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )

    def watch() -> None:
        while not ended.wait(0.25):
            with suppress(psutil.Error):
                sizes = {each: each.memory_info().rss for each in [process, *process.children(recursive=True)]}
                driver = sum(size for each, size in sizes.items() if each is process or each.ppid() == process.pid)
                peaks[:] = max(peaks[0], sum(sizes.values())), max(peaks[1], driver)

    threading.Thread(target=watch, daemon=True).start()
    errors = process.communicate()[1]
    ended.set()
    if process.returncode:
        sys.exit(errors[-3000:])
    return Usage(time.perf_counter() - start, peaks[0] / 1e9, peaks[1] / 1e9)


def in_child(script: str, *arguments: object, cores: int) -> Any:
    """Runs a script on so many cores, in a fresh interpreter, and returns the JSON of its last line."""
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    command = ["taskset", "-c", f"0-{cores - 1}", sys.executable, script, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | threads, text=True).splitlines()[-1])


def stage_seconds(folder: Path) -> dict[str, float]:
    import hemicycle

    return {name: record.seconds for name, record in hemicycle.load(folder).stages.items()}


def show(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, printed row by row as the figures come."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3g}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
