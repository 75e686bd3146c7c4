"""What does mutation cost? The more of it, the fewer critters, until most worlds die out."""

import os

import evosim

QUICK = "EVOSIM_QUICK" in os.environ

runs = evosim.sweep(
    "critters",
    {"mutation_rate": [0, 0.02, 0.5]},
    replicates=2 if QUICK else 20,
    steps=100 if QUICK else 5_000,
    every=50,
    seed=1,
)

ax = evosim.plot.stats(runs, "population")
ax.set_ylim(bottom=0)
ax.figure.savefig("critters.png", dpi=150)

last = runs[runs["step"] == runs["step"].max()]
print(last.groupby("mutation_rate")[["population", "extinct"]].mean())
