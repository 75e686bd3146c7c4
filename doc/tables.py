"""The generated parts of the manual, which cog writes into its pages: `./dev tables`."""

import re
import subprocess
import textwrap
from functools import cache
from pathlib import Path

import cog

import evosim

HEADERS = Path(__file__).parents[1] / "include" / "evosim"

# A longer list of arguments or choices is left to `evosim params`.
MOST_LISTED = 8


def _table(headings, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [headings, *rows]]
    lines = [f"| {line} |" for line in lines]
    cog.outl("\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:], ""]))


def _paragraph(text):
    cog.outl(f"{textwrap.fill(text, 100)}\n")


def _code(names):
    return ", ".join(f"`{name}`" for name in names)


def _few(names):
    names = list(names)
    more = len(names) - MOST_LISTED
    return _code(names[:MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _value(value):
    match value:
        case None:
            return "unset"
        case bool():
            return f"`{str(value).lower()}`"
        case int() | float():
            return re.sub(r"e\+0*", "e", f"{value:.10g}" if value % 1e5 else f"{value:g}")
        case str():
            return f"`{value}`" if value else "none"
    return _code(value)


def _range(param):
    if param.choices:
        return _few(param.choices)
    if param.type in ("integer", "real"):
        return f"{_value(param.min)} to {_value(param.max)}"
    return param.type


@cache
def _world(name):
    return evosim.World(name, seed=1)


def _shared(names):
    """What `names(world)` gives for every built-in world, such as the engine's own columns."""
    return set.intersection(*(set(names(_world(each))) for each in evosim.models()))


def params(world, without=()):
    """Leaves out `selection`, which every world has, and the names that start with `without`."""
    _table(
        ["parameter", "default", "range", "meaning"],
        [
            [
                f"`{name}`" + ("" if each.live else " †"),
                _value(each.default),
                _range(each),
                each.help,
            ]
            for name, each in _world(world).model.params.items()
            if name != "selection" and not name.startswith(without)
        ],
    )
    _paragraph("† Fixed once the run has begun. Every world also has [`selection`](callbacks.md).")
    _table(
        ["preset", "what it sets"], [[f"`{n}`", h] for n, h in _world(world).model.presets.items()]
    )


def traits(world):
    """The columns that have a parameter start_NAME. A switch has a share, but no spread."""
    made = _world(world)
    rows = []
    for name, meaning in made.columns().items():
        if start := made.model.params.get(f"start_{name}"):
            is_switch = f"{name}_mean" in made.stats and f"{name}_sd" not in made.stats
            rows.append([f"`{name}`", "switch" if is_switch else _range(start), meaning])
    _table(["trait", "range", "meaning"], rows)


def commands(world):
    model = _world(world).model
    for heading, found in [("command", model.commands), ("report", model.reports)]:
        rows = [[f"`{name}`", _few(each.arguments), each.help] for name, each in found.items()]
        meaning = "what it does" if heading == "command" else "content"
        if rows:
            _table([heading, "arguments", meaning], rows)
    _paragraph(f"`evosim params {world}` explains each argument.")


def columns(world):
    made = _world(world)
    engine = _shared(lambda each: each.agents) - {"x", "y"}
    rows = []
    for index, (table, meaning) in enumerate(made.model.tables.items()):
        shown = [name for name in made.table(table) if name not in (["id"] if index else engine)]
        if shown:
            rows.append([f"`{table}`", meaning, _code(shown)])
    _table(["table", "holds", "columns"], rows)
    _paragraph(
        "The first table also has [the engine's columns](lineage.md). In Python, "
        "`world.columns(table=name)` says what each column means."
    )
    _statistics([name for name in made.stats if name not in _shared(lambda each: each.stats)])


def _statistics(names):
    spread = [name.removesuffix("_sd") for name in names if name.endswith("_sd")]
    rest = [name for name in names if re.sub("_(mean|sd)$", "", name) not in spread]
    also = f"; and the `_mean` and `_sd` of {_code(spread)}" if spread else ""
    _paragraph(f"[The usual statistics](command.md#statistics) are joined by {_code(rest)}{also}.")


def _options(program):
    """Yields (heading, flag, value, help) for each option that `program --help` lists."""
    heading = None
    for line in subprocess.check_output([program, "--help"], text=True).splitlines():
        if found := re.fullmatch(r"  (--\S+) (\S*) +(.+)", line):
            yield heading, *found.groups()
            heading = None
        elif line.endswith(":"):
            heading = line[:-1]


def options(program):
    rows = []
    for heading, flag, value, meaning in _options(program):
        if heading:
            rows.append([f"**{heading}**", ""])
        usage = f"{flag} {value}".strip()
        rows.append([f"`{usage}`", re.sub(r"--[a-z-]+", r"`\g<0>`", meaning)])
    _table(["option", "meaning"], rows)


def man_options(program):
    for heading, flag, value, meaning in _options(program):
        if heading:
            cog.outl(f'.SS "{heading}"')
        term = f'.BI "{flag} " {value}' if value else f".B {flag}"
        cog.outl(f".TP\n{term}\n{meaning}".replace("-", r"\-").replace("'", r"\(aq"))


def headers():
    """A section for each public header, which Breathe fills from its comments."""
    for header in sorted(HEADERS.glob("*.h")):
        _paragraph(f"## {header.name}")
        _paragraph(f"[`#include <evosim/{header.name}>`](../include/evosim/{header.name})")
        cog.outl(f"```{{doxygenfile}} {header.name}\n```\n")
    for name in ("chance.h", "body.h", "senses.h", "verbs.h", "variant.h"):
        _paragraph(f"## rules/{name}")
        cog.outl(f"```{{doxygenfile}} {name}\n```\n")
