"""Sweeps: every treatment of an experiment, many times over."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import pandas as pd

from .._bridge import PathLike, seed_number, whole
from .._config import Source
from .._errors import BadFileError, InvalidError
from .._partial import keeping
from .._progress import progress_bar
from .._world import World
from .errors import RunFailure, SweepError
from .execute import Failure, Where, Workers
from .fingerprint import fingerprints
from .inputs import files_read
from .islands import read_islands
from .origin import Origin, describe_run
from .parcel import Parcel
from .store import MANIFEST, SNAPSHOT, Result, Store
from .tables import Finished, Table, Tables, as_tables, combine
from .treatments import Treatment, cross, derive_seed, label_of, settled
from .values import plain_each

Grid = Mapping[str, Iterable[Any]]


@dataclass(frozen=True)
class _Run:
    treatment: Treatment
    replicate: int
    seed: int

    @cached_property
    def name(self) -> str:
        return f"{self.treatment.key}-{self.replicate}"


@dataclass(frozen=True)
class _Method:
    """What is done to each run's world."""

    origin: Origin
    steps: int | None
    every: int
    protocol: Callable[..., Any] | None
    is_stored: bool
    snapshots: bool
    fixed: Mapping[str, Any]

    @cached_property
    def arguments(self) -> list[str]:
        """The names of the protocol's own settings."""
        declared = inspect.signature(self.protocol).parameters if self.protocol else {}
        return list(declared)[1:]

    def perform(self, treatment: Treatment, replicate: int, seed: int) -> Result:
        is_seen = self.snapshots or self.protocol is not None
        settings = {**self.fixed, **treatment.params}
        arguments = {name: settings[name] for name in self.arguments if name in settings}
        shown = {name: label_of(value) for name, value in arguments.items()}
        with files_read(self.is_stored) as files:
            world = self.origin.create(seed, treatment.params, lineage=is_seen)
            params = world.params if self.is_stored else {}
            value = self.protocol(world, **arguments) if self.protocol else None
            if value is None:
                value = self._finish(world)
            elif self.steps is not None:
                raise InvalidError(
                    "steps is for a protocol that returns None, and this one did not"
                )
        tables, named = as_tables(value)
        record = describe_run(world, seed, params)
        record |= {"labels": treatment.labels, "replicate": replicate, "named": named}
        record |= {"arguments": shown, "files": files}
        return Result.of(record, tables, world.to_bytes() if self.snapshots else None)

    def _finish(self, world: World) -> Any:
        if self.steps is None:
            return world.stats
        self.origin.check_length(self.steps, lambda: world)
        return world._sample(self.steps, self.every, False, world._end())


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
        steps, every: As for `World.run`. Without a protocol, `steps` may come from a scenario.
        seed: From which the replicates' seeds are derived. By default that of `out`, or of a
            scenario, or a fresh one. The result has it in `attrs["seed"]`.
        protocol: Is given each new world, and any swept or fixed setting that it names as a
            further argument. It returns a DataFrame, a Series, an array, a number, or a dict of
            those. After None, the world runs for `steps`, or else gives one row of statistics.
        executor: "serial", "threads", "processes", a `concurrent.futures` executor or a Dask
            client. By default threads, or processes if the world's steps call Python.
        workers: How many threads or processes. By default one a core.
        out: A folder that keeps each run. A rerun does only what is missing from it, and is
            refused if anything that the stored runs depend on has changed.
        snapshots: Keeps each final world in `out`, with its path in the column `snapshot`.
        progress: Whether to show a bar. By default long work does, if someone is watching.
        params: Parameters that all runs share.

    Returns:
        The swept parameters, `replicate`, `seed`, the statistics or the protocol's columns, and
        whether the run ended `extinct`. If the protocol names its tables, a dict of such tables.

    Raises:
        SweepError: Some runs failed. All the others were finished, and it holds their tables.
            After Ctrl-C, `last_partial` gives those of the runs that had finished.
    """
    if protocol is not None and not callable(protocol):
        raise InvalidError(f"protocol must be a function of a world, not {protocol!r}")
    if snapshots and out is None:
        raise InvalidError("snapshots need a folder to go in; give out")
    replicates, every = whole("replicates", replicates, 1), whole("every", every, 1)
    params = settled(params)
    origin = Origin(source, params)
    if steps is not None:
        steps = whole("steps", steps)
    elif protocol is None and (steps := origin.steps) is None:
        raise InvalidError("a sweep needs steps or a protocol")
    if steps is None and every != 1:
        raise InvalidError(f"every={every} needs steps; a protocol gives its own to `World.run`")
    method = _Method(origin, steps, every, protocol, out is not None, snapshots, params)
    origin.withhold(method.arguments)
    design = cross(grid, treatments, params)
    for treatment in design:
        origin.check(treatment.params)
    if steps is not None and protocol is None:
        origin.check_length(steps, lambda: origin.create(0, design[0].params))

    store = None if out is None else Store(out)
    seed = None if seed is None else seed_number(seed)
    with Workers(executor, workers, origin.runs_python(t.params for t in design)) as pool:
        if store:
            seed = _enrol(store, seed, method, design)
        elif seed is None:
            seed = seed_number(origin.seed)
        work = _Work(method, design, replicates, seed, store)
        with keeping(work.results):
            work.complete(pool, progress)
    if failures := [work.failures[run.name] for run in work.runs if run.name in work.failures]:
        raise SweepError(failures, len(work.runs), work.results())
    return work.results()


def load_sweep(folder: PathLike) -> Any:
    """The tables of all the finished runs in a sweep's folder, which may still be filling.

    For a folder of `islands`, it is a dict of their `stats` and `migrations`.
    """
    store = Store(folder)
    manifest = store.manifest()
    if manifest and manifest["kind"] == "islands":
        return _stamp(read_islands(store), manifest["seed"])
    if manifest is None or manifest["kind"] != "sweep":
        why = f"its kind is {manifest['kind']!r}" if manifest else f"it has no {MANIFEST}"
        raise InvalidError(f"{store.folder} holds no sweep: {why}")
    places = {key: place for place, key in enumerate(_enrolled(store, manifest))}
    finished = {}
    for name in store.runs():
        record, tables = store.read(name)
        key = Treatment(record["labels"], {}).key
        snapshot = store.path(name) / SNAPSHOT if store.has(name, snapshot=True) else None
        order = places.get(key, len(places)), key, record["replicate"]
        finished[order] = _finished(record["labels"], record, tables, snapshot)
    return _stamp(combine(finished[order] for order in sorted(finished)), manifest["seed"])


def _enrolled(store: Store, manifest: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    try:
        return {each["key"]: each for each in manifest.get("treatments", ())}
    except (KeyError, TypeError) as error:
        raise BadFileError(f"{store.folder / MANIFEST} is damaged: {error!r}") from error


def _enrol(store: Store, seed: int | None, method: _Method, design: list[Treatment]) -> int:
    """Adds this call's treatments to the folder's, if it holds the same sweep. Returns its seed."""
    settings = method.origin.settings((t.params for t in design), method.protocol is not None) | {
        "swept": sorted(design[0].labels),
        "steps": method.steps,
        "every": method.every,
        "protocol": None if method.protocol is None else fingerprints(method.protocol),
    }
    meanings = [plain_each(each.params) for each in design]
    with store.enrolling("sweep", seed, method.origin.seed, settings) as manifest:
        known = _enrolled(store, manifest)
        for each, params in zip(design, meanings, strict=True):
            if each.key in known:
                what, entry = f"the treatment {each.labels}", f'{each.key} from the "treatments"'
                store.check_same(what, known[each.key].get("params"), params, entry)
            known[each.key] = {"key": each.key, "labels": each.labels, "params": params}
        manifest["treatments"] = list(known.values())
    return int(manifest["seed"])


class _Work:
    """A sweep's runs, and what has become of each."""

    def __init__(
        self,
        method: _Method,
        design: list[Treatment],
        replicates: int,
        seed: int,
        store: Store | None,
    ) -> None:
        self._method, self._seed, self._store = method, seed, store
        self._finished: dict[str, Finished] = {}
        self.runs = [
            _Run(each, i, derive_seed(seed, i)) for each in design for i in range(replicates)
        ]
        self.failures: dict[str, RunFailure] = {}

    def complete(self, pool: Workers, progress: bool | None) -> None:
        """Reads the runs that the store has, and performs the rest."""
        # Replicate by replicate, so that a sweep that is cut short is still balanced.
        missing = sorted((r for r in self.runs if not self._recall(r)), key=lambda r: r.replicate)
        method = Parcel(self._method)
        parcels = {run.treatment.key: Parcel(run.treatment) for run in missing}
        jobs = {
            index: (_Method.perform, method, parcels[run.treatment.key], run.replicate, run.seed)
            for index, run in enumerate(missing)
        }
        with progress_bar(len(self.runs), "run", progress) as update:

            def take(index: int, outcome: Result | Failure) -> None:
                self._take(missing[index], outcome)
                update(len(self._finished) + len(self.failures))

            pool.run(jobs, take)

    def results(self) -> Tables:
        finished = (self._finished[run.name] for run in self.runs if run.name in self._finished)
        return _stamp(combine(finished), self._seed)

    def _recall(self, run: _Run) -> bool:
        if not self._store or not self._store.has(run.name, self._method.snapshots):
            return False
        record, tables = self._store.read(run.name, run.seed)
        if self._method.steps is not None and record["step"] not in tables["table"]["step"].array:
            return False  # Format 1 has no row for a last step that is no multiple of `every`.
        self._keep(run, record, tables)
        return True

    def _take(self, run: _Run, outcome: Result | Failure) -> None:
        if isinstance(outcome, Failure):
            params = {name: label_of(value) for name, value in run.treatment.params.items()}
            labels = run.treatment.labels
            which = {**labels, **params, **labels, "replicate": run.replicate, "seed": run.seed}
            self.failures[run.name] = RunFailure(which, *outcome)
            return
        self._keep(run, outcome.record, outcome.opened())
        if self._store:
            self._store.write(run.name, outcome)

    def _keep(self, run: _Run, record: dict[str, Any], tables: Mapping[str, Table]) -> None:
        store = self._store if self._method.snapshots else None
        snapshot = store.path(run.name) / SNAPSHOT if store else None
        self._finished[run.name] = _finished(run.treatment.labels, record, tables, snapshot)


def _finished(
    labels: Mapping[str, Any],
    record: dict[str, Any],
    tables: Mapping[str, Table],
    snapshot: Path | None,
) -> Finished:
    before = {**labels, "replicate": record["replicate"], "seed": record["seed"]}
    after = {"extinct": record["extinct"], **({"snapshot": str(snapshot)} if snapshot else {})}
    return Finished(before, record, tables, after)


def _stamp(results: Tables, seed: int) -> Tables:
    for table in results.values() if isinstance(results, dict) else [results]:
        table.attrs["seed"] = seed
    return results
