"""Writes the extension module's C source from the headers.

usage: generate.py OUTPUT HEADER INCLUDE_FOLDER COMPILER...
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cffi

# Compiled in, since a callback made at run time needs memory that is writable and executable.
CALLBACKS = """
extern "Python" {
    evo_status on_select(const evo_selection *, size_t *, size_t *, void *, evo_error *);
    evo_status on_observe(evo_world *, const evo_event *, size_t, void *, evo_error *);
    evo_status on_begin(const evo_frame *, double *, void *, evo_error *);
    evo_status on_paint(evo_shape_type, const evo_shape *, size_t, void *, evo_error *);
    evo_status on_decide(const evo_race_batch *, void *, evo_error *);
    evo_status on_progress(double, void *, evo_error *);
    evo_status on_check(const void *, evo_error *);
    void on_layout(evo_step *);
    void on_start(evo_step *);
    void on_step(evo_step *);
    void on_spawn(evo_step *, size_t, const char *);
    void on_measure(evo_step *);
    void on_draw(evo_step *);
    const char *on_group(evo_step *, size_t);
    void on_define(evo_model_def *);
    void on_phase(evo_step *, size_t);
    void on_print(evo_step *, const int64_t *, size_t);
    void on_fault(evo_step *, size_t, uint64_t, double);
}
extern "Python+C" void evopy_on_command(evo_step *, const void *, size_t);
"""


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
builder.cdef(CALLBACKS)
builder.set_source("evosim._native", f'#include "{Path(header).name}"')
builder.emit_c_code(output)
