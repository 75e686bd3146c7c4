"""From what protocols return to the tables that a sweep does."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._errors import InvalidError

Tables = pd.DataFrame | dict[str, pd.DataFrame]


class Finished(NamedTuple):
    """A run's tables, and the columns that go before and after their own."""

    before: dict[str, Any]
    record: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    after: dict[str, Any]


def as_tables(value: Any) -> tuple[dict[str, pd.DataFrame], bool]:
    """A protocol's result as tables by name, and whether the names are its own."""
    if not isinstance(value, Mapping) or all(map(_is_scalar, value.values())):
        return {"table": _as_table(value)}, False
    for name in value:
        if not isinstance(name, str) or not re.fullmatch(r"\w+", name):
            raise InvalidError(f"a table's name must be letters, digits and _, not {name!r}")
    return {name: _as_table(table) for name, table in value.items()}, True


def combine(runs: Iterable[Finished]) -> Tables:
    """Stacks the runs' tables, each row with its run's columns."""
    finished = list(runs)
    names = dict.fromkeys(name for run in finished for name in run.tables)
    stacked = {
        name: _stack([run for run in finished if name in run.tables], name) for name in names
    }
    if any(run.record.get("named") for run in finished):
        return stacked
    return stacked.get("table", pd.DataFrame())


def _is_scalar(value: Any) -> bool:
    return value is None or np.isscalar(value)


def _as_table(value: Any) -> pd.DataFrame:
    if isinstance(value, Mapping | pd.Series):
        return pd.DataFrame([dict(value)]).rename(columns=str)
    if not isinstance(value, pd.DataFrame):
        raise InvalidError(
            "a protocol must return a DataFrame, a dict of numbers, a dict of those by name, "
            f"or None, not {type(value).__name__}"
        )
    # An index with a name holds data, as after a groupby.
    kept = [name for name in value.index.names if name is not None and name not in value]
    table = value.reset_index(kept) if kept else value
    parts = (column if isinstance(column, tuple) else (column,) for column in table.columns)
    return table.set_axis(["_".join(str(p) for p in part if p != "") for part in parts], axis=1)


def _stack(runs: list[Finished], name: str) -> pd.DataFrame:
    tables = [run.tables[name] for run in runs]
    rows = np.repeat(np.arange(len(runs)), [len(table) for table in tables])
    before = pd.DataFrame([run.before for run in runs]).take(rows).reset_index(drop=True)
    after = pd.DataFrame([run.after for run in runs]).take(rows).reset_index(drop=True)
    own = pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)
    own = own.rename(columns={column: f"{column}_measured" for column in [*before, *after]})
    return pd.concat([before, own, after], axis=1)
