"""Do evolvers get better at feeding? A common garden tells, with no rivals and no births in it."""

import os

import pandas as pd

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
SAMPLES, INTERVAL, TRIAL = (2, 10, 10) if QUICK else (5, 3_000, 500)
GARDEN = {"races": ["evolver"], "evolver_founders": 50, "birth_interval": 0, "newcomer_interval": 0}


def meal(world):
    """The energy that copies of the world's evolvers each find in the garden."""
    genomes = world.genomes()
    if not genomes:
        return float("nan")
    garden = evosim.World("lifelets", seed=world.seed, threads=1, founder_genomes=genomes, **GARDEN)
    garden.step(TRIAL)
    return garden.stats["food_eaten"] / GARDEN["evolver_founders"]


def sample_the_generations(world):
    rows = [{"step": 0, "meal": meal(world)}]
    while len(rows) < SAMPLES:
        world.step(INTERVAL)
        rows.append({"step": world.time, "meal": meal(world)})
    return pd.DataFrame(rows)


runs = evosim.sweep(
    "lifelets",
    treatments={"Brains are inherited": {}, "Brains are random": {"heredity": False}},
    protocol=sample_the_generations,
    replicates=2 if QUICK else 6,
    seed=1,
)

ax = evosim.plot.stats(runs, "meal", labels={"meal": f"Eaten in {TRIAL} steps (energy each)"})
ax.figure.savefig("lifelets.png", dpi=150)

print(runs.pivot_table("meal", "step", "treatment").round())
