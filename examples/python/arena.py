"""Does a shooter learn to aim? Only if its score decides which brains are bred."""

import math
import os

import pandas as pd

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
ATTEMPTS = 2 if QUICK else 150


def by_attempt(world):
    """Scores by tens of attempts, and not by steps, of which a good shooter lives for more."""
    rows = []
    while (attempt := int(world.stats["attempt"])) <= ATTEMPTS:
        while world.stats["attempt"] == attempt:
            world.step(200)
        rows.append({"attempt": 10 * math.ceil(attempt / 10), "score": world.stats["last_score"]})
    return pd.DataFrame(rows).groupby("attempt").mean()


runs = evosim.sweep(
    "arena",
    treatments={"Bred by score": {}, "Bred at random": {"preset": "drift"}},
    protocol=by_attempt,
    replicates=2 if QUICK else 20,
    seed=1,
)

labels = {"attempt": "Time (attempts)", "score": "Score (points, mean of ten attempts)"}
ax = evosim.plot.stats(runs, "score", x="attempt", labels=labels)
ax.figure.savefig("arena.png", dpi=120)

print(runs[runs["attempt"] > ATTEMPTS / 2].groupby("treatment")["score"].mean().round())
