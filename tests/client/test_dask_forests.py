"""A round's steps on one partition. They need no Dask, and so also run where pyarrow is."""

import importlib.util
import pickle
import sys

import pandas as pd
import pytest

from client_package import package

if importlib.util.find_spec("dask") is None:  # the package without its __init__, which needs Dask
    sys.modules["skerry.dask"] = importlib.util.module_from_spec(
        importlib.util.find_spec("skerry.dask"))
fleet, forests, ids = (importlib.import_module(f"skerry.dask.{name}")
                       for name in ("fleet", "forests", "ids"))

KEYS = {"source_columns": ("kind", "source"), "target_columns": ("kind", "target")}


@pytest.mark.parametrize("first, second, options, expected", [
    ([(7, 8), (1, 1)], [(8, 2**62)], {}, {(1,): 1, (7,): 7, (8,): 7, (2**62,): 7}),
    ([("b", "é"), ("007", "7")], [("7", "c")], {},
     {("007",): "007", ("7",): "007", ("b",): "b", ("c",): "007", ("é",): "b"}),
    ([(7, 10)], [("x", 7), ("y", "y")], {}, {(10,): 10, (7,): 10, ("x",): 10, ("y",): "y"}),
    ([(1, 2), (5, 6)], [(2, 3)], KEYS,
     {("k", 1): 1, ("k", 2): 1, ("k", 3): 1, ("k", 5): 5, ("k", 6): 5})],
    ids=["integers", "text", "mixed", "keys"])
def test_two_parts(skerry, first, second, options, expected):
    tables = [pd.DataFrame(rows, columns=["source", "target"]).assign(kind="k")
              for rows in (first, second)]
    results = [package.Client(skerry.url).label(table, **options) for table in tables]
    listed = list(map(forests.vertices_of, results))
    form = ids.Form(tuple(listed[0]), frozenset().union(*(ids.survey(it, True) for it in listed)))
    work = forests.Work(fleet.Fleet((skerry.url,)), form, 100)
    stars = pd.concat([forests.routed_stars(form, forests.forest_of(form, it)) for it in results])

    anchors, edges = forests.hook(form, 1, 100, 0, pickle.loads(pickle.dumps(stars)))
    answers = forests.stars(form, forests.merge(work, 0, [forests.contract(work, 0, edges)]))
    pairs = forests.follow(form, anchors, answers)
    vertices, lowest = (form.decoded(ids.columns(pairs, end)) for end in (form.names, form.others))
    assert dict(zip(zip(*vertices), lowest[-1])) == expected
