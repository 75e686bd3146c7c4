"""Checks that the layers depend one way, that only worlds name worlds, and that tests call every
exported function.

usage: structure.py BUILD_FOLDER
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()

# The folders of lib/ that each may use, besides itself.
BELOW_ENGINE = {"base", "genetics", "brain", "space"}
USES = {
    "base": set(),
    "genetics": {"base"},
    "brain": {"base", "genetics"},
    "space": {"base"},
    "engine": BELOW_ENGINE,
    "io": BELOW_ENGINE | {"engine"},
    "render": BELOW_ENGINE | {"engine"},
}
WORLDS = sorted(folder.name for folder in (ROOT / "lib/worlds").iterdir() if folder.is_dir())
FRONT_ENDS = [f"examples/{name}" for name in ("console", "led", "media", "runner", "sdl")]
BUILT_INS = "evoi_builtin_models"


def lines_of(*folders):
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*.[ch]")):
            for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                yield path, f"{path.relative_to(ROOT)}:{number}", line


def may_include(path, name):
    top, folder, *rest = path.relative_to(ROOT).parts
    found = [base / name for base in (path.parent, ROOT / "lib") if (base / name).exists()]
    if not found or not found[0].resolve().is_relative_to(ROOT / "lib"):
        return True
    target = found[0].resolve().relative_to(ROOT / "lib").parts
    if top != "lib":
        return False
    if folder == "worlds":
        return target[:2] == (folder, rest[0])
    return target[0] in USES[folder] | {folder}


def wrong_includes():
    for path, place, line in lines_of("include", "lib", "bindings", "examples"):
        included = re.match(r'\s*#\s*include\s*["<](.*?)[">]', line)
        if included and not may_include(path, included[1]):
            yield f"{place} may not include {included[1]}"


def named_worlds():
    pattern = re.compile(rf"(?<![a-z])({'|'.join(WORLDS)})(?![a-z])", re.IGNORECASE)
    for _, place, line in lines_of(*(f"lib/{layer}" for layer in USES), *FRONT_ENDS):
        if named := pattern.search(line):
            yield f"{place} names the world {named[1]}"


def symbols(path, *options):
    command = ["nm", "--extern-only", "--just-symbols", *options, path]
    return set(subprocess.check_output(command, text=True).split())


def objects(folder):
    for entry in json.loads((BUILD / "compile_commands.json").read_bytes()):
        source, output = (BUILD / entry["file"]).resolve(), BUILD / entry["output"]
        if source.is_relative_to(ROOT / folder) and output.exists():
            yield source.relative_to(ROOT), output


def wrong_calls():
    """A public header would let a layer call upwards with no private include to show for it."""
    parts = list(objects("lib"))
    home = {name: source for source, output in parts for name in symbols(output, "--defined-only")}
    for source, output in parts:
        layer = source.parts[1]
        for name in sorted(symbols(output, "--undefined-only") & home.keys() - {BUILT_INS}):
            other = home[name].parts[1]
            allowed = name.startswith("evo_") if layer == "worlds" else other in USES[layer]
            if other != layer and not allowed:
                yield f"{source} may not use {name}, of {home[name]}"


def untested(exported):
    called = set()
    for source, output in objects("tests"):
        if source.parts[1] not in ("bench", "fuzz"):
            called |= symbols(output, "--undefined-only")
    return [f"no test calls {name}" for name in sorted(exported - called)]


exported = symbols(BUILD / "lib/libevosim.so", "--dynamic", "--defined-only")
if findings := [*wrong_includes(), *wrong_calls(), *named_worlds(), *untested(exported)]:
    sys.exit("\n".join(f"structure: {finding}" for finding in findings))
print(f"structure: the layers depend one way, and tests call all {len(exported)} functions")
