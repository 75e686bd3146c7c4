"""The C function that a rule is becoming, and all that is known at the point reached in it.

Each result goes into a constant of its own, so that things happen in Python's order. Functions
that a rule calls are written into it, so that a failed check can leave with one jump.
"""

import ast
import difflib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NoReturn

from .._errors import InvalidError
from .marks import Source
from .names import Names
from .remarks import Check, Remark
from .values import FLOAT, Type, Value, read_as

MOST_ITEMS = 4096  # of a list, which lies on the stack


class Restart(Exception):
    """A variable turned out to be other than it was taken for, so the rule is translated again."""


@dataclass
class Lessons:
    """What earlier attempts at a rule have found out."""

    types: dict[str, Type] = field(default_factory=dict)
    #: For each loop over neighbours, the variables that mean nothing outside one of its turns.
    spoiled: dict[str, set[str]] = field(default_factory=dict)


@dataclass
class Scope:
    """A rule, or one call of a function from it."""

    function: FunctionType
    source: Source
    number: int
    #: How often each local is assigned in the text.
    stores: Counter[str]
    #: Names that stand for a value, and have no variable.
    bound: dict[str, Value] = field(default_factory=dict)

    def key(self, name: str) -> str:
        return f"{self.number}:{name}"


@dataclass
class Neighbours:
    """A loop whose turns come in no promised order."""

    key: str
    #: The variables that were there before it.
    outer: set[str]
    #: How many functions deep it lies.
    depth: int
    #: Of those variables and of columns: which it reads, and how it changes each.
    reads: set[str] = field(default_factory=set)
    updates: dict[str, str] = field(default_factory=dict)
    #: The C that goes before it, and its exact sums with what stores each afterwards.
    before: list[str] = field(default_factory=list)
    sums: dict[str, Any] = field(default_factory=dict)

    def outlives(self, key: str) -> bool:
        return key in self.outer or not key[0].isdigit()


class Writer:
    def __init__(self, names: Names, remarks: list[Remark], lessons: Lessons, subject: str) -> None:
        self.names, self.remarks, self.lessons = names, remarks, lessons
        #: As `Check` has it.
        self.subject = subject
        self.lines: list[str] = []
        #: The C that must stand outside any function.
        self.tables: dict[str, str] = {}
        self.variables: dict[str, str] = {}
        #: Variables that are assigned once, with a value that is known.
        self.constants: dict[str, Value] = {}
        #: The variables that surely have a value here. None where nothing can reach.
        self.assigned: set[str] | None = set()
        self.scopes: list[Scope] = []
        self.loops: list[Neighbours] = []
        #: For each loop that `break` could leave, what was assigned at each. None if it may not.
        self.breaks: list[list[set[str]] | None] = []
        #: For each function under way, what was assigned at each `return`, and its value.
        self.returns: list[list[tuple[set[str], Value]]] = []
        #: The variables whose lists a loop or a call is using, and those whose items were set.
        self.held: list[str] = []
        self.changed: set[str] = set()
        self.effects: dict[str, str] = {}
        #: The effects that may not happen here, each with the reason.
        self.forbidden: dict[str, str] = {}
        #: The columns that each call of `breed` gives to its children.
        self.gifts: list[tuple[str, ...]] = []
        self.node: Any = None
        self.is_mute = self.may_fail = False
        #: What starts the names of its tables, and how many calls and choices it has had.
        self.stem, self.calls, self.choices = "table", 0, 0
        self._depth, self._count = 1, 0

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    def locate(self, message: str) -> str:
        return self.scope.source.locate(self.node.lineno, message)

    def refuse(self, message: str) -> NoReturn:
        raise InvalidError(self.locate(message))

    def refuse_name(self, message: str, name: str, expected: Iterable[str]) -> NoReturn:
        known = list(expected)
        close = difflib.get_close_matches(name, known, 1)
        listed = f"; expected one of {', '.join(known)}" if 0 < len(known) <= 20 else ""
        self.refuse(message + (f"; did you mean {close[0]}?" if close else listed))

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        outer, self.node = self.node, node
        yield
        self.node = outer

    def line(self, text: str) -> None:
        self.lines.append("    " * self._depth + text)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(f"{header} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")

    def name(self, stem: str = "t") -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def temp(self, type: Type, c: str) -> Value:
        """The value that some C has at this point."""
        type, name = FLOAT if type.literal else read_as(type), self.name()
        self.line(f"const {type.c} {name} = {c};")
        return Value(type, name)

    def array(self, type: Type, start: str = "") -> Value:
        """Room for a list, or for a number that changes."""
        if type.size > MOST_ITEMS:
            self.refuse(f"a rule's lists may have {MOST_ITEMS} items")
        name = self.name()
        self.line(f"{type.declare(name)}{start and ' = '}{start};")
        return Value(type, name, fresh=True)

    def hidden(self, purpose: str) -> str:
        """The key of a variable that the present node needs, which is the same in each attempt."""
        node = self.node
        place = node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
        return self.scope.key(f"{purpose}:{place}")

    def variable(self, key: str) -> Value:
        stem = "".join(filter(str.isalnum, key.split(":")[1].encode("ascii", "ignore").decode()))
        name = self.variables.setdefault(key, f"v{len(self.variables)}_{stem}")
        return Value(self.lessons.types[key], name, owner=key)

    def remark(self, remark: Remark) -> int:
        self.remarks.append(remark)
        return len(self.remarks) - 1

    def check(self, holds: str, error: type[Exception], message: str, number: str = "0") -> None:
        """Makes the rule raise an exception unless some C is true."""
        self.may_fail = True
        check = Check(self.scope.source, self.node.lineno, self.subject, error, message)
        self.line(f"EVOPY_CHECK({holds}, {self.remark(check)}, {number});")

    def effect(self, name: str) -> None:
        """Notes something that the rule does, such as "die" or "ask:grass", unless it may not."""
        if reason := self.forbidden.get(name.partition(":")[0]):
            self.refuse(reason)
        self.effects.setdefault(name, self.locate("{}"))

    @contextmanager
    def forbidding(self, reasons: dict[str, str]) -> Iterator[None]:
        outer, self.forbidden = self.forbidden, reasons | self.forbidden
        yield
        self.forbidden = outer

    @contextmanager
    def holding(self, keys: Iterable[str]) -> Iterator[None]:
        """Python would go on with the old list if one were replaced, and C has room for one."""
        outer, self.held = self.held, [*self.held, *keys]
        yield
        self.held = outer

    def read(self, key: str) -> None:
        """Notes that a variable or a column of the agent's own is read."""
        for loop in self.loops:
            if loop.outlives(key):
                loop.reads.add(key)
                if key in loop.updates:
                    self._conflict(loop, key)

    def update(self, key: str, how: str) -> None:
        """Notes a change. `how` names an operation that gives one result in any order, or is ""."""
        for loop in self.loops:
            if loop.outlives(key) and (
                not how or key in loop.reads or loop.updates.setdefault(key, how) != how
            ):
                self._conflict(loop, key)

    def _conflict(self, loop: Neighbours, key: str) -> NoReturn:
        if key not in loop.outer:
            self.refuse_order(key)
        self.lessons.spoiled.setdefault(loop.key, set()).add(key)
        raise Restart

    def refuse_order(self, name: str) -> NoReturn:
        self.refuse(
            f"{name} would depend on the order in which neighbours come; in such a loop, change it"
            " only with += or with min() or max() of itself, and read it afterwards; to choose a"
            " neighbour, write max(me.near(radius), key=lambda other: ...)"
        )

    def here(self) -> set[str] | None:
        return None if self.assigned is None else set(self.assigned)

    def join(self, *paths: set[str] | None) -> None:
        """Goes on from wherever any of these ended."""
        alive = [path for path in paths if path is not None]
        self.assigned = set.intersection(*alive) if alive else None

    def declarations(self) -> list[str]:
        types = map(self.lessons.types.__getitem__, self.variables)
        named = zip(types, self.variables.values(), strict=True)
        return [f"    {type.declare(name)} = {{0}};" for type, name in named]
