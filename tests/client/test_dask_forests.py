"""The merging of forests, which needs no Dask and so also runs in the Python that has pyarrow."""

import importlib
import pickle

import pandas as pd
import pytest

from client_package import package

forests = importlib.import_module("skerry._forests")
Fleet = importlib.import_module("skerry._fleet").Fleet

KEYS = {"source_columns": ("kind", "source"), "target_columns": ("kind", "target")}


@pytest.mark.filterwarnings("ignore:Most ids are numbers")
@pytest.mark.parametrize("first, second, options, expected", [
    ([(7, 8), (1, 1)], [(8, 2**62)], {}, {1: 0, 7: 1, 8: 1, 2**62: 1}),
    ([("b", "é"), ("007", "7")], [("7", "c")], {}, {"007": 0, "7": 0, "b": 1, "c": 0, "é": 1}),
    ([(7, 10)], [("x", "7"), ("y", "y")], {}, {"10": 0, "7": 0, "x": 0, "y": 1}),
    ([(1, 2), (5, 6)], [(2, 3)], KEYS,
     {("k", 1): 0, ("k", 2): 0, ("k", 3): 0, ("k", 5): 1, ("k", 6): 1})],
    ids=["integers", "text", "mixed", "keys"])
def test_two_parts(skerry, first, second, options, expected):
    fleet = Fleet((skerry.url,))
    tables = [pd.DataFrame(rows, columns=["source", "target"]).assign(kind="k")
              for rows in (first, second)]
    stars = [forests.stars(forests.reduce_part(fleet, 0, options, table)) for table in tables]
    ids, labels = forests.merge(fleet, 0, pickle.loads(pickle.dumps(stars)))
    merged = package._frames.to_pandas({**ids, "label": labels}).set_index(list(ids))["label"]
    assert list(merged.items()) == list(expected.items())
