"""Simulates four years of a parliament. Nobody in it exists: its members have numbers."""

import datetime as dt
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hemicycle.demo.themes import PARTIES, SENTENCES, THEMES
from hemicycle.periods import period_of

LABEL = "A simulated parliament: its members, parties and speeches are made up."
TERMS = [("1", dt.date(2020, 1, 1), dt.date(2021, 12, 31)), ("2", dt.date(2022, 1, 1), dt.date(2023, 12, 31))]
SHOCK = dt.date(2022, 7, 1)  # floods take over the quarter that starts here
SPLIT = dt.date(2021, 4, 1)  # nuclear power, until now part of the energy debate, gets debates of its own
BIRTH = dt.date(2022, 1, 1)  # privacy is first spoken of
DEFECTION = dt.date(2021, 7, 1)  # member 1 leaves the first party for the second
_NAMES = list(THEMES)
_DAYS = [dt.date(year, month, day) for year in range(2020, 2024) for month in range(1, 13) for day in (3, 15, 27)]
_PROCEDURE, _ASIDE = 0.12, 0.08  # of a speech; the rest is its main theme


@dataclass
class Simulation:
    """A simulated parliament's tables, and the truth that was planted in them. `simulate` makes one.

    Attributes
    ----------
    speeches : pandas.DataFrame
        A row for each speech, in order of date: `speech_id`, `date`, `speaker`, `party`, `debate`, its main `theme`,
        its number of `sentences` and, if it was asked for, its `text`.
    weights : pandas.DataFrame of shape (n_speeches, n_themes)
        The chance that a sentence of the speech is on each theme. The rows are those of `speeches`, and sum to one.
    roster : pandas.DataFrame
        `name`, `party`, `start` and `end`, which is None while a spell lasts. Member 1 changes party, so has two rows.
    terms : pandas.DataFrame
        `term`, `start` and `end` of the two terms.
    events : pandas.DataFrame
        `date` and `label` of a flood and an election.

    Examples
    --------
    >>> from hemicycle.demo.simulation import simulate
    >>> parliament = simulate(members=8, speeches_a_day=2, text=False)
    >>> parliament.weights.shape
    (288, 13)
    >>> parliament.roster.query("name == 'Member 1'")["party"].tolist()
    ['Northern Party', 'Southern Party']
    """

    speeches: pd.DataFrame  # with each one's planted `theme`
    weights: pd.DataFrame  # each speech's planted weights on the themes
    roster: pd.DataFrame
    terms: pd.DataFrame
    events: pd.DataFrame


def simulate(
    seed: int = 1,
    members: int = 48,
    speeches_a_day: int = 28,
    homophily: float = 5.0,
    changes: bool = True,
    text: bool = True,
) -> Simulation:
    """Simulate a parliament of four parties, from 2020 to 2023, whose themes are known.

    It sits on three days of each month, 144 in all. Each speech mixes a main theme with some procedure and an aside.

    Parameters
    ----------
    seed : int, default=1
        The same seed and arguments give the same parliament.
    members : int, default=48
        The number of members, who are dealt to the parties in turn.
    speeches_a_day : int, default=28
        The number of speeches at each sitting.
    homophily : float, default=5.0
        How many times likelier a member is to speak on their party's themes. 1 plants none.
    changes : bool, default=True
        Whether to plant a shock (floods, in 2022-Q3), a split (nuclear power from renewables, in 2021-Q2) and a birth
        (privacy, in 2022-Q1).
    text : bool, default=True
        Whether to write the speeches. Without them there is only the truth, which is the same, and quicker to make.

    Returns
    -------
    simulation : Simulation
        The speeches, their planted weights, the roster, the terms and the events.

    Examples
    --------
    >>> from hemicycle.demo.simulation import simulate
    >>> speeches = simulate(members=8, speeches_a_day=2).speeches
    >>> len(speeches)
    288
    >>> speeches.columns.tolist()
    ['speech_id', 'date', 'speaker', 'party', 'debate', 'theme', 'sentences', 'text']
    >>> speeches.query("theme == 'privacy'")["date"].min().year
    2022
    """
    random = np.random.default_rng(seed)
    parties = np.arange(members) % len(PARTIES)
    favoured = np.array([[homophily if name in own else 1.0 for name in _NAMES] for own in PARTIES.values()])
    tastes, zeal = random.gamma(2.0, size=(members, len(_NAMES))), random.gamma(6.0, size=members)

    days = np.repeat(np.array(_DAYS, object), speeches_a_day)
    who = random.choice(members, len(days), p=zeal / zeal.sum())
    party = np.where((who == 0) & (days >= DEFECTION), 1, parties[who])
    agenda = np.array([_agenda(day, changes) for day in _DAYS]) * random.gamma(1.0, size=(len(_DAYS), len(_NAMES)))
    chances = np.repeat(agenda, speeches_a_day, axis=0) * favoured[party] * tastes[who]
    chances /= chances.sum(axis=1, keepdims=True)
    main = (chances.cumsum(axis=1) > random.random((len(days), 1))).argmax(axis=1)
    main[random.random(len(days)) < 0.08] = _NAMES.index("procedure")
    weights = _ASIDE * chances + (1 - _PROCEDURE - _ASIDE) * np.eye(len(_NAMES))[main]
    weights[:, _NAMES.index("procedure")] += _PROCEDURE
    if changes:
        moved = 0.3 * weights[:, _NAMES.index("renewables")] * (days < SPLIT)
        weights[:, _NAMES.index("renewables")] -= moved
        weights[:, _NAMES.index("nuclear")] += moved

    sentences = random.integers(6, 24, len(days))
    speeches = pd.DataFrame(
        {
            "speech_id": [f"S{number:06d}" for number in range(1, len(days) + 1)],
            "date": days,
            "speaker": [f"Member {number + 1}" for number in who],
            "party": np.array(list(PARTIES))[party],
            "debate": [f"Debate on {_NAMES[theme]}" for theme in main],
            "theme": np.array(_NAMES)[main],
            "sentences": sentences,
        }
    )
    if text:
        speeches["text"] = [_speech(random, *each) for each in zip(weights, sentences, strict=True)]
    events = [(SHOCK + dt.timedelta(1), "The great flood"), (TERMS[1][1], "Election")]
    return Simulation(
        speeches,
        pd.DataFrame(weights, columns=_NAMES),
        _roster(parties),
        pd.DataFrame(TERMS, columns=["term", "start", "end"]),
        pd.DataFrame(events, columns=["date", "label"]),
    )


def _agenda(day: dt.date, changes: bool) -> list[float]:
    levels = dict.fromkeys(_NAMES, 1.0) | {
        "procedure": 0.0,
        "floods": 1.5,
        "renewables": 2.0,
        "nuclear": 2.0,
        "privacy": 2.0,
    }
    if changes:
        levels["floods"] *= 12 if period_of(day, "quarter") == period_of(SHOCK, "quarter") else 1
        levels["nuclear"] *= day >= SPLIT
        levels["privacy"] *= day >= BIRTH
    return list(levels.values())


def _speech(random: np.random.Generator, weights: np.ndarray, sentences: int) -> str:
    themes = random.choice(len(_NAMES), sentences, p=weights)
    ranks = (random.random((sentences, 3)) ** 1.6 * 20).astype(int)
    frames = random.integers(len(SENTENCES), size=sentences)
    return " ".join(
        SENTENCES[frame].format(*(THEMES[_NAMES[theme]][rank] for rank in own))
        for theme, own, frame in zip(themes.tolist(), ranks.tolist(), frames.tolist(), strict=True)
    )


def _roster(parties: np.ndarray) -> pd.DataFrame:
    names = list(PARTIES)
    rows: list[tuple] = [
        (f"Member {number + 1}", names[party], TERMS[0][1], None) for number, party in enumerate(parties)
    ]
    rows[:1] = [
        ("Member 1", names[0], TERMS[0][1], DEFECTION - dt.timedelta(1)),
        ("Member 1", names[1], DEFECTION, None),
    ]
    return pd.DataFrame(rows, columns=["name", "party", "start", "end"])
