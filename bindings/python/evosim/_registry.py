"""What a process adds to the library: models, selectors and races in Python, and plug-ins.

The library's registries must not change once threads share them, and never give up a name. So
each addition makes a new one. A notebook can then define a name again, and older worlds go on
with the definition that they were made from.
"""

import ctypes
import os
import time
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import cloudpickle

from . import _native
from ._bridge import CData, PathLike, call, create, encode_path
from ._handle import Handle
from ._native import lib


@dataclass(eq=False)
class Extension:
    """One addition. It pickles with its code, and unpickling makes it known to that process."""

    kind: str
    name: str
    definition: Any
    #: Adds the definition to a C registry, and returns what must live as long as that does.
    install: Callable[[CData, str, Any], object]
    stamp: int = field(default_factory=time.time_ns)

    def __post_init__(self) -> None:
        _known[self.kind, self.name, self.stamp] = self

    def __reduce__(self) -> tuple[Any, ...]:
        code = cloudpickle.dumps(self.definition)
        return _receive, (self.kind, self.name, code, self.install, self.stamp)


class Registry:
    """The built-in models and some extensions. It never changes."""

    def __init__(self, extensions: Iterable[Extension] = ()) -> None:
        self.extensions = {(each.kind, each.name): each for each in extensions}
        self.handle = Handle(
            create("evo_registry", lib.evo_registry_create), lib.evo_registry_destroy
        )
        self.installed = {
            key: each.install(self.handle.pointer, each.name, each.definition)
            for key, each in self.extensions.items()
        }

    def including(self, extensions: Iterable[Extension], spare: Self | None = None) -> Self:
        """A registry in which these stand in for any others of their names: `spare`, if it is."""
        wanted = self.extensions | {(each.kind, each.name): each for each in extensions}
        for known in (spare, self):
            if known and known.extensions == wanted:
                return known
        return type(self)(wanted.values())

    def needed_by(self, model: str, words: Iterable[str] | None = None) -> list[Extension]:
        """What a model's worlds may need; given `words`, only the races and selectors named."""
        named = None if words is None else set(words)

        def is_needed(extension: Extension) -> bool:
            if extension.kind == "model":
                return extension.name == model
            return extension.kind == "plugin" or named is None or extension.name in named

        return list(filter(is_needed, self.extensions.values()))


_known: weakref.WeakValueDictionary[tuple[str, str, int], Extension] = weakref.WeakValueDictionary()
_added: dict[tuple[str, str], Extension] = {}
_latest = Registry()


def current() -> Registry:
    """The registry with everything that has been added."""
    global _latest
    # Catching up here, from a dictionary, needs no lock that a fork could leave held.
    registry = _latest = _latest.including(_added.copy().values())
    return registry


def add(extension: Extension) -> None:
    """Checks an extension, and puts it in place of any older one of its name."""
    global _latest
    key = extension.kind, extension.name
    if key not in _added or _added[key].stamp < extension.stamp:
        registry = current().including([extension])
        _added[key] = extension
        _latest = registry


def _receive(
    kind: str, name: str, code: bytes, install: Callable[[CData, str, Any], object], stamp: int
) -> Extension:
    extension = _known.get((kind, name, stamp))
    if extension is None:
        extension = Extension(kind, name, cloudpickle.loads(code), install, stamp)
    add(extension)
    return extension


def share_symbols() -> None:
    """Python keeps a module's symbols private, and a plug-in has to find the library's."""
    ctypes.CDLL(_native.__file__, os.RTLD_GLOBAL | os.RTLD_NOLOAD)


def _install_plugin(registry: CData, path: str, _: None) -> None:
    share_symbols()
    call(lib.evo_registry_load_plugin, registry, encode_path(path))


def load_plugin(path: PathLike) -> None:
    """Adds the models, selectors and races of a shared object. This runs its code.

    Worlds that are pickled from then on load it from the same path wherever they are unpickled.
    """
    add(Extension("plugin", str(Path(path).resolve()), None, _install_plugin))


def get_include() -> str:
    """The folder to give a compiler with `-I`, to build a plug-in for this copy of the library."""
    return str(Path(__file__).parent / "include")
