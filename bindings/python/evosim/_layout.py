"""Where a Python model's parameters and columns lie in the state that the engine keeps for it."""

from collections.abc import Iterable
from typing import Any

from ._bridge import CData, decode
from ._declarations import Column, Grid, Rows, Stored, Value
from ._native import ffi
from ._params import Items, Param

Table = Rows | Grid | None  # None is the agents'

_PARAM_TYPES = {
    "integer": "int64_t",
    "real": "double",
    "flag": "bool",
    "choice": "int",
    "list": "evo_list",
    "text": "char *",
}
_TABLE_TYPES = {type(None): "evo_agents", Rows: "evo_rows", Grid: "evo_grid"}
_GROUPS = ("group", "species", "race", "kind")


class Struct:
    """A C struct with a field for each declaration."""

    def __init__(self, declarations: Iterable[Param[Any] | Stored | Table]) -> None:
        self.size = 0
        self.offsets: dict[object, int] = {}
        self._types: dict[object, CData] = {}
        for each in declarations:
            if isinstance(each, Param):
                kind = _PARAM_TYPES[each.type]
            else:
                kind = (
                    "double" if isinstance(each, Value) else _TABLE_TYPES.get(type(each), "char *")
                )
            self.offsets[each], self._types[each] = self.size, ffi.typeof(f"{kind} *")
            self.size += max(8, ffi.sizeof(kind))

    def field(self, struct: CData, declaration: object) -> CData:
        """A pointer to a declaration's field."""
        address = ffi.cast("char *", struct) + self.offsets[declaration]
        return ffi.cast(self._types[declaration], address)

    def value(self, struct: CData, param: Param[Any]) -> Any:
        value = self.field(struct, param)[0]
        match param.type:
            case "choice":
                return param.choices[value]
            case "list" if not value.count:
                return Items()
            case "list":
                return Items.of(param, ",".join(map(decode, value.items[0 : value.count])))
            case "text":
                return decode(value)
        return None if value != value else value


class Layout:
    """A model class's declarations, its base classes' first."""

    def __init__(self, model: type) -> None:
        members = {name: each for base in model.__mro__[::-1] for name, each in vars(base).items()}
        self.members = members
        self.params = {name: each for name, each in members.items() if isinstance(each, Param)}
        self.columns = {name: each for name, each in members.items() if isinstance(each, Column)}
        self.values = [each for each in members.values() if isinstance(each, Value)]
        self.tables: list[Table] = [None]
        self.tables += [each for each in members.values() if isinstance(each, Rows | Grid)]
        labelled = {each.name: each for each in self.columns_of(None) if each.labels}
        #: The column that tells the agents' groups apart.
        self.group = next((labelled[name] for name in _GROUPS if name in labelled), None)
        self.statistics = {name: Value(statistic=True) for name in self.methods("statistic")}
        for name, value in self.statistics.items():
            value.name, value.help = name, summary_of(members[name])
        stored: list[Stored] = [*self.columns.values(), *self.values, *self.statistics.values()]
        self.state = Struct([*self.params.values(), *self.tables, *stored])

    def methods(self, role: str) -> dict[str, dict[str, Param[Any]]]:
        """The commands, reports or statistics, with their arguments."""
        marks = {name: getattr(each, "_evosim", None) for name, each in self.members.items()}
        return {name: mark[1] for name, mark in marks.items() if mark and mark[0] == role}

    def columns_of(self, table: Table) -> list[Column]:
        return [column for column in self.columns.values() if column.table is table]

    def flags_of(self, table: str | None) -> set[str]:
        """The columns that were declared bool, in a table as users name it."""
        table = "agents" if table in (None, "dead") else table
        stored = [each for each in self.columns.values() if table == name_of(each.table)]
        values = self.values if table == "values" else []
        return {each.name for each in (*stored, *values) if each._is_flag}


def name_of(table: Table) -> str:
    return table.name if table else "agents"


def summary_of(documented: object) -> str:
    return (documented.__doc__ or "").strip().partition("\n")[0].rstrip(".")
