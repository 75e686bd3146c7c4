"""The columns with which new agents of a Python model arrive.

The engine passes a model only a count, genomes and the text of a group, and those are what a replay
records. So the columns travel in that text, as JSON.
"""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._bridge import Array
from ._declarations import Column
from ._errors import InvalidError
from ._genome import Genome
from ._layout import Layout
from ._params import Param

if TYPE_CHECKING:
    from ._world import World

#: For each column, its value in each new agent, or None where that is still open.
_Values = dict[Column, list[Any]]

_MOST = 10_000_000


def describe(
    world: "World",
    count: int,
    genomes: Sequence[Genome] | None,
    group: str | None,
    columns: Mapping[str, Any],
) -> str | None:
    """The text that `evo_world_spawn` takes in place of the group."""
    host = world.model._host
    if host is None:
        if columns:
            raise InvalidError(f"only a model in Python can spawn with {', '.join(columns)} given")
        return group
    if host.has_own_spawn and genomes is None and not columns:
        return group
    if count > _MOST:
        raise InvalidError(f"cannot spawn {count} agents at once; the limit is {_MOST}")
    layout, name = host.layout, world.model.name
    if group is not None and layout.group and not host.has_own_spawn:
        if layout.group.name in columns:
            raise InvalidError(f"give either group or {layout.group.name}, not both")
        columns, group = {**columns, layout.group.name: group}, None
    values = _given(world, layout, count, columns, genomes is not None)

    bodies = [
        each._body[1] if each._body and each._body[0] == name else {} for each in genomes or ()
    ]
    bodies = bodies or [{}] * count
    if not host.has_own_spawn:
        for column in layout.columns_of(None):
            if column not in values and not (column.heritable and genomes is not None):
                values[column] = [body.get(column.name) for body in bodies]
        _take_from_founders(world, layout, values, count)
    elif group is None and layout.group and layout.group not in values:
        groups: list[Any] = [body.get(layout.group.name) for body in bodies]
        if groups and None not in groups:
            values[layout.group] = groups
            group = layout.group.labels[groups[0]] if len(set(groups)) == 1 else None

    # Values are checked here, where a refusal leaves the world as it was.
    lists = {}
    for column, each in values.items() if count else ():
        rows = column._for_rows(each, _shape(world, column, count))
        column._verify(rows)
        lists[column.name] = rows.tolist()
    return json.dumps({"columns": lists, "group": group}) if lists else group


def read(text: str | None) -> tuple[str | None, dict[str, Any]]:
    """The group and the columns that `describe` wrote."""
    if text is None or not text.startswith('{"columns": '):
        return text, {}
    both = json.loads(text)
    return both["group"], both["columns"]


def _shape(world: "World", column: Column, count: int) -> tuple[int, ...]:
    """As `World.column` has it, where a length of 1 makes no second dimension."""
    length = world.params[column.length.name] if isinstance(column.length, Param) else column.length
    return (count,) if length is None or length == 1 else (count, length)


def _given(
    world: "World", layout: Layout, count: int, columns: Mapping[str, Any], has_genomes: bool
) -> _Values:
    declared = {column.name: column for column in layout.columns_of(None)}
    values = {}
    for name, given in columns.items():
        if (column := declared.get(name)) is None:
            raise InvalidError(
                f"the agents have no column {name!r}; expected {', '.join(declared)}"
            )
        if column.heritable and has_genomes:
            raise InvalidError(f"{name} is heritable, so the genomes already give it")
        values[column] = column._for_rows(given, _shape(world, column, count)).tolist()
    return values


def _take_from_founders(world: "World", layout: Layout, values: _Values, count: int) -> None:
    """Fills each new agent's open values from one random founder, of its group if there are any."""
    if not any(None in each for each in values.values()):
        return
    # A bit generator's raw stream is the part that NumPy promises never to change.
    seed, *draws = np.random.PCG64(int(world.hash, 16)).random_raw(count + 1).tolist()
    fresh = world._start_afresh(seed)
    founders: dict[Column, Array] = {each: np.asarray(fresh.column(each.name)) for each in values}
    everyone, alike = np.arange(fresh.population), {}
    own_groups = values.get(layout.group) if layout.group else None
    if layout.group and own_groups:
        groups = founders[layout.group]
        alike = {int(each): everyone[groups == each] for each in np.unique(groups)}
    for index, draw in enumerate(draws):
        rows = alike.get(own_groups[index], everyone) if own_groups else everyone
        for column, each in values.items():
            if each[index] is None and len(rows):
                each[index] = founders[column][rows[draw % len(rows)]].tolist()
            elif each[index] is None:
                each[index] = column._for_rows(column.initial, _shape(world, column, 1))[0].tolist()
