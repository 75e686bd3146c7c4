"""At which mutation rate are critters most numerous in the long run?"""

import os

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
STEPS = 400 if QUICK else 40_000

runs = evosim.sweep(
    "critters",
    {"mutation_rate": [0, 0.001, 0.005, 0.02, 0.08]},
    replicates=2 if QUICK else 20,
    steps=STEPS,
    every=200,
    seed=1,
    lineage="off",
)

evosim.plot.stats(runs, "population").figure.savefig("mutation_rate.png", dpi=150)

late = runs[runs["step"] > STEPS / 2]
each = late.groupby(["mutation_rate", "replicate"])["population"].mean()
print(each.groupby("mutation_rate").agg(["mean", "sem", "median", "min", "max"]))
print(late.groupby("mutation_rate")["extinct"].mean())
