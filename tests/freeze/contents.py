"""What the present build reads from a stored file, as short values by name.

A value whose name starts with "while" is compared only if the present build gives that name too.
All others must last. If a migration moves a value, find it here under its old name.
"""

import hashlib
import json
import math
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import evosim
from evosim._experiments.store import Store
from evosim._native import ffi, lib

Values = Iterator[tuple[str, object]]

NUMBER = r"-?(0|[1-9]\d{0,19})(\.\d+)?(e[-+]?\d{1,2})?"


class Orchard(evosim.Model):
    """A user's own world, which its snapshot needs."""

    size = evosim.Param(6, min=1)
    plots = evosim.Grid(3, 2)
    water = evosim.Column(float, table=plots)
    height = evosim.Column(float, min=0, max=1, heritable=True)
    harvests = evosim.Value(int)

    def start(self) -> None:
        self.add(self.size, height=np.arange(self.size) / 7)

    def step(self) -> None:
        self.breed([0])
        self.remove([1])
        self.water += np.arange(6).reshape(2, 3) / 3
        self.harvests += 1


def _plain(value: Any) -> Any:
    """Numbers count by value, whatever their type or spelling, and the order of keys does not."""
    if isinstance(value, float):
        return None if math.isnan(value) else int(value) if value.is_integer() else float(value)
    if isinstance(value, dict):
        return sorted((key, _plain(item)) for key, item in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    if pd.isna(value):
        return None
    if isinstance(value, str):
        return _plain(json.loads(value)) if re.fullmatch(NUMBER, value) else value
    return _plain(float(value)) if isinstance(value, np.floating) else int(value)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(_plain(value)).encode()).hexdigest()[:8]


def _frame(name: str, frame: pd.DataFrame) -> Values:
    return ((f"{name}.{column}", _digest(frame[column])) for column in frame)


def _genome(genome: evosim.Genome) -> list[Any]:
    if genome.kind == "graph":
        neurons = genome.neurons[["id", "activation", "bias"]]
        links = genome.links[["from", "to", "weight", "recurrent"]]
        return [genome.inputs, genome.outputs, neurons.to_numpy(), links.to_numpy()]
    limits = [genome.bounds, genome.mutability] if genome.kind == "reals" else []
    return [genome.kind, genome.loci, *limits]


def _stored_columns(world: evosim.World) -> Values:
    """Hidden ones too, through C, which gives the numbers that the file holds and not labels."""
    kept: dict[str, Any] = {}
    with world._handle as handle:
        for table in world.model.tables:
            rows = lib.evo_world_rows(handle, table.encode())
            for index, name in enumerate(world.columns(table=table)):
                column = lib.evo_world_column(handle, table.encode(), index)
                if column.flags & lib.EVO_DERIVED or column.type == lib.EVO_GENOME:
                    continue
                if column.type == lib.EVO_STRING or column.type == lib.EVO_NETWORKS:
                    yield f"{table}.{name}", _digest(world.column(name, table=table))
                    continue
                kind = ffi.string(ffi.cast("evo_type", column.type))  # as in EVO_U16
                values = np.empty(rows * column.length, f"{kind[4].lower()}{int(kind[5:]) // 8}")
                place = table.encode(), column.name, column.type, ffi.from_buffer(values)
                assert lib.evo_world_read(handle, *place, values.size, ffi.NULL) == lib.EVO_OK
                yield f"{table}.{name}", _digest(values)
                kept[name] = values
    if world.model.name == "blobs":  # whose arrays have become a column for each mother
        lines = [world.column("id"), *(kept[f"line_{back}"] for back in range(1, 5))]
        ranks = [kept[f"mother_ranks_{back}"] for back in range(4)]
        yield "blobs.line", _digest(np.column_stack(lines).ravel())
        yield "blobs.mother_ranks", _digest(np.column_stack(ranks).ravel())


def _history(world: evosim.World) -> Values:
    """How the world began, each change since, and what is still due."""
    with tempfile.TemporaryDirectory() as folder:
        world.save_scenario(Path(folder, "replay.json"))
        replay = json.loads(Path(folder, "replay.json").read_bytes())
    yield "first seed", int(replay["seed"])
    yield from ((f"first {key}", _plain(value)) for key, value in replay["params"].items())
    yield "founder genomes", _digest(replay.get("founder_genomes", []))
    for index, entry in enumerate(replay["schedule"]):
        yield f"entry {index}", _digest(entry)
    yield "entries", len(replay["schedule"])


def _state(world: evosim.World) -> Values:
    model = world.model
    yield "world", [model.name, world.time, world.seed, world.agent_steps, world.lineage]
    yield from ((f"parameter {key}", _plain(value)) for key, value in world.params.items())
    yield from (each for each in world.stats.items() if each[0].startswith(("births", "deaths")))
    yield from _stored_columns(world)
    yield from _frame("tree", world.phylogeny())
    genomes = [_genome(genome) for genome in world.genomes()]
    if model.name == "blobs":  # whose last locus was added later, and is 0 by default
        genomes = [[kind, loci[:-1], bounds[:-1], rest] for kind, loci, bounds, rest in genomes]
        assert not world.column("preference").any()
    yield "genomes", _digest(genomes)
    if "brain_json" in model.reports:
        whose: dict[str, dict[str, Any]] = {
            "the shooter": {},
            "the pool's best": {"pool_best": True},
        }
        whose |= {f"attempt {n}": {"attempt": n} for n in world.table("log")["attempt"]}
        for name, which in whose.items():
            brain = evosim.Genome(world.report("brain_json", **which))
            yield f"brain of {name}", _digest(_genome(brain))
    # The hash also covers what no call shows: milestones, next ids, and genomes in other tables.
    defaults = {name: param.default for name, param in model.params.items()}
    columns = {table: list(world.columns(table=table)) for table in model.tables}
    yield f"while declared as {_digest([defaults, columns, model.statistics])}, hash", world.hash


def _open(path: Path | str) -> evosim.World:
    evosim.register_model(Orchard)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*version .* of the rules")
        return evosim.World(path, threads=1)


def _future(world: evosim.World) -> Values:
    """Each example's schedule ends within six steps, and a replay checks its hash after that."""
    before = world.params
    world.step(6)
    yield "later seed", world.seed
    yield "later changes", _plain({k: v for k, v in world.params.items() if v != before[k]})
    yield f"while the rules are {world.model.rules_version}, later hash", world.hash


def _snapshot(path: Path) -> Values:
    world = _open(path)
    yield from _state(world)
    yield from _history(world)
    yield from _future(world)


def _scenario(path: Path) -> Values:
    world = _open(path)
    yield "world", [world.model.name, world.time, world.seed, world.lineage]
    yield from ((f"tree has {column}", True) for column in world.phylogeny())
    yield from _history(world)
    yield from _future(world)


def _genomes(path: Path) -> Values:
    for index, genome in enumerate(evosim.load_genomes(path)):
        yield f"genome {index}", _digest(_genome(genome))


def _brain(path: Path) -> Values:
    brain = evosim.Brain.load(path)
    yield "graph", _digest(_genome(brain.graph))
    yield "answers", _digest(brain(np.array([[1, 0, -1], [0.5, 2, 0]])))


def _pool(path: Path) -> Values:
    pool = evosim.Pool.load(path)
    assert pool.best
    yield "pool", [pool.generation, pool.evaluations, pool.best.id, pool.best.score]
    yield from _frame("members", pool.to_frame())
    yield "genomes", _digest(_genome(member.genome) for member in pool.members)
    yield "still to score", [member.id for member in pool.ask()]


def _final_worlds(paths: Iterable[Path | str]) -> str:
    """Other examples try every column of a snapshot. This shows that each run has its own."""
    return _digest([each.time, each.seed, each.column("id")] for each in map(_open, paths))


def _sweep(folder: Path) -> Values:
    tables = evosim.load_sweep(folder)
    for name, table in (tables if isinstance(tables, dict) else {"runs": tables}).items():
        yield f"seed of {name}", table.attrs["seed"]
        if "snapshot" in table:
            yield f"worlds of {name}", _final_worlds(table.pop("snapshot").unique())
        yield from _frame(name, table)


def _islands(folder: Path) -> Values:
    yield "worlds", _final_worlds(sorted(folder.glob("runs/*/world.evo")))
    for leg in sorted(folder.glob("runs/*")):
        for name, table in Store(folder).read(leg.name)[1].items():
            yield f"{leg.name}/{name}", _digest({column: table[column] for column in table})


READERS = {
    "brain": _brain,
    "genomes": _genomes,
    "islands": _islands,
    "pool": _pool,
    "scenario": _scenario,
    "snapshot": _snapshot,
    "sweep": _sweep,
}


def read(path: Path) -> dict[str, Any]:
    """An example's name starts with its kind, as "snapshot-blobs.evo" does."""
    values = dict(READERS[path.stem.partition("-")[0]](path))
    return dict(json.loads(json.dumps(values)))


def lost(recorded: dict[str, Any], found: dict[str, Any]) -> list[str]:
    return [
        f"{name} was {value}, and is {found.get(name, 'missing')}"
        for name, value in recorded.items()
        if found.get(name, value if name.startswith("while") else ...) != value
    ]
