"""The flags of both commands, and the keys and columns in what `evosim` writes."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

# The world, and not the command, names what is in these.
WORLD_KEYS = "stats", "params", "rows"


def _run(*words, check=True):
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, check=check)


def _flags(usage):
    return re.findall(r"^  (--[a-z-]+)( [A-Z]\S*)?", usage, re.MULTILINE)


def _evosim_flags(evosim):
    usage = _run(evosim, "--help").stdout
    for verb, source in re.findall(r"^(?:usage:)? +evosim (\w+)( [A-Z]+)?", usage, re.MULTILINE):
        for flag, value in _flags(usage):
            words = ["/no/such/file"] * bool(source) + [flag] + ["1"] * bool(value)
            if f"does not take {flag}" not in _run(evosim, verb, *words, check=False).stderr:
                yield f"evosim {verb} {flag}{' VALUE' if value else ''}"


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            if key not in WORLD_KEYS:
                yield from _keys(item, f"{path}.{key}")


def _outputs(evosim, folder):
    def printed(name, *words):
        value = json.loads(_run(evosim, *words, "--json").stdout)
        return (f"evosim {name} --json has {key}" for key in _keys(value))

    files = {name: folder / f"{name}.csv" for name in ("agents", "life-histories", "phylogeny")}
    snapshot, events = folder / "world.evo", folder / "events.jsonl"
    yield from printed("list", "list")
    for world in json.loads(_run(evosim, "list", "--json").stdout):
        yield from printed("params", "params", world["name"])
    yield from printed(
        "run",
        *("run", "critters", "--seed=1", "--steps=50", f"--save={snapshot}", f"--events={events}"),
        "--event-types=milestone,birth,death,encounter",
        *(f"--{name}={path}" for name, path in files.items()),
    )
    tables = {name: path.read_text("utf-8").splitlines() for name, path in files.items()}
    agent = tables["agents"][1].partition(",")[0]
    yield from printed("inspect", "inspect", snapshot)
    yield from printed("inspect --agent", "inspect", snapshot, "--agent", agent)
    for name, lines in tables.items():
        yield from (f"evosim run --{name} has {column}" for column in lines[0].split(","))
    for event in map(json.loads, events.read_text("utf-8").splitlines()):
        yield from (f"evosim run --events has {event['type']}{key}" for key in _keys(event))


def facts(build):
    evosim, window = build / "examples/console/evosim", build / "examples/sdl/evosim-sdl"
    yield from _evosim_flags(evosim)
    for flag, value in _flags(_run(window, "--help").stdout):
        yield f"evosim-sdl {flag}{' VALUE' if value else ''}"
    with tempfile.TemporaryDirectory() as folder:
        yield from _outputs(evosim, Path(folder))
