"""Sweeps: every treatment of an experiment, many times over."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, overload

import pandas as pd

from .._bridge import PathLike, seed_number, whole
from .._config import Source
from .._errors import BadFileError, InvalidError
from .._progress import progress_bar
from .._world import World
from .errors import RunFailure, SweepError
from .execute import Failure, Job, Where, Workers
from .fingerprint import fingerprint, plain
from .origin import Origin, describe_run
from .store import MANIFEST, SNAPSHOT, Result, Store
from .tables import Finished, Tables, as_tables, combine
from .treatments import Treatment, cross, derive_seed

Grid = Mapping[str, Iterable[Any]]


@dataclass(frozen=True)
class _Run:
    treatment: Treatment
    replicate: int
    seed: int

    @property
    def name(self) -> str:
        return f"{self.treatment.key}-{self.replicate}"

    @property
    def columns(self) -> dict[str, Any]:
        return {**self.treatment.labels, "replicate": self.replicate, "seed": self.seed}

    def finished(self, record: dict[str, Any], tables: dict[str, pd.DataFrame]) -> Finished:
        return Finished(self.columns, record, tables, {"extinct": record["extinct"]})


@dataclass(frozen=True)
class _Method:
    """What is done to each run's world."""

    origin: Origin
    steps: int | None
    every: int
    protocol: Callable[..., Any] | None
    snapshots: bool
    fixed: Mapping[str, Any]

    @property
    def arguments(self) -> list[str]:
        """The names of the protocol's own settings."""
        declared = inspect.signature(self.protocol).parameters if self.protocol else {}
        return list(declared)[1:]

    def perform(self, run: _Run) -> Result:
        is_seen = self.snapshots or self.protocol is not None
        world = self.origin.create(run.seed, run.treatment.params, lineage=is_seen)
        params = dict(world.params)
        settings = {**self.fixed, **run.treatment.params}
        arguments = {name: settings[name] for name in self.arguments if name in settings}
        value = self.protocol(world, **arguments) if self.protocol else None
        if value is None:
            value = self._finish(world)
        elif self.steps is not None:
            raise InvalidError("steps is for a protocol that returns None, and this one did not")
        tables, named = as_tables(value)
        record = describe_run(world, run.seed, params)
        record |= {"labels": run.treatment.labels, "replicate": run.replicate, "named": named}
        record |= {"arguments": plain(arguments)}
        return Result.of(record, tables, world.to_bytes() if self.snapshots else None)

    def _finish(self, world: World) -> Any:
        if self.steps is None:
            return world.stats
        return world.run(self.steps, every=self.every, progress=False)


@overload
def sweep(
    source: Source | World,
    grid: Grid | None = ...,
    *,
    treatments: Mapping[str, Mapping[str, Any]] | None = ...,
    replicates: int = ...,
    steps: int | None = ...,
    every: int = ...,
    seed: int | None = ...,
    protocol: None = ...,
    executor: Where = ...,
    workers: int | None = ...,
    out: PathLike | None = ...,
    snapshots: bool = ...,
    progress: bool | None = ...,
    **params: Any,
) -> pd.DataFrame: ...
@overload
def sweep(
    source: Source | World,
    grid: Grid | None = ...,
    *,
    treatments: Mapping[str, Mapping[str, Any]] | None = ...,
    replicates: int = ...,
    steps: int | None = ...,
    every: int = ...,
    seed: int | None = ...,
    protocol: Callable[..., Any],
    executor: Where = ...,
    workers: int | None = ...,
    out: PathLike | None = ...,
    snapshots: bool = ...,
    progress: bool | None = ...,
    **params: Any,
) -> Any: ...
def sweep(
    source: Source | World,
    grid: Grid | None = None,
    *,
    treatments: Mapping[str, Mapping[str, Any]] | None = None,
    replicates: int = 1,
    steps: int | None = None,
    every: int = 1,
    seed: int | None = None,
    protocol: Callable[..., Any] | None = None,
    executor: Where = None,
    workers: int | None = None,
    out: PathLike | None = None,
    snapshots: bool = False,
    progress: bool | None = None,
    **params: Any,
) -> Tables:
    """Runs every treatment `replicates` times. The tables are the same wherever it runs.

    Args:
        source: Anything that `World` takes, or a world. Runs branch from a snapshot or a world.
        grid: Values for each parameter. Every combination is run.
        treatments: Sets of parameters by name. Each is run at every point of the grid.
        replicates: Runs of each treatment. Replicate i has the same seed in all of them.
        steps, every: As for `World.run`.
        seed: From which the replicates' seeds are derived. By default that of `out`, or a fresh
            one. The result has it in `attrs["seed"]`.
        protocol: Is given each new world, and any swept or fixed setting that it names as a
            further argument. It returns a DataFrame, a dict of numbers, or a dict of those by
            name. After None, the world runs for `steps`, or else gives one row of statistics.
        executor: "serial", "threads", "processes", a `concurrent.futures` executor or a Dask
            client. By default threads, or processes if the world's steps call Python.
        workers: How many threads or processes. By default one a core.
        out: A folder that keeps each run. A rerun does only what is missing from it.
        snapshots: Keeps each final world in `out`, with its path in the column `snapshot`.
        progress: Whether to show a bar. By default long work does, if someone is watching.
        params: Parameters that all runs share.

    Returns:
        The swept parameters, `replicate`, `seed`, the statistics or the protocol's columns, and
        whether the run ended `extinct`. If the protocol names its tables, a dict of such tables.

    Raises:
        SweepError: Some runs failed. All the others were finished, and it holds their tables.
    """
    if steps is None and protocol is None:
        raise InvalidError("a sweep needs steps or a protocol")
    if protocol is not None and not callable(protocol):
        raise InvalidError(f"protocol must be a function of a world, not {protocol!r}")
    if snapshots and out is None:
        raise InvalidError("snapshots need a folder to go in; give out")
    steps = None if steps is None else whole("steps", steps)
    replicates = whole("replicates", replicates, 1)
    origin = Origin(source, params)
    method = _Method(origin, steps, whole("every", every, 1), protocol, snapshots, params)
    origin.withhold(method.arguments)
    design = cross(grid, treatments, params)
    for treatment in design:
        origin.check(treatment.params)

    store = None if out is None else Store(out)
    seed = store.seed(seed) if store else seed_number(seed)
    runs = _runs(design, replicates, seed)
    with Workers(executor, workers, origin.runs_python(t.params for t in design)) as pool:
        if store:
            _enrol(store, seed, method, design, replicates)
        finished, failures = _complete(runs, method, pool, store, progress)
    if store and snapshots:
        finished = {name: _with_snapshot(store, name, run) for name, run in finished.items()}
    results = _stamp(combine(finished[run.name] for run in runs if run.name in finished), seed)
    if failures:
        raise SweepError([failures[r.name] for r in runs if r.name in failures], len(runs), results)
    return results


def load_sweep(folder: PathLike) -> Any:
    """The tables of all the finished runs in a sweep's folder, which may still be filling."""
    store = Store(folder)
    manifest = store.manifest()
    if manifest is None or manifest["kind"] != "sweep":
        raise InvalidError(f"{store.folder} holds no sweep")
    finished = []
    for run in _runs(*_design(store, manifest), manifest["seed"]):
        if store.has(run.name):
            found = run.finished(*store.read(run.name))
            kept = store.has(run.name, snapshot=True)
            finished.append(_with_snapshot(store, run.name, found) if kept else found)
    return _stamp(combine(finished), manifest["seed"])


def _runs(design: list[Treatment], replicates: int, seed: int) -> list[_Run]:
    return [_Run(each, i, derive_seed(seed, i)) for each in design for i in range(replicates)]


def _design(store: Store, manifest: Mapping[str, Any]) -> tuple[list[Treatment], int]:
    try:
        design = [Treatment(dict(t["labels"]), dict(t["params"])) for t in manifest["treatments"]]
        return design, int(manifest["replicates"])
    except (KeyError, TypeError, ValueError) as error:
        raise BadFileError(f"{store.folder / MANIFEST} is damaged: {error!r}") from error


def _enrol(
    store: Store, seed: int, method: _Method, design: list[Treatment], replicates: int
) -> None:
    """Adds this call's treatments to the folder's, if it holds the same sweep."""
    settings = method.origin.settings(each.params for each in design) | {
        "swept": sorted(design[0].labels),
        "steps": method.steps,
        "every": method.every,
        "protocol": method.protocol and fingerprint(method.protocol),
    }
    known: dict[str, Treatment] = {}
    if held := store.resume("sweep", seed, settings):
        earlier, most = _design(store, held)
        known = {each.key: each for each in earlier}
        settings, replicates = held["settings"] | settings, max(replicates, most)
    for each in design:
        first = known.setdefault(each.key, each)
        store.check_same(f"the treatment {each.labels}", plain(first.params), plain(each.params))
    treatments = [plain({"key": key, **vars(each)}) for key, each in known.items()]
    store.write_manifest("sweep", seed, settings, replicates=replicates, treatments=treatments)


def _complete(
    runs: list[_Run], method: _Method, pool: Workers, store: Store | None, progress: bool | None
) -> tuple[dict[str, Finished], dict[str, RunFailure]]:
    """Reads the runs that the store has, and performs the rest."""
    finished, failures = {}, {}
    for run in runs:
        if store and store.has(run.name, method.snapshots):
            finished[run.name] = run.finished(*store.read(run.name))
    # Replicate by replicate, so that a sweep that is cut short is still balanced.
    missing = sorted((run for run in runs if run.name not in finished), key=lambda r: r.replicate)
    jobs = {index: Job(partial(method.perform, run)) for index, run in enumerate(missing)}
    with progress_bar(len(runs), "run", progress) as update:
        for index, outcome in pool.run(jobs):
            run = missing[index]
            if isinstance(outcome, Failure):
                which = {**run.treatment.labels, **plain(run.treatment.params), **run.columns}
                failures[run.name] = RunFailure(which, *outcome)
            else:
                if store:
                    store.write(run.name, outcome)
                finished[run.name] = run.finished(outcome.record, outcome.frames())
            update(len(finished) + len(failures))
    return finished, failures


def _with_snapshot(store: Store, name: str, run: Finished) -> Finished:
    return run._replace(after={**run.after, "snapshot": str(store.path(name) / SNAPSHOT)})


def _stamp(results: Tables, seed: int) -> Tables:
    for table in results.values() if isinstance(results, dict) else [results]:
        table.attrs["seed"] = seed
    return results
