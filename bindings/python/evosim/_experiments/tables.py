"""From what protocols return to the tables that a sweep does."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, is_dataclass
from itertools import groupby
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._bridge import Array
from .._errors import InvalidError

#: A run's table. Plain numbers stay NumPy's records, since pandas costs more than a short run.
Table = pd.DataFrame | Array
Tables = pd.DataFrame | dict[str, pd.DataFrame]

_PLAIN = {bool, int, float, np.bool_, np.int64, np.float64}


class Finished(NamedTuple):
    """A run's tables, and the columns that go before and after their own."""

    before: dict[str, Any]
    record: dict[str, Any]
    tables: Mapping[str, Table]
    after: dict[str, Any]


class _Setting(dict[Any, Any]):
    """A dict by which pandas can group and sort."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))

    def __lt__(self, other: object) -> bool:
        return str(self) < str(other)


def as_tables(value: Any) -> tuple[dict[str, Table], bool]:
    """A protocol's result as tables by name, and whether the names are its own."""
    if (records := _as_records(value)) is not None:
        return {"table": records}, False
    tabular = pd.DataFrame, pd.Series, Mapping
    if not isinstance(value, Mapping) or not any(isinstance(v, tabular) for v in value.values()):
        return {"table": _as_table(value, "value")}, False
    names = _distinct(map(_flat, value))
    for name in names:
        if not re.fullmatch(r"[\w-][\w .,=+-]*", name):
            raise InvalidError(f"a table's name must be letters, digits and _ .,=+-, not {name!r}")
    return {n: _as_table(each, n) for n, each in zip(names, value.values(), strict=True)}, True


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


def _as_records(value: Any) -> Array | None:
    """None unless it is a number, or plain numbers by name: a dict, a DataFrame or records."""
    if type(value) is np.ndarray and value.ndim == 1 and (fields := value.dtype.fields):
        return value.copy() if all(each[0].type in _PLAIN for each in fields.values()) else None
    columns: list[tuple[Any, Any]] = []
    if type(value) in _PLAIN:
        columns = [("value", np.array([value]))]
    elif type(value) is dict and all(type(each) in _PLAIN for each in value.values()):
        columns = [(name, np.array([each])) for name, each in value.items()]
    elif type(value) is pd.DataFrame and _only_numbers_rows(value.index):
        columns = [(name, column.values) for name, column in value.items()]
    names = {name for name, _ in columns if type(name) is str and name}
    if not columns or len(names) < len(columns):
        return None
    if not all(type(each) is np.ndarray and each.dtype.type in _PLAIN for _, each in columns):
        return None
    records = np.empty(len(columns[0][1]), [(name, each.dtype) for name, each in columns])
    for name, each in columns:
        records[name] = each
    return records


def _only_numbers_rows(index: "pd.Index[Any]") -> bool:
    """Any other index holds data, as after `groupby` or `describe`."""
    return index.names == [None] and (not len(index) or index.dtype.kind in "iu")


def _as_table(value: Any, name: str) -> pd.DataFrame:
    """`name` is for a column that has none."""
    table = _as_frame(value, name)
    index, levels = table.index, dict[str, Any]()
    table = table.set_axis(_distinct(map(_flat, table.columns)), axis=1).reset_index(drop=True)
    if not _only_numbers_rows(index):
        for level, label in enumerate(index.names):
            values = pd.Series(index.get_level_values(level))
            key = _flat(label) if label is not None else f"level_{level}"
            key = "index" if index.names == [None] else key
            if key not in table or not table[key].equals(values):
                levels[_distinct([*table.columns, *levels, key])[-1]] = values
    return pd.concat([pd.DataFrame(levels), table], axis=1) if levels else table


def _as_frame(value: Any, name: str) -> pd.DataFrame:
    match value:
        case pd.DataFrame():
            return value
        case pd.Series(index=index):
            # Labels such as those of `describe` or `mean` name quantities, and others name rows.
            if index.names == [None] and index.inferred_type == "string" and index.is_unique:
                return _as_frame(dict(value), name)
            return value.to_frame(name if value.name is None else value.name)
        case Mapping():
            cells = (_cell(each) for each in value.values())
            return pd.DataFrame([dict(zip(_distinct(map(_flat, value)), cells, strict=True))])
        case tuple() if hasattr(value, "_asdict"):
            return _as_frame(value._asdict(), name)
        case _ if is_dataclass(value):
            return _as_frame({each.name: getattr(value, each.name) for each in fields(value)}, name)
        case None | str() | Number() | np.generic() | np.ndarray(ndim=0):
            return _as_frame({name: value}, name)
        case np.ndarray() if value.ndim == 2 or value.dtype.names:
            return pd.DataFrame(value)
        case set() | frozenset():
            return _as_frame(sorted(value, key=str), name)
        case list() | tuple() if value and all(isinstance(v, pd.DataFrame) for v in value):
            return pd.concat(
                dict(enumerate(_as_table(v, name) for v in value)), names=["part"]
            ).droplevel(1)
        case list() | tuple() if value and all(isinstance(v, Mapping | pd.Series) for v in value):
            return pd.DataFrame([dict(each) for each in value])
        case Collection():
            return pd.Series(list(value)).to_frame(name)
    raise InvalidError(
        "a protocol must return a DataFrame, a Series, an array, a list, a number, a dict of those "
        f"or None, not {type(value).__name__}"
    )


def _cell(value: Any) -> Any:
    return value[()] if isinstance(value, np.ndarray) else value


def _flat(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return "_".join(str(part) for part in parts if str(part))


def _distinct(names: Iterable[str]) -> list[str]:
    found: dict[str, None] = {}
    for name in names:
        free, number = name, 1
        while free in found:
            number += 1
            free = f"{name}_{number}"
        found[free] = None
    return list(found)


def _stack(runs: list[Finished], name: str) -> pd.DataFrame:
    tables = [run.tables[name] for run in runs]
    rows = np.repeat(np.arange(len(runs)), [len(table) for table in tables])
    before = _columns([run.before for run in runs]).take(rows).reset_index(drop=True)
    after = _columns([run.after for run in runs]).take(rows).reset_index(drop=True)
    own = _concatenate([table for table in tables if len(table)] or tables[:1])
    taken = {*before, *after}
    own = own.set_axis(
        _distinct(f"{c}_measured" if c in taken else c for c in map(str, own)), axis=1
    )
    return pd.concat([before, own, after], axis=1)


def _concatenate(tables: list[Table]) -> pd.DataFrame:
    parts: list[pd.DataFrame] = []
    for kinds, alike in groupby(tables, lambda t: [t.dtype] if isinstance(t, np.ndarray) else []):
        if kinds:  # As bytes, or NumPy would compare every field of each.
            raw = bytearray().join(np.asarray(each).tobytes() for each in alike)
            parts.append(pd.DataFrame(np.frombuffer(raw, kinds[0])))
        else:
            parts += map(pd.DataFrame, alike)
    return pd.concat(parts, ignore_index=True)


def _columns(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """Values of mixed types stay as they are, where pandas would make NaN of None."""
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [_groupable(row.get(name)) for row in rows]
        kinds = set(map(type, values))
        is_mixed = len(kinds) > 1 and kinds != {int, float}
        columns[name] = pd.Series(values, dtype=object if is_mixed else None)
    return pd.DataFrame(columns)


def _groupable(label: Any) -> Any:
    if isinstance(label, list | tuple):
        return tuple(map(_groupable, label))
    return _Setting(label) if isinstance(label, dict) else label
