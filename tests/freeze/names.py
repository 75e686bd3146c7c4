"""The names that the manual shows, its generated references included.

A name is a tuple: its kind, then what it belongs to, then the name itself. The programs must be on
the PATH.
"""

import dis
import inspect
import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import evosim
import evosim.notebook
import evosim.plot

Name = tuple[str, ...]

# Only the package makes these, so the manual shows what they hold and not how they are made.
HANDED_OUT = {"Archipelago", "Candidates", "Canvas", "Command", "Description", "Observer"}
HANDED_OUT |= {"RaceBatch", "Recorder", "RunFailure", "SweepError", "Viewer"}


def _c_names() -> Iterator[Name]:
    for header in Path(evosim.get_include(), "evosim").rglob("*.h"):
        if header.parent.name == "evosim":  # The others are parts of rules.h.
            yield "header", header.name
        code = re.sub(r"//.*", "", header.read_text("utf-8"))
        for name in set(re.findall(r"\b(?:evo|EVO)_\w+", code)) - {"EVO_API", "EVO_PRINTF"}:
            yield "c", name
        for struct, body in re.findall(r"struct (evo_\w+) \{([^}]*)\}", code):
            without_arguments = re.sub(r"\)\s*\([^;]*\)", "", body)
            for field in re.findall(r"(\w+)(?:\[[^]]*\])*[;,]", without_arguments):
                yield "c", struct, field


def _is_ours(thing: object) -> bool:
    return getattr(thing, "__module__", "").partition(".")[0] == "evosim"


def _arguments(owner: Name, function: Callable[..., Any]) -> Iterator[Name]:
    for name, each in inspect.signature(function).parameters.items():
        is_keyword = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        if is_keyword and name != "self" and not name.startswith("_"):
            yield *owner, name


def _attributes(kind: type) -> Iterator[str]:
    yield from (*vars(kind), *inspect.get_annotations(kind))
    if kind.__name__ not in HANDED_OUT:
        return
    for method in filter(inspect.isfunction, vars(kind).values()):
        for before, step in pairwise(dis.get_instructions(method)):
            if step.opname == "STORE_ATTR" and before.argval == "self":
                yield step.argval


def _python_names(name: Name, thing: Any) -> Iterator[Name]:
    yield name
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        yield from _arguments(name, thing)
    elif inspect.isclass(thing):
        if _is_ours(thing.__init__) and name[-1] not in HANDED_OUT:
            yield from _arguments(("keyword", *name[1:]), thing)
        for key in {key for base in filter(_is_ours, thing.__mro__) for key in _attributes(base)}:
            if not key.startswith("_"):
                yield from _python_names((*name, key), getattr(thing, key, None))


def _printed(*words: str) -> str:
    return subprocess.check_output(words, text=True)


def _command_names() -> Iterator[Name]:
    for program in ("evosim", "evosim-led", "evosim-sdl"):
        usage = _printed(program, "--help")
        for flag in re.findall(r"(?m)^  (--[a-z-]+)", usage):
            yield "flag", program, flag
        for verb in re.findall(r"(?m)^(?:usage:)? +evosim (\w+)", usage):
            yield "verb", program, verb
    with tempfile.TemporaryDirectory() as folder:
        files = {flag: Path(folder, f"{flag}.csv") for flag in ("--life-histories", "--phylogeny")}
        events = Path(folder, "events.jsonl")
        _printed(
            *("evosim", "run", "critters", "--seed=1", "--steps=50", f"--events={events}"),
            "--event-types=milestone,birth,death,encounter",
            *(f"{flag}={path}" for flag, path in files.items()),
        )
        world_columns = set(evosim.World("critters").agents)
        for flag, path in files.items():
            header = path.read_text("utf-8").partition("\n")[0].split(",")
            yield from (("column", flag, name) for name in set(header) - world_columns)
        for event in map(json.loads, events.read_text("utf-8").splitlines()):
            yield from (("event", event["type"], key) for key in event)


def _settings(owner: Name, params: dict[str, evosim.Param[Any]]) -> Iterator[Name]:
    for key, param in params.items():
        yield *owner, key
        yield from ((*owner, key, choice) for choice in param.choices)


def _world_names(name: str) -> Iterator[Name]:
    world = evosim.World(name, seed=1)
    model = world.model
    yield "world", name
    yield from _settings(("parameter", name), model.params)
    yield from (("preset", name, key) for key in model.presets)
    yield from (("statistic", name, key) for key in model.statistics)
    for kind, commands in (("command", model.commands), ("report", model.reports)):
        for key, command in commands.items():
            yield kind, name, key
            yield from _settings((kind, name, key), command.arguments)
    for table in model.tables:
        if shown := list(world.table(table).columns):
            yield "table", name, table
            yield from (("table", name, table, column) for column in shown)


def present() -> set[Name]:
    names = {*_c_names(), *_command_names()}
    for module in (evosim, evosim.notebook, evosim.plot):
        for key in module.__all__:
            name = "python", *module.__name__.split(".")[1:], key
            names.update(_python_names(name, getattr(module, key)))
    for world in evosim.models():
        names.update(_world_names(world))
    return names


def as_text(names: Iterable[Name]) -> str:
    """A line for each owner, as in "preset critters: classic large"."""
    ordered = sorted(names, key=lambda name: (name[:-1], name[-1]))
    groups = groupby(ordered, key=lambda name: " ".join(name[:-1]))
    return "".join(f"{owner}: {' '.join(name[-1] for name in each)}\n" for owner, each in groups)


def from_text(text: str) -> set[Name]:
    lines = (line.split(": ") for line in text.splitlines())
    return {(*owner.split(), name) for owner, names in lines for name in names.split()}


def _upgrade_steps(changelog: str) -> Iterator[str]:
    """Each item of a list under a heading "Upgrading"."""
    for _, section in re.findall(r"(?ms)^(#+) Upgrading\n(.*?)(?=^(?!\1#)#+ |\Z)", changelog):
        yield from re.split(r"(?m)^- ", section)[1:]


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


def _excuses(step: str, name: Name) -> bool:
    quoted = " ".join(re.findall(r"`([^`]+)`", step))
    return _has_word(quoted, name[-1]) and all(_has_word(step, owner) for owner in name[1:-1][-1:])


def broken(promised: set[Name], present: set[Name], changelog: str) -> set[Name]:
    """The names that went with no upgrade step. What a name owns goes with it."""
    gone, steps = promised - present, list(_upgrade_steps(changelog))
    owners = {name[1:] for name in gone} - {name[1:] for name in present}
    return {
        name
        for name in gone
        if not any(name[1:end] in owners for end in range(2, len(name)))
        and not any(_excuses(step, name) for step in steps)
    }
