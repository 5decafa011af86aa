"""Saves every figure as a file, for a paper."""

import re
from collections.abc import Callable
from pathlib import Path

import vl_convert

from hemicycle.errors import HemicycleError
from hemicycle.folder import Folder
from hemicycle.keys import key_of
from hemicycle.layout import FIGURES as FOLDER
from hemicycle.report.figures.data import FigureData
from hemicycle.report.figures.figure import FIGURES
from hemicycle.study.study import Study

_RENDERERS: dict[str, Callable[[dict], bytes]] = {
    "svg": lambda spec: vl_convert.vegalite_to_svg(spec).encode(),
    "pdf": vl_convert.vegalite_to_pdf,
    "png": lambda spec: vl_convert.vegalite_to_png(spec, scale=3),
}


def save_all(
    study: Study,
    format: str = "svg",
    folder: str | Path | None = None,
    advance: Callable[[float], None] = lambda done: None,
) -> list[str]:
    """Save every figure of the report as a file. Single members' would be thousands, and are left out.

    Parameters
    ----------
    study : Study
        The study to draw.
    format : {"svg", "pdf", "png"}, default "svg"
        The files' format.
    folder : path or URI, optional
        Where to save them; by default, the study's folder `figures`.
    advance : function, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    list of str
        The files' paths.

    Examples
    --------
    >>> counted = hemicycle.run("speeches.csv", "counted", until="text")
    >>> [os.path.basename(path) for path in hemicycle.figures.save_all(counted, "svg")]
    ['lengths.svg']
    """
    if format not in _RENDERERS:
        raise HemicycleError(f"Figures can be saved as {', '.join(_RENDERERS)}, not {format}.")
    store, prefix = (study.store, f"{FOLDER}/") if folder is None else (Folder(str(folder)), "")
    data, tables, paths = FigureData(study), study.tables, []
    wanted = [each for each in FIGURES.values() if each.needs in tables and "speaker_id" not in each.keys]
    for number, figure in enumerate(wanted):
        for selection, chart in figure.drawings(data, {}):
            path = f"{prefix}{'-'.join([figure.name, *map(_file_name, selection.values())])}.{format}"
            store.put(path, _RENDERERS[format](chart.to_dict(validate=False)))
            paths.append(store.locate(path))
        advance((number + 1) / len(wanted))
    return paths


def _file_name(value: str) -> str:
    """A party may be called `GUE/NGL`, and two may differ only in what a file's name cannot hold."""
    safe = re.sub(r"[^\w-]+", "_", value)[:60]
    return safe if safe == value else f"{safe}_{key_of(value)[:4]}"
