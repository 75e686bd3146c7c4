"""Arrays on which ordinary NumPy and pandas give the right answer.

The library stores numbers in narrow types. In those a sum or a difference wraps around in silence,
so users get 64 bits.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._bridge import Array
from ._errors import InvalidError


def widened(values: Array) -> Array:
    """Numbers, or the fields of records, as int64 and float64 wherever those hold them."""
    if values.dtype == np.uint64 and values.max(initial=0) >= 2**63:
        return values
    return values.astype(_wide(values.dtype), copy=False)


@cache
def _wide(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.names:
        return np.dtype([(name, _wide(dtype[name])) for name in dtype.names])
    return np.dtype({"i": np.int64, "u": np.int64, "f": np.float64}.get(dtype.kind, dtype))


def convert(name: str, values: ArrayLike, dtype: DTypeLike, labels: Sequence[str] = ()) -> Array:
    """Values for the column `name`. It refuses any that the cast would do more than round."""
    if isinstance(values, list) and np.dtype(dtype) == np.uint64:
        # NumPy would make floats of a list that has numbers on both sides of 2**63.
        exact = np.array(values, object)
        if all(isinstance(each, int) and 0 <= each < 2**64 for each in exact.flat):
            return exact.astype(dtype)
    given = np.asarray(_numbered(name, values, labels))
    if given.dtype.kind not in "biuf":
        raise InvalidError(f"{name} holds numbers, so it cannot be {values!r}")
    if given.dtype == dtype:
        return given
    with np.errstate(invalid="ignore", over="ignore"):
        converted = given.astype(dtype)
    is_real = converted.dtype.kind == "f"
    changed = np.isinf(converted) != np.isinf(given) if is_real else converted != given
    if changed.any():
        wrong = given[changed].flat[0]
        raise InvalidError(f"{name} holds {converted.dtype}, so it cannot be {wrong}")
    return converted


def _numbered(name: str, values: Any, labels: Sequence[str]) -> Any:
    """The values, with labels turned into their numbers."""
    if isinstance(values, Whole):
        return values.view(np.ndarray)
    given = np.asarray(values)
    if given.dtype.kind == "O":
        given = np.array(given.tolist())
    if given.dtype.kind != "U" or not labels:
        return given if given.ndim else values
    distinct, places = np.unique(given, return_inverse=True)
    for label in distinct.tolist():
        if label not in labels:
            raise InvalidError(f"{name} has no {label!r}; it has {', '.join(labels)}")
    return np.array([labels.index(label) for label in distinct])[places].reshape(given.shape)


class Whole(np.ndarray[Any, np.dtype[Any]]):
    """A column of whole numbers or flags, or a part of one. Arithmetic on it gives plain arrays.

    NumPy would cut off a fraction that is written to it, and find `kind == "wolf"` false for all.
    """

    _name: str
    _labels: tuple[str, ...]

    @classmethod
    def of(cls, values: Array, name: str, labels: Sequence[str]) -> Self:
        """A copy of `values`."""
        made = values.view(cls).copy()
        made._name, made._labels = name, tuple(labels)
        return made

    def __array_finalize__(self, source: object) -> None:
        self._name = getattr(source, "_name", "the array")
        self._labels = getattr(source, "_labels", ())

    def _checked(self, values: Any) -> Any:
        is_whole = self.dtype.kind in "biu"  # which a copy by `astype` need not be
        return convert(self._name, values, self.dtype, self._labels) if is_whole else values

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        return Label.of(part, self) if self._labels and isinstance(part, np.integer) else part

    def __setitem__(self, key: Any, values: Any) -> None:
        super().__setitem__(key, self._checked(values))

    def fill(self, value: Any) -> None:
        self[...] = value

    def put(self, indices: Any, values: Any, mode: Any = "raise") -> None:
        super().put(indices, self._checked(values), mode)

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **options: Any) -> Any:
        if method == "at" and len(inputs) == 3 and inputs[0] is self:
            self._checked(inputs[2])
        if self._labels and ufunc in (np.equal, np.not_equal):
            inputs = tuple(_numbered(self._name, each, self._labels) for each in inputs)
        plain, targets = _plain(inputs), options.get("out", ())
        if ufunc is np.subtract and method == "__call__" and _wraps(*plain):
            raise InvalidError(f"{self._name} holds uint64, so a difference cannot be negative")
        options = options and {key: _plain(each) for key, each in options.items()}
        result = getattr(ufunc, method)(*plain, **options)
        return targets[0] if len(targets) == 1 else result

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.isin and self._labels:
            arguments = tuple(_numbered(self._name, each, self._labels) for each in arguments)
        elif function in (np.place, np.putmask) and arguments[0] is self:
            self._checked(arguments[-1])
        return super().__array_function__(function, types, arguments, options)

    def __reduce__(self) -> Any:
        return self.of, (np.asarray(self), self._name, self._labels)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.view(np.ndarray) if isinstance(value, Whole) else value


def _wraps(first: Any, second: Any) -> bool:
    """Whether their difference is unsigned, and would be negative."""
    pair = [each if np.isscalar(each) else np.asarray(each) for each in (first, second)]
    return np.result_type(*pair) == np.uint64 and bool(np.any(np.less(first, second)))


class Label(np.int64):
    """One value of a column with labels. It equals both its number and its label."""

    _column: tuple[str, tuple[str, ...]]

    @classmethod
    def of(cls, number: np.integer[Any], column: Whole) -> Self:
        made = cls(number)
        made._column = column._name, column._labels
        return made

    def __eq__(self, other: object) -> Any:
        name, labels = self._column
        return int(self) == (_numbered(name, other, labels) if isinstance(other, str) else other)

    def __ne__(self, other: object) -> Any:
        return np.logical_not(self == other)

    def __hash__(self) -> int:
        return hash(int(self))

    def __repr__(self) -> str:
        return str(int(self))
