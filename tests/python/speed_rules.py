"""The example models with rules, beside their twins. Run it with build/venv/bin/python.

usage: speed_rules.py [FILE]

FILE has the same models in Mesa, as the classes WSG(size, sheep, wolves, seed), PD(size, seed) and
Foragers(seed). Each figure is processor time on one thread, with the compiler's included.
"""

import os
import runpy
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import evosim
from evosim._rules import compiler, plugin

HERE = Path(__file__).parent
NAMES = {"wolf_sheep": "WolfSheep", "dilemma": "Dilemma", "foragers": "Foragers"}
EXAMPLES = HERE.parents[1] / "examples" / "python"
MODELS = {name: runpy.run_path(str(EXAMPLES / f"{name}.py"))[NAMES[name]] for name in NAMES}


def seconds(work, *arguments):
    def now():
        return time.process_time() + sum(os.times()[2:4])

    start = now()
    work(*arguments)
    return now() - start


def start(source, seed=1, **params):
    return evosim.World(source, seed=seed, threads=1, lineage="off", **params)


def pasture(side):
    return {"width": side, "height": side, "flock": side**2 * 4 // 25, "pack": side**2 // 25}


def time_starts():
    for name, model in MODELS.items():
        first = seconds(start, model)
        plugin._loaded.clear()
        compiler._surroundings.cache_clear()
        again = seconds(lambda same=model: start(evosim.register_model(same)))
        print(f"{name}: starts in {first:.2f} s, and from the cache in {again:.3f} s")


def compare_with_c(folder, name, steps, **params):
    source, built = folder / f"{name}.c", folder / f"{name}.so"
    if not built.exists():
        text = (HERE / "twins" / source.name).read_text()
        source.write_text(text.replace(f"EVO_WORLD({name}", f"EVO_WORLD({name}_in_c"))
        compiler.compile_c(source, built, "-shared", "-fPIC")
        evosim.load_plugin(built)
    ours, twin = start(MODELS[name], **params), start(f"{name}_in_c", **params)
    ratios = [seconds(ours.step, steps) / seconds(twin.step, steps) for _ in range(21)]
    assert ours.agents.equals(twin.agents)
    print(f"{name}, {ours.population} agents: {statistics.median(ratios):.2f} times its twin in C")


def compare_with_mesa(name, peer, count, columns, seeds, steps, **params):
    """Means are over the second half of each run, with their standard errors over the runs."""
    times, means = np.zeros(2), []
    for seed in range(seeds):
        theirs, ours, counts = peer(seed), start(MODELS[name], seed, **params), []
        for _ in range(steps):
            times[0] += seconds(theirs.step)
            counts.append(count(theirs))
        stats = ours.copy().run(steps)[columns][1:].to_numpy()
        times[1] += seconds(ours.step, steps)
        means.append([np.mean(each[steps // 2 :], axis=0) for each in (counts, stats)])
    each, error = times / seeds / steps * 1e6, np.std(means, axis=0, ddof=1) / seeds**0.5
    print(f"{name}: {each[0]:.0f} and {each[1]:.1f} us a step, {each[0] / each[1]:.0f} times")
    for index, column in enumerate(columns):
        both = [f"{np.mean(means, axis=0)[x, index]:.0f} ± {error[x, index]:.0f}" for x in (0, 1)]
        print(f"    {column}: {both[0]} in Mesa, and {both[1]}", flush=True)


def compare_all_with_mesa(peers):
    def kinds(*names):
        return lambda model: [len(model.agents_by_type.get(peers[x], ())) for x in names]

    for side, seeds, steps in ((50, 4, 300), (235, 2, 110)):
        sizes = pasture(side)
        compare_with_mesa(
            "wolf_sheep",
            lambda seed, x=sizes: peers["WSG"](x["width"], x["flock"], x["pack"], seed),
            kinds("Sheep", "Wolf"),
            ["sheep_count", "wolf_count"],
            seeds,
            steps,
            **sizes,
        )
    compare_with_mesa(
        "dilemma",
        lambda seed: peers["PD"](70, seed),
        lambda model: [sum(each.coop for each in model.agents)],
        ["cooperator_count"],
        3,
        60,
        width=70,
        height=70,
    )
    counts = kinds("Forager", "Food"), ["forager_count", "food_count"]
    compare_with_mesa("foragers", peers["Foragers"], *counts, 3, 120)


with tempfile.TemporaryDirectory() as scratch:
    os.environ["EVOSIM_CACHE"] = scratch
    time_starts()
    compare_with_c(Path(scratch), "wolf_sheep", 400, **pasture(50))
    compare_with_c(Path(scratch), "wolf_sheep", 10, **pasture(400))
    compare_with_c(Path(scratch), "foragers", 50)
    if sys.argv[1:]:
        compare_all_with_mesa(runpy.run_path(sys.argv[1]))
