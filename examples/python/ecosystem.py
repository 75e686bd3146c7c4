"""What do foxes do for clover? One history branches, and a protocol culls them in some futures."""

import os

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
YEARS = 3 if QUICK else 60


def cull_foxes(world, share):
    world.command("cull", species="fox", share=share)
    return world.run(YEARS)


past = evosim.World("ecosystem", seed=1)
past.step(YEARS)
runs = evosim.sweep(
    past, {"share": [0, 0.9, 1]}, protocol=cull_foxes, replicates=2 if QUICK else 8, seed=1
)

labels = {
    "step": "Time (years)",
    "share": "Share of foxes culled",
    "rank_2": "Foxes (animals)",
    "rank_1": "Hares (animals)",
    "rank_0": "Clover (plants)",
}
figure, panels = evosim.plot.panels(3, sharex=True, figsize=(6.5, 6))
for ax, species in zip(panels, ["rank_2", "rank_1", "rank_0"], strict=True):
    evosim.plot.stats(runs, species, labels=labels, legend=ax is panels[0], ax=ax)
    ax.label_outer()
figure.savefig("ecosystem.png", dpi=150)

print(runs.groupby("share")[["rank_0", "rank_1", "rank_2"]].mean().rename(columns=labels).round())
