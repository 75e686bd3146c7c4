"""A built-in world as the parent of a model: what it declares, and which rules it has.

The library gives the declarations. The rules are read from the world's source, which the package
carries, since the library lists only those that run under the present parameters.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from .._bridge import CData, decode, items_of, listed, names
from .._declarations import Declaration, Grid
from .._errors import InvalidError
from .._native import ffi, lib
from .._registry import Registry, get_include
from .._tables import DTYPES
from .declarations import Continuum, EngineDeclaration, Plane
from .names import Names, Slot, stored_as
from .natives import ROLES, Native
from .values import BOOL, FLOAT, NARROW, SMALL, Type, Value, list_of

SOURCES = Path(get_include(), "evosim", "worlds")

#: The role of each argument of a statement of EVO_WORLD. One that is "" is not a rule.
_STATEMENTS = {
    "EACH": ("agents",),
    "EACH_IF": ("", "agents"),
    "THINK": ("senses", "actions"),
    "SURVEY": ("", "senses", "actions"),
    "CHOOSE": ("senses", "choice"),
    "SENSE": ("own senses", "own brain"),
    "PAIRS": ("pairs",),
    "CELLS": ("cells",),
    "EACH_CELL": ("lone cells",),
    "LAY": ("land",),
    "FOUND": ("founder",),
    "BIRTHS": ("birth",),
    "GENERATION": ("birth",),
    "CONCEIVE": ("birth",),
    "DEVELOP": ("develop",),
    "RETIRE": ("retire",),
    "MERIT": ("merit",),
    "COLOUR": ("colour",),
}
_PARAM_TYPES = {lib.EVO_INTEGER: SMALL, lib.EVO_REAL: FLOAT, lib.EVO_FLAG: BOOL}
_MOST_WEIGHTS = 257


class Item(NamedTuple):
    """One line of a world's declarations."""

    role: str
    name: str
    type: int
    min: float
    max: float
    length: int


@dataclass(eq=False)
class InheritedBrain(Declaration, EngineDeclaration):
    """The brain of a built-in world, with whatever subclasses have added to it."""

    senses: dict[str, int] = field(default_factory=dict)
    actions: tuple[str, ...] = ()
    hidden: int | tuple[int, int] | None = None

    def extended(
        self,
        *,
        senses: Sequence[str] | Mapping[str, int] = (),
        actions: Sequence[str] = (),
        hidden: int | tuple[int, int] | None = None,
    ) -> "InheritedBrain":
        """This brain with more senses or actions, or another number of hidden neurons."""
        if isinstance(senses, str) or isinstance(actions, str):
            raise TypeError("expected a list of names, not one string")
        added = dict(senses) if isinstance(senses, Mapping) else dict.fromkeys(senses, 1)
        size = self.hidden if hidden is None else hidden
        return InheritedBrain(self.senses | added, (*self.actions, *actions), size)


@dataclass(frozen=True, eq=False)
class Parent:
    name: str
    help: str
    items: list[Item]
    labels: dict[str, tuple[str, ...]]
    #: Its C files, the one with EVO_WORLD first.
    files: list[str]
    #: The text of its header and its rules.
    source: str
    #: Whether it works anything out afresh when it is loaded.
    rebuilds: bool
    #: Each statement of its EVO_WORLD, with its arguments.
    statements: list[tuple[str, list[str]]]

    def of(self, *roles: str) -> dict[str, Item]:
        return {each.name: each for each in self.items if each.role in roles}

    def arguments_of(self, statement: str) -> list[str]:
        """Those of the first such statement, if it has one."""
        return next((given for name, given in self.statements if name == statement), [])

    @property
    def rules(self) -> dict[str, str]:
        """The role of each."""
        return {
            rule: role
            for name, given in self.statements
            for rule, role in zip(given, _STATEMENTS.get(name, ()), strict=False)
            if role
        }

    def members(self) -> dict[str, Any]:
        """The body of its class."""
        whole = [x for x in self.of("field", "gene").values() if DTYPES[x.type].kind != "f"]
        ranges = {each.name: (each.min, each.max) for each in whole}
        members: dict[str, Any] = {
            rule: Native(rule, role, len(self.of("action")), ranges)
            for rule, role in self.rules.items()
        }
        if body := self.of("body"):
            kind = Grid if "heading" in body else Plane if "speed" in body else Continuum
            members["space"] = kind(0, 0)
        if self.of("sense"):
            members["brain"] = InheritedBrain()
        return members | {"name": self.name, "_parent": self, "__doc__": self._describe()}

    def _describe(self) -> str:
        rules = (f"{rule}({', '.join(ROLES[role].arguments)})" for rule, role in self.rules.items())
        lines = [f"{self.help}.", "", f"Rules: {', '.join(rules)}"]
        for role in ("kind", "field", "gene", "weights", "layer", "sense", "action", "ledger"):
            if found := self.of(role):
                lines.append(f"{role.title().removesuffix('s')}s: {', '.join(found)}")
        return "\n".join([*lines, "", f"Its source is {SOURCES / self.files[0]}."])

    def declare(self, names: Names, is_reshaped: bool) -> None:
        """Lets rules use what it has. Only C knows the lengths in a brain that is reshaped."""
        for item in self.items:
            name, floats = item.name, list_of(NARROW, item.length)
            match item.role:
                case "param":
                    names.numbers[name] = Value(_PARAM_TYPES[item.type], f"c->params.{name}")
                case "input":
                    names.numbers[name] = Value(self._type(item), f"c->inputs.{name}")
                case "field" | "gene":
                    names.fields[name] = Slot(name, self._type(item))
                    names.genes |= {name} if item.role == "gene" else set()
                case "layer":
                    names.layers[name] = Slot(name, self._type(item))
                case "sense":
                    names.senses[name] = Slot(name, floats if item.length > 1 else NARROW)
                case "memory" | "weights":
                    is_own = item.role == "memory"
                    c = "evo_memory(c)" if is_own else f"c->weights[evo_weights_named_{name}]"
                    length = "(MEMORY)" if is_own else f"evoi_length_of_{name}"
                    names.arrays[name] = Value(
                        list_of(NARROW, _MOST_WEIGHTS) if is_reshaped else floats,
                        c,
                        owner=f"me.{name}" if is_own else "",
                        count=f"(int64_t){length}" if is_reshaped else "",
                    )
                case "kind" | "action" | "cause" | "encounter" | "ledger":
                    getattr(names, f"{item.role}s")[name] = name

    def _type(self, item: Item) -> Type:
        labels = self.labels.get(item.name, ())
        return (
            NARROW if item.type == lib.EVO_F32 else stored_as(item.name, DTYPES[item.type], labels)
        )


@cache
def built_in() -> dict[str, Parent]:
    """Those that have rules. A user's model may hide one, so it looks in a registry of its own."""
    registry = Registry()
    models = listed(lib.evo_registry_model, registry.handle.pointer)
    parents = (_read(model, items) for model in models if (items := _items(model)))
    return {parent.name: parent for parent in parents if parent.rules}


def _items(model: CData) -> list[Item]:
    items, item = [], ffi.new("evopy_item *")
    for index in count():
        if not lib.evopy_read_item(model, index, item):
            break
        numbers = item.type, item.min, item.max, item.length
        items.append(Item(decode(item.role), decode(item.name), *numbers))
    return items


def _read(model: CData, items: list[Item]) -> Parent:
    name = decode(lib.evo_model_name(model))
    texts = {path: path.read_text("utf-8") for path in sorted((SOURCES / name).glob("*.[ch]"))}
    main = next((path for path, text in texts.items() if "\nEVO_WORLD(" in text), None)
    if main is None:
        raise InvalidError(f"the source of {name} is missing from {SOURCES}; install evosim again")
    files = sorted((path for path in texts if path.suffix == ".c"), key=lambda path: path != main)
    body = texts[main].partition("\nEVO_WORLD(")[2].partition("\n}")[0]
    tables = listed(lib.evo_model_table, model)
    columns = [each for table in tables for each in items_of("evo_column", table.columns)]
    return Parent(
        name,
        decode(lib.evo_model_help(model)),
        items,
        {decode(each.name): names(each.labels) for each in reversed(columns)},
        [f"{name}/{path.name}" for path in files],
        "".join(text for path, text in texts.items() if path == main or path.suffix == ".h"),
        any("->rebuild =" in text for text in texts.values()),
        [
            (statement, re.split(r",\s*", given))
            for statement, given in re.findall(r"^\s*EVO_(\w+)\(([^;]*)\);", body, re.MULTILINE)
        ],
    )
