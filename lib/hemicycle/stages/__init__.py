"""One module a stage. A module here that declares one, with `stage` or `topic_model`, needs listing nowhere else."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hemicycle.pipeline.stage import Stage


def all_stages() -> list["Stage"]:
    """Imported only here, so that an executor loads no stage but that of its task."""
    from hemicycle.pipeline.stage import Stage

    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return [value for module in modules for value in vars(module).values() if isinstance(value, Stage)]
