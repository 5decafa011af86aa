"""Every name that the manual shows has a full docstring, and its example runs."""

import doctest
import inspect
import os
import shutil

import hemicycle
import pytest
from hemicycle.demo.simulation import simulate
from hemicycle.report.figures.figure import Figure
from hemicycle.sources import markup, turns
from hemicycle.sources.tables import dates
from small import QUICK

PUBLIC = {name: getattr(hemicycle, name) for name in hemicycle.__all__ if name != "figures"}
PUBLIC |= {f"figures.{name}": getattr(hemicycle.figures, name) for name in hemicycle.figures.__all__}
PUBLIC |= {f"Study.{name}": getattr(hemicycle.Study, name) for name in ("table", "arrow", "speeches")}
PUBLIC |= {
    f"{kind.__name__}.{name}": method
    for kind in (hemicycle.NMF, hemicycle.LDA)
    for name, method in vars(kind).items()
    if name in ("fit", "transform")
}
PUBLIC |= {
    each.__name__: each
    for each in (simulate, markup.parse_xml, markup.text_of, dates.iso_date, turns.Turn, turns.Record)
}


@pytest.fixture(scope="module")
def example(speeches, tmp_path_factory):
    """What the examples take as given: two tables, and a study of the first."""
    folder = tmp_path_factory.mktemp("example")
    speeches[:648].to_csv(folder / "speeches.csv", index=False)
    speeches[648:].to_csv(folder / "later.csv", index=False)
    settings = QUICK | {"dynamic.k": [12, 13], "contest.k": [5], "robustness.seeds": 1, "robustness.k_factors": []}
    also = ["contest", "robustness", "regression"]
    hemicycle.run(folder / "speeches.csv", folder / "study", settings=settings, also=also, quiet=True)
    return folder


@pytest.mark.parametrize("name", PUBLIC)
def test_it_names_its_parameters_and_its_example_runs(name, example, tmp_path, monkeypatch, request):
    public = PUBLIC[name]
    text = inspect.getdoc(public)
    if isinstance(public, Figure):
        parameters = ["study", *public.keys]
    else:
        parameters = list(inspect.signature(public).parameters) if name not in ("Study", "HemicycleError") else []
    assert [each for each in parameters if each != "self" and each not in text.partition("Parameters")[2]] == []
    if name == "spark_session":
        request.getfixturevalue("spark")
    monkeypatch.chdir(shutil.copytree(example, tmp_path / "example"))
    test = doctest.DocTestParser().get_doctest(text, {"hemicycle": hemicycle, "os": os}, name, None, None)
    result = doctest.DocTestRunner().run(test)
    assert (result.failed, result.attempted > 0) == (0, True)
