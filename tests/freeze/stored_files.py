"""An example of each file that users keep. It is written once, and every later version must read
the same from it.

The facts are what a file holds, never what the rules make of it, so they outlast a rules version.
"""

import hashlib
import json
import shutil
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import world_names

import evosim
from evosim._experiments.store import Store

SMALL = {"width": 12, "height": 12, "founders": 12, "start_food": 30, "start_walls": 5}

# Each world's parameters, its steps before the snapshot, and a change that is due one step later.
WORLDS = {
    "critters": (SMALL, 30, {"max_age": 77}),
    "blobs": ({"width": 400, "height": 300, "founders": 12}, 1500, {"max_population": 77}),
    "ecosystem": ({"founders": 20, "abundance": 0.01}, 4, {"capacity": 77}),
    "arena": ({}, 4000, {"kill_score": 77}),
    "lifelets": (
        {"founders": 2, "evolver_founders": 6, "max_age": 100, "max_age_jitter": 50},
        200,
        {"max_age": 777},
    ),
}
SWEEP = {"grid": {"max_age": [5, 50]}, "replicates": 2, "steps": 10, "every": 5, "seed": 1}
ISLANDS = {"islands": 2, "steps": 20, "migrate_every": 10, "migrants": 2, "every": 5, "seed": 1}

# It is in the words of a person, which a replay's are not.
SCENARIO = {
    "description": "Every kind of entry",
    "world": "critters",
    "seed": 1,
    "steps": 8,
    "preset": "classic",
    "params": SMALL | {"lineage": "full", "lineage_traits": ["energy"]},
    "schedule": [
        {"step": 0, "kill": [1, 2]},
        {"step": 2, "command": "paint", "arguments": {"x": 3, "y": 4, "with": "wall"}},
        {"step": 3, "spawn": 2},
        {"step": 4, "seed": 2},
        {"step": 5, "set": {"max_age": 77}},
    ],
}


def _digest(values):
    """Numbers count by value, whatever type a later NumPy or pandas gives them."""
    array = np.asarray(values)
    if array.dtype.kind in "biuf":
        content = np.where(np.isnan(array), np.nan, array.astype("<f8")).tobytes()
    else:
        content = repr([None if pd.isna(each) else str(each) for each in array.flat]).encode()
    return f"{len(array)} values, digest {hashlib.sha256(content).hexdigest()[:12]}"


def _frame(name, frame):
    return (f"{name}.{column} has {_digest(frame[column])}" for column in frame)


def _genome(name, genome):
    if genome.kind == "graph":
        yield from _frame(f"{name} neurons", genome.neurons)
        yield from _frame(f"{name} links", genome.links)
    else:
        yield f"{name} is {genome.kind} of {_digest(genome.loci)}"
    if genome.kind == "reals":
        yield f"{name} has bounds of {_digest(genome.bounds)}, and mutates by {genome.mutability}"


def _loci(genomes):
    def numbers(genome):
        is_graph = genome.kind == "graph"
        return [*genome.neurons["bias"], *genome.links["weight"]] if is_graph else genome.loci

    return _digest([number for genome in genomes for number in numbers(genome)])


def _open(source):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*version .* of the rules")
        return evosim.World(source)


def _write_snapshot(name, path):
    params, steps, change = WORLDS[name]
    scenario = {"world": name, "params": params, "schedule": [{"step": steps + 1, "set": change}]}
    world = evosim.World(
        json.dumps(scenario).encode(), seed=1, lineage="full", lineage_traits=["x"]
    )
    world.step(steps)
    assert 0 < world.population < len(world.phylogeny()), f"{name} needs both living and dead"
    world.save(path)


def _state(world):
    yield f"is {world.model.name} at step {world.time} of seed {world.seed}"
    yield f"has done {world.agent_steps} agent steps"
    for table in world.model.tables:
        for key, column in world_names.columns(world, table).items():
            if world_names.has_values(column):
                yield f"{table}.{key} has {_digest(world.column(key, table=table))}"


def _read_snapshot(path):
    world = _open(path)
    yield from _state(world)
    yield from (f"has {key} at {value}" for key, value in world.params.items())
    yield from _frame("phylogeny", world.phylogeny())
    if any(map(world_names.holds_genomes, world_names.columns(world, None).values())):
        yield f"genomes have {_loci(world.genomes())}"
    before = world.params
    world.step(2)
    for key, value in world.params.items():
        if value != before[key]:
            yield f"is due to set {key} to {value}"


def _write_scenario(path):
    path.write_text(json.dumps(SCENARIO, indent=2) + "\n", "utf-8")


def _write_replay(path):
    world = evosim.World(json.dumps(SCENARIO).encode())
    world.step(3)
    world.spawn(world.genomes()[0])
    world.step(4)
    world.save_scenario(path)


def _read_scenario(path):
    """A replay checks its own hash, which only its own rules can reach."""
    scenario = json.loads(path.read_bytes())
    if scenario.get("rules") != evosim.describe(scenario["world"]).rules_version:
        scenario.pop("hash", None)
    world = _open(json.dumps(scenario).encode())
    world.step(scenario["steps"])
    yield f"ends at step {world.time} of seed {world.seed}, with {world.lineage} lineage"
    yield f"ends with {world.stats['deaths_removed']} removed"
    with tempfile.NamedTemporaryFile() as log:
        world.save_scenario(log.name)
        for entry in json.loads(Path(log.name).read_bytes())["schedule"]:
            kinds = entry.keys() - {"step"}
            yield from (f"has done {key} at step {entry['step']}" for key in kinds)
    yield from (f"ends with {key} at {world.params[key]}" for key in (*SMALL, "max_age"))


def _graph():
    genome = evosim.Genome.minimal(3, 2).randomize(seed=1)
    for seed in range(8):
        genome = genome.mutate(
            seed=seed, add_neuron=0.5, add_link=1, change_activation=1, recurrent=True
        )
    assert genome.links["recurrent"].any()
    return genome


def _genomes():
    reals = evosim.Genome.reals([0.5, 7], low=0, high=[1, 10]).mutate(seed=1)
    return [evosim.Genome.bits(70).randomize(seed=1), reals, _graph()]


def _read_genomes(path):
    for index, genome in enumerate(evosim.load_genomes(path)):
        yield from _genome(f"genome {index}", genome)


def _read_brain(path):
    brain = evosim.Brain.load(path)
    yield from _genome("brain", brain.graph)
    yield f"answers with {_digest(brain([[1, 0, -1], [0.5, 2, 0]]))}"


def _write_pool(path):
    pool = evosim.Pool(_graph(), seed=1, population=8, species=2, selection="rank")
    pool.evolve(lambda genome: genome.links["weight"].sum(), 3)
    pool.tell(pool.ask(3)[:1], [0.5])
    pool.save(path)


def _read_pool(path):
    pool = evosim.Pool.load(path)
    yield f"is at generation {pool.generation}, after {pool.evaluations} evaluations"
    yield f"has member {pool.best.id} as its best, with {pool.best.score}"
    yield from _frame("members", pool.to_frame())
    yield f"genomes have {_loci(member.genome for member in pool.members)}"
    yield f"has yet to hand out {[member.id for member in pool.ask()]}"


def _sweep(folder):
    return evosim.sweep("critters", **SWEEP, **SMALL, snapshots=True, executor="serial", out=folder)


def _islands(folder):
    return evosim.islands("critters", **ISLANDS, **SMALL, executor="serial", out=folder)


def _read_folder(run_again, path):
    """Under its own rules, the call that filled a folder must find nothing left to do."""
    store = Store(path)
    for run in sorted(each.name for each in (path / "runs").iterdir()):
        record, tables = store.read(run)
        for name, table in tables.items():
            yield from _frame(f"{run}/{name}", table)
        if store.has(run, snapshot=True):
            yield f"{run} {next(_state(_open(store.snapshot(run))))}"
    if record["rules_version"] == evosim.describe(record["world"]).rules_version:
        with tempfile.TemporaryDirectory() as copy:
            shutil.copytree(path, copy, dirs_exist_ok=True)
            before = {file: file.stat().st_ino for file in Path(copy).glob("runs/*/*")}
            run_again(copy)
            after = {file: file.stat().st_ino for file in Path(copy).glob("runs/*/*")}
            assert after == before, "its runs were done again"


def _read_sweep(path):
    yield from _read_folder(_sweep, path)
    yield from _frame("runs", evosim.load_sweep(path).drop(columns="snapshot"))


class Example(NamedTuple):
    write: Callable
    read: Callable


def _genome_example(index):
    return Example(
        lambda path: _genomes()[index].save(path),
        lambda path: _genome("genome", evosim.Genome.load(path)),
    )


# A new format gets a new name here, and the old one stays.
EXAMPLES = {
    **{f"{name}-1.evo": Example(partial(_write_snapshot, name), _read_snapshot) for name in WORLDS},
    "pool-1.evo": Example(_write_pool, _read_pool),
    "scenario-1.json": Example(_write_scenario, _read_scenario),
    "replay-1.json": Example(_write_replay, _read_scenario),
    "bits-1.json": _genome_example(0),
    "reals-1.json": _genome_example(1),
    "graph-1.json": _genome_example(2),
    "genomes-1.json": Example(lambda path: evosim.save_genomes(_genomes(), path), _read_genomes),
    "brain-1.json": Example(lambda path: evosim.Brain(_graph()).save(path), _read_brain),
    "sweep-1": Example(_sweep, _read_sweep),
    "islands-1": Example(_islands, partial(_read_folder, _islands)),
}


def missing(folder):
    """A built-in world that WORLDS lacks is missing too."""
    names = EXAMPLES.keys() | {f"{name}-1.evo" for name in evosim.models()}
    return sorted(name for name in names if not (folder / name).exists())


def write_missing(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name in missing(folder):
        EXAMPLES[name].write(folder / name)


def facts(folder):
    for file in folder.rglob("*"):
        if file.is_file():
            digest = hashlib.sha256(file.read_bytes()).hexdigest()[:12]
            yield f"{file.relative_to(folder)} is unedited, digest {digest}"
    for name, example in EXAMPLES.items():
        if (folder / name).exists():
            try:
                yield from (f"{name} {fact}" for fact in example.read(folder / name))
            except (evosim.Error, AssertionError) as error:
                raise SystemExit(f"freeze: {name} no longer opens: {error}") from error
