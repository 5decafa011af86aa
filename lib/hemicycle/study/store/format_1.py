"""Reads a manifest of format 1 as one of format 2. No stored table is rewritten, and no input file is needed.

Format 1 kept a list of deliveries to replay, and each stage's outputs by position. What this module knows of them is
fixed, so it shares no rule with today's stages.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from hemicycle.keys import key_of
from hemicycle.study.store.files import Store

Plain = dict[str, Any]

_ORDER = "ingest text vectors windows dynamic lda tallies trends networks findings contest robustness regression report"
_OPTIONAL = ("contest", "robustness", "regression")
_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2")
_BATCH_BYTES, _TOKENS_A_TASK = 32 * 2**20, 1_500_000


def from_format_1(old: Plain, store: Store) -> Plain:
    """Its tables stay as they were made. Its fitted models go on through updates, except for `blended` NMF."""
    settings, stages, history = old["settings"], old["stages"], old["history"]
    is_blended = settings["dynamic"]["scoring"] == "blended"
    if is_blended:
        settings["dynamic"]["scoring"] = "measured"
    english = {"lemmatizer": "lemma_antbnc", "tagger": "pos_anc"}  # its defaults, whatever the language
    settings["sparknlp"] = {key: None if name == english[key] else name for key, name in settings["sparknlp"].items()}
    for stage in stages.values():
        stage["outputs"] = [_output(each) for each in stage["outputs"]]
    current = {name: stages[name] for name in old["current"]}  # a stale stage had no table to read
    if trained := current.get("windows") or current.get("lda"):
        current["vectors"] = trained | {"outputs": trained["outputs"][:1], "summary": "word vectors", "seconds": 0.0}
        for name in {"windows", "lda"} & set(current):
            current[name] = current[name] | {"outputs": current[name]["outputs"][1:]}

    inputs, keys = _inputs(history, settings["input"]["date_order"], store)
    results = dict(_results(current, old, keys))
    records = {
        name: {
            "version": 0 if name == "dynamic" and is_blended else 1,
            "recipe": None,
            "key": stage["key"],
            "digest": stage["key"],
            "result": {"summary": stage["summary"], **results.get(name, {})},
            "outputs": [_bare(each) for each in stage["outputs"]],
            "is_extended": True,
            "seconds": stage["seconds"],
        }
        for name in _ORDER.split()
        if (stage := current.get(name))
    }
    return {
        "format": 1,
        "number": old["number"],
        "settings": settings,
        "inputs": inputs,
        "stages": records,
        "planned": [name for name in _ORDER.split() if name in records or name not in _OPTIONAL],
        "current": list(records),
        "codebook": old["codebook"],
        "topic_map": old["topic_map"] and _bare(_output(old["topic_map"])),
        "label": old["label"],
    }


def _output(old: Plain) -> Plain:
    """It had no digests. An output never changes, so its path will do for one."""
    files = {name: [*sums, key_of(f"{old['folder']}/{name}.parquet")] for name, sums in old["files"].items()}
    return {"folder": old["folder"], "files": files, "result": old["facts"]}


def _bare(output: Plain) -> Plain:
    return output | {"result": None}


def _copy(store: Store, folder: str, table: str) -> Plain:
    try:
        receipt = json.loads(store.get(f"{folder}/receipt.json"))
    except (FileNotFoundError, ValueError):
        receipt = {"folder": folder, "files": {table: [0, 0]}}  # which then shows as damaged
    return _output(receipt | {"facts": None})


def _inputs(history: list[Plain], date_order: str | None, store: Store) -> tuple[Plain, dict[tuple[int, str], str]]:
    """With every version of a file, since each one's turns are in the study; and their keys, by delivery and URI."""
    versions = [(file[0], number, file) for number, delivery in enumerate(history) for file in delivery["files"]]
    places: dict[tuple[str, int], list[Any]] = {}
    frames, keys, seen = [], {}, Counter[tuple[str, str]]()
    for uri, number, (_, name, size, stamp, digest) in sorted(versions):
        seen[name, digest] += 1
        keys[number, uri] = f"{digest}.{seen[name, digest]}.{name}"
        if "://" in uri:
            place = _place(uri.removeprefix("file://"), name, history[number]["inputs"])
            places.setdefault(place, []).append([name, size, stamp, digest, number])
        else:
            frames.append({"copy": _copy(store, uri.rpartition("/")[0], "dataframe"), "arrival": number})
    given = {kind: folder for delivery in history for kind, folder in delivery["given"].items()}
    return {
        "places": [
            {"location": location, "depth": depth, "files": files} for (location, depth), files in places.items()
        ],
        "frames": frames,
        "side_tables": {
            kind: {"locations": [], "copy": _copy(store, given[kind], kind), "date_order": date_order}
            for kind in ("roster", "terms", "events")
            if kind in given
        },
        "is_update": True,
    }, keys


def _place(uri: str, name: str, inputs: list[str]) -> tuple[str, int]:
    """The input that a file was found under, and how many of its parts the file's name covers."""
    path = uri.rpartition("://")[2]
    folder = path[: -len(name) - 1]
    for location in sorted(each.removeprefix("file://").rstrip("/") for each in inputs):
        given = location.rpartition("://")[2]
        fixed = re.split(r"[*?\[]", given)[0]
        if f"{path}/".startswith(f"{given}/") and given.rpartition("/")[0] == folder:
            return location, 1
        if fixed != given and path.startswith(fixed) and fixed.rpartition("/")[0] == folder:
            return location, given.count("/") - folder.count("/")
    return uri, name.count("/") + 1


def _results(stages: dict[str, Plain], old: Plain, keys: dict[tuple[int, str], str]) -> Iterator[tuple[str, Plain]]:
    settings, history = old["settings"], old["history"]
    outputs = {each["folder"]: each for stage in stages.values() for each in stage["outputs"]}
    refit_at = max((number for number, delivery in enumerate(history) if delivery["refit"]), default=0)
    updated = {"first_update": refit_at, "updates": len(history) - 1 - refit_at, "method": ""}
    tokens, topics = {}, {}
    for name, stage in sorted(stages.items(), key=lambda item: _ORDER.split().index(item[0])):
        facts, own = stage["facts"], stage["outputs"]
        if name == "ingest":
            yield name, _ingest(stage, old, keys)
        elif name == "text":
            tokens = {window: outputs[folder] for window, folder in facts["windows"].items()}
            named = {"min_words": "text.min_words", "language": "text.language", "window_length": "windows.length"}
            adapted = {field: facts["adapted"][setting] for field, setting in named.items()}
            yield (
                name,
                facts | {"adapted": adapted, "tokens": tokens, "tables": _bare(own[-1]), "updates": len(history) - 1},
            )
        elif name == "vectors":
            yield name, {"vectors": _bare(own[0]), "dimensions": settings["vectors"]["dimensions"]}
        elif name == "windows":
            yield name, {"choices": _choices(stage, tokens, settings), "tables": _bare(own[-1])}
        elif name in ("dynamic", "lda"):
            model, tables = ("lda", _bare(own[1])) if name == "lda" else ("nmf", _bare(own[-1]))
            weights = {window: outputs[folder] for window, folder in facts["windows"].items()}
            topics[model] = list(dict.fromkeys(topic for part in weights.values() for topic in part["result"]["words"]))
            k = facts.get("k") or len(topics[model])
            fitted = own[0] if name == "lda" else {"layer": tables, "k": k}
            shown = {"model": model, "k": k, "weights": weights, "tables": tables}
            yield name, updated | shown | {"fitted": fitted, "fit_id": stage["key"]}
        elif name == "tallies":
            windows = [each | {"result": each["result"] | {"days": 0, "topics": _of_models(each)}} for each in own]
            models = {model: {"topics": ids, "procedural": []} for model, ids in topics.items()}
            for flags in models.values():
                flags["procedural"] = [topic for topic in facts["procedural"] if topic in flags["topics"]]
            yield name, {"windows": windows, "models": models, "doubts": {}}
        elif name == "trends":
            yield name, {"tables": _bare(own[0]), "share_of": "themes"}
        elif name == "networks":
            yield name, {"networks": own}
        elif name == "report":
            yield name, {"tables": _bare(own[0]), "page_digest": ""}
        elif name == "contest":
            yield name, {"windows": list(map(_bare, own))}
        else:
            yield name, {"tables": _bare(own[0])}


def _of_models(tallies: Plain) -> dict[str, list[str]]:
    return {model: list(tallies["result"][model]) for model in ("nmf", "lda")}


def _choices(stage: Plain, tokens: dict[str, Plain], settings: Plain) -> Plain:
    fits, (low, high) = iter(stage["outputs"]), settings["windows"]["k"] or (10, 25)
    choices = {}
    for window, output in tokens.items():
        parts = min(high - low + 1, -(-output["result"]["tokens"] // _TOKENS_A_TASK))
        candidates = [_bare(next(fits)) for _ in range(parts)]
        choices[window] = stage["facts"]["chosen"][window] | {"words": output["result"]["digest"], "fits": candidates}
    return choices


def _ingest(stage: Plain, old: Plain, keys: dict[tuple[int, str], str]) -> Plain:
    """Finds which files each reading held, by cutting the deliveries into batches as format 1 did."""
    facts, readings = stage["facts"], iter(stage["outputs"])
    options = {"input": old["settings"]["input"], "columns": old["settings"]["columns"]}
    batches: list[Plain] = []
    archives: dict[str, str | None] = {}
    for number, delivery in enumerate(old["history"]):
        waiting: list[tuple[str, str]] = []
        size = 0
        for uri, name, file_size, _, digest in delivery["files"]:
            key = keys[number, uri]
            if name.lower().endswith(_ARCHIVES):
                unpacked = facts["archives"][key_of(name, digest)]
                archives[key] = unpacked["problem"]
                batches += [_batch(next(readings), [(name, key)], True) for _ in range(unpacked["bundles"])]
            else:
                waiting.append((name, key))
                size += file_size
            if waiting and (size >= _BATCH_BYTES or uri == delivery["files"][-1][0]):
                batches.append(_batch(next(readings), waiting, False))
                waiting, size = [], 0
    reads = [pair for batch in batches for pair in zip(batch["owners"], batch["output"]["result"], strict=True)]
    gave = {key for key, read in reads if "format" in read}
    return {
        "failures": {
            key: dict(zip(("kind", "cause"), read["problem"], strict=True)) for key, read in reads if key not in gave
        },
        "turns": facts["turns"],
        "formats": facts["formats"],
        "batches": [batch | {"options": options} for batch in batches],
        "archives": archives,
        "tables": _bare(stage["outputs"][-1]),
    }


def _batch(reading: Plain, files: list[tuple[str, str]], is_bundle: bool) -> Plain:
    """A reading noted its formats and rosters as a whole. Where that leaves a doubt, its files are read again."""
    facts = reading["result"]
    formats = list(Counter(facts["formats"]).elements())
    failed = [{"name": name, "problem": [kind, cause]} for kind, name, cause in facts["problems"]]
    if is_bundle:
        whole, owners = files * len(formats), [files[0][1]] * len(failed)
    else:
        whole, owners = list(files), []
        for each in failed:
            owners.append(whole.pop([name for name, _ in whole].index(each["name"]))[1])
    rosters = {"parties": facts["parties"], "groups": facts["groups"], "dated": 1}
    read = [{"name": name, "format": format, **rosters} for (name, _), format in zip(whole, formats, strict=True)]
    is_plain = len(facts["formats"]) == 1 and "spells" not in reading["files"]
    return {
        "output": reading | {"result": read + failed},
        "owners": [key for _, key in whole] + owners,
        "versions": dict.fromkeys(facts["formats"], 1) if is_plain else {},
    }
