"""The files on which a run depends: the user's modules, plug-ins, and what it opens."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from .._errors import InvalidError

# The standard library, this package, and the kernel's own files.
_SYSTEM = (
    f"{Path(os.__file__).parent}/",
    f"{Path(__file__).parents[1]}/",
    "/dev/",
    "/proc/",
    "/sys/",
)
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
_OUTPUT = "output"

_opened: ContextVar[dict[str, str | None] | None] = ContextVar("opened", default=None)


def is_own(module: ModuleType) -> bool:
    """Whether a module is Python that the user may edit, and not an installed library."""
    names = vars(module)
    if module.__name__ == "__main__":
        return True
    if file := names.get("__file__"):
        return file.endswith(".py") and not _is_installed(file)
    if folders := list(names.get("__path__", ())):
        return not _is_installed(folders[0])
    return module.__name__.partition(".")[0] not in sys.stdlib_module_names


def _is_installed(path: str) -> bool:
    is_usual = "site-packages" in path or "dist-packages" in path
    return is_usual or path.startswith(_libraries(*sys.path[1:]))


@cache
def _libraries(*search_path: str) -> tuple[str, ...]:
    """The system's folders, and others that pip has installed into."""
    folders = {Path(each).absolute() for each in search_path} - {Path.cwd()}
    return *_SYSTEM, *(f"{each}/" for each in folders if any(each.glob("*.dist-info")))


def file_digest(path: str | Path) -> str | None:
    """None if there is no such file to read."""
    with suppress(OSError):
        if Path(path).is_file():
            with Path(path).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return None


def plugin_digest(path: str) -> str | None:
    """That of the file, which must be the one that this process runs."""
    maps = Path("/proc/self/maps")
    if maps.exists() and os.fsencode(f"{path} (deleted)") in maps.read_bytes():
        raise InvalidError(f"the plug-in {path} has changed since it was loaded; restart Python")
    return file_digest(path)


@contextmanager
def files_read(is_wanted: bool) -> Iterator[dict[str, str | None]]:
    """Gives a dict that holds, after the block, a digest of each file that it only read."""
    opened: dict[str, str | None] = {}
    if is_wanted:
        _listen()
    token = _opened.set(opened if is_wanted else None)
    try:
        yield opened
    finally:
        _opened.reset(token)
    for path, digest in list(opened.items()):
        if digest == _OUTPUT or (digest and not Path(path).exists()):
            del opened[path]


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (opened := _opened.get()) is None or isinstance(arguments[0], int):
        return
    path = os.fsdecode(arguments[0])
    # `tokenize` opens a script only to show a line of it, as in a warning.
    is_shown = sys._getframe(1).f_globals.get("__name__") == "tokenize"
    if is_shown or _is_installed(path) or Path(path).is_dir():
        return
    if arguments[2] & _WRITING:
        opened[path] = _OUTPUT
        return
    with suppress(ValueError):  # An import reads a module's compiled copy in place of its source.
        path = importlib.util.source_from_cache(path)
    if path not in opened:
        opened[path] = None  # Taking the digest opens the file, and so comes back here.
        opened[path] = file_digest(path)
