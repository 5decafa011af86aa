"""The shortest speech and the length of a window, where the settings leave them to the corpus."""

import pandas as pd

from hemicycle.periods import period_of

_USUAL_MIN_WORDS = 50
_FULL_WINDOW = 60  # speeches, below which a longer window is the better choice


def min_words(lengths: pd.Series) -> int:
    """Shorter speeches have little theme. A corpus of short texts keeps most of them all the same."""
    return int(min(_USUAL_MIN_WORDS, lengths.quantile(0.75) // 3)) if len(lengths) else 0


def window_length(speeches: pd.DataFrame) -> str:
    """Quarters, as in the paper; months for a short record, and years for a thin one."""
    days = speeches["date"].value_counts()
    if days.sum() < len(speeches) / 2:
        return "folder" if speeches["folder"].notna().any() else "none"
    if all((day.month, day.day) == (1, 1) for day in days.index):
        return "year"
    sizes = {
        length: days.groupby([period_of(day, length) for day in days.index]).sum()
        for length in ("month", "quarter", "year")
    }
    choices = ["month", "quarter"] if len(sizes["quarter"]) <= 2 else ["quarter", "year"]
    fitting = [length for length in choices if sizes[length].median() >= _FULL_WINDOW]
    return fitting[0] if fitting else next((each for each in choices if sizes[each].median() >= 20), "none")
