"""Where a Python model's parameters and columns lie in the state that the engine keeps for it."""

from collections.abc import Iterable
from typing import Any

from ._bridge import CData, decode, items_of, names
from ._declarations import Column, Grid, Rows, Stored, Value
from ._native import ffi, lib
from ._params import Items, Param, read_param
from ._rules.declarations import Kind
from ._tables import DTYPES

Table = Rows | Grid | None  # None is the agents'

_PARAM_TYPES = {
    "integer": "int64_t",
    "real": "double",
    "flag": "bool",
    "choice": "int",
    "list": "evo_list",
    "text": "char *",
}
_FIELD_TYPES = {
    type(None): "evo_agents",
    Rows: "evo_rows",
    Grid: "evo_grid",
    Value: "double",
    Column: "char *",
}
_GROUPS = ("group", "species", "race", "kind")


class Struct:
    """A C struct with a field for each declaration."""

    def __init__(self, declarations: Iterable[Param[Any] | Stored | Table], size: int = 0) -> None:
        """They come after `size` bytes that are there already."""
        self.size = (size + 7) // 8 * 8
        self.offsets: dict[object, int] = {}
        self._types: dict[object, CData] = {}
        for each in declarations:
            self.place(each, self.size)
            self.size += max(8, ffi.sizeof(self._types[each].item))

    def place(self, declaration: Param[Any] | Stored | Table, offset: int) -> None:
        if isinstance(declaration, Param):
            kind = _PARAM_TYPES[declaration.type]
        else:
            kind = next(c for each, c in _FIELD_TYPES.items() if isinstance(declaration, each))
        self.offsets[declaration], self._types[declaration] = offset, ffi.typeof(f"{kind} *")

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
    """A model class's declarations, its base classes' first.

    `definition` is what the engine has made of the model so far: blank, unless it has been
    compiled. What that holds keeps its place there, and the rest is laid out after it.
    """

    def __init__(self, model: type, definition: CData) -> None:
        self.members = members = members_of(model)
        self.params = {name: each for name, each in members.items() if isinstance(each, Param)}
        self.columns = {name: each for name, each in members.items() if isinstance(each, Column)}
        self.values = [each for each in members.values() if isinstance(each, Value)]
        self.tables: list[Table] = [None]
        self.tables += [each for each in members.values() if isinstance(each, Rows | Grid)]
        self.endings = list(self.methods("ending"))
        measured = [*self.methods("statistic"), *self.endings]
        self.statistics = {name: Value(statistic=True) for name in measured}
        for name, value in self.statistics.items():
            value.name, value.help = name, summary_of(members[name])
        self.is_compiled = definition.tables.count > 0
        #: The grid that agents move in, if the engine keeps one.
        self.space = next(
            (x for x in self.tables if self.is_compiled and isinstance(x, Grid)), None
        )
        #: Where the definition has each declaration that it has.
        self.given: dict[Any, int] = {}
        #: Each table's index in the engine.
        self.indices: dict[Table, int] = {}
        self._adopt(definition)
        own = [each for each in self.tables if each not in self.given]
        self.indices |= {each: definition.tables.count + at for at, each in enumerate(own)}
        labelled = {each.name: each for each in self.columns_of(None) if each.labels}
        #: The column that tells the agents' groups apart.
        groups = ("kind",) if self.is_compiled else _GROUPS
        self.group = next((labelled[name] for name in groups if name in labelled), None)
        #: The numbers of the kinds that take none of the user's genomes.
        kinds = [each for each in members.values() if isinstance(each, Kind)]
        self.mindless = [index for index, kind in enumerate(kinds) if not kind.brain]
        stored: list[Stored] = [*self.columns.values(), *self.values, *self.statistics.values()]
        declarations = [*self.params.values(), *self.tables, *stored]
        self.state = Struct((x for x in declarations if x not in self.given), definition.state_size)
        for declaration, offset in self.given.items():
            self.state.place(declaration, offset)
        #: In the engine's order.
        self.causes, self.encounters, self.milestones = (
            names(getattr(definition, words)) if self.is_compiled else getattr(model, words)
            for words in ("causes", "encounters", "milestones")
        )

    def _adopt(self, definition: CData) -> None:
        """The engine's own parameters and columns, such as `width` and `x`, join the model's."""
        for param in items_of("evo_param", definition.params):
            self.given[self.params.setdefault(decode(param.name), read_param(param))] = param.at
        values = {each.name: each for each in self.values}
        for index, listed in enumerate(items_of("evo_table", definition.tables)):
            is_own = index < 2 and listed.kind in (lib.EVO_AGENTS, lib.EVO_GRID)
            table = self.space if index else None
            if is_own and (table or not index):
                self.given[table], self.indices[table] = listed.at, index
            for column in items_of("evo_column", listed.columns):
                name = decode(column.name)
                if listed.kind == lib.EVO_SINGLE and name in values:
                    self.given[values[name]] = column.at
                elif is_own and (table or not index) and _is_plain(column):
                    self.given[self.columns.setdefault(name, _read(column, table))] = column.at

    def name_of(self, table: Table) -> str:
        return "agents" if table is None else "cells" if table is self.space else table.name

    def methods(self, role: str) -> dict[str, dict[str, Param[Any]]]:
        """The commands, reports or statistics, with their arguments."""
        marks = {name: getattr(each, "_evosim", None) for name, each in self.members.items()}
        return {name: mark[1] for name, mark in marks.items() if mark and mark[0] == role}

    def columns_of(self, table: Table) -> list[Column]:
        return [column for column in self.columns.values() if column.table is table]

    def flags_of(self, table: str | None) -> set[str]:
        """The columns that were declared bool, in a table as users name it."""
        table = "agents" if table in (None, "dead") else table
        stored = [each for each in self.columns.values() if table == self.name_of(each.table)]
        values = self.values if table in ("values", "totals") else []
        return {each.name for each in (*stored, *values) if each._is_flag}


def _is_plain(column: CData) -> bool:
    return (column.type in DTYPES and not column.flags & (lib.EVO_SCRATCH | lib.EVO_HIDDEN)) or (
        column.type == lib.EVO_F32 and column.length > 0 and not column.flags & lib.EVO_SCRATCH
    )


def _read(described: CData, table: Table) -> Column:
    is_bounded = described.min < described.max
    column = Column(
        DTYPES[described.type],
        **({"min": described.min, "max": described.max} if is_bounded else {}),
        labels=names(described.labels),
        table=table,
        length=described.length if described.length > 1 else None,
        heritable=bool(described.flags & lib.EVO_HERITABLE),
    )
    column.name = decode(described.name)
    return column


def members_of(model: type) -> dict[str, Any]:
    """Its attributes in the order in which they were written, its base classes' first.

    What `Model` itself has takes no place, so that a `step` stands where its author put it.
    """
    bases = model.__mro__[::-1]
    own = [base for base in bases if base.__module__ not in ("builtins", "evosim._model")]
    written = [name for base in own for name in (*vars(base).get("_order", ()), *vars(base))]
    order = dict.fromkeys((*vars(model).get("_order", ()), *written))
    members = {name: each for base in bases for name, each in vars(base).items()}
    return {name: members[name] for name in order if name in members} | members


def summary_of(documented: object) -> str:
    return (documented.__doc__ or "").strip().partition("\n")[0].rstrip(".")
