"""What many jobs share, packed once for all the workers."""

import pickle
import sys
import threading
from contextlib import ExitStack, suppress
from types import ModuleType
from typing import Any, Self

import cloudpickle

from .inputs import is_own

_packing = threading.Lock()  # cloudpickle has one list for the process of what goes by value.


class Parcel:
    """It pickles by value, so lambdas and notebooks work, and only when it first has to travel."""

    def __init__(self, contents: Any) -> None:
        self._contents = contents
        self._pickled: bytes | None = None

    @classmethod
    def sealed(cls, pickled: bytes) -> Self:
        parcel = cls(None)
        parcel._pickled = pickled
        return parcel

    def seal(self) -> bytes:
        if self._pickled is None:
            with _packing:
                self._pickled = self._pickled or _pack(self._contents)
        return self._pickled

    def open(self) -> Any:
        """For inside a job, where a missing module fails one run and not the worker."""
        return pickle.loads(self.seal()) if self._contents is None else self._contents

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel.sealed, (self.seal(),)


def _pack(contents: Any) -> bytes:
    """The user's modules go along as they are here, since a worker would import them as saved.

    If they cannot, they go by name.
    """
    with suppress(Exception), ExitStack() as stack:
        registered = cloudpickle.list_registry_pickle_by_value()
        for name, module in sys.modules.copy().items():
            is_new = type(module) is ModuleType and name == module.__name__ not in registered
            if is_new and vars(module).get("__file__") and is_own(module):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return bytes(cloudpickle.dumps(contents))
    return bytes(cloudpickle.dumps(contents))
