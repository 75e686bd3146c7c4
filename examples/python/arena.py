"""Does a shooter learn to aim? Only if its score decides which brains are bred."""

import os

import pandas as pd

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
ATTEMPTS = 2 if QUICK else 120


def by_attempt(world):
    """Time here is better counted in attempts, since a good shooter lives for more steps."""
    rows = []
    while (attempt := int(world.stats["attempt"])) <= ATTEMPTS:
        while world.stats["attempt"] == attempt:
            world.step(200)
        rows.append({"attempt": attempt, "score": world.stats["last_score"]})
    return pd.DataFrame(rows)


runs = evosim.sweep(
    "arena",
    treatments={"Bred by score": {}, "Bred at random": {"preset": "drift"}},
    protocol=by_attempt,
    replicates=2 if QUICK else 12,
    seed=1,
)

labels = {"attempt": "Attempt (number)", "score": "Score (points)"}
ax = evosim.plot.stats(runs, "score", x="attempt", labels=labels)
ax.figure.savefig("arena.png", dpi=150)

print(runs[runs["attempt"] > ATTEMPTS / 2].groupby("treatment")["score"].mean().round())
