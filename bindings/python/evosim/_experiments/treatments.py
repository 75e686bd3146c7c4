"""What a sweep varies, and the seeds of its replicates."""

import hashlib
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .._errors import InvalidError
from .fingerprint import digest, plain

_RESERVED = ("seed", "threads")


@dataclass(frozen=True)
class Treatment:
    """One combination of settings. `labels` are the columns that tell it from the others."""

    labels: dict[str, Any]
    params: dict[str, Any]

    @property
    def key(self) -> str:
        """Names it in a folder, wherever it stands in the sweep."""
        return digest(self.labels)


def derive_seed(seed: int, *path: int | str) -> int:
    """A seed for one part of an experiment. Its 48 bits survive a float and a spreadsheet."""
    text = "/".join(map(str, (seed, *path)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6], "big")


def cross(
    grid: Mapping[str, Iterable[Any]] | None,
    named: Mapping[str, Mapping[str, Any]] | None,
    fixed: Mapping[str, Any],
) -> list[Treatment]:
    """Every named treatment at every point of the grid, the last axis changing fastest."""
    axes = {name: _levels(name, values) for name, values in (grid or {}).items()}
    for name in axes:
        if name in fixed:
            raise InvalidError(f"{name!r} is both swept and fixed")
    points = [dict(zip(axes, levels, strict=True)) for levels in itertools.product(*axes.values())]
    if named is None:
        return [Treatment(_labels(point), point) for point in points]
    _check_named(named, axes)
    return [
        Treatment({"treatment": name, **_labels(point)}, {**params, **point})
        for name, params in named.items()
        for point in points
    ]


def check_varied(name: str) -> None:
    if name in _RESERVED:
        raise InvalidError(f"{name!r} cannot vary; give it as a keyword of the whole experiment")


def _levels(name: str, values: Iterable[Any]) -> list[Any]:
    check_varied(name)
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InvalidError(f"the grid needs a list for {name!r}; to fix it, say {name}={values!r}")
    levels = list(values)
    if not levels:
        raise InvalidError(f"the grid has no values for {name!r}")
    if len({digest(_label(level)) for level in levels}) < len(levels):
        raise InvalidError(f"the grid repeats a value of {name!r}: {list(map(_label, levels))}")
    return levels


def _check_named(named: Mapping[str, Mapping[str, Any]], axes: Mapping[str, Any]) -> None:
    if not isinstance(named, Mapping) or not named:
        raise InvalidError(f"treatments must map names to parameters, not be {named!r}")
    for name, params in named.items():
        if not isinstance(name, str) or not isinstance(params, Mapping):
            raise InvalidError(f"treatments must map names to parameters, not {name!r}: {params!r}")
        for key in params:
            check_varied(key)
            if key in axes:
                raise InvalidError(f"{key!r} is set by both the grid and treatment {name!r}")


def _labels(point: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _label(value) for name, value in point.items()}


def _label(value: Any) -> Any:
    """A value that pandas can group by, which a list or a function is not."""
    shown = getattr(value, "__name__", None) or plain(value)
    return ",".join(map(str, shown)) if isinstance(shown, list) else shown
