# %% [markdown]
# # Genetic drift
#
# Two alleles are equally fit, and equally common. Does anything change? Each generation is a
# sample of the last, and a sample is never exact. The errors add up until one allele is gone.

# %%
import os

from wright_fisher import WrightFisher

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
GENERATIONS = 10 if QUICK else 100
LABELS = {"step": "Time (generations)", "size": "Population size", "frequency": "Frequency of A"}

runs = evosim.sweep(
    WrightFisher,
    {"size": [20, 200]},
    replicates=2 if QUICK else 100,
    steps=GENERATIONS,
    seed=1,
    executor="serial" if QUICK else None,
)
figure, (small, large, decay, descent) = evosim.plot.panels(2, 2)

# %% [markdown]
# Each line is one population. None has a direction, but the small ones wander faster.

# %%
for ax, size in [(small, 20), (large, 200)]:
    some = runs.query("size == @size and replicate < 6")
    evosim.plot.stats(some, "frequency", by="replicate", labels=LABELS, legend=False, ax=ax)
    ax.set(title=f"{size} individuals", ylim=(-0.02, 1.02))

# %% [markdown]
# No single run can be foretold, but their mean can. Two individuals have the same parent with a
# chance of 1/N, so heterozygosity falls by that share in each generation.

# %%
runs["theory"] = 0.5 * (1 - 1 / runs["size"]) ** runs["step"]
evosim.plot.stats(runs, "heterozygosity", labels=LABELS, ax=decay)
for _, rows in runs.query("replicate == 0").groupby("size"):
    decay.plot(rows["step"], rows["theory"], color="black", linewidth=0.7)
decay.set_title("Theory in black", loc="left", fontsize="small")
print(runs.query("step == @GENERATIONS").groupby("size")[["heterozygosity", "theory"]].mean())

# %% [markdown]
# Drift needs no alleles at all. Here each band is one family, and all but one die out.

# %%
world = evosim.World(WrightFisher, seed=1, size=30)
evosim.plot.muller(evosim.census(world, GENERATIONS), threshold=0, labels=LABELS, ax=descent)
figure.savefig("drift.png", dpi=150)

# %% [markdown]
# ## To try
#
# 1. Set `start_share=0.2`. In what share of the runs does A take over?
# 2. How does the time until heterozygosity has halved depend on N?
# 3. Write a protocol that runs 200 individuals, calls `world.set(size=5)` for three generations,
#    and then sets the size back. Does the variation return with the numbers?
