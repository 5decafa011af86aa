"""Default runs on simulated corpora: the European Parliament's size, ten times it, and three awkward shapes."""

import shutil
import sys

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from harness import WORK, measure, show, stage_seconds

# speeches, months, members, windows.length
CORPORA = {
    "1×": (183_000, 180, 1700, "quarter"),
    "10×": (1_830_000, 180, 1700, "quarter"),
    "One window": (200_000, 12, 700, "none"),
    "600 windows": (60_000, 600, 500, "month"),
    "5,000 members": (100_000, 48, 5000, "quarter"),
}
WORDS, THEMES, FILE_SPEECHES = 60_000, 60, 20_000


def simulate(folder, speeches, months, members):
    """Speeches of 220 words on average: over half stop words, a fifth general words, and the rest of a theme or two."""
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    stops = "the of and to in that is we for this it on be are with as have not".split()
    vocabulary = pa.array(["".join(each) for each in random.choice(syllables, (WORDS, 4))] + stops, pa.large_string())
    of_theme, tastes = random.integers(WORDS, size=(THEMES, 3000)), random.integers(THEMES, size=(members, 6))
    folder.mkdir(parents=True)
    for start in range(0, speeches, FILE_SPEECHES):
        numbers = np.arange(start, min(start + FILE_SPEECHES, speeches))
        who, lengths = random.integers(members, size=len(numbers)), random.integers(60, 380, len(numbers))
        themes = np.column_stack(
            [tastes[who, random.integers(6, size=len(who))], random.integers(THEMES, size=len(who))]
        )
        kind, rank = random.random((2, lengths.sum()))
        theme = themes[np.repeat(np.arange(len(who)), lengths), (kind > 0.95).astype(int)]
        general, stop = (WORDS**rank).astype(int) - 1, WORDS + (rank * len(stops)).astype(int)
        ids = np.select([kind < 0.57, kind < 0.77], [stop, general], of_theme[theme, (3000**rank).astype(int) - 1])
        words = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), vocabulary.take(ids))
        month = numbers * months // speeches
        columns = {
            "speech_id": numbers,
            "date": (np.datetime64("1970-01") + month).astype("datetime64[D]") + numbers % 5 * 5,
            "term": month // 60,
            "speaker": [f"Member {each}" for each in who],
            "party": [f"Party {each % 8}" for each in who],
            "text": pc.binary_join(words, pa.scalar(" ", pa.large_string())),
        }
        pq.write_table(pa.table(columns), folder / f"{start:08d}.parquet")


def rows(names):
    for name in names:
        *shape, length = CORPORA[name]
        shutil.rmtree(folder := WORK / "scale", ignore_errors=True)
        simulate(folder / "record", *shape)
        usage = measure(
            "hemicycle", "run", folder / "record", "--out", folder / "study", "--set", f"windows.length={length}"
        )
        slowest = sorted(stage_seconds(folder / "study").items(), key=lambda each: -each[1])[:3]
        yield (
            name,
            f"{shape[0]:,}",
            round(usage.seconds),
            usage.driver_gb,
            usage.all_gb,
            ", ".join(f"{stage} {seconds:.0f}" for stage, seconds in slowest),
        )


show(
    ["Corpus", "Speeches", "Seconds", "Driver, GB", "All processes, GB", "Slowest stages, s"],
    rows(sys.argv[1:] or CORPORA),
)
