"""A Python model's declarations, as the structs of model.h."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ._bridge import CData, encode, items_of
from ._declarations import Column, Grid, Stored
from ._errors import InvalidError
from ._layout import Layout, Struct
from ._native import ffi, lib
from ._params import TYPES, Param, as_text
from ._tables import DTYPES

Fields = dict[str, Any]

_PARAM_TYPES = {name: number for number, name in TYPES.items()}
_COLUMN_TYPES = {dtype: number for number, dtype in DTYPES.items()} | {np.dtype(bool): lib.EVO_U8}
_WIDEST = {
    "integer": (-(2**53), 2**53),
    "real": (-sys.float_info.max, sys.float_info.max),
    "list": (0, 1000),
}
_FLAGS = {
    "statistic": lib.EVO_STATISTIC,
    "spread": lib.EVO_SPREAD,
    "heritable": lib.EVO_HERITABLE,
    "hidden": lib.EVO_HIDDEN,
}


class Descriptors:
    """Makes C data, and keeps it for as long as this object lives."""

    def __init__(self) -> None:
        self._kept: list[CData] = []

    def keep(self, data: CData) -> CData:
        self._kept.append(data)
        return data

    def text(self, text: str) -> CData:
        return self.keep(ffi.new("char[]", encode(text)))

    def texts(self, texts: Sequence[str]) -> CData:
        if isinstance(texts, str):
            raise TypeError(f"expected a list of names, not the one string {texts!r}")
        return self.keep(ffi.new("char *[]", [*map(self.text, texts), ffi.NULL]))

    def fields(self, fields: Fields) -> Fields:
        return {
            key: self.text(each) if isinstance(each, str) else each for key, each in fields.items()
        }

    def array(self, kind: str, items: Iterable[Fields], after: CData = None) -> CData:
        """An `evo_array`, which starts with the items of `after`."""
        known = items_of(kind, after) if after is not None else []
        structs = self.keep(ffi.new(f"{kind}[]", [*known, *map(self.fields, items)]))
        return structs, len(structs), ffi.sizeof(kind)

    def params(self, params: Iterable[Param[Any]], struct: Struct, after: CData = None) -> CData:
        return self.array("evo_param", (self._param(each, struct) for each in params), after)

    def _param(self, param: Param[Any], struct: Struct) -> Fields:
        param._check()
        low, high = _WIDEST.get(param.type, (0, 0))
        fields = {
            "name": param.name,
            "type": _PARAM_TYPES[param.type],
            "at": struct.offsets[param],
            "min": low if param.min is None else param.min,
            "max": high if param.max is None else param.max,
            "live": param.live,
            "required": param.required,
            "choices": self.texts(param.choices) if param.choices else ffi.NULL,
            "help": param.help,
        }
        if param.type in ("list", "text"):
            return fields | {"text": as_text(param.default)}
        if param.type != "choice":
            return fields | {"initial": math.nan if param.default is None else param.default}
        if param.default not in param.choices:
            raise InvalidError(f"{param.name} has a default that is not among its choices")
        return fields | {"initial": param.choices.index(param.default)}

    def tables(self, layout: Layout, after: CData) -> CData:
        def columns(stored: Iterable[Stored]) -> CData:
            return self.array("evo_column", (self._column(each, layout) for each in stored))

        tables: list[Fields] = []
        for table in (each for each in layout.tables if each not in layout.given):
            kind = lib.EVO_GRID if isinstance(table, Grid) else lib.EVO_ROWS
            tables.append(
                {
                    "name": layout.name_of(table),
                    "help": table.help if table else "The living",
                    "kind": kind if table else lib.EVO_AGENTS,
                    "at": layout.state.offsets[table],
                    "columns": columns(layout.columns_of(table)),
                }
            )
        numbers = [*layout.values, *layout.statistics.values()]
        if values := [each for each in numbers if each not in layout.given]:
            single = {"name": "values", "help": "Numbers for the whole world"}
            tables.append(single | {"kind": lib.EVO_SINGLE, "columns": columns(values)})
        return self.array("evo_table", tables, after)

    def _column(self, stored: Stored, layout: Layout) -> Fields:
        dtype = np.dtype(stored.dtype)
        if dtype not in _COLUMN_TYPES:
            known = ", ".join(map(str, _COLUMN_TYPES))
            raise InvalidError(f"{stored.name} cannot hold {dtype}; expected one of {known}")
        flags = sum(flag for name, flag in _FLAGS.items() if getattr(stored, name, False))
        if flags & lib.EVO_HERITABLE and not math.isfinite(stored.max - stored.min):
            raise InvalidError(f"{stored.name} is heritable, so it needs a min and a max")
        if isinstance(stored, Column) and stored.table not in layout.tables:
            raise InvalidError(f"{stored.name} is in a table that the model does not declare")
        return {
            "name": stored.name,
            "type": _COLUMN_TYPES[dtype],
            "at": layout.state.offsets[stored],
            "flags": flags | (lib.EVO_DERIVED if stored in layout.statistics.values() else 0),
            "min": stored.min if stored._is_bounded else 0,
            "max": stored.max if stored._is_bounded else 0,
            "labels": self.texts(stored.labels) if stored.labels else ffi.NULL,
            "help": stored.help,
        }

    def presets(self, presets: Mapping[str, Mapping[str, object]], after: CData) -> CData:
        def preset(name: str) -> Fields:
            settings = " ".join(f"{key}={as_text(each)}" for key, each in presets[name].items())
            return {"name": name, "settings": settings, "help": settings}

        return self.array("evo_preset", map(preset, presets), after)

    def legend(self, legend: Mapping[str, int], after: CData) -> CData:
        entries = (
            {"name": name, "glyph": name.encode("ascii", "replace")[:1], "colour": colour}
            for name, colour in legend.items()
        )
        return self.array("evo_legend", entries, after)
