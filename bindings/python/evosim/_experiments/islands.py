"""Islands: worlds on separate workers that exchange migrants.

Time is cut into legs. A job takes one island through one leg, from snapshot to snapshot, so a
worker holds nothing that its death could lose.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from .._bridge import PathLike, seed_number, whole
from .._config import Source
from .._errors import InvalidError
from .._partial import keeping
from .._progress import progress_bar
from .._world import World
from .errors import RunFailure, SweepError
from .execute import Failure, Where, Workers
from .inputs import files_read
from .migration import (
    COLUMNS,
    Migration,
    Topology,
    check_emigrants,
    choose_emigrants,
    exchange,
    routes_of,
)
from .origin import Origin, describe_run
from .parcel import Parcel
from .store import SNAPSHOT, Result, Store
from .treatments import check_varied, derive_seed, label_of, settled
from .values import plain_each


@dataclass(frozen=True, eq=False)
class Archipelago:
    """What `islands` returns.

    Attributes:
        stats: `island`, `seed`, the statistics, and whether that island ended `extinct`.
        migrations: For each migrant: `step`, `source`, `destination`, its `id` on the source, its
            `group`, its `genome` as the JSON that `Genome` takes, and a Python model's other
            `columns` as JSON.
        seed: The seed from which the islands' own were derived.
    """

    stats: pd.DataFrame
    migrations: pd.DataFrame
    seed: int
    _plan: "_Plan" = field(repr=False)
    _snapshots: list[bytes | None] = field(repr=False)

    @cached_property
    def worlds(self) -> list[World]:
        """Each island as it ended."""
        return [self._plan.restore(*each) for each in enumerate(self._snapshots)]

    def __len__(self) -> int:
        return len(self._snapshots)

    def __repr__(self) -> str:
        size = f"{len(self)} islands of {self._plan.origin.model.name}"
        return f"<Archipelago: {size}, {len(self.migrations):,} migrants>"


@dataclass(frozen=True)
class _Plan:
    origin: Origin
    params: list[dict[str, Any]]
    seed: int
    every: int
    migration: Migration
    is_stored: bool

    def seed_of(self, island: int) -> int:
        return derive_seed(self.seed, "island", island)

    def restore(self, island: int, snapshot: bytes | None) -> World:
        if snapshot is None:
            return self.origin.create(self.seed_of(island), self.params[island])
        return self.origin.restore(snapshot, self.params[island])

    def advance(self, island: int, steps: int, start: bytes | None, moves: pd.DataFrame) -> Result:
        """One leg. Migrants move at its start, so that none is at sea when the last one ends."""
        with files_read(self.is_stored) as files:
            world = self.restore(island, start)
            began = world.time
            if start is not None:
                exchange(world, island, moves)
            # Islands keep in step, so a model's own ending is not heeded.
            stats = pd.DataFrame(world._sample(steps, self.every, progress=False))
        stats = stats[stats["step"] % self.every == 0]  # Where a leg ends must not show.
        if start is not None:  # The leg before has that step's row, from before anyone moved.
            stats = stats[stats["step"] > began]
        tables = {"stats": stats, "emigrants": choose_emigrants(world, island, self.migration)}
        record = describe_run(world, self.seed_of(island), world.params)
        return Result.of(record | {"island": island, "files": files}, tables, world.to_bytes())


@dataclass
class _Island:
    """The legs that it has finished, and where it stands after them."""

    legs: list[dict[str, pd.DataFrame]] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)
    snapshot: bytes | None = None


class _Voyage:
    """All islands have finished `done` steps. After a failure, some are one leg further."""

    def __init__(self, plan: _Plan, store: Store | None) -> None:
        self._plan, self._parcel, self._store = plan, Parcel(plan), store
        self._islands = [_Island() for _ in plan.params]
        self._legs = 0
        self.done = 0

    def resume(self, ends: Sequence[int]) -> None:
        """Goes to the last of `ends` at which the store has every island."""
        if not (store := self._store):
            return
        numbers = range(len(self._islands))
        with store.lock:
            kept = (e for e in ends if all(store.has(_name(i, e), True) for i in numbers))
            self.done = max(kept, default=0)
            for end in (end for end in ends if end <= self.done):
                self._legs += 1
                for number in numbers:
                    self._recall(store, number, end, snapshot=end == self.done)

    def sail(self, end: int, pool: Workers) -> None:
        moves, jobs = self._moves(slice(self._legs - 1, self._legs)), {}
        for number, island in enumerate(self._islands):
            if self._store:
                with self._store.lock:
                    if self._store.has(_name(number, end), snapshot=True):
                        self._recall(self._store, number, end, snapshot=True)
                        continue
            own = moves[(moves["source"] == number) | (moves["destination"] == number)]
            leg = number, end - self.done, island.snapshot, own
            jobs[number] = _Plan.advance, self._parcel, *leg
        failures = {}

        def take(number: int, outcome: Result | Failure) -> None:
            if isinstance(outcome, Failure):
                params = {name: label_of(v) for name, v in self._plan.params[number].items()}
                which = {"island": number, **params, "seed": self._plan.seed_of(number)}
                failures[number] = RunFailure(which | {"from_step": self.done}, *outcome)
                return
            island = self._islands[number]
            island.legs[self._legs :] = [{n: pd.DataFrame(t) for n, t in outcome.opened().items()}]
            island.record, island.snapshot = outcome.record, outcome.snapshot
            if self._store:
                self._store.write(_name(number, end), outcome)

        pool.run(jobs, take)
        if failures:
            failed = [failures[number] for number in sorted(failures)]
            raise SweepError(failed, len(self._islands), self.result())
        # After a short last leg, a longer run has to start again from the one before.
        if self._store and end - self.done == self._plan.migration.interval:
            with self._store.lock:
                for number in range(len(self._islands)):
                    (self._store.path(_name(number, self.done)) / SNAPSHOT).unlink(missing_ok=True)
        self._legs, self.done = self._legs + 1, end

    def result(self) -> Archipelago | None:
        """None if no island has finished a leg."""
        tables = [self._stats(number) for number, each in enumerate(self._islands) if each.legs]
        if not tables:
            return None
        moves = self._moves(slice(max(len(island.legs) for island in self._islands) - 1))
        snapshots = [island.snapshot for island in self._islands]
        stats = pd.concat(tables, ignore_index=True)
        return Archipelago(stats, moves, self._plan.seed, self._plan, snapshots)

    def _recall(self, store: Store, number: int, end: int, snapshot: bool) -> None:
        island, name = self._islands[number], _name(number, end)
        island.record, tables = store.read(name, self._plan.seed_of(number))
        island.legs.append(tables)
        island.snapshot = store.snapshot(name) if snapshot else None

    def _stats(self, number: int) -> pd.DataFrame:
        island = self._islands[number]
        parts = [leg["stats"] for leg in island.legs]
        if island.record["step"] % self._plan.every:
            parts.append(self._plan.restore(number, island.snapshot).run(0))
        return _labelled(pd.concat(parts, ignore_index=True), number, island.record)

    def _moves(self, legs: slice) -> pd.DataFrame:
        """Those that follow these legs."""
        steps = zip(*(island.legs[legs] for island in self._islands), strict=True)
        return _migrations([leg["emigrants"] for each in steps for leg in each])


def _labelled(stats: pd.DataFrame, island: int, record: Mapping[str, Any]) -> pd.DataFrame:
    stats.insert(0, "island", island)
    stats.insert(1, "seed", record["seed"])
    return stats.assign(extinct=record["extinct"])


def _migrations(tables: list[pd.DataFrame]) -> pd.DataFrame:
    tables = [each if "columns" in each else each.assign(columns="{}") for each in tables]
    moves = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return moves.reindex(columns=[*COLUMNS]).astype(COLUMNS)


def read_islands(store: Store) -> dict[str, pd.DataFrame]:
    """What a folder holds, whichever rules made it."""
    interval = (store.manifest() or {})["settings"]["interval"]
    legs = sorted((int(name.partition("-")[2]), len(name), name) for name in store.runs())
    parts: dict[int, list[pd.DataFrame]] = {}
    latest, moves = {}, []
    for end, _, name in legs:
        record, tables = store.read(name)
        parts.setdefault(record["island"], []).append(tables["stats"])
        latest[record["island"]] = record, store.path(name) / SNAPSHOT
        if end % interval == 0 and end < legs[-1][0]:
            moves.append(tables["emigrants"])
    stats = []
    for island, (record, snapshot) in sorted(latest.items()):
        # A short last leg is run again as part of a longer one.
        table = pd.concat(parts[island]).drop_duplicates("step")
        stats.append(_labelled(table, island, record).assign(snapshot=str(snapshot)))
    joined = pd.concat(stats, ignore_index=True) if stats else pd.DataFrame()
    return {"stats": joined, "migrations": _migrations(moves)}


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
        group: The agents' column that names the group which a migrant joins. By default it
            keeps its own, as `World.group` gives it.
        seed, executor, workers, progress: As for `sweep`. None of the last three changes results.
        out: A folder with a checkpoint at each migration. A rerun goes on from the latest, also
            with more `steps`.
        params: Parameters that all islands share.

    Raises:
        SweepError: An island failed. It holds the archipelago with each island as far as it got.
            After Ctrl-C, `last_partial` gives the same.
    """
    each = [{}] * whole("islands", islands, 1) if not isinstance(islands, Sequence) else islands
    if not each or not all(isinstance(own, Mapping) for own in each):
        raise InvalidError(f"islands must be a number or a list of dicts, not {islands!r}")
    each = [settled(own) for own in each]
    origin = Origin(source, settled(params))
    for own in each:
        for name in own:
            check_varied(name)
        origin.check(own)
    steps, interval = whole("steps", steps, 1), whole("migrate_every", migrate_every, 1)
    routes = routes_of(topology, len(each))
    migration = Migration(interval, whole("migrants", migrants), routes, among, group)
    if interval > steps and migration.migrants and out is None:
        raise InvalidError(f"migrate_every is {interval}, so nobody would move in {steps} steps")
    origin.check_length(steps, lambda: origin.create(0, each[0]))
    check_emigrants(origin.create(0, each[0]), migration)
    every, store = whole("every", every, 1), None if out is None else Store(out)
    seed = None if seed is None else seed_number(seed)

    with Workers(executor, workers, origin.runs_python(each)) as pool:
        if store:
            settings = origin.settings(each, has_protocol=False) | migration._asdict()
            settings |= {"islands": list(map(plain_each, each)), "every": every}
            settings["routes"] = list(map(list, routes))
            with store.enrolling("islands", seed, origin.seed, settings) as manifest:
                seed = int(manifest["seed"])
        elif seed is None:
            seed = seed_number(origin.seed)
        voyage = _Voyage(_Plan(origin, each, seed, every, migration, out is not None), store)
        ends = [*range(interval, steps, interval), steps]
        voyage.resume(ends)
        with (
            keeping(lambda: voyage.result() or ()),
            progress_bar(steps, "step", progress) as update,
        ):
            for end in ends:
                if end > voyage.done:
                    voyage.sail(end, pool)
                    update(end)
    found = voyage.result()
    assert found
    return found
