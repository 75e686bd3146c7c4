"""A changed savanna: its woods are poisonous, and a costly tolerance can evolve."""

import os

import evosim

QUICK = "EVOSIM_QUICK" in os.environ


class Toxic(evosim.worlds.Savanna):
    """A savanna whose woods are poisonous."""

    poison = evosim.Param(0.015, help="Energy lost in a step in full woods, with no tolerance")
    price = evosim.Param(0.002, help="Energy that full tolerance costs in a step, anywhere")
    tolerance = evosim.Gene(0, 1)

    @evosim.rule
    def feed(self, me):
        super().feed(me)
        me.energy -= self.poison * (1 - me.tolerance) * me.here(self.woodland)
        me.energy -= self.price * me.tolerance


runs = evosim.sweep(
    Toxic,
    treatments={"poisonous woods": {}, "harmless woods (control)": {"poison": 0}},
    replicates=2 if QUICK else 5,
    steps=50 if QUICK else 1_500,
    every=50,
    seed=1,
    executor="threads",
    width=112,
    height=64,
    founders=450,
    tall=0.8,  # so that grazers can reach the plants of the woods, and have reason to go there
)

ax = evosim.plot.stats(runs, "tolerance_mean", band=None, single_runs=True)
ax.figure.savefig("toxic_savanna.png", dpi=150)
print(runs.groupby(["treatment", "replicate"])["tolerance_mean"].last().unstack().round(2))
