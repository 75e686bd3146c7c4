"""The decorators that make methods into phases, and the text of the functions that rules use."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any, overload

from .._declarations import Method
from .._errors import InvalidError
from .declarations import Kind

#: What a rule may be `on`, and what it is then handed.
ROLES = {
    "agents": ("me",),
    "pairs": ("older", "younger"),
    "cells": ("cell",),
    "land": ("cell",),
    "founder": ("me",),
    "birth": ("child", "parent"),
    "develop": ("me",),
    "retire": ("me",),
    "merit": ("me",),
    "colour": ("me",),
}


@dataclass(frozen=True)
class Source:
    """A function's text. It travels with the function, since a worker may not have its file."""

    file: str
    first_line: int
    lines: tuple[str, ...]

    def parse(self) -> ast.stmt:
        # Taking the indentation off would change strings of several lines.
        indented = self.lines[0][:1].isspace()
        tree: Any = ast.parse("if 1:\n" * indented + "".join(self.lines)).body[0]
        definition: ast.stmt = tree.body[0] if indented else tree
        return ast.increment_lineno(definition, self.first_line - 1 - indented)

    def locate(self, line: int, message: str) -> str:
        return f"{self.file}:{line}: {message}\n    {self.lines[line - self.first_line].strip()}"


def source_of(function: FunctionType) -> Source | None:
    """None if Python has not kept it, as for a function that was given to `exec`."""
    if "_evosim_source" not in vars(function):
        with suppress(OSError):
            lines, first = inspect.getsourcelines(function.__code__)
            source = Source(function.__code__.co_filename, first, tuple(lines))
            vars(function)["_evosim_source"] = source
            remember(function.__globals__.get(name) for name in function.__code__.co_names)
    return vars(function).get("_evosim_source")


def remember(members: Any) -> None:
    """Reads the text of functions before their file can be edited, or left behind."""
    for member in members:
        function = member.fget if isinstance(member, property) else member
        function = function.__func__ if isinstance(function, staticmethod) else function
        if isinstance(function, FunctionType):
            source_of(function)


@overload
def rule(method: Method, /) -> Method: ...
@overload
def rule(*, on: str = "agents", kind: Kind | str | None = None) -> Callable[[Method], Method]: ...
def rule(method: Any = None, /, *, on: str = "agents", kind: Kind | str | None = None) -> Any:
    """Makes a method a rule, which is translated to C and run for each agent in each step.

    Rules run in the order in which they are written, and each is over for every agent before the
    next begins. A rule sees others as they stood when it began. `Agent` lists what it can do.

    Args:
        on: What it runs for in each step: "agents" `(me)`, "cells" `(cell)`, or "pairs" of bodies
            that overlap `(older, younger)`. Or when it runs: for each cell of the new "land", each
            "founder", each "birth" `(child, parent)`, to "develop" columns from an agent's genes,
            as a generation is about to "retire", or to return an agent's "merit" or "colour".
        kind: It is only for agents of this kind.
    """
    if on not in ROLES:
        raise InvalidError(f"a rule cannot be on {on!r}; expected one of {', '.join(ROLES)}")
    if kind is not None and on in ("pairs", "cells", "land", "merit", "colour"):
        raise InvalidError(f"a rule on {on} is for every kind; use `if` inside it")

    def decorate(method: Method) -> Method:
        if not isinstance(method, FunctionType):
            raise TypeError(f"@rule takes a method, or keywords such as on=, not {method!r}")
        vars(method)["_evosim"] = "rule", {"on": on, "kind": kind}
        return method

    return decorate if method is None else decorate(method)


def phase(method: Method) -> Method:
    """Makes a method on NumPy columns run in each step, in its place among the rules.

    `step` is such a phase, and needs no mark.
    """
    vars(method)["_evosim"] = "phase", {}
    return method
