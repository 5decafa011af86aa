"""A study's settings: defaults, then a preset, then a TOML file, then single values."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NonNegativeInt, ValidationError

from hemicycle.errors import HemicycleError
from hemicycle.settings.analysis import Contest, Networks, Regression, Report, Robustness, Trends
from hemicycle.settings.section import Section
from hemicycle.settings.sources import Columns, Input, Parties, Speeches
from hemicycle.settings.topics import Dynamic, Lda, SparkNlp, Text, Vectors, Windows

PRESETS = Path(__file__).parent / "presets"


def _as_names(value: object) -> object:
    """On a command line, `nmf`, `nmf,lda` and `[NMF, LDA]` will all do."""
    names = re.findall(r"[\w-]+", value) if isinstance(value, str) else value
    return list(dict.fromkeys(str(name).lower() for name in names)) if isinstance(names, list | tuple) else value


class Settings(Section):
    """All of a study's settings. docs/settings.md explains each."""

    seed: NonNegativeInt = 1
    models: Annotated[list[str], BeforeValidator(_as_names), Field(min_length=1)] = ["nmf", "lda"]
    undo_steps: NonNegativeInt = 10
    input: Input = Input()
    columns: Columns = Columns()
    parties: Parties = Parties()
    speeches: Speeches = Speeches()
    text: Text = Text()
    sparknlp: SparkNlp = SparkNlp()
    windows: Windows = Windows()
    vectors: Vectors = Vectors()
    dynamic: Dynamic = Dynamic()
    lda: Lda = Lda()
    trends: Trends = Trends()
    networks: Networks = Networks()
    contest: Contest = Contest()
    robustness: Robustness = Robustness()
    regression: Regression = Regression()
    report: Report = Report()


def resolve_settings(
    preset: str | None = None,
    config: str | Path | None = None,
    values: Mapping[str, Any] | None = None,
    base: Mapping[str, Any] | None = None,
) -> Settings:
    """Keys of `values` may be dotted (`windows.k`) or nested. `base` stands in for the defaults."""
    merged: dict[str, Any] = {}
    _merge(merged, base or {})
    if preset is not None:
        _merge(merged, _read_toml(_preset_file(preset)))
    if config is not None:
        _merge(merged, _read_toml(Path(config)))
    for dotted, value in (values or {}).items():
        first, *rest = dotted.split(".", 2)
        for part in reversed(rest):
            value = {part: value}
        _merge(merged, {first: value})
    try:
        return Settings.model_validate(merged)
    except ValidationError as error:
        raise HemicycleError("\n".join(_explain(each) for each in error.errors())) from None


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """`section.key=value`, where the value is TOML or else plain text."""
    key, equals, value = assignment.partition("=")
    if not equals:
        raise HemicycleError(f"--set takes section.key=value, not {assignment!r}")
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value.strip()


def setting_names() -> list[str]:
    """Every setting's dotted key."""
    return list(_flat(Settings()))


def changed_settings(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """The dotted keys in which two studies' stored settings differ."""
    old, new = (_flat(resolve_settings(base=each)) for each in (before, after))
    return [name for name in new if old[name] != new[name]]


def settings_left_out(before: Mapping[str, Any], after: Settings) -> list[str]:
    """Those that change to their defaults because `after` was not given them."""
    given = _flat(after, exclude_unset=True)
    return [name for name in changed_settings(before, after.model_dump(mode="json")) if name not in given]


def _flat(settings: Settings, exclude_unset: bool = False) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for section, values in settings.model_dump(exclude_unset=exclude_unset).items():
        flat |= {f"{section}.{key}": values[key] for key in values} if isinstance(values, dict) else {section: values}
    return flat


def _preset_file(name: str) -> Path:
    files = {file.stem: file for file in PRESETS.glob("*.toml")}
    if name not in files:
        raise HemicycleError(f"There is no preset {name!r}. The presets are: {', '.join(sorted(files))}.")
    return files[name]


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise HemicycleError(f"Cannot read the settings in {file}: {error}") from None


def _merge(base: dict[str, Any], changes: Mapping[str, Any], is_section: bool = False) -> None:
    """Entries of a table such as `parties.aliases` add to those that there are, and an empty table clears them."""
    for key, value in changes.items():
        if isinstance(value, Mapping):
            if not isinstance(base.get(key), dict) or (is_section and not value):
                base[key] = {}
            _merge(base[key], value, is_section=True)
        else:
            base[key] = value


def _explain(error: Any) -> str:
    name = ".".join(part for part in error["loc"] if isinstance(part, str))
    if error["type"] != "extra_forbidden":
        return f"Setting {name} = {error['input']!r}: {error['msg'].removeprefix('Value error, ')}."
    if isinstance(error["input"], dict) and error["input"]:
        name += f".{next(iter(error['input']))}"
    nearest = difflib.get_close_matches(name, setting_names(), n=1, cutoff=0)[0]
    return f"There is no setting {name}. Did you mean {nearest}?"
