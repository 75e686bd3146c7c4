"""Checks that folders and headers depend one way, that only worlds name worlds, and that tests call
every exported function.

usage: structure.py BUILD_FOLDER
"""

import graphlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()

# The folders of lib/, from the bottom up. Each may use only those on earlier lines, so that no
# circle can form.
LAYERS = [
    ["base"],
    ["genetics", "space"],
    ["brain"],
    ["model"],
    ["store"],
    ["step"],
    ["observe", "render"],
    ["rules"],
    ["run"],
    ["io"],
    ["evidence"],
]
HEIGHT = {folder: height for height, folders in enumerate(LAYERS) for folder in folders}
WORLDS = sorted(folder.name for folder in (ROOT / "lib/worlds").iterdir() if folder.is_dir())
FRONT_ENDS = [f"examples/{name}" for name in ("console", "led", "media", "runner", "sdl")]
# The registry calls this, which is the one way up.
BUILT_INS = "evoi_add_builtins"


def lines_of(*folders: str) -> Iterator[tuple[Path, str, str]]:
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*.[ch]")):
            for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                yield path.relative_to(ROOT), f"{path.relative_to(ROOT)}:{number}", line


def includes() -> Iterator[tuple[Path, str, Path]]:
    """Each include of one of the project's files: who includes, on which line, and what."""
    for path, place, line in lines_of("include", "lib", "bindings", "examples"):
        if included := re.match(r'\s*#\s*include\s*["<](.*?)[">]', line):
            bases = (path.parent, "lib", "include", "examples")
            targets = [(ROOT / base / included[1]).resolve() for base in bases]
            if found := [target for target in targets if target.is_file()]:
                yield path, place, found[0].relative_to(ROOT)


def may_use(user: Path, used: Path) -> bool:
    """Whether a file may use what is private to a file of lib/."""
    if user.parts[0] != "lib":
        return False
    if "worlds" in (user.parts[1], used.parts[1]):
        return user.parts[:3] == used.parts[:3]
    return user.parts[1] == used.parts[1] or HEIGHT[user.parts[1]] > HEIGHT[used.parts[1]]


def wrong_includes() -> Iterator[str]:
    graph: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
    for path, place, target in includes():
        graph.add(target, path)
        if target.parts[0] == "lib" and not may_use(path, target):
            yield f"{place} may not include {target}"
    try:
        graph.prepare()
    except graphlib.CycleError as circle:
        yield f"headers include each other in a circle: {' -> '.join(map(str, circle.args[1]))}"


def named_worlds() -> Iterator[str]:
    pattern = re.compile(rf"(?<![a-z])({'|'.join(WORLDS)})(?![a-z])", re.IGNORECASE)
    for _, place, line in lines_of(*(f"lib/{layer}" for layer in HEIGHT), *FRONT_ENDS):
        if named := pattern.search(line):
            yield f"{place} names the world {named[1]}"


def closed_to_variants() -> Iterator[str]:
    """A list or a rule that the headers use directly would leave a variant's out, in silence."""
    lists = "INPUTS|FIELDS|GENES|WEIGHTS|LAYERS|SENSES|ACTIONS|CAUSES|ENCOUNTERS|LEDGERS"
    for _, place, line in lines_of("include"):
        if used := re.search(rf"\b({lists})\(EVOI_|\b(rule|sense|act)\(c, ", line):
            joined = f"EVOI_{used[1]}" if used[1] else f"EVOI_CHOSEN({used[2]})"
            yield f"{place} must use {joined}"


def symbols(path: Path, *options: str) -> set[str]:
    command = ["nm", "--extern-only", "--just-symbols", *options, str(path)]
    return set(subprocess.check_output(command, text=True).split())


def objects(folder: str) -> Iterator[tuple[Path, Path]]:
    for entry in json.loads((BUILD / "compile_commands.json").read_bytes()):
        source, output = (BUILD / entry["file"]).resolve(), BUILD / entry["output"]
        if source.is_relative_to(ROOT / folder) and output.exists():
            yield source.relative_to(ROOT), output


def wrong_calls(exported: set[str]) -> Iterator[str]:
    """A public header would let a layer call upwards with no private include to show for it."""
    parts = list(objects("lib"))
    home = {name: source for source, output in parts for name in symbols(output, "--defined-only")}
    for source, output in parts:
        folder = source.parts[1]
        for name in sorted(symbols(output, "--undefined-only") & home.keys() - {BUILT_INS}):
            for_worlds = folder == "worlds" and (name in exported or home[name].parts[1] == folder)
            if not for_worlds and not may_use(source, home[name]):
                yield f"{source} may not use {name}, of {home[name]}"


def untested(exported: set[str]) -> list[str]:
    called: set[str] = set()
    for source, output in objects("tests"):
        if source.parts[1] not in ("bench", "fuzz"):
            called |= symbols(output, "--undefined-only")
    return [f"no test calls {name}" for name in sorted(exported - called)]


folders = {path.parts[1] for path, _, _ in lines_of("lib")}
if unplaced := folders - HEIGHT.keys() - {"worlds"}:
    sys.exit(f"structure: give lib/{min(unplaced)} a place among the LAYERS of {__file__}")
exported = symbols(BUILD / "lib/libevosim.so", "--dynamic", "--defined-only")
findings = [*wrong_includes(), *wrong_calls(exported), *named_worlds(), *closed_to_variants()]
if findings := [*findings, *untested(exported)]:
    sys.exit("\n".join(f"structure: {finding}" for finding in findings))
print(f"structure: the layers depend one way, and tests call all {len(exported)} functions")
