"""Islands: worlds on separate workers that exchange migrants.

Time is cut into legs. A job takes one island through one leg, from snapshot to snapshot, so a
worker holds nothing that its death could lose.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import pandas as pd

from .._bridge import PathLike, seed_number, whole
from .._config import Source
from .._errors import InvalidError
from .._progress import progress_bar
from .._world import World
from .errors import RunFailure, SweepError
from .execute import Failure, Job, Where, Workers
from .fingerprint import plain
from .migration import COLUMNS, Migration, Topology, choose_emigrants, exchange, routes_of
from .origin import Origin, describe_run
from .store import SNAPSHOT, Result, Store
from .treatments import check_varied, derive_seed


@dataclass(frozen=True, eq=False)
class Archipelago:
    """What `islands` returns.

    Attributes:
        stats: `island`, `seed`, the statistics, and whether that island ended `extinct`.
        migrations: For each migrant: `step`, `source`, `destination`, its `id` on the source, its
            `group`, and its `genome` as the JSON that `Genome` takes.
        seed: The seed from which the islands' own were derived.
    """

    stats: pd.DataFrame
    migrations: pd.DataFrame
    seed: int
    _plan: "_Plan" = field(repr=False)
    _snapshots: list[bytes] = field(repr=False)

    @cached_property
    def worlds(self) -> list[World]:
        """Each island as it ended."""
        return [self._plan.restore(*each) for each in enumerate(self._snapshots)]

    def __repr__(self) -> str:
        size = f"{len(self._snapshots)} islands of {self._plan.origin.model.name}"
        return f"<Archipelago: {size}, {len(self.migrations):,} migrants>"


@dataclass(frozen=True)
class _Plan:
    origin: Origin
    params: list[dict[str, Any]]
    seed: int
    every: int
    migration: Migration

    def seed_of(self, island: int) -> int:
        return derive_seed(self.seed, "island", island)

    def restore(self, island: int, snapshot: bytes) -> World:
        return self.origin.restore(snapshot, self.params[island])

    def advance(self, island: int, steps: int, start: bytes | None, moves: pd.DataFrame) -> Result:
        """One leg. Migrants move at its start, so that none is at sea when the last one ends."""
        seed = self.seed_of(island)
        if start is None:
            world = self.origin.create(seed, self.params[island])
        else:
            world = self.restore(island, start)
            exchange(world, island, moves)
        began = world.time
        stats = world.run(steps, every=self.every, progress=False)
        if start is not None:  # The leg before has that step's row, from before anyone moved.
            stats = stats[stats["step"] > began]
        tables = {"stats": stats, "emigrants": choose_emigrants(world, island, self.migration)}
        record = describe_run(world, seed, world.params) | {"island": island}
        return Result.of(record, tables, world.to_bytes())


class _Voyage:
    """The legs that all islands have finished, and where they stand after them."""

    def __init__(self, plan: _Plan, store: Store | None) -> None:
        self._plan, self._store = plan, store
        self._islands = range(len(plan.params))
        self._legs: list[list[dict[str, pd.DataFrame]]] = []
        self._snapshots: list[bytes] = []
        self._extinct: list[bool] = []
        self.done = 0

    def resume(self, ends: Sequence[int]) -> None:
        """Goes to the last of `ends` at which the store has every island."""
        if store := self._store:
            kept = (e for e in ends if all(store.has(_name(i, e), True) for i in self._islands))
            self.done = max(kept, default=0)
            for end in (end for end in ends if end <= self.done):
                found = [store.read(_name(island, end)) for island in self._islands]
                self._legs.append([tables for _, tables in found])
                self._extinct = [record["extinct"] for record, _ in found]
            if self.done:
                self._snapshots = [store.snapshot(_name(i, self.done)) for i in self._islands]

    def sail(self, end: int, pool: Workers) -> None:
        moves, jobs = self._moves(self._legs[-1:]), {}
        for island in self._islands:
            start = self._snapshots[island] if self._snapshots else None
            own = moves[(moves["source"] == island) | (moves["destination"] == island)]
            jobs[island] = Job(partial(self._plan.advance, island, end - self.done, start, own))
        results, failures = {}, []
        for island, outcome in sorted(pool.run(jobs), key=lambda pair: pair[0]):
            if isinstance(outcome, Failure):
                which = {"island": island, **plain(self._plan.params[island])}
                which |= {"seed": self._plan.seed_of(island), "from_step": self.done}
                failures.append(RunFailure(which, *outcome))
            else:
                results[island] = outcome
        if failures:
            raise SweepError(failures, len(jobs), self.result() if self._legs else None)
        self._keep(end, results)
        self._legs.append([result.frames() for result in results.values()])
        self._snapshots = [result.snapshot or b"" for result in results.values()]
        self._extinct = [result.record["extinct"] for result in results.values()]
        self.done = end

    def result(self) -> Archipelago:
        tables = []
        for island in self._islands:
            table = pd.concat([leg[island]["stats"] for leg in self._legs], ignore_index=True)
            table.insert(0, "island", island)
            table.insert(1, "seed", self._plan.seed_of(island))
            tables.append(table.assign(extinct=self._extinct[island]))
        stats, moves = pd.concat(tables, ignore_index=True), self._moves(self._legs[:-1])
        return Archipelago(stats, moves, self._plan.seed, self._plan, self._snapshots)

    def _moves(self, legs: list[list[dict[str, pd.DataFrame]]]) -> pd.DataFrame:
        tables = [tables["emigrants"] for leg in legs for tables in leg]
        moves = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*COLUMNS])
        return moves.astype(COLUMNS)

    def _keep(self, end: int, results: Mapping[int, Result]) -> None:
        if store := self._store:
            for island, result in results.items():
                store.write(_name(island, end), result)
            # After a short last leg, a longer run has to start again from the one before.
            if end - self.done == self._plan.migration.interval:
                for island in self._islands:
                    (store.path(_name(island, self.done)) / SNAPSHOT).unlink(missing_ok=True)


def _name(island: int, end: int) -> str:
    return f"island{island}-{end}"


def islands(
    source: Source | World,
    islands: int | Sequence[Mapping[str, Any]],
    *,
    steps: int,
    migrate_every: int,
    migrants: int = 1,
    topology: Topology = "ring",
    among: str | None = None,
    group: str | None = None,
    every: int = 1,
    seed: int | None = None,
    executor: Where = None,
    workers: int | None = None,
    out: PathLike | None = None,
    progress: bool | None = None,
    **params: Any,
) -> Archipelago:
    """Runs worlds side by side, and moves agents between them. They arrive as founders.

    Args:
        source: As for `sweep`.
        islands: How many there are, or each one's own parameters.
        steps, every: As for `World.run`.
        migrate_every: The steps between migrations.
        migrants: How many random agents take each route each time, as far as there are enough.
        topology: "ring" leads from each island to the next, and "all" to every other. Or a list
            of routes `(source, destination)`.
        among: A `DataFrame.query` on the agents that says who may leave. By default all that have
            a genome.
        group: The agents' column that names the group which a migrant joins. By default a column
            such as `species` or `race`, if the model has a table of their names.
        seed, executor, workers, progress: As for `sweep`. None of the last three changes results.
        out: A folder with a checkpoint at each migration. A rerun goes on from the latest, also
            with more `steps`.
        params: Parameters that all islands share.

    Raises:
        SweepError: An island failed. It holds the archipelago as of the last migration.
    """
    each = [{}] * whole("islands", islands, 1) if not isinstance(islands, Sequence) else islands
    if not each or not all(isinstance(own, Mapping) for own in each):
        raise InvalidError(f"islands must be a number or a list of dicts, not {islands!r}")
    origin = Origin(source, params)
    for own in each:
        for name in own:
            check_varied(name)
        origin.check(own)
    steps, interval = whole("steps", steps, 1), whole("migrate_every", migrate_every, 1)
    routes = routes_of(topology, len(each))
    migration = Migration(interval, whole("migrants", migrants), routes, among, group)
    store = None if out is None else Store(out)
    seed = store.seed(seed) if store else seed_number(seed)
    plan = _Plan(origin, [dict(own) for own in each], seed, whole("every", every, 1), migration)

    ends = [*range(interval, steps, interval), steps]
    voyage = _Voyage(plan, store)
    with Workers(executor, workers, origin.runs_python(each)) as pool:
        if store:
            settings = origin.settings(each) | {"islands": plain(each), "every": plan.every}
            settings |= migration._asdict()
            store.resume("islands", seed, settings)
            store.write_manifest("islands", seed, settings)
        voyage.resume(ends)
        with progress_bar(steps, "step", progress) as update:
            for end in ends:
                if end > voyage.done:
                    voyage.sail(end, pool)
                    update(end)
    return voyage.result()
