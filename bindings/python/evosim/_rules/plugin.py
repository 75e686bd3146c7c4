"""Loading a translated world, with the callbacks by which it reaches Python."""

import ctypes
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

from .. import _registry
from .._bridge import CData, call, encode_path, extern
from .._native import ffi, lib
from . import compiler

_definer: ContextVar[Callable[[CData], None]] = ContextVar("definer")
#: Each new registry installs every model again.
_loaded: dict[str, Path] = {}
extern("on_define", lambda definition: _definer.get()(definition))


def install(registry: CData, text: str, define: Callable[[CData], None]) -> None:
    """Adds a world to a C registry. `define` may add to its definition first."""
    if text not in _loaded or not _loaded[text].exists():
        _loaded[text] = compiler.build(text)
    path = str(_loaded[text])
    _registry.share_symbols()
    # As glue.h lists them. ctypes never unloads a library, so they stay set.
    callbacks = lib.on_define, lib.on_phase, lib.on_print, lib.on_fault
    table = (ctypes.c_void_p * len(callbacks)).in_dll(ctypes.CDLL(path), "evopy_python")
    table[:] = [int(ffi.cast("uintptr_t", each)) for each in callbacks]
    token = _definer.set(define)
    try:
        call(lib.evo_registry_load_plugin, registry, encode_path(path))
    finally:
        _definer.reset(token)
