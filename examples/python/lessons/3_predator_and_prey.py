# %% [markdown]
# # Predator and prey
#
# Hares eat clover, and foxes eat hares. Nothing in the rules mentions a cycle. But many hares
# feed many foxes, which leave few hares, on which foxes starve, so that hares can recover.

# %%
import os

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
SETTLING, YEARS = (2, 14) if QUICK else (100, 200)
SPECIES = {"rank_0": "clover", "rank_1": "hares", "rank_2": "foxes"}
LABELS = {"step": "Time (years)", "value": "Numbers (1 is their mean)"}

world = evosim.World("ecosystem", seed=1)
world.step(SETTLING)
years = world.run(YEARS).rename(columns=SPECIES)
figure, (cycles, loop, delay, cascade) = evosim.plot.panels(2, 2)

# %% [markdown]
# Both rise and fall, the foxes after the hares. Drawn against each other, they go round and round.

# %%
relative = years.assign(**{name: years[name] / years[name].mean() for name in ("hares", "foxes")})
evosim.plot.stats(relative[:60], ["hares", "foxes"], labels=LABELS, ax=cycles)
loop.plot(years["hares"][:60], years["foxes"][:60], ".-", color=evosim.plot.COLOURS[0], lw=0.7)
loop.set(xlabel="Hares (animals)", ylabel="Foxes (animals)")

# %% [markdown]
# How long after? Slide the foxes' curve back until it best fits the hares'.

# %%
fits = [years["hares"].corr(years["foxes"].shift(-lag)) for lag in range(13)]
delay.bar(range(13), fits, color=evosim.plot.COLOURS[0])
delay.set(xlabel="Delay of the foxes (years)", ylabel="Correlation with hares")
print(f"Foxes follow hares by {fits.index(max(fits))} years.")

# %% [markdown]
# Foxes never touch clover. Yet take them away, and the clover suffers: a trophic cascade.

# %%
runs = evosim.sweep(
    "ecosystem",
    treatments={"With foxes": {}, "Without": {"species": ["clover", "hare"]}},
    replicates=2 if QUICK else 4,
    steps=SETTLING,
    seed=1,
).rename(columns=SPECIES)
evosim.plot.stats(runs, "clover", labels=LABELS | {"clover": "Clover (plants)"}, ax=cascade)
figure.savefig("predator_and_prey.png", dpi=150)
print(runs[runs["step"] > SETTLING / 2].groupby("treatment")[[*SPECIES.values()]].mean().round())

# %% [markdown]
# ## To try
#
# 1. Which way round does the loop go, and why not the other?
# 2. Sweep `starvation`. What happens to the length of the cycle?
# 3. Call `world.command("cull", species="fox", share=0.9)` at a peak, and in a copy of the world
#    at a trough. When is it more dangerous?
