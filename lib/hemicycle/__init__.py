"""hemicycle turns a parliament's official record into its agenda."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hemicycle import figures
    from hemicycle.api import run, undo, update
    from hemicycle.errors import HemicycleError
    from hemicycle.models.estimators import LDA, NMF
    from hemicycle.spark.session import spark_session
    from hemicycle.study.study import Study, load

__all__ = ["LDA", "NMF", "HemicycleError", "Study", "figures", "load", "run", "spark_session", "undo", "update"]

# Each is imported on first use, so that the command line and Spark's workers load only what they need.
_HOMES = {
    "LDA": "models.estimators",
    "NMF": "models.estimators",
    "HemicycleError": "errors",
    "Study": "study.study",
    "load": "study.study",
    "run": "api",
    "spark_session": "spark.session",
    "undo": "api",
    "update": "api",
}


def __getattr__(name: str) -> Any:
    if name == "figures":
        return importlib.import_module("hemicycle.figures")
    if name not in _HOMES:
        raise AttributeError(f"module 'hemicycle' has no attribute {name!r}")
    return getattr(importlib.import_module(f"hemicycle.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
