"""Evolves a controller for Gymnasium's CartPole that is told no speeds, so it needs a memory."""

import os

import gymnasium
import numpy as np
import pandas as pd

import evosim

QUICK = "EVOSIM_QUICK" in os.environ


def play(genomes, seed):
    """How long each genome keeps its own pole up. They all play at once."""
    brains = evosim.Brains(genomes)
    games = gymnasium.make_vec("CartPole-v1", len(brains))
    seen, _ = games.reset(seed=seed)
    playing, steps = np.ones(len(brains), bool), np.zeros(len(brains))
    while playing.any():
        places = seen[:, [0, 2]] / [2.4, 0.21]  # of the cart and the pole, as shares of the limits
        pushes = brains.each(places)[:, 0] > 0.5
        seen, _, fell, ended, _ = games.step(pushes.astype(int))
        steps += playing
        playing &= ~(fell | ended)
    return steps


def search(recurrent, seed):
    founder = evosim.Genome.minimal(inputs=2, outputs=1)
    pool = evosim.Pool(founder, seed=seed, noisy=True, mutation={"recurrent": recurrent})
    for generation in range(3 if QUICK else 40):
        members = pool.ask()
        scores = play([member.genome for member in members], seed=1000 * seed + generation)
        pool.tell(members, scores)
        # A best score is partly luck, so the champion is judged in games that it has not seen.
        champion = members[scores.argmax()].genome
        yield generation, play([champion] * 20, seed=10**6).mean()


runs = pd.DataFrame(
    {"treatment": name, "replicate": seed, "generation": generation, "balanced": steps}
    for name, recurrent in {"recurrent links": True, "none (control)": False}.items()
    for seed in range(2 if QUICK else 8)
    for generation, steps in search(recurrent, seed)
)

labels = {"balanced": "Champion's balance (steps, of 500)"}
ax = evosim.plot.stats(runs, "balanced", x="generation", band=(0.25, 0.75), labels=labels)
ax.figure.savefig("cart_pole.png", dpi=150)
print(runs.groupby(["treatment", "replicate"])["balanced"].last().unstack().round())
