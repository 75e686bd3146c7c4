"""Records what the installed release promises, in a folder named for it: `./dev freeze`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import contents
import names

import evosim

SMALL: dict[str, Any] = {"width": 12, "height": 12, "founders": 12, "start_walls": 5}
SMALL |= {"start_food": 30}

# Each world's parameters, its fewest steps before the snapshot, and a change that is still due.
WORLDS: dict[str, tuple[dict[str, Any], int, dict[str, Any]]] = {
    "critters": (SMALL, 30, {"max_age": 77}),
    "blobs": ({"width": 400, "height": 300, "founders": 12}, 1500, {"max_population": 77}),
    "ecosystem": ({"abundance": 0.01}, 4, {"frailty": 0.77}),
    "arena": ({}, 4000, {"kill_score": 77}),
    "lifelets": (
        {"founders": 2, "evolver_founders": 6, "max_age": 100, "max_age_jitter": 50},
        200,
        {"max_age": 777},
    ),
    "savanna": ({"width": 16, "height": 12, "founders": 20, "gene_sd": 0.3}, 300, {"gape": 7.7}),
    "haven": ({"width": 12, "height": 8, "founders": 20, "lifespan": 9}, 30, {"brain_cost": 0.02}),
}


def every_entry(start: int) -> list[dict[str, Any]]:
    return [
        {"step": start + 1, "command": "paint", "arguments": {"x": 3, "y": 4, "with": "wall"}},
        {"step": start + 2, "spawn": 2},
        {"step": start + 3, "seed": 2},
        {"step": start + 4, "set": {"max_age": 77, "mutation_rate": 0.125}},
    ]


def from_scenario(scenario: dict[str, Any], **settings: Any) -> evosim.World:
    return evosim.World(json.dumps(scenario).encode(), seed=1, **settings)


def step_with_no_empty_table(name: str, params: dict[str, Any], steps: int) -> int:
    world = evosim.World(name, seed=1, **params)
    world.step(steps)
    firsts = [(t, name) for t in world.model.tables for name in list(world.columns(table=t))[:1]]
    while not all(len(world.column(name, table=table)) for table, name in firsts):
        assert world.time < steps + 1000, f"{name} needs parameters that fill every table"
        world.step()
    return world.time


def write_worlds(folder: Path) -> None:
    for name in evosim.models():
        params, steps, change = WORLDS[name]
        steps = step_with_no_empty_table(name, params, steps)
        due = [{"step": steps + 1, "set": change}]
        scenario = {"world": name, "params": params, "schedule": due}
        world = from_scenario(scenario, lineage="full", lineage_traits=["x"])
        world.step(steps)
        assert 0 < world.population < len(world.phylogeny()), f"{name} needs living and dead"
        world.save(folder / f"snapshot-{name}.evo")

    world = evosim.World("critters", seed=2**64 - 1, selection="tournament:3", **SMALL)
    world.step(20)
    world.save(folder / "snapshot-selector.evo")

    world = evosim.World(contents.Orchard, seed=1)
    world.step(3)
    world.save(folder / "snapshot-python.evo")


def write_imported(folder: Path) -> None:
    """The species' folder is gone by the time that the snapshot is opened."""
    with TemporaryDirectory() as zoo:
        base = Path(zoo, "animal", "vole", "base.json")
        base.parent.mkdir(parents=True)
        base.write_text(
            evosim.World("ecosystem").report("species_file", species="hare", file="base")
        )
        world = evosim.World(zoo, seed=1, abundance=0.02)
        world.step(2)
        world.command("change", species="vole", key="mutation_probability", value=0.25)
        world.step(1)
        world.save(folder / "snapshot-imported.evo")


def write_changes(folder: Path) -> None:
    genome = evosim.World("critters", seed=3).genomes()[0]
    scenario = {"world": "critters", "params": SMALL, "schedule": every_entry(0) + every_entry(8)}
    world = from_scenario(scenario, founder_genomes=[genome])
    world.kill([1, 2])
    world.step(5)
    world.command("paint", x=5, y=5, with_="food", radius=2)
    world.set(food_per_step=0.5)
    world.spawn(genome)
    world.step(3)
    world.save_scenario(folder / "scenario-replay.json")
    # A record of a few megabytes, which compresses to almost nothing.
    for _ in range(10):
        world.spawn([genome] * 30)
        world.kill(world.column("id")[-30:])
    world.save(folder / "snapshot-changes.evo")


def write_scenarios(folder: Path) -> None:
    """These are written as a person would, which a replay is not."""
    params = SMALL | {"lineage": "full", "lineage_traits": ["energy"]}
    written = {"description": "Every kind of entry", "world": "critters", "seed": 1, "steps": 8}
    written |= {"preset": "classic", "params": params}
    written |= {"schedule": [{"step": 0, "kill": [1, 2]}, *every_entry(0)]}
    saved = evosim.load(folder / "snapshot-critters.evo")
    branch = {"source": "snapshot-critters.evo", "seed": 5, "schedule": every_entry(saved.time)}
    for name, scenario in (("written", written), ("branch", branch)):
        (folder / f"scenario-{name}.json").write_text(json.dumps(scenario) + "\n")


def write_toolkit(folder: Path) -> None:
    graph = evosim.Genome.minimal(3, 2).randomize(seed=1)
    for seed in range(8):
        graph = graph.mutate(
            seed=seed, add_neuron=0.5, add_link=1, change_activation=1, recurrent=True
        )
    assert graph.links["recurrent"].any()
    bits = evosim.Genome.bits(70).randomize(seed=1)
    reals = evosim.Genome.reals([0.5, 7], low=0, high=[1, 10]).mutate(seed=1)
    evosim.save_genomes([bits, reals, graph], folder / "genomes-set.json")
    reals.save(folder / "genomes-one.json")
    evosim.Brain(graph).save(folder / "brain.json")

    pool = evosim.Pool(graph, seed=1, population=8, species=2, selection="rank")
    pool.evolve(lambda genome: genome.links["weight"].sum(), 3)
    pool.tell(pool.ask(3)[:1], [0.5])
    pool.save(folder / "pool.evo")


def cull_hares(world: evosim.World, share: float) -> dict[str, Any]:
    world.command("cull", species="hare", share=share)
    return {"left": {"alive": world.population}, "species": world.table("species")}


def write_experiments(folder: Path) -> None:
    common: dict[str, Any] = {"seed": 1, "executor": "serial"}
    plain: dict[str, Any] = SMALL | {"founders": 3, "replicates": 2, "snapshots": True}
    plain |= {"steps": 10, "every": 5}
    evosim.sweep("critters", {"max_age": [5, 50]}, out=folder / "sweep-grid", **plain, **common)
    evosim.sweep(
        "ecosystem",
        {"share": [0.5]},
        treatments={"control": {}, "frail": {"frailty": 0.5}},
        protocol=cull_hares,
        abundance=0.01,
        out=folder / "sweep-protocol",
        **common,
    )
    legs: dict[str, Any] = {"steps": 4, "migrate_every": 2, "migrants": 2, "abundance": 0.01}
    evosim.islands("ecosystem", 2, out=folder / "islands", **legs, **common)


def record(release: Path) -> None:
    files = release / "files"
    files.mkdir(parents=True)  # This refuses a release that is already recorded.
    (release / "names.txt").write_text(names.as_text(names.present()), "utf-8")
    write_worlds(files)
    write_imported(files)
    write_changes(files)
    write_scenarios(files)
    write_toolkit(files)
    write_experiments(files)
    values = {path.name: contents.read(path) for path in sorted(files.iterdir())}
    lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in values.items())
    (release / "values.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    record(Path(__file__).parent / evosim.__version__)
