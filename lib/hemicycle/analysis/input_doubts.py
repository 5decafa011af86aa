"""What in the input could change a finding. A run ends with these, and the report opens with them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa

from hemicycle.reasons import REASONS
from hemicycle.wording import first_of

Row = dict[str, Any]

# Each kind of row in `problems`.
PROBLEMS = {
    "corrupt": "Files that could not be read",
    "skipped": "Files that hold no speeches",
    "guess": "Files that could be read in two ways",
    "bad_date": "Dates that seem wrong, whose turns are left out",
    "outlying_date": "Outlying dates",
    "duplicate": "Files with turns that a later copy replaces",
    "unresolved": "Speakers who could not be resolved",
    "split_member": "Members who may count twice",
    "namesakes": "Names that two members may share",
    "shared_id": "Ids that several speakers share",
    "serial_ids": "Members with one id after another",
    "not_a_name": "Labels that seem to be no names",
    "joint": "Joint statements",
    "near_name": "Names taken for another form of one name",
    "no_party": "Members without a party",
    "inferred_party": "Members whose party comes from the votes",
    "party_conflict": "Conflicts of party",
    "roster_conflict": "Members of whom the roster says two things",
    "odd_party": "Parties with odd names",
}
_TOLD_OTHERWISE = {"skipped", "duplicate", "no_party"}
# These matter only where they touch more than `_FEW` of the turns.
_IF_MANY = {"joint", "not_a_name", "party_conflict", "unresolved"}
_FEW = 0.01
_CHOSEN = {"duplicate", "out_of_range", "chair", "guest", "written", "empty"}  # reasons that lose no member's speech
_MANY_WORDS, _MANY_TURNS = 0.1, 1 / 3
_MANY_FROM_CHAIR = 0.25  # of the words
_FAR_MORE, _ENOUGH_TURNS = 1.5, 20


def input_doubts(speeches: pa.Table, problems: list[Row]) -> list[str]:
    """`speeches` has the columns speaker, party, role, excluded and n_words."""
    rows = _sums(speeches)
    return [*_left_out(rows), *_without_speaker(rows), *_of_parties(rows), *_of_problems(problems, len(speeches))]


def party_doubts(speeches: pa.Table) -> list[str]:
    """Those that bear on any comparison of parties."""
    return _of_parties(_sums(speeches))


def problems_by_kind(problems: list[Row]) -> dict[str, list[Row]]:
    """The kinds that occur, in the order of `PROBLEMS`. Rows that touch the most turns come first."""
    kinds = defaultdict(list)
    for row in problems:
        kinds[row["kind"]].append(row)
    return {kind: sorted(kinds[kind], key=lambda row: -row["turns"]) for kind in PROBLEMS if kind in kinds}


def _of_parties(rows: list[Row]) -> list[str]:
    rows = [row for row in rows if row["role"] in ("member", "written") and row["excluded"] not in _CHOSEN]
    return [*_without_party(rows), *_unequal_losses(rows)] if any(row["party"] for row in rows) else []


def _sums(speeches: pa.Table) -> list[Row]:
    keys = ["speaker", "party", "role", "excluded"]
    sums = speeches.group_by(keys, use_threads=False).aggregate([("n_words", "sum"), ("n_words", "count")])
    return sums.rename_columns({"n_words_sum": "words", "n_words_count": "turns"}).to_pylist()


def _totals(rows: list[Row], by: Callable[[Row], Any], of: str) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for row in rows:
        totals[by(row)] += row[of]
    return totals


def _left_out(rows: list[Row]) -> Iterator[str]:
    words, turns = (_totals(rows, lambda row: row["excluded"], of) for of in ("words", "turns"))
    for reason, many in (("duplicate", _MANY_WORDS), ("chair", _MANY_FROM_CHAIR)):
        if words[reason] > many * words.total():
            share = words[reason] / words.total()
            size = f"{turns[reason]:,} of {turns.total():,} turns, with {share:.0%} of the words"
            yield f"Left out: {size}. The reason: {REASONS[reason]}."
    lost = [reason for reason, _ in words.most_common() if reason and reason not in _CHOSEN]
    lost_words, lost_turns = (sum(each[reason] for reason in lost) for each in (words, turns))
    of_words, of_turns = lost_words / max(lost_words + words[""], 1), lost_turns / max(lost_turns + turns[""], 1)
    if of_words > _MANY_WORDS or of_turns > _MANY_TURNS:
        yield (
            f"Left out: {lost_turns:,} of {lost_turns + turns['']:,} speeches, with {of_words:.0%} of the words. "
            f"The reason that loses most: {REASONS[lost[0]]}."
        )


def _without_speaker(rows: list[Row]) -> Iterator[str]:
    used = [row for row in rows if not row["excluded"] and row["role"] == "member"]
    words = _totals(used, lambda row: bool(row["speaker"]), "words")
    if words[True] and words[False] > _MANY_WORDS * words.total():
        share = words[False] / words.total()
        yield f"No speaker is known for {share:.0%} of the words in use, so networks and the panel omit them."


def _without_party(rows: list[Row]) -> Iterator[str]:
    used = [row for row in rows if not row["excluded"]]
    turns, words = (_totals(used, lambda row: bool(row["party"]), of) for of in ("turns", "words"))
    if turns[False] > 5 * _FEW * turns.total() or words[False] > _FEW * words.total():
        who = _totals([row for row in used if not row["party"]], lambda row: row["speaker"] or "", "words")
        names = first_of((name for name, _ in who.most_common() if name), 3)
        advice = f": {names}. A roster can give their parties" if names else ""
        yield (
            f"No party is known for {turns[False]:,} of members' {turns.total():,} speeches "
            f"({words[False] / max(words.total(), 1):.0%} of their words), so every party's figures omit them{advice}."
        )


def _unequal_losses(rows: list[Row]) -> Iterator[str]:
    rows = [row for row in rows if row["party"]]
    lost_rows = [row for row in rows if row["excluded"]]
    words, lost, turns = (
        _totals(own, lambda row: row["party"], of)
        for own, of in ((rows, "words"), (lost_rows, "words"), (rows, "turns"))
    )
    shares = {party: lost[party] / words[party] for party in words if words[party] and turns[party] >= _ENOUGH_TURNS}
    others = {party: (lost.total() - lost[party]) / max(words.total() - words[party], 1) for party in shares}
    worst = [
        party
        for party in sorted(shares, key=lambda party: (-shares[party], party))
        # Where most is lost to all, it is what is kept that differs by a factor.
        if (shares[party] > max(_FAR_MORE * others[party], others[party] + _MANY_WORDS))
        or _FAR_MORE * (1 - shares[party]) < 1 - others[party]
        if len(words) > 1
    ]
    if worst:
        reasons = _totals([row for row in lost_rows if row["party"] == worst[0]], lambda row: row["excluded"], "words")
        also = first_of((f"{party} {shares[party]:.0%}" for party in worst[1:]), 3)
        yield (
            f"{worst[0]} loses {shares[worst[0]]:.0%} of its words, far more than the other parties' "
            f"{others[worst[0]]:.0%}{also and f' (also {also})'}. "
            f"The reason that loses most: {REASONS[reasons.most_common(1)[0][0]]}."
        )


def _of_problems(problems: list[Row], turns: int) -> Iterator[str]:
    for kind, rows in problems_by_kind(problems).items():
        touched = sum(row["turns"] for row in rows)
        if kind not in _TOLD_OTHERWISE and (kind not in _IF_MANY or touched > _FEW * turns):
            size = f"{len(rows):,}" + f", in {touched:,} turn{'s' * (touched > 1)}" * bool(touched)
            yield f"{PROBLEMS[kind]} ({size}). {rows[0]['subject']}: {rows[0]['detail'].rstrip('.')}."
