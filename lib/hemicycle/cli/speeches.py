"""`hemicycle speeches`, on a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

import pyarrow as pa


def speech_lines(batches: Iterable[pa.Table]) -> Iterator[str]:
    """Each speech's speaker and first words, and then the totals."""
    speeches, words = 0, 0.0
    for row in (row for batch in batches for row in batch.to_pylist()):
        weight = "weight" in row and f"{row['weight']:.0%} on the topic"
        yield " · ".join(
            str(each) for each in (row["date"], row["speaker"], row["party"], weight, row["speech_id"]) if each
        )
        yield f"    {textwrap.shorten(row['text'][:400], 200, placeholder=' …')}"
        speeches, words = speeches + 1, words + row.get("topic_words", row["n_words"])
    yield f"{speeches:,} speeches, {words:,.0f} words. Send the output to a file for their full text, as CSV."
