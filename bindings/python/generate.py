"""Writes the extension module's C source from the headers.

usage: generate.py OUTPUT HEADER INCLUDE_FOLDER COMPILER...
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cffi


def declarations(header: str, include: str, compiler: list[str]) -> str:
    with tempfile.TemporaryDirectory() as stubs:
        # CFFI knows the standard types, and cannot read the system's way of declaring them.
        for name in ("stdbool.h", "stddef.h", "stdint.h"):
            Path(stubs, name).touch()
        options = ["-E", "-P", "-undef", "-nostdinc", "-I", stubs, "-I", include]
        text = subprocess.check_output([*compiler, *options, header], encoding="utf-8")
    # Plug-ins define this one; the library does not.
    return re.sub(r"evo_status evo_plugin_v\d+\(.*?\);", "", text, flags=re.DOTALL)


output, header, include, *compiler = sys.argv[1:]
builder = cffi.FFI()
builder.cdef(declarations(header, include, compiler))
builder.cdef("static const size_t EVO_NO_ROW;")
builder.set_source("evosim._native", f'#include "{Path(header).name}"')
builder.emit_c_code(output)
