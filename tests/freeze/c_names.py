"""What C programs compile in, much of which libabigail cannot see: macros, constants, and structs
that no function names. The Python package has all but the macros, from the compiler itself."""

import re
import subprocess
from functools import cache
from pathlib import Path

from evosim._native import ffi, lib

INCLUDE = Path(__file__).parents[2] / "include"

# These may grow with no size of their own: an evo_array carries it, or only the library makes them.
DESCRIPTORS = "column", "command", "control", "importer", "legend", "param", "preset", "table"
GROWING = {f"evo_{name}" for name in DESCRIPTORS} | {"evo_source"}


@cache
def open_structs():
    text = "".join(header.read_text("utf-8") for header in INCLUDE.glob("evosim/*.h"))
    return {name: ffi.typeof(f"struct {name}") for name in re.findall(r"struct (\w+) \{", text)}


def may_grow(name):
    return name in GROWING or (name in open_structs() and _is_sized(open_structs()[name]))


def _is_sized(struct):
    name, field = struct.fields[0]
    return (name, field.type.cname) == ("size", "size_t")


def _macros():
    command = ["cc", "-dM", "-E", "-I", INCLUDE, INCLUDE / "evosim" / "evosim.h"]
    text = subprocess.check_output(command, text=True)
    for name, definition in re.findall(r"^#define (EVO_\w+)(.*)", text, re.MULTILINE):
        rises = name in ("EVO_VERSION_MINOR", "EVO_VERSION_PATCH")
        yield f"macro {name}{'' if rises else definition}"


def _layout(name, struct):
    if not may_grow(name):
        yield f"struct {name} has {ffi.sizeof(struct)} bytes"
    # A field's place includes the padding after it, which older programs leave unset.
    ends = [field.offset for _, field in struct.fields[1:]] + [ffi.sizeof(struct)]
    for (member, field), end in zip(struct.fields, ends, strict=True):
        yield f"struct {name}.{member} has bytes {field.offset} to {end}: {field.type.cname}"


def facts():
    yield from _macros()
    for header in (INCLUDE / "evosim").glob("*.h"):
        yield f"header <evosim/{header.name}>"
    for name in dir(lib):
        if name.startswith("EVO_"):
            yield f"constant {name} is {getattr(lib, name)}"
        elif name.startswith("evo_"):
            yield f"function {name}"
    for name in ffi.list_types()[0]:
        yield f"type {name} * is {ffi.typeof(f'{name} *').cname}"
    for name, struct in open_structs().items():
        yield from _layout(name, struct)
