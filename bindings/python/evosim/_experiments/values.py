"""Python's values as strict JSON, for manifests, records and the cells of tables."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._genome import Genome
from .._selection import Selector
from .fingerprint import fingerprint

# What JSON lacks is an object with one of these keys.
_TAGS: dict[str, Callable[[Any], Any]] = {
    "$float": float,
    "$complex": complex,
    "$tuple": tuple,
    "$set": set,
    "$dict": dict,
    "$time": pd.Timestamp,
    "$duration": pd.Timedelta,
    "$interval": lambda parts: pd.Interval(*parts),
}


def dumps(value: Any, indent: int | None = None) -> str:
    """Whatever is neither a number, a time nor a container of those is written as its text."""
    return json.dumps(_tagged(value), indent=indent, allow_nan=False)


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_pairs_hook=_untagged)


def _tagged(value: Any) -> Any:
    match value:
        case np.datetime64() | pd.Timestamp():
            return {"$time": str(value)}
        case np.timedelta64() | pd.Timedelta():
            return {"$duration": str(pd.Timedelta(value))}
        case np.ndarray() | np.generic() | pd.Series() | pd.Index() | range():
            return _tagged(list(value) if isinstance(value, range) else value.tolist())
        case float() if not math.isfinite(value):
            return {"$float": str(value)}
        case None | int() | float() | str():
            return value
        case pd.Interval():
            return {"$interval": _tagged([value.left, value.right, value.closed])}
        case complex():
            return {"$complex": str(value)}
        case list() | pd.api.extensions.ExtensionArray():
            return [_tagged(item) for item in value]
        case tuple():
            return {"$tuple": _tagged(list(value))}
        case set() | frozenset():
            return {"$set": sorted(map(_tagged, value), key=repr)}
        case Mapping() if all(isinstance(key, str) and key not in _TAGS for key in value):
            return {key: _tagged(item) for key, item in value.items()}
        case Mapping():
            return {"$dict": [_tagged(list(pair)) for pair in value.items()]}
        case Genome():
            return value.to_json()
        case pd.DataFrame():
            return _tagged(value.to_dict("list"))
    return None if value is pd.NA or value is pd.NaT else text_of(value)


def _untagged(pairs: list[tuple[str, Any]]) -> Any:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError(f"a key is repeated among {', '.join(value)}")
    return _TAGS[pairs[0][0]](pairs[0][1]) if len(pairs) == 1 and pairs[0][0] in _TAGS else value


def text_of(value: Any) -> str:
    """Without addresses, which differ from process to process."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", str(value))


def plain(value: Any) -> Any:
    """A setting in a form to compare: itself if it is simple, or else its type and a digest."""
    match value:
        case np.number() | np.bool_() | np.str_():
            return value.item()
        case Selector():
            return plain(value.rule)
        case Genome():
            body = fingerprint(value._body) if value._body else ""
            return f"genome {digest(value.to_json())} {body}".rstrip()
        case _ if value is None or type(value) in (bool, int, float, str):
            return value
        case _ if type(value) in (list, tuple):
            return [plain(item) for item in value]
    return f"{type(value).__name__} {fingerprint(value)}"


def plain_each(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: plain(value) for name, value in settings.items()}


def digest(value: Any) -> str:
    """Sixteen hex digits, for which neither the order of keys nor 2.0 against 2 matters."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    text = json.dumps(value, default=dumps)
    text = json.dumps(json.loads(text, parse_float=number), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
