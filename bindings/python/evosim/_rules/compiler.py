"""From a world's C to a shared object, which is kept for the next time."""

import hashlib
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from contextvars import Context
from functools import cache
from pathlib import Path

import platformdirs
from filelock import FileLock

from .._errors import Error, FileError

_PACKAGE = Path(__file__).parents[1]
#: With these, any compiler gives the same bits.
FLAGS = (
    *("-std=c11", "-O2", "-w"),
    *("-fno-fast-math", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"),
)
INCLUDES = (_PACKAGE / "include", _PACKAGE / "_rules")
#: What follows this in a world's C is compiled apart, and so may use the same static names.
NEXT_FILE = "\n// ---- Another file\n"
_MOST_KEPT = 256
_SEAL = hashlib.sha256().digest_size


def build(text: str) -> Path:
    """The shared object for a world's C, from the cache if it is there."""
    # In a context of its own, a stored sweep does not take these files for the user's inputs.
    return Context().run(_build, text)


def _build(text: str) -> Path:
    folder = _folder(os.environ.get("EVOSIM_CACHE") or platformdirs.user_cache_dir("evosim"))
    key = _surroundings() + repr((os.environ.get("CC", ""), text)).encode()
    built = folder / f"{hashlib.sha256(key).hexdigest()[:32]}.so"
    if _is_whole(built):
        with suppress(OSError):
            built.touch()
        return built
    # Workers that start together wait for the first. Correctness rests on the rename alone.
    with FileLock(folder / f"{built.name[0]}.lock"):
        if not _is_whole(built):
            with tempfile.TemporaryDirectory(dir=folder) as work:
                made, sources = Path(work, "rules.so"), []
                for index, part in enumerate(text.split(NEXT_FILE)):
                    sources.append(Path(work, f"rules{index}.c"))
                    sources[-1].write_text(part)
                compile_c(sources[0], made, "-shared", "-fPIC", *map(str, sources[1:]))
                made.write_bytes(
                    (contents := made.read_bytes()) + hashlib.sha256(contents).digest()
                )
                sources[0].replace(built.with_suffix(".c"))
                made.replace(built)
            _prune(folder)
    return built


def _is_whole(built: Path) -> bool:
    """Loading a file that was cut short would crash the process, so each ends in its digest."""
    with suppress(FileNotFoundError):
        contents = built.read_bytes()
        return hashlib.sha256(contents[:-_SEAL]).digest() == contents[-_SEAL:]
    return False


def _prune(folder: Path) -> None:
    with suppress(FileNotFoundError):  # Another process is at it too.
        files = sorted(folder.glob("[0-9a-f]" * 32 + ".so"), key=lambda each: each.stat().st_mtime)
        for old in files[:-_MOST_KEPT]:
            old.unlink()
            old.with_suffix(".c").unlink()


@cache
def _surroundings() -> bytes:
    """All that decides what is built, but for the text and `CC`."""
    digest = hashlib.sha256(repr((FLAGS, sys.platform, platform.machine())).encode())
    digest.update(repr(platform.libc_ver()).encode())
    for folder in INCLUDES:
        for header in sorted(folder.rglob("*.[ch]")):
            digest.update(header.read_bytes())
    return digest.digest()


def _folder(name: str) -> Path:
    """What is in it gets run, so nobody else may be able to write there."""
    folder = Path(name, "rules").absolute()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not folder.is_dir():
        return Path(_temporary().name)  # as where a cluster's home folders are read-only
    if folder.stat().st_uid != os.getuid() or folder.stat().st_mode & 0o022:
        raise FileError(
            f"others can write to {folder}, so compiled rules cannot be kept there; remove it, or"
            " set EVOSIM_CACHE to a folder of your own"
        )
    return folder if os.access(folder, os.W_OK) else Path(_temporary().name)


@cache
def _temporary() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="evosim-")


def command() -> list[str]:
    if named := os.environ.get("CC"):
        return shlex.split(named)
    if found := shutil.which("cc"):
        return [found]
    if importlib.util.find_spec("ziglang"):
        # Unless it is told, it builds for this very processor, and a cache may be shared.
        return [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline", "-g0"]
    raise Error(
        "this model is compiled, but there is no C compiler `cc` on the PATH; install one, or run"
        ' pip install "evosim[compiler]"'
    )


def compile_c(source: Path, output: Path, *options: str) -> None:
    words = [*command(), *FLAGS, *options, *(f"-I{each}" for each in INCLUDES)]
    try:
        done = subprocess.run([*words, source, "-o", output], capture_output=True, errors="replace")
    except OSError as error:
        raise Error(f"the C compiler {words[0]} cannot be run: {error.strerror}") from None
    if done.returncode:
        raise Error(f"{words[0]} could not compile the model's rules:\n{done.stderr[-3000:]}")
