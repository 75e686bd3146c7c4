"""pycma searches for the reflexes of the best grazer, with a small savanna as the fitness."""

import os

import cma
import numpy as np
import pandas as pd

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
SMALL = {"width": 48, "height": 48, "founders": 30, "mutation": 0, "hidden_sd": 0, "threads": 1}
WEIGHTS = evosim.World("savanna", **SMALL).column("reflexes").shape[1]


def intake(reflexes, seed):
    """What a herd of identical grazers eats in 100 steps, with their young."""
    world = evosim.World("savanna", seed=seed, **SMALL)
    world.set_column("reflexes", reflexes)
    world.step(100)
    return world.stats["grazer_intake"]


def search(guided, seed):
    options = {"bounds": [-8, 8], "seed": 1 + seed, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(np.zeros(WEIGHTS), 1, options)
    chance = np.random.default_rng(seed)
    for generation in range(2 if QUICK else 30):
        # The search's present guess is judged on land that it has not seen.
        yield generation, np.mean([intake(strategy.result.xfavorite, 10**6 + i) for i in range(3)])
        tried = strategy.ask()
        losses = [-intake(reflexes, seed=1000 * seed + generation) for reflexes in tried]
        strategy.tell(tried, losses if guided else chance.permutation(losses))


runs = pd.DataFrame(
    {"treatment": name, "replicate": seed, "generation": generation, "intake": eaten}
    for name, guided in {"CMA-ES": True, "shuffled scores (control)": False}.items()
    for seed in range(2 if QUICK else 5)
    for generation, eaten in search(guided, seed)
)

labels = {"intake": "The herd's intake (energy)"}
ax = evosim.plot.stats(runs, "intake", x="generation", band=None, single_runs=True, labels=labels)
ax.figure.savefig("cma_reflexes.png", dpi=150)
print(runs.groupby(["treatment", "replicate"])["intake"].last().unstack().round())
