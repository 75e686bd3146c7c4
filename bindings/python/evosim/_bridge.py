"""Calling the C library, and being called by it."""

import operator
import os
import secrets
import sys
import threading
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from types import TracebackType
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _errors
from ._native import ffi, lib

CData: TypeAlias = Any
Array: TypeAlias = NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]
Seed: TypeAlias = int | np.random.Generator | None

_EXCEPTIONS: dict[int, type[_errors.Error]] = {
    lib.EVO_INVALID: _errors.InvalidError,
    lib.EVO_BAD_FILE: _errors.BadFileError,
    lib.EVO_IO: _errors.FileError,
    lib.EVO_NO_MEMORY: _errors.OutOfMemoryError,
    lib.EVO_CALLBACK: _errors.CallbackError,
    lib.EVO_BUSY: _errors.BusyError,
    lib.EVO_FAILED: _errors.FailedError,
}

# An exception cannot unwind through C, so it waits here until the library has returned.
_waiting = threading.local()

#: For callbacks that the library does not tell: the `Host` of the model, if that is written in
#: Python, and the world, once it exists.
subject: ContextVar[tuple[Any, CData]] = ContextVar("subject", default=(None, ffi.NULL))


def postpone(exception: BaseException) -> None:
    """Keeps a callback's exception for `call` to raise. The first one stands."""
    vars(_waiting).setdefault("exception", exception)


def raise_failure(status: int, message: str) -> None:
    if "exception" in vars(_waiting):
        raise vars(_waiting).pop("exception")
    if status:
        raise _EXCEPTIONS.get(status, _errors.Error)(message)


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last argument is an error, and raises its failure."""
    error = ffi.new("evo_error *")
    status = function(*arguments, error)
    raise_failure(status, decode(error.message) if status else "")


def create(kind: str, function: Callable[..., int], *arguments: object) -> CData:
    """Calls a function that makes an object, and returns the pointer to it."""
    made = ffi.new(f"{kind} **")
    call(function, *arguments, made)
    return made[0]


def written(function: Callable[..., int], *arguments: object) -> bytes:
    """Calls a function that appends to a buffer, and returns what it wrote."""
    buffer = ffi.new("evo_buffer *")
    try:
        call(function, *arguments, buffer)
        return bytes(ffi.buffer(buffer.data, buffer.size)) if buffer.size else b""
    finally:
        lib.evo_buffer_free(buffer)


def save(contents: bytes, path: PathLike) -> None:
    """Replaces a file atomically."""
    data = ffi.from_buffer(contents)
    buffer = ffi.new("evo_buffer *", {"data": data, "size": len(contents)})
    call(lib.evo_buffer_save, buffer, encode_path(path))


def extern(name: str, function: Callable[..., object], error: object = None) -> None:
    """Gives its body to one of the callbacks that generate.py declares."""

    def fail(_: type, exception: BaseException, traceback: TracebackType | None) -> None:
        postpone(exception.with_traceback(traceback))

    ffi.def_extern(name, error=error, onerror=fail)(function)


def _dispatch(*arguments: object) -> int:
    *own, user, _error = arguments
    ffi.from_handle(user)(*own)
    return 0


# Their `user` is `ffi.new_handle` of a function that takes the arguments before it. Keep that
# handle while C may call it.
for _name in ("on_select", "on_observe", "on_begin", "on_paint", "on_decide", "on_progress"):
    extern(_name, _dispatch, lib.EVO_CALLBACK)


@contextmanager
def acting_on(host: object, world: CData = ffi.NULL) -> Iterator[None]:
    """Sets `subject` while the library creates or changes a world."""
    token = subject.set((host, world))
    try:
        yield
    finally:
        subject.reset(token)


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {text!r}")
    if "\0" in text:
        raise _errors.InvalidError(f"{text!r} has a null character")
    return text.encode(errors="surrogateescape")


def encode_optional(text: str | None) -> CData:
    return ffi.NULL if text is None else encode(text)


def encode_path(path: PathLike) -> bytes:
    return encode(os.fspath(path))


def input_path(path: PathLike) -> bytes:
    """That of a file which C reads. A stored sweep hears of it as if Python had opened it."""
    sys.audit("open", os.fspath(path), "r", os.O_RDONLY)
    return encode_path(path)


def decode(text: CData) -> str:
    return str(ffi.string(text).decode(errors="replace")) if text else ""


def listed(function: Callable[..., CData], *arguments: object) -> Iterator[CData]:
    """The results of a function that takes an index last, and gives NULL past the end."""
    for index in count():
        if not (item := function(*arguments, index)):
            return
        yield item


def items_of(kind: str, array: CData) -> list[CData]:
    """Those of an `evo_array` that this release has made."""
    items = ffi.cast(f"{kind} *", array.items)
    return [items[index] for index in range(array.count)]


def names(strings: CData) -> tuple[str, ...]:
    """A list of strings that ends with NULL."""
    return tuple(map(decode, listed(strings.__getitem__))) if strings else ()


def whole(name: str, value: SupportsIndex | float, low: int = 0, high: int = 2**64 - 1) -> int:
    # 1e6 is a handy way to write a count, and pandas turns the ids in a mixed row into floats.
    if isinstance(value, float) and (not value.is_integer() or abs(value) > 2**53):
        raise _errors.InvalidError(f"{name} is {value}; expected a whole number")
    number = int(value) if isinstance(value, float) else operator.index(value)
    if not low <= number <= high:
        raise _errors.InvalidError(f"{name} is {number}; expected {low} to {high}")
    return number


def require_function(name: str, function: object) -> None:
    if not callable(function):
        raise TypeError(f"{name} must be a function, not {function!r}")


def indices(name: str, values: ArrayLike) -> NDArray[np.uint64]:
    """Ids or rows, refusing what a cast would silently turn into others."""
    array = np.atleast_1d(list(values) if isinstance(values, Set | Iterator) else values)
    if array.ndim != 1 or (array.size and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise _errors.InvalidError(f"{name} must be a list of whole numbers from 0, not {array!r}")
    return np.ascontiguousarray(array, np.uint64)


def seed_number(seed: Seed) -> int:
    """The seed itself, a draw from a generator, or a fresh one."""
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**63))
    return secrets.randbits(53) if seed is None else whole("seed", seed)


def stream(seed: Seed) -> CData:
    return ffi.new("evo_random *", lib.evo_random_seed(seed_number(seed)))


def pointer(kind: str, array: Array) -> CData:
    """A contiguous array's items, for C. The result keeps the array alive."""
    return ffi.from_buffer(f"{kind}[]", array)


def copy_array(items: CData, length: int, dtype: DTypeLike) -> Array:
    array = np.empty(length, dtype)
    if array.nbytes:
        ffi.memmove(ffi.from_buffer(array), items, array.nbytes)
    return array


def dtype_of(kind: CData, integers: str = "u") -> np.dtype[Any]:
    """The NumPy type that is laid out as a C type is. Pointers are their addresses.

    Its integers are unsigned, unless `integers` is "i".
    """
    kind = ffi.typeof(kind) if isinstance(kind, str) else kind
    if kind.kind == "struct":
        return np.dtype(
            {
                "names": [name for name, _ in kind.fields],
                "formats": [dtype_of(field.type, integers) for _, field in kind.fields],
                "offsets": [field.offset for _, field in kind.fields],
                "itemsize": ffi.sizeof(kind),
            }
        )
    if kind.kind == "array":
        text = kind.item.cname == "char"
        return np.dtype(f"S{kind.length}" if text else (dtype_of(kind.item, integers), kind.length))
    code = {"float": "f", "double": "f", "_Bool": "b"}.get(kind.cname, integers)
    return np.dtype(f"{code}{ffi.sizeof(kind)}")
