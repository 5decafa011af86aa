"""How many topics to try, where the settings leave it to the corpus's size."""

import math

import numpy as np


def window_k(speeches: int) -> tuple[int, int]:
    """The paper's 10 to 25 from 1,600 speeches on, and fewer for fewer."""
    root = math.sqrt(speeches)
    return int(np.clip(root / 4, 2, 10)), int(np.clip(root / 1.2, 3, 25))


def dynamic_k(window_ks: list[int]) -> tuple[int, int]:
    """From about as many topics as one window has. Coherence is nearly flat in k, so the range matters."""
    total, usual = sum(window_ks), int(np.median(window_ks))
    if len(window_ks) == 1:
        return total, total
    low = max(usual, min(round(1.6 * math.sqrt(total)), 45))
    return low, max(low, min(round(2.8 * math.sqrt(total)), 120))


def measured_k(window_ks: list[int], speeches: int) -> tuple[int, int]:
    """Room for every subject with 1% of the debates. The measuring pass joins the topics that are too many."""
    total = sum(window_ks)
    if len(window_ks) == 1:
        return total, total
    low = max(max(window_ks), min(round(5 * math.sqrt(total)), round(total / 2), round(0.6 * math.sqrt(speeches)), 80))
    return low, round(1.09 * low)


def lda_k(speeches: int) -> int:
    """Curran's 30 from 10,000 speeches on, and fewer for fewer."""
    return int(np.clip(0.3 * math.sqrt(speeches), 2, 30))
