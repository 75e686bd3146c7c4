"""Whatever a protocol returns or a grid holds comes through, with a folder and without."""

import json
import math
from collections import namedtuple
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import evosim

FRAME = pd.DataFrame({"kind": ["a", "b", "a"], "size": [1, 2, 6]})
SIZES = FRAME["size"]
Pair = namedtuple("Pair", "low high")


@dataclass(frozen=True)
class Dose:
    amount: int


def sweep(folder, grid=None, **design):
    """The tables of a sweep, which must be the same fresh, stored, reused and loaded."""
    run = partial(evosim.sweep, "critters", grid, seed=1, executor="serial", founders=1, **design)
    fresh, *others = run(), run(out=folder), run(out=folder), evosim.load_sweep(folder)
    for other in others:
        for name in fresh if isinstance(fresh, dict) else [slice(None)]:
            assert_frame_equal(other[name], fresh[name])
    for path in folder.rglob("*.json"):
        json.loads(path.read_text(), parse_constant=pytest.fail)
    return fresh


def own(table):
    return table.drop(columns=["replicate", "seed", "extinct"]).to_dict("list")


RESULTS = {
    "describe": (
        FRAME.describe().loc[["count", "max"]],
        {"index": ["count", "max"], "size": [3, 6]},
    ),
    "describe all": (
        FRAME.describe(include="all").loc[["count", "top"], ["kind"]],
        {"index": ["count", "top"], "kind": [3, "a"]},
    ),
    "quantiles": (SIZES.quantile([0.5, 1]), {"index": [0.5, 1], "size": [2, 6]}),
    "quantities": (SIZES.agg(["min", "max"]), {"min": [1], "max": [6]}),
    "counts": (FRAME["kind"].value_counts(), {"kind": ["a", "b"], "count": [2, 1]}),
    "a column": (SIZES[SIZES > 1], {"size": [2, 6]}),
    "two levels": (
        FRAME.groupby(["kind", SIZES > 1]).size(),
        {"kind": ["a", "a", "b"], "size": [False, True, True], "value": [1, 1, 1]},
    ),
    "unnamed levels": (
        FRAME[:1].stack(),
        {"level_0": [0, 0], "level_1": ["kind", "size"], "value": ["a", 1]},
    ),
    "an index with a column's name": (
        FRAME.groupby("size").agg({"size": "count"}),
        {"size_2": [1, 2, 6], "size": [1, 1, 1]},
    ),
    "bins": (
        pd.cut(SIZES, [0, 2, 9]).value_counts(),
        {"size": [pd.Interval(0, 2), pd.Interval(2, 9)], "count": [2, 1]},
    ),
    "intervals": (
        SIZES.value_counts(bins=pd.interval_range(0, 8, 2)),
        {"index": [pd.Interval(0, 4), pd.Interval(4, 8)], "count": [2, 1]},
    ),
    "odd columns": (
        pd.DataFrame([[1, 2, 3]], columns=[0, "0", (1.5, "b")]),
        {"0": [1], "0_2": [2], "1.5_b": [3]},
    ),
    "mixed": ({"alive": 150, "counts": [1, 2]}, {"alive": [150], "counts": [[1, 2]]}),
    "numpy": (
        {"a": np.float32(0.5), "b": np.arange(2), "c": np.array(3), 4: np.True_},
        {"a": [0.5], "b": [[0, 1]], "c": [3], "4": [True]},
    ),
    "rare cells": (
        {"a": (1, "x"), "b": 2**70, "c": 1j, "d": {1}, "e": Path("p"), "f": None, "g": [math.inf]},
        {
            "a": [(1, "x")],
            "b": [2**70],
            "c": [1j],
            "d": [{1}],
            "e": ["p"],
            "f": [None],
            "g": [[math.inf]],
        },
    ),
    "times": ({"took": pd.Timedelta(3, "s")}, {"took": [pd.Timedelta(3, "s")]}),
    "nothing to say": ({}, {}),
    "a number": (np.int64(7), {"value": [7]}),
    "a list": ([1, 2], {"value": [1, 2]}),
    "rows": ([{"a": 1}, {"a": 2}], {"a": [1, 2]}),
    "frames": ([FRAME[:1], FRAME[2:]], {"part": [0, 1], "kind": ["a", "a"], "size": [1, 6]}),
    "a matrix": (np.eye(2), {"0": [1, 0], "1": [0, 1]}),
    "a named tuple": (Pair(1, 2), {"low": [1], "high": [2]}),
    "a dataclass": (Dose(3), {"amount": [3]}),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_an_ordinary_result_comes_through(kind, tmp_path):
    result, expected = RESULTS[kind]
    table = sweep(tmp_path, protocol=lambda world: result)
    assert own(table) == expected
    assert len(table)


def test_numbers_beside_tables_become_tables(tmp_path):
    tables = sweep(tmp_path, protocol=lambda world: {"alive": 150, "all sizes": SIZES, 2: {"a": 1}})
    assert {name: own(table) for name, table in tables.items()} == {
        "alive": {"alive": [150]},
        "all sizes": {"size": [1, 2, 6]},
        "2": {"a": [1]},
    }


GRIDS = {
    "tuples": ([(1, 2), (3, (4, "x"))], None),
    "none": ([None, 5], None),
    "mixed": ([1, "1", True, 2.5], None),
    "dicts": ([{"a": 1}, {"a": 2}, {(1, 2): None}], None),
    "infinities": ([-math.inf, 0.5, math.inf], None),
    "paths": ([Path("a"), Path("b/c")], ["a", "b/c"]),
    "arrays": (np.eye(2), [(1, 0), (0, 1)]),
    "alike as text": ([["a,b"], ["a", "b"]], ["a,b #1", "a,b #2"]),
    "lambdas": ([lambda: 1, lambda: 2], ["<lambda> #1", "<lambda> #2"]),
    "objects": ([Dose(1), Dose(2)], ["Dose(amount=1)", "Dose(amount=2)"]),
    "dates": ([pd.Timestamp("2020-01-01"), pd.Timestamp("2021-01-01")], None),
}


@pytest.mark.parametrize("kind", GRIDS)
def test_an_ordinary_value_in_a_grid_comes_through(kind, tmp_path):
    levels, labels = GRIDS[kind]
    runs = sweep(tmp_path, {"x": levels}, protocol=lambda world, x: repr(x))
    assert runs["value"].tolist() == list(map(repr, levels))
    assert runs["x"].tolist() == (labels or levels)
    if kind != "mixed":  # To pandas, as to Python, 1 is True.
        assert runs.groupby("x", dropna=False).ngroups == len(levels)


def test_nan_in_a_grid_is_one_treatment(tmp_path):
    runs = sweep(tmp_path, {"x": [math.nan, 1]}, protocol=lambda world, x: math.isnan(x))
    assert runs["x"].isna().tolist() == runs["value"].tolist() == [True, False]
