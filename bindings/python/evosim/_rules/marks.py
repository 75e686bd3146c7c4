"""The decorators that make methods into phases, and the text of the functions that rules use."""

import __future__

import ast
import dis
import inspect
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from tokenize import TokenError
from types import CodeType, FunctionType
from typing import Any, cast, overload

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
    code, kept = function.__code__, vars(function).get("_evosim_source")
    if kept and _is_text_of(kept, code):
        return cast(Source, kept)
    source = _read(function)
    if source and code.co_name != "<lambda>" and not _is_text_of(source, code):
        raise InvalidError(
            f"{code.co_filename}:{code.co_firstlineno}: this is not the text of {code.co_name} that"
            " Python runs; if the file has been edited, reload its module or start Python again"
        )
    return source


def remember(members: Any) -> None:
    """Reads the text of functions before their file can be edited, or left behind."""
    for member in members:
        function = member.fget if isinstance(member, property) else member
        function = function.__func__ if isinstance(function, staticmethod) else function
        if isinstance(function, FunctionType) and "_evosim_source" not in vars(function):
            _read(function)


def _read(function: FunctionType) -> Source | None:
    code = function.__code__
    try:
        lines, first = inspect.getsourcelines(code)
    except (OSError, SyntaxError, TokenError):
        return None
    source = vars(function)["_evosim_source"] = Source(code.co_filename, first, tuple(lines))
    remember(function.__globals__.get(name) for name in code.co_names)
    return source


@lru_cache(1024)
def _is_text_of(source: Source, code: CodeType) -> bool:
    """A file may have been edited, and `functools.wraps` hands on another function's text."""
    outer: Any = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    try:
        definition = source.parse()
        if not isinstance(definition, ast.FunctionDef) or definition.name != code.co_name:
            return False
        definition.name, definition.decorator_list = "<rule>", []
        outer.body[0].body = [definition]
        # pytest rewrites each `assert`, and then only the name can be compared.
        if "@pytest_ar" in code.co_names or _meaning(_compiled(outer, code)) == _meaning(code):
            return True
        # A call with many keywords is compiled in another way if it is of a module's function.
        outer.body += [ast.parse(f"import {x}").body[0] for x in code.co_names if x.isidentifier()]
        return _meaning(_compiled(outer, code)) == _meaning(code)
    except (SyntaxError, IndexError):
        return False


def _compiled(outer: ast.Module, like: CodeType) -> CodeType:
    flags = like.co_flags & __future__.annotations.compiler_flag
    made: CodeType = compile(outer, like.co_filename, "exec", flags)
    for name in ("outer", "<rule>"):
        made = next(x for x in made.co_consts if isinstance(x, CodeType) and x.co_name == name)
    return made


def _meaning(value: object) -> object:
    """Of code: its instructions, but for those that depend on what its module imports."""
    if not isinstance(value, CodeType):
        return value if isinstance(value, frozenset) else repr(value)
    fillers = ("PUSH_NULL", "EXTENDED_ARG", "NOP")
    steps = [each for each in dis.get_instructions(value) if each.opname not in fillers]
    offsets = [each.offset for each in steps]

    def operand(step: dis.Instruction) -> object:
        if step.opcode in dis.hasconst:
            return _meaning(value.co_consts[step.arg or 0])
        return bisect_left(offsets, step.argval) if step.opcode in dis.hasjrel else step.argval

    arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
    return arguments, [(x.opname.replace("LOAD_METHOD", "LOAD_ATTR"), operand(x)) for x in steps]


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
