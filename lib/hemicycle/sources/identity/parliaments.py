"""Which turns are of one parliament. A name, an id or a party means something only within it."""

import itertools

import pandas as pd

from hemicycle.sources.labels.parser import name_words

UNNAMED = "other"  # of turns whose source does not say
_SHARED = 0.3  # of the smaller's speakers, for two names to stand for one parliament
_FEWEST = 5


def parliaments_of(turns: pd.DataFrame) -> pd.Series:
    """Sources name one parliament in different ways, or not at all, so those that share many speakers are joined."""
    given = turns["parliament"].dropna().unique()
    names = turns["parliament"].map({name: name for name in given if not any(map(str.isdigit, name))})  # or a term
    names = names.astype(object).fillna(UNNAMED)
    if names.nunique() == 1:
        return names
    groups = dict(list(turns.groupby(names)))
    speakers = {name: set(map(name_words, own["speaker"].dropna().unique())) for name, own in groups.items()}
    spans = {name: (days.min(), days.max()) for name, own in groups.items() if len(days := own["date"].dropna())}
    joined = {name: name for name in groups}
    for one, other in itertools.combinations(sorted(groups, key=lambda name: (name == UNNAMED, name)), 2):
        fewer, shared = min(len(speakers[one]), len(speakers[other])), len(speakers[one] & speakers[other])
        is_one = shared >= max(_FEWEST, _SHARED * fewer)
        if other == UNNAMED and len(groups) == 2:  # then it takes other people speaking at the same time to be another
            at_once = len(spans) == 2 and spans[one][0] <= spans[other][1] and spans[other][0] <= spans[one][1]
            is_one = is_one or not at_once or fewer < 2 * _FEWEST
        if is_one:
            joined = {name: joined[one] if now == joined[other] else now for name, now in joined.items()}
    return names.map(joined)


def keep_apart(who: pd.DataFrame, parliaments: pd.Series) -> None:
    """Where there are several, adds the parliament to each house, and to ids and parties that two of them share."""
    if parliaments.nunique() == 1:
        return
    for column, form in (("speaker_id", "{}@{}"), ("party", "{} ({})")):
        shared = parliaments.groupby(who[column].str.casefold()).transform("nunique") > 1
        who.loc[shared, column] = list(map(form.format, who.loc[shared, column], parliaments[shared]))
    who["house"] = (parliaments + " " + who["house"].fillna("")).str.strip()
