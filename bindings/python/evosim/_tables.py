"""Copies of a world's columns, as arrays and DataFrames, and the way back."""

from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ._arrays import convert, widened
from ._bridge import Array, CData, call, decode, encode, encode_optional, listed, pointer, written
from ._errors import InvalidError
from ._native import ffi, lib

DTYPES: dict[int, np.dtype[Any]] = {
    lib.EVO_U8: np.dtype("u1"),
    lib.EVO_U16: np.dtype("u2"),
    lib.EVO_I32: np.dtype("i4"),
    lib.EVO_U32: np.dtype("u4"),
    lib.EVO_I64: np.dtype("i8"),
    lib.EVO_U64: np.dtype("u8"),
    lib.EVO_F32: np.dtype("f4"),
    lib.EVO_F64: np.dtype("f8"),
}


def declared_columns(world: CData, table: str | None) -> dict[str, CData]:
    columns = list(listed(lib.evo_world_column, world, encode_optional(table)))
    if not columns:
        # If the name is wrong, this says so and suggests another.
        written(lib.evo_world_write_csv, world, encode_optional(table), False)
    return {decode(column.name): column for column in columns}


def labels_of(world: CData, declared: CData) -> tuple[str, ...]:
    """The names of a column's values from 0, such as the species."""
    return tuple(map(decode, listed(lib.evo_world_label, world, declared)))


def labels_by_name(world: CData, name: str) -> tuple[str, ...]:
    """The same, for one of the agents' columns. Any other name has none."""
    declared = declared_columns(world, None).get(name)
    return labels_of(world, declared) if declared else ()


def read_column(world: CData, table: str | None, name: str, declared: CData | None) -> Array:
    """For a name that is not `declared`, the library raises the error."""
    place = world, encode_optional(table), encode(name)
    rows = lib.evo_world_rows(*place[:2])
    kind, length = (declared.type, declared.length) if declared else (lib.EVO_F64, 1)
    if kind == lib.EVO_STRING:
        texts = (lib.evo_world_read_text(*place, row) for row in range(rows))
        return np.array([decode(text) if text else None for text in texts], object)
    if kind not in DTYPES:
        kind = lib.EVO_F32
    values = np.empty(rows if length == 1 else (rows, length), DTYPES[kind])
    call(lib.evo_world_read, *place, kind, ffi.from_buffer(values), values.size)
    return widened(values)


def write_column(
    world: CData, table: str | None, name: str, values: ArrayLike, where: ArrayLike | None
) -> None:
    place = world, encode_optional(table), encode(name)
    declared = declared_columns(world, table).get(name)
    if not declared:
        call(lib.evo_world_set_column, *place, ffi.NULL, 0, ffi.NULL)  # which suggests a name
        return
    given = convert(name, values, np.float64, labels_of(world, declared))
    if given.ndim == 0 and where is None:
        call(lib.evo_world_set_column, *place, [float(given)], 1, ffi.NULL)
        return
    rows, grid = lib.evo_world_rows(*place[:2]), lib.evo_world_grid(*place[:2])
    each = () if declared.length == 1 else (declared.length,)
    chosen = np.ones(rows, bool) if where is None else np.asarray(where)
    cells = grid.height, grid.width
    if chosen.dtype != bool or chosen.shape not in ((rows,), cells):
        raise InvalidError(
            f"where must be a flag for each of {rows} rows, not {chosen.dtype} of {chosen.shape}"
        )
    chosen, numbers = chosen.ravel(), np.zeros((rows, *each))
    for each_given in (values, where):
        if isinstance(each_given, pd.Series | pd.DataFrame):
            _check_index(world, table, name, each_given.index, chosen)
    if given.shape in (numbers.shape, (*cells, *each)):
        numbers[...] = given.reshape(numbers.shape)
    elif given.shape in ((), each, (chosen.sum(), *each)):
        numbers[chosen] = given
    else:
        raise InvalidError(f"{name} has the shape {numbers.shape}, and the values {given.shape}")
    flags = pointer("_Bool", np.repeat(chosen, declared.length))
    call(lib.evo_world_set_column, *place, pointer("double", numbers), numbers.size, flags)


def _check_index(
    world: CData, table: str | None, name: str, index: "pd.Index[Any]", chosen: Array
) -> None:
    """Values go by position, so an index of whole numbers must not name other rows."""
    is_whole_table = len(index) == len(chosen)
    rows = np.arange(len(chosen)) if is_whole_table else np.flatnonzero(chosen)
    meant = [] if index.name == "id" else [rows, np.arange(len(index))]
    ids = declared_columns(world, table).get("id")
    if ids and (is_whole_table or index.name == "id"):
        meant.append(read_column(world, table, "id", ids)[rows])
    if index.dtype.kind in "iu" and not any(np.array_equal(index, each) for each in meant):
        raise InvalidError(
            f"the index given for {name} is not in the table's order, or names other rows than"
            " those to be written; sort it, or pass .to_numpy() to go by position"
        )


def read_table(world: CData, table: str | None, flags: Container[str]) -> pd.DataFrame:
    """The columns that a CSV file of the table has, under the same names. `flags` become bool."""
    columns: dict[str, Any] = {}
    for name, declared in declared_columns(world, table).items():
        is_plain = declared.type in DTYPES or declared.type == lib.EVO_STRING
        if not is_plain or declared.flags & lib.EVO_HIDDEN:
            continue
        values, labels = read_column(world, table, name, declared), labels_of(world, declared)
        values = values.astype(bool) if name in flags else values
        if values.ndim == 1:
            columns[name] = _labelled(values, labels)
        else:
            columns |= {f"{name}_{i}": _labelled(part, labels) for i, part in enumerate(values.T)}
    return pd.DataFrame(columns, copy=False)


def _labelled(values: Array, labels: tuple[str, ...]) -> Any:
    if labels and values.dtype.kind in "iu" and np.all((values >= 0) & (values < len(labels))):
        return pd.Categorical.from_codes(values.astype(np.int32), pd.Index(labels))
    return values
