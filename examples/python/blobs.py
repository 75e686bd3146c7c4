"""Green beards: a gene that makes its bearer give spreads only if the gifts go to other bearers."""

import os

import evosim

QUICK = "EVOSIM_QUICK" in os.environ

runs = evosim.sweep(
    "blobs",
    treatments={"Beards give to beards": {}, "Beards give to all": {"beard_blind": True}},
    preset="calm",
    start_beard=0.2,
    gift_gain=4,
    replicates=2 if QUICK else 6,
    steps=100 if QUICK else 6_000,
    every=100,
    seed=1,
)

figure, (share, size) = evosim.plot.panels(1, 2)
labels = {"beard_mean": "Bearded (share of the living)"}
evosim.plot.stats(runs, "beard_mean", labels=labels, ax=share)
evosim.plot.stats(runs, "population", legend=False, ax=size)
share.set_yticks([0, 0.25, 0.5, 0.75, 1])
figure.savefig("blobs.png", dpi=150)

print(runs[runs["step"] == runs["step"].max()].groupby("treatment")["beard_mean"].mean())
