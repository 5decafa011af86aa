"""The stages that a study has under its setting `models`, in an order that their needs allow."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from hemicycle.errors import HemicycleError
from hemicycle.pipeline.stage import MODELS, Stage

LAST = "report"


class Plan:
    """`stages` holds them by name and in order, with `MODELS` spelt out among their needs."""

    def __init__(self, declared: Iterable[Stage], models: Sequence[str]) -> None:
        known = {stage.name: stage for stage in declared}
        of_model = {stage.model: name for name, stage in known.items() if stage.model}
        if unknown := [model for model in models if model not in of_model]:
            raise HemicycleError(f"Setting models names {unknown[0]!r}. The models are: {', '.join(sorted(of_model))}.")
        self._known, self._models = known, [of_model[model] for model in models]
        self.stages: dict[str, Stage] = {}
        optional = [name for name, stage in known.items() if stage.optional]
        for name in [*self._needs(LAST), *optional, LAST]:
            self._add(name)

    def until(self, last: str | None, also: Sequence[str] = ()) -> list[Stage]:
        """These stages and all that they need, in order. By default the last is the report."""
        wanted = {last or LAST, *also}
        for name in sorted(wanted - set(self.stages)):
            cause = f"The setting models leaves out {name}" if name in self._known else f"There is no stage {name!r}"
            raise HemicycleError(f"{cause}. The stages are: {', '.join(self.stages)}.")
        for stage in reversed(self.stages.values()):
            if stage.name in wanted:
                wanted.update(stage.needs)
        return [stage for stage in self.stages.values() if stage.name in wanted]

    def resting_on(self, name: str) -> list[Stage]:
        """Every stage that needs this one, however indirectly, and whether or not its model is in use."""
        direct = [stage for stage in self._known.values() if name in self._needs(stage.name)]
        found = {each.name: each for stage in direct for each in [stage, *self.resting_on(stage.name)]}
        return list(found.values())

    def _needs(self, name: str) -> list[str]:
        return [each for need in self._known[name].needs for each in (self._models if need == MODELS else [need])]

    def _add(self, name: str) -> None:
        if name not in self.stages:
            for need in self._needs(name):
                self._add(need)
            self.stages[name] = replace(self._known[name], needs=tuple(self._needs(name)))
