"""Who leaves an island, where for, and how they arrive."""

from collections.abc import Iterable, Sequence
from itertools import groupby, permutations
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from .._bridge import whole
from .._errors import InvalidError
from .._genome import Genome
from .._world import World
from .treatments import derive_seed
from .values import dumps, loads

Topology = Literal["ring", "all"] | Iterable[tuple[int, int]]
COLUMNS = {
    **dict.fromkeys(["step", "source", "destination", "id"], int),
    **dict.fromkeys(["group", "genome", "columns"], str),
}


class Migration(NamedTuple):
    interval: int
    migrants: int
    routes: list[tuple[int, int]]
    among: str | None
    group: str | None


def routes_of(topology: Topology, count: int) -> list[tuple[int, int]]:
    if not isinstance(topology, str):
        return [
            (whole("a route's source", a, 0, count - 1), whole("a route's end", b, 0, count - 1))
            for a, b in topology
        ]
    if topology == "ring":
        return [(island, (island + 1) % count) for island in range(count) if count > 1]
    if topology == "all":
        return list(permutations(range(count), 2))
    raise InvalidError(f'topology is {topology!r}; expected "ring", "all" or a list of routes')


def check_emigrants(world: World, migration: Migration) -> None:
    """Refuses, before a leg is spent on it, a plan by which this world could send nobody."""
    ids = _eligible(world, migration)[0]["id"]
    if (
        migration.migrants
        and len(ids)
        and not any(_genome(world, each) is not None for each in ids)
    ):
        among = f" among {migration.among!r}" if migration.among else ""
        raise InvalidError(f"migrants travel as genomes, and no agent{among} has one")


def choose_emigrants(world: World, island: int, migration: Migration) -> pd.DataFrame:
    """Picks them at random, without changing the world."""
    # A bit generator's raw stream is the part that NumPy promises never to change.
    random = np.random.PCG64(derive_seed(world.seed, "migration", world.time))

    def shuffled(count: int) -> Iterable[int]:
        return np.argsort(random.random_raw(count), kind="stable")

    agents, column = _eligible(world, migration)
    ids = agents["id"].to_numpy()
    ends = [end for start, end in migration.routes if start == island]
    # In turns and from a random start, so that a shortage favours no route.
    places = [ends[index] for index in shuffled(len(ends))] * min(migration.migrants, len(ids))
    rows = []
    for row in shuffled(len(ids)):
        if not places:
            break
        if (genome := _genome(world, int(ids[row]))) is not None:
            group = agents[column].iloc[row] if column else world.group(ids[row])
            who = ids[row], "" if group is None else str(group), genome.to_json()
            body = genome._body[1] if genome._body else {}
            rows.append((world.time, island, places.pop(), *who, dumps(body)))
    return pd.DataFrame(rows, columns=[*COLUMNS]).astype(COLUMNS)


def exchange(world: World, island: int, moves: pd.DataFrame) -> None:
    """Removes the island's emigrants, then adds its immigrants."""
    world.kill(moves.loc[moves["source"] == island, "id"].to_numpy())
    arriving = moves[moves["destination"] == island]
    genomes, bodies = map(Genome, arriving["genome"]), map(loads, arriving["columns"])
    migrants = zip(arriving["group"], genomes, bodies, strict=True)
    # A model that tells groups by their genomes takes one shape of genome at a time.
    for (group, *_), alike in groupby(migrants, lambda m: (m[0], m[1].kind, len(m[1]))):
        _, founders, columns = zip(*alike, strict=True)
        _settle(world, group or None, founders, columns)


def _settle(
    world: World, group: str | None, genomes: Sequence[Genome], bodies: Sequence[dict[str, Any]]
) -> None:
    host = world.model._host
    if host and not host.has_own_spawn:
        for genome, body in zip(genomes, bodies, strict=True):
            genome._body = world.model.name, body  # Its group is among these.
        world.spawn(genomes)
    else:
        names = [name for name in bodies[0] if name not in ("founders", "group")]
        world.spawn(genomes, group=group, **{name: [b[name] for b in bodies] for name in names})


def _eligible(world: World, migration: Migration) -> tuple[pd.DataFrame, str | None]:
    """Those who may leave, and the column that names their groups if the model does not."""
    agents, named = _with_names(world)
    if migration.group and migration.group not in agents:
        raise InvalidError(f"group is {migration.group!r}; expected one of {list(agents)}")
    try:
        agents = agents.query(migration.among) if migration.among else agents
    except (NameError, SyntaxError, TypeError, ValueError, KeyError) as error:
        raise InvalidError(f"among is {migration.among!r}: {error}") from error
    return agents, migration.group or named


def _with_names(world: World) -> tuple[pd.DataFrame, str | None]:
    """The agents, with names in a column such as `caste` that numbers the rows of `castes`."""
    agents = world.agents
    for table in world.model.tables:
        for column in (table, table.removesuffix("s")):
            is_number = column in agents and agents[column].dtype.kind == "i"
            if is_number and "name" in world.columns(table=table):
                agents[column] = world.column("name", table=table)[agents[column]]
                return agents, column
    return agents, None


def _genome(world: World, agent: int) -> Genome | None:
    try:
        return world.genome(agent)
    except InvalidError:  # It has none, as in a scripted race.
        return None
