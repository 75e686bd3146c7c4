"""What each built-in world declares. Defaults and ranges belong to its rules, and may change with
their version."""

import evosim
from evosim._bridge import names
from evosim._native import ffi, lib
from evosim._tables import declared_columns


def columns(world, table):
    with world._handle as handle:
        return declared_columns(handle, table)


def holds_genomes(column):
    return column.type == lib.EVO_GENOME


def has_values(column):
    """Whether a snapshot holds it as numbers or text."""
    return not column.flags & lib.EVO_DERIVED and not holds_genomes(column)


def _param(name, param):
    yield f"{name} is {param.type}"
    yield from (f"{name} may be {choice}" for choice in param.choices)


def _command(name, command):
    needed = sorted(key for key, argument in command.arguments.items() if argument.required)
    yield f"{name} needs only ({', '.join(needed)})"
    for key, argument in command.arguments.items():
        yield from _param(f"{name} {key}", argument)


def _world(model):
    for key, param in model.params.items():
        yield from _param(f"parameter {key}", param)
        if param.live:
            yield f"parameter {key} is live"
    yield from (f"preset {key}" for key in model.presets)
    yield from (f"importer {key}" for key in model.importers)
    yield from (f"statistic {key}" for key in model.statistics)
    for kind, commands in (("command", model.commands), ("report", model.reports)):
        for key, command in commands.items():
            yield from _command(f"{kind} {key}", command)
    world = evosim.World(model, seed=1)
    for table in model.tables:
        for key, column in columns(world, table).items():
            name = f"column {table}.{key}"
            yield f"{name} is {ffi.string(ffi.cast('evo_type', column.type))}"
            for value, label in enumerate(names(column.labels)):
                yield f"{name} calls {value} {label}"


def facts():
    for name, model in evosim.models().items():
        yield from (f"{name} {fact}" for fact in _world(model))
