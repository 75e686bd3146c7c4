# %% [markdown]
# # Natural selection
#
# Now allele A is fitter: its bearers leave 1 + s offspring for each one that the others leave.
# Does the better allele always win?

# %%
import os

import numpy as np
from wright_fisher import WrightFisher

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
SHARED = {"seed": 1, "executor": "serial" if QUICK else None}
LABELS = {
    "step": "Time (generations)",
    "advantage": "Advantage, s",
    "frequency": "Frequency of A",
    "fixed": "Chance that one mutant takes over",
}
figure, (spread, luck) = evosim.plot.panels(1, 2, figsize=(6.5, 3.4))

# %% [markdown]
# In a large population it does, and on time. The odds of A grow by the factor 1 + s in each
# generation, which makes an S-shaped curve.

# %%
runs = evosim.sweep(
    WrightFisher,
    {"advantage": [0.02, 0.05, 0.1]},
    size=2_000,
    start_share=0.05,
    replicates=2 if QUICK else 10,
    steps=5 if QUICK else 150,
    **SHARED,
)
evosim.plot.stats(runs, "frequency", labels=LABELS, ax=spread)
for advantage, rows in runs.query("replicate == 0").groupby("advantage"):
    odds = 0.05 / 0.95 * (1 + advantage) ** rows["step"]
    spread.plot(rows["step"], odds / (1 + odds), color="black", linewidth=0.7)

# %% [markdown]
# But every new allele starts as a single copy, which may well leave no offspring. Kimura found
# its chance of taking over to be about (1 - exp(-2s)) / (1 - exp(-2Ns)), which is 1/N without
# selection and near 2s with it. Most good mutations are lost.

# %%
SIZE = 20


def until_settled(world):
    while 0 < world.stats["frequency"] < 1:
        world.step()
    return {"fixed": world.stats["frequency"]}


fates = evosim.sweep(
    WrightFisher,
    {"advantage": [-0.1, 0, 0.1, 0.2]},
    size=SIZE,
    start_share=1 / SIZE,
    protocol=until_settled,
    replicates=2 if QUICK else 400,
    **SHARED,
)
evosim.plot.stats(fates, "fixed", x="advantage", labels=LABELS, ax=luck)
s = np.linspace(-0.1, 0.2, 50)
luck.plot(s, np.expm1(-2 * s) / np.expm1(-2 * SIZE * s), "k", linewidth=0.7, label="Theory")
luck.legend(frameon=False)
spread.set_yticks(np.linspace(0, 1, 6))
figure.savefig("selection.png", dpi=150)
print(fates.groupby("advantage")["fixed"].mean())

# %% [markdown]
# ## To try
#
# 1. A harmful allele can take over too. For which N does one with s = -0.01 do so at least half
#    as often as a neutral one?
# 2. Kimura's formula assumes that s is small. Where does it part from the simulation?
# 3. Give `selection="truncation"` to the first sweep, as a breeder might. Does s still matter?
