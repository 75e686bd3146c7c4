"""Recognises settings and a user's code, so that results of different ones are never mixed."""

import ast
import dis
import functools
import hashlib
import inspect
import json
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import PurePath
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from .._genome import Genome
from .._selection import Selector
from .._world import World


def plain(value: Any) -> Any:
    """A setting as JSON holds it. Genomes, worlds, tables and functions become digests."""
    match value:
        case np.ndarray() | np.generic():
            return plain(value.tolist())
        case None | int() | float() | str():
            return value
        case Genome():
            return f"genome {digest(value.to_json())}"
        case World():
            return f"world {value.hash}"
        case pd.DataFrame() | pd.Series():
            return f"table {digest(value.to_csv())}"
        case set() | frozenset():
            return sorted(map(plain, value), key=digest)
        case Selector():
            return plain(value.rule)
        case Mapping():
            return {key: plain(item) for key, item in value.items()}
        case Iterable():
            return [plain(item) for item in value]
    return f"code {fingerprint(value)}" if callable(value) else str(value)


def digest(value: Any) -> str:
    """Sixteen hex digits, for which neither the order of keys nor 2.0 against 2 matters."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    text = json.dumps(json.loads(json.dumps(value), parse_float=number), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def fingerprint(code: Any) -> str:
    """A digest of a function, class or callable object.

    It covers the code without comments or layout, the constants that the code names, and the
    functions and classes of its own module that it uses. Other modules count by name alone.
    """
    return digest(_Reader().read(code))


class _Reader:
    def __init__(self) -> None:
        self._module: str | None = None  # That of the first code met.
        self._open: list[int] = []

    def read(self, value: Any) -> Any:
        if id(value) in self._open:
            return "itself"
        self._open.append(id(value))
        described = self._describe(value)
        self._open.pop()
        return described

    def _describe(self, value: Any) -> Any:
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, bytes | range | PurePath | np.generic):
            return str(value)
        if isinstance(value, Genome | World | pd.DataFrame | pd.Series):
            return plain(value)
        if isinstance(value, Selector):
            return self.read(value.rule)
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, list | tuple):
            return [self.read(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(digest(self.read(item)) for item in value)
        if isinstance(value, dict):
            return [self.read(item) for item in value.items()]
        if isinstance(value, functools.partial):
            return self.read([value.func, value.args, value.keywords])
        if isinstance(value, staticmethod | classmethod | property):
            return self.read(value.fget if isinstance(value, property) else value.__func__)
        if inspect.ismethod(value):
            return self.read([value.__func__, value.__self__])
        module = getattr(value, "__module__", "")
        if not self._module and str(module).partition(".")[0] != "evosim":
            self._module = module
        if module != self._module:
            if is_dataclass(value) and not isinstance(value, type):
                return self.read({each.name: getattr(value, each.name) for each in fields(value)})
            return getattr(value, "__name__", type(value).__name__)
        if isinstance(value, FunctionType):
            return [_text(value), self.read(_surroundings(value))]
        members = getattr(value, "__dict__", {})
        if isinstance(value, type):
            own = {key: item for key, item in members.items() if _is_written(key)}
            return self.read([value.__bases__, own])
        return self.read([type(value), members])


def _is_written(member: str) -> bool:
    """Leaves out what Python adds to a class, such as its line number."""
    return not member.startswith("__") or member in ("__call__", "__init__")


def _text(function: FunctionType) -> Any:
    try:
        return ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, SyntaxError):  # Typed at a prompt, or a lambda amid a longer statement.
        return [
            [code.co_code.hex(), code.co_names, [repr(c) for c in code.co_consts if _is_plain(c)]]
            for code in _nested(function.__code__)
        ]


def _is_plain(constant: Any) -> bool:
    return isinstance(constant, int | float | str | tuple)


def _surroundings(function: FunctionType) -> list[Any]:
    names = sorted(set(_global_names(function.__code__)))
    return [
        function.__defaults__,
        function.__kwdefaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        {name: function.__globals__[name] for name in names if name in function.__globals__},
    ]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _global_names(outer: CodeType) -> Iterator[str]:
    for code in _nested(outer):
        yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
