"""How many topics to try, where the settings leave it to the corpus's size."""

import math

import numpy as np


def window_k(speeches: int) -> tuple[int, int]:
    """The paper's 10 to 25 from 1,600 speeches on, and fewer for fewer."""
    root = math.sqrt(speeches)
    return int(np.clip(root / 4, 2, 10)), int(np.clip(root / 1.2, 3, 25))


def dynamic_k(window_ks: list[int]) -> tuple[int, int]:
    """From about as many topics as one window has. For the paper's 60 windows this comes near its 25 to 90."""
    total, usual = sum(window_ks), int(np.median(window_ks))
    if len(window_ks) == 1:
        return total, total
    low = max(usual, min(round(1.2 * math.sqrt(total)), 40))
    return low, max(low, min(round(2.8 * math.sqrt(total)), 120))
