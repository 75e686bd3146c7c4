"""What a sweep varies, and the seeds of its replicates."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from .._errors import InvalidError
from .._genome import Genome
from .._selection import Selector
from .._world import World
from .values import digest, dumps, loads, plain, text_of

_LONGEST_LABEL = 100  # In items. The label of a longer value is its digest.


@dataclass(frozen=True)
class Treatment:
    """One combination of settings. `labels` are the columns that tell it from the others."""

    labels: dict[str, Any]
    params: dict[str, Any]

    @cached_property
    def key(self) -> str:
        """Names it in a folder, wherever it stands in the sweep."""
        return digest({name: _spelled(label) for name, label in self.labels.items()})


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
    if not isinstance(grid, Mapping | None):
        raise InvalidError(f"the grid must map names to lists of values, not be {grid!r}")
    axes = {name: _levels(name, values) for name, values in (grid or {}).items()}
    for name in axes:
        if name in fixed:
            raise InvalidError(f"{name!r} is both swept and fixed")
    points = [
        Treatment(
            {name: label for name, (label, _) in zip(axes, levels, strict=True)},
            {name: value for name, (_, value) in zip(axes, levels, strict=True)},
        )
        for levels in itertools.product(*axes.values())
    ]
    if named is None:
        return points
    _check_named(named, axes)
    return [
        Treatment({"treatment": name, **point.labels}, params | point.params)
        for name, params in {name: settled(params) for name, params in named.items()}.items()
        for point in points
    ]


def settled(params: Mapping[str, Any]) -> dict[str, Any]:
    """Every run reads its settings again, which would find an iterator empty."""
    return {key: _settled(value) for key, value in params.items()}


def _settled(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value


def check_varied(name: str) -> None:
    if name in ("seed", "threads"):
        raise InvalidError(f"{name!r} cannot vary; give it as a keyword of the whole experiment")
    if name in ("replicate", "extinct", "snapshot"):
        raise InvalidError(f"{name!r} is a column of every sweep; give the setting another name")


def _levels(name: str, values: Iterable[Any]) -> list[tuple[Any, Any]]:
    """Each value, after the label that stands for it in tables."""
    check_varied(name)
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InvalidError(f"the grid needs a list for {name!r}; to fix it, say {name}={values!r}")
    levels = list(map(_settled, sorted(values, key=repr) if isinstance(values, Set) else values))
    if not levels:
        raise InvalidError(f"the grid has no values for {name!r}")
    labels = [label_of(level) for level in levels]
    keys = [digest(_spelled(label)) for label in labels]
    uses = Counter(keys)
    alike = [index for index, key in enumerate(keys) if uses[key] > 1]
    if len({digest(plain(levels[index])) for index in alike}) < len(alike):
        raise InvalidError(f"the grid repeats a value of {name!r}: {[labels[i] for i in alike]}")
    for index in alike:  # Such as two lambdas.
        labels[index] = f"{labels[index]} #{index + 1}"
    return list(zip(labels, levels, strict=True))


def _check_named(named: Mapping[str, Mapping[str, Any]], axes: Mapping[str, Any]) -> None:
    if not isinstance(named, Mapping) or not named:
        raise InvalidError(f"treatments must map names to parameters, not be {named!r}")
    if "treatment" in axes:
        raise InvalidError('the column "treatment" names the treatments, so the grid cannot')
    for name, params in named.items():
        if not isinstance(name, str) or not isinstance(params, Mapping):
            raise InvalidError(f"treatments must map names to parameters, not {name!r}: {params!r}")
        for key in params:
            check_varied(key)
            if key in axes:
                raise InvalidError(f"{key!r} is set by both the grid and treatment {name!r}")


def label_of(value: Any) -> Any:
    """What shows a setting in a table or a record. It is the same once it has been stored."""
    return loads(dumps(_shown(value)))


def _shown(value: Any) -> Any:
    match value:
        case Selector():
            return _shown(value.rule)
        case Genome() | World() | pd.DataFrame():
            return plain(value)
        case str() | bytes():
            return value
        case _ if callable(value):
            return getattr(value, "__name__", None) or text_of(value)
        case Collection() if getattr(value, "ndim", 1):
            if getattr(value, "size", len(value)) > _LONGEST_LABEL:
                return f"{len(value)} items {digest(plain(value))}"
            if isinstance(value, Mapping):
                return {key: _shown(item) for key, item in value.items()}
            items = list(map(_shown, sorted(value, key=repr) if isinstance(value, Set) else value))
            # A list of names is written as a world's parameter is.
            return ",".join(items) if all(isinstance(item, str) for item in items) else items
    return value


def _spelled(label: Any) -> Any:
    if isinstance(label, dict):
        return dumps(label)
    return ",".join(map(str, label)) if isinstance(label, list) else label
