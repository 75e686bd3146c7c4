"""Who leaves an island, where for, and how they arrive."""

from collections.abc import Iterable
from itertools import groupby, permutations
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from .._bridge import whole
from .._errors import InvalidError
from .._genome import Genome
from .._world import World
from .treatments import derive_seed

Topology = Literal["ring", "all"] | Iterable[tuple[int, int]]
COLUMNS = {"step": int, "source": int, "destination": int, "id": int, "group": str, "genome": str}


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


def choose_emigrants(world: World, island: int, migration: Migration) -> pd.DataFrame:
    """Picks them at random, without changing the world."""
    # A bit generator's raw stream is the part that NumPy promises never to change.
    random = np.random.PCG64(derive_seed(world.seed, "migration", world.time))

    def shuffled(count: int) -> Iterable[int]:
        return np.argsort(random.random_raw(count), kind="stable")

    agents, named = _with_names(world)
    agents = agents.query(migration.among) if migration.among else agents
    column = migration.group or named
    ids = agents["id"].to_numpy()
    groups = agents[column].to_numpy() if column else None
    ends = [end for start, end in migration.routes if start == island]
    # In turns and from a random start, so that a shortage favours no route.
    places = [ends[index] for index in shuffled(len(ends))] * min(migration.migrants, len(ids))
    rows = []
    for row in shuffled(len(ids)):
        if not places:
            break
        if (genome := _genome(world, int(ids[row]))) is not None:
            group = "" if groups is None else str(groups[row])
            rows.append((world.time, island, places.pop(), ids[row], group, genome.to_json()))
    return pd.DataFrame(rows, columns=[*COLUMNS]).astype(COLUMNS)


def exchange(world: World, island: int, moves: pd.DataFrame) -> None:
    """Removes the island's emigrants, then adds its immigrants."""
    world.kill(moves.loc[moves["source"] == island, "id"].to_numpy())
    arriving = moves[moves["destination"] == island]
    migrants = zip(arriving["group"], map(Genome, arriving["genome"]), strict=True)
    # A model that tells groups by their genomes takes one shape of genome at a time.
    for (group, *_), alike in groupby(migrants, lambda m: (m[0], m[1].kind, len(m[1]))):
        world.spawn([genome for _, genome in alike], group=group or None)


def _with_names(world: World) -> tuple[pd.DataFrame, str | None]:
    """The agents, with names in a column such as `race` that counts rows of a table `races`.

    A genome alone does not tell two species apart if their chromosomes are equally long.
    """
    agents = world.agents
    for table in world.model.tables:
        for column in (table, table.removesuffix("s")):
            if column in agents and "name" in world.columns(table=table):
                return agents, column
    return agents, None


def _genome(world: World, agent: int) -> Genome | None:
    try:
        return world.genome(agent)
    except InvalidError:  # It has none, as in a scripted race.
        return None
