"""Recognises a user's code and values, so that results of different ones are never mixed.

A digest is that of a pickle. As cloudpickle writes one, it differs from process to process: it
holds line numbers, a random name for each class, and sets in the order of their hashes. And it
holds only the name of whatever a module defines. `_Pickler` mends both.
"""

import dis
import functools
import hashlib
import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from .._registry import Extension
from .._rules.marks import Source
from .._selection import Selector
from .inputs import file_digest, is_own, plugin_digest

#: Starts what stands in for the digest of a value that has none. It proves no sameness.
UNKNOWN = "<cannot be pickled"

_STATELESS = (type(threading.Lock()), type(threading.RLock()), type(os.environ))
_SHARED_RANDOM = np.random.random.__self__  # type: ignore[attr-defined]  # SciPy's laws hold it.
_CACHED = type(functools.cache(len))
# What Python notes about a class or a module, as opposed to what its author wrote.
_NOTES = {
    *("__builtins__", "__cached__", "__dict__", "__doc__", "__file__", "__firstlineno__"),
    *("__loader__", "__path__", "__slotnames__", "__spec__", "__warningregistry__"),
    *("__annotations__", "__weakref__", "_abc_impl", "_order"),
}


def fingerprint(value: Any) -> str:
    """A digest of a value, and of all the user's code and values that can be reached from it."""
    return " ".join(_digests({"": value}).values())


def fingerprints(code: Any) -> dict[str, str]:
    """The same in parts, so that a refusal can name the one that has changed."""
    return _digests(_parts(code) if isinstance(code, FunctionType) else {"its code": code})


def _digests(parts: dict[str, Any]) -> dict[str, str]:
    imported, words, digests = len(sys.modules), set[str](), {}
    for name, part in parts.items():
        try:
            digests[name] = _digest(part, words)
        except Exception as error:
            digests[name] = f"{UNKNOWN}: {error}>"
    if len(sys.modules) > imported:  # A package that was read may have gained a module since.
        return _digests(parts)
    if words & {"environ", "getenv"}:
        named = sorted(words & os.environ.keys())
        digests |= {f"the variable {name}": _digest(os.environ[name], set()) for name in named}
    return digests


def _digest(value: Any, words: set[str]) -> str:
    digest = hashlib.sha256()
    _Pickler(SimpleNamespace(write=digest.update), words).dump(value)
    return digest.hexdigest()[:16]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes pickles that are only compared, never loaded. It adds each text to `words`."""

    def __init__(self, file: object, words: set[str]) -> None:
        super().__init__(file, protocol=4)
        self._words = words

    def persistent_id(self, value: Any) -> Any:
        """Stands in for the types that pickle offers to no reducer."""
        if type(value) is str:  # Equal texts must pickle alike, be they one object or two.
            self._words.add(value)
            return sys.intern(value)
        if type(value) in (set, frozenset):
            return "set", sorted(_digest(item, self._words) for item in value)
        return None

    def reducer_override(self, value: Any) -> Any:
        content = _content(value)
        # As state, which comes after the object is noted, it may lead back to the object.
        return NotImplemented if content is None else (tuple, (), [content])


def _content(value: Any) -> Any:
    """What counts of a value, or None if its ordinary pickle will do."""
    match value:
        case _ if value is tuple:
            return None
        case _ if value is _SHARED_RANDOM:
            return "unseeded"
        case FunctionType() | BuiltinFunctionType() | ModuleType() | type():
            return _definition(value)
        case CodeType():
            counts = value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount
            names = *value.co_names, 0, *value.co_varnames, 0, *value.co_freevars
            flow = value.co_flags, value.co_code.hex(), value.co_exceptiontable.hex()
            return [counts, names, flow, list(value.co_consts)]
        case pd.DataFrame():  # Its blocks depend on how it was made and used.
            columns = [column.array for _, column in value.items()]
            return value.columns, value.index, columns, value.attrs
        case np.dtype():
            return str(value)
        case functools.cached_property():
            return value.func
        case Source():  # Its function's code counts, and not its comments or its place.
            return "text"
        case Selector():
            return value.rule
        case Extension(kind="plugin"):
            return [plugin_digest(value.name)]
        case Extension():
            return value.name, value.definition
        case io.IOBase() if hasattr(value, "name") and (value.closed or value.writable()):
            return "an output"
    if isinstance(value, _CACHED):
        return value.__wrapped__
    return type(value) if isinstance(value, _STATELESS) else None


def _definition(value: Any) -> Any:
    """The user's own code counts by what it holds, and a library's by its name and release."""
    is_compiled = isinstance(value, BuiltinFunctionType)
    if is_compiled and not (isinstance(value.__self__, ModuleType) and value.__module__):
        return None  # A method, which pickles with its object, or a function of no module.
    name = getattr(value, "__qualname__", value.__name__)
    home = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__ or "")
    if isinstance(value, FunctionType):
        # A decorator's wrapper has another's name and module, but its own globals.
        home = sys.modules.get(value.__globals__.get("__name__", ""))
        if home is None or is_own(home) or vars(home) is not value.__globals__:
            return _parts(value)
        if "registry" in vars(value):  # `singledispatch`, whose closure has a cache.
            return dict(vars(value)["registry"])
        if "<" in value.__code__.co_qualname:  # A library made it, perhaps around the user's code.
            return [home, value.__code__, value.__defaults__, _closure(value)]
    if home is not None and (is_compiled or not (is_own(home) or _is_made_up(value, home))):
        package = home.__name__.partition(".")[0]
        if package in sys.stdlib_module_names:
            return home.__name__, name
        release = vars(sys.modules.get(package, home)).get("__version__")
        return home.__name__, name, str(release), file_digest(vars(home).get("__file__") or "")
    members = {key: item for key, item in sorted(vars(value).items()) if key not in _NOTES}
    return [name, type(value), getattr(value, "__bases__", ()), members]


def _is_made_up(value: Any, home: ModuleType) -> bool:
    """Whether it is a class that a library built to the user's order, as `make_dataclass` does."""
    has_code = isinstance(value, type) and isinstance(vars(value).get("__init__"), FunctionType)
    return has_code and value.__qualname__.partition(".")[0] not in vars(home)


def _parts(function: FunctionType) -> dict[str, Any]:
    """A function, and all that it refers to."""
    own = function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
    return {
        "its code": own,
        **dict(_named(function.__code__, function.__globals__)),
        **_closure(function),
    }


def _closure(function: FunctionType) -> dict[str, Any]:
    held = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            held[name] = cell.cell_contents
    return held


def _named(code: CodeType, names: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The globals that code reads, and the modules that it imports as it runs."""
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    # A text can name a global too, as in pandas' `query("energy > @least")`.
    spelled = r"(\w+)" if {"eval", "exec", "globals"} & {*code.co_names} else r"@(\w+)"
    for index, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in names:
            yield step.argval, names[step.argval]
        elif step.opname == "IMPORT_NAME":
            level, members = steps[index - 2].argval, steps[index - 1].argval
            with suppress(ImportError):  # Perhaps only the workers have it.
                yield f"import {step.argval}", __import__(step.argval, names, {}, members, level)
        elif step.opname == "LOAD_CONST" and isinstance(step.argval, str):
            yield from ((w, names[w]) for w in re.findall(spelled, step.argval) if w in names)
        elif isinstance(step.argval, CodeType):
            yield from _named(step.argval, names)
