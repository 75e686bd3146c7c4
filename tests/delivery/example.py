"""What a new installation must be able to do. Prints the world's hash."""

import evosim

world = evosim.World("critters", seed=1, width=128, height=128)
stats = world.run(10_000, every=100)
assert len(stats) == 101
assert len(world.agents) == world.population > 0
assert world.render().shape == (512, 512, 3)
assert set(world.agents.id) <= set(world.phylogeny().id)
world.save("run.evo")
assert evosim.load("run.evo").hash == world.hash

rates = {"mutation_rate": [0.005, 0.02, 0.08]}
runs = evosim.sweep("critters", rates, replicates=20, steps=5_000, seed=1, out="results")
assert runs.groupby(["mutation_rate", "replicate"]).step.max().count() == 60
print(world.hash)
