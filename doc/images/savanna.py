"""Measures what doc/savanna.md reports: prints its tables, and draws its figures.

usage: python savanna.py FOLDER

The figures go in the current folder. FOLDER keeps every run, so a second call only draws.
"""

import os
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import evosim

QUICK = "EVOSIM_QUICK" in os.environ
SEEDS = range(1001, 1003 if QUICK else 1017)
STEPS = 200 if QUICK else 20_000
SMALL: dict[str, Any] = {"width": 40, "height": 30, "founders": 100, "gene_sd": 0.4}
SIZE = SMALL if QUICK else {}
TREATMENTS: dict[str, dict[str, Any]] = {
    "default": {},
    "no mutation": {"mutation": 0},
    "no meat": {"max_diet": 0},
    "no confusion": {"confusion": 0, "strike": 0.45},
}
KNOCK_OUTS: dict[str, dict[str, Any]] = {
    "Grazers: nothing (control)": {},
    "Grazers: blind to everything": {
        "blind": ["plants", "carrion", "prey", "threat", "peers", "heading"]
    },
    "Grazers: food scrambled": {"scramble": ["plants", "carrion"]},
    "Grazers: blind to threats": {"blind": "threat"},
    "Grazers: threats scrambled": {"scramble": "threat"},
    "Grazers: peers scrambled": {"scramble": ["peers", "heading"]},
    "Hunters: nothing (control)": {"group": "hunter"},
    "Hunters: prey scrambled": {"group": "hunter", "scramble": "prey"},
}
BLUE, RED, GREEN, ORANGE, PINK = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"


# ---- The runs


def snapshot(folder: str, treatment: str, seed: int) -> Path:
    return Path(folder, f"{treatment.replace(' ', '_')}-{seed}.evo")


def evolve(_: evosim.World, folder: str, case: str, number: int) -> dict[str, pd.DataFrame]:
    """A sweep would derive a seed of its own, so this makes the world that readers can type."""
    world = evosim.World("savanna", seed=number, threads=1, **SIZE, **TREATMENTS[case])
    stats, censuses = [], []
    while world.time < STEPS:
        stats.append(world.run(200, every=20, progress=False))
        members = world.species()["members"]
        censuses.append([world.time, (members >= 20).sum(), len(members)])
    world.save(snapshot(folder, case, number))
    return {
        "stats": pd.concat(stats).drop_duplicates("step"),
        "species": pd.DataFrame(censuses, columns=["step", "species", "ever"]),
    }


def hold_contests(_: evosim.World, folder: str, number: int) -> pd.DataFrame:
    world = evosim.load(snapshot(folder, "default", number), threads=1)
    twin = evosim.load(snapshot(folder, "no mutation", number))
    cells = world.params["width"] * world.params["height"]
    grazers, both = {"grazer": cells / 15}, {"grazer": cells / 15, "hunter": cells / 80}
    rivals: dict[str, Any] = {
        "themselves (control)": (STEPS, both),
        "founders": (0, both),
        "founders, with no hunters": (0, grazers),
        "a run without mutation": (twin, both),
        "the same, with no hunters": (twin, grazers),
        f"step {STEPS // 5:,}": (STEPS // 5, both),
        f"step {STEPS // 2:,}": (STEPS // 2, both),
    }
    return pd.concat(
        world.contest(rival, stock=stock, steps=STEPS * 3 // 40, replicates=1).assign(against=name)
        for name, (rival, stock) in rivals.items()
    )[["group", "against", "share"]]


def knock_out(_: evosim.World, folder: str, number: int) -> pd.DataFrame:
    world = evosim.load(snapshot(folder, "default", number), threads=1)
    usual: dict[str, Any] = {"group": "grazer", "steps": STEPS * 3 // 100, "replicates": 1}
    return pd.concat(
        world.knock_out(**usual | change).assign(change=name) for name, change in KNOCK_OUTS.items()
    )[["change", "measure", "value"]]


def aged(folder: str, case: str, number: int, step: int, younger: evosim.World) -> evosim.World:
    path = snapshot(folder, case, number).with_name(f"{case}-{number}-{step}.evo")
    if not path.exists():
        world = younger.copy()
        world.step(step - world.time)
        world.save(path)
    return evosim.load(path, threads=1)


def change_climate(_: evosim.World, folder: str, case: str, number: int) -> dict[str, pd.DataFrame]:
    """Late grazers meet earlier ones on the land of each, which shows what they are adapted to."""
    if case == "default":
        start = evosim.load(snapshot(folder, case, number), threads=1)
    else:
        start = evosim.World("savanna", seed=number, threads=1, preset=case, **SIZE)
    early = aged(folder, case, number, STEPS * 5 // 2, start)
    late = aged(folder, case, number, STEPS * 3, early)
    grounds = {"the same land": late} if case == "default" else {"short": late, "tall": early}
    trial: dict[str, Any] = {"keep_ground": True, "steps": STEPS * 3 // 40, "replicates": 2}
    cells = late.params["width"] * late.params["height"]
    stock = {"grazer": cells / 15} | ({"hunter": cells / 80} if late.stats["hunter_count"] else {})
    shares = pd.concat(
        ground.contest(late, early, stock=stock, **trial).assign(ground=name)
        for name, ground in grounds.items()
    )
    fossils = late.table("(fossils)").query("group == 'grazer'")
    return {
        "shares": shares[["group", "ground", "share"]],
        "lengths": (0.6 * 4 ** fossils["size"]).groupby(fossils["step"]).mean().to_frame("length"),
    }


def for_each_seed(protocol: Any, folder: Path, **grid: Any) -> Any:
    return evosim.sweep(
        "savanna",
        {"number": list(grid.pop("number", SEEDS)), **grid},
        protocol=protocol,
        folder=str(folder),
        out=folder / protocol.__name__,
        seed=0,
        workers=2,
    )


def with_both_guilds(stats: pd.DataFrame) -> list[int]:
    """The seeds in which hunters came to number 30, and neither guild died out from then on."""
    arisen = stats[stats.groupby("number")["hunter_count"].cummax() >= 30]
    fewest = arisen.groupby("number")[["grazer_count", "hunter_count"]].min().min(axis=1)
    return list(fewest.index[fewest > 0])


# ---- The tables


def show(title: str, table: Any) -> None:
    print(f"\n{title}\n{table.round(2).to_string()}")


def spread(values: Any) -> Any:
    return values.agg(["count", "mean", "min", "max"])


def print_story(stats: pd.DataFrame, species: pd.DataFrame) -> None:
    now = ["grazer_count", "large_grazers", "omnivore_count", "hunter_count", "large_hunters"]
    now += ["bench_food", "bench_prey", "bench_threat", "bench_herd"]
    lately = ["chase", "flee", "alignment", "herd_size"]
    story = {}
    for step in [0, STEPS // 20, STEPS // 10, STEPS // 5, STEPS * 2 // 5, STEPS]:
        recent = stats[stats["step"].between(step - 499, step)].groupby("number")[lately].mean()
        story[step] = pd.concat([stats.loc[stats["step"] == step, now].mean(), recent.mean()])
    show("The story", pd.DataFrame(story))

    runs = stats.groupby("number")
    last, late = runs.last(), stats[stats["step"] > STEPS / 2]
    arisen = stats[runs["hunter_count"].cummax() >= 30].groupby("number")
    forms = late.assign(small=late["grazer_count"] - late["large_grazers"])
    each = {
        "step of 30 hunters": arisen["step"].min(),
        "fewest grazers since": arisen["grazer_count"].min(),
        "fewest hunters since": arisen["hunter_count"].min(),
        "kills among deaths": last["deaths_killed"] / last["deaths_total"],
        "late species": species[species["step"] > STEPS / 2].groupby("number")["species"].mean(),
        "species ever": species.groupby("number")["ever"].last(),
    }
    for form in ["small", "large_grazers", "hunter_count", "large_hunters"]:
        each[f"late {form}"] = forms.groupby("number")[form].mean()
        each[f"fewest late {form}"] = forms.groupby("number")[form].min()
    for guild in ["grazer", "hunter"]:
        each[f"{guild} diet"] = last[f"{guild}_diet_mean"]
        each[f"{guild} top speed"] = 0.2 + 0.8 * last[f"{guild}_legs_mean"]
        each[f"{guild} sight"] = 2 + 10 * last[f"{guild}_sight_mean"]
        each[f"{guild} view"] = 60 + 300 * last[f"{guild}_view_mean"]
    show("Over the seeds", spread(pd.DataFrame(each)).T)


def print_controls(stats: pd.DataFrame) -> None:
    stats = stats.assign(mass=stats["population"] * stats["mass_mean"])
    columns = ["alignment", "bench_food", "bench_threat", "population", "hunter_count", "mass"]
    for case, runs in stats.groupby("case", sort=False):
        late = runs[runs["step"] > 0.9 * STEPS].groupby("number")[columns].mean()
        lasting, most = len(with_both_guilds(runs)), runs["hunter_count"].max()
        title = f"{case}: both guilds last in {lasting}; at most {most:.0f} hunters. The last tenth"
        stretches = runs.groupby(["number", (runs["step"] - 1) // 1000])["alignment"].mean()
        late["most alignment in any 1,000 steps"] = stretches.groupby("number").max()
        show(title, spread(late).T)


# ---- The figures


def panels(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    figure, _ = plt.subplots(rows, columns, figsize=(8, height), layout="constrained", **options)
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, figure.axes


def trace(ax: Axes, stats: pd.DataFrame, column: str, colour: str, label: str) -> None:
    """The mean over the seeds, in a band from the lowest to the highest."""
    stretch = (stats["step"] / (STEPS / 100)).round() * (STEPS / 100)
    runs = stats.groupby([stretch, "number"])[column].mean().unstack()
    ax.fill_between(runs.index, runs.min(axis=1), runs.max(axis=1), color=colour, alpha=0.15, lw=0)
    ax.plot(runs.mean(axis=1), color=colour, label=label)
    ax.set(xlabel="Step", xlim=(0, runs.index.max()))
    ax.locator_params("x", nbins=4)
    ax.xaxis.set_major_formatter("{x:,.0f}")


def draw_story(stats: pd.DataFrame) -> Figure:
    figure, (animals, large, feeding, safety) = panels(2, 2, 5)
    trace(animals, stats, "grazer_count", BLUE, "Grazers")
    trace(animals, stats, "hunter_count", RED, "Hunters")
    trace(large, stats, "large_grazers", BLUE, "Grazers")
    trace(large, stats, "large_hunters", RED, "Hunters")
    trace(feeding, stats, "bench_food", BLUE, "To food")
    trace(feeding, stats, "bench_prey", RED, "To prey")
    trace(safety, stats, "bench_threat", BLUE, "From a threat")
    trace(safety, stats, "bench_herd", GREEN, "With the herd")
    for ax, label in zip(
        figure.axes, ["Animals", "Large animals", *["Bench score"] * 2], strict=True
    ):
        ax.set_ylabel(label)
        ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.97))
    return figure


def draw_species(world: evosim.World, species: pd.DataFrame) -> Figure:
    figure, (bodies, counts) = panels(1, 2, 3)
    for _, members in world.agents.groupby("species", observed=True):
        bodies.scatter(members["diet"], members["length"], s=5, linewidths=0)
    bodies.scatter(0, 0.6 * 4**0.35, marker="*", s=120, color="black", label="Founders")
    bodies.set(xlabel="Diet, from plants to meat", ylabel="Length")
    bodies.legend(loc="upper center")
    trace(counts, species, "species", BLUE, "")
    counts.set(ylabel="Species of 20 or more", ylim=0)
    return figure


def draw_controls(stats: pd.DataFrame) -> Figure:
    figure, (herds, hunters) = panels(1, 2, 3)
    for case, colour in zip(TREATMENTS, [BLUE, PINK, GREEN, ORANGE], strict=True):
        trace(herds, stats[stats["case"] == case], "alignment", colour, case.capitalize())
        trace(hunters, stats[stats["case"] == case], "hunter_count", colour, "")
    herds.set_ylabel("Alignment of grazers")
    hunters.set_ylabel("Hunters")
    figure.legend(loc="outside upper center", ncols=4)
    return figure


def dots(ax: Axes, names: Any, values: Any, level: float, label: str) -> None:
    """A dot for each seed and a bar for their mean, beside the level of no effect."""
    rows = values.groupby(names, sort=False)
    for place, (name, own) in enumerate(rows):
        colour = RED if name.startswith("Hunter") else BLUE
        ax.scatter(own, [place] * len(own), s=22, color=colour, alpha=0.4, linewidths=0)
        ax.scatter(own.mean(), place, marker="|", s=160, color="black")
    ax.axvline(level, color="grey", linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(rows)), [name for name, _ in rows])
    ax.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))


def draw_contests(contests: pd.DataFrame) -> Figure:
    figure, (ax,) = panels(1, 1, 3.4)
    dots(
        ax,
        contests["contest"],
        contests["share"],
        0.5,
        f"Share that the animals of step {STEPS:,} win",
    )
    ax.set_xlim(0, 1.02)
    return figure


def draw_knock_outs(found: pd.DataFrame) -> Figure:
    figure, axes = panels(1, 3, 3, sharey=True)
    measures = {"intake": "Food, as a ratio", "deaths_killed": "Risk, as a ratio", "share": "Share"}
    for ax, (measure, label) in zip(axes, measures.items(), strict=True):
        own = found[found["measure"] == measure]
        # Hunters are so seldom killed that their risk is noise.
        values = own["value"].mask(own["change"].str.startswith("Hunter") & (ax is axes[1]))
        dots(ax, own["change"], values, 0.5 if measure == "share" else 1, label)
    return figure


def draw_climate(lengths: pd.DataFrame, shares: pd.DataFrame) -> Figure:
    figure, (bodies, contests) = panels(1, 2, 2.8)
    for case, colour in [("changing", GREEN), ("default", BLUE)]:
        trace(bodies, lengths[lengths["case"] == case], "length", colour, case.capitalize())
    bodies.set_ylabel("Mean length of grazers")
    bodies.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.97))
    names = {"short": "Changing: on\nshort grass", "tall": "Changing: on\ntall grass"}
    grounds = shares["ground"].map(lambda name: names.get(name, "Default\n(control)"))
    dots(contests, grounds, shares["share"], 0.5, "Share that the later grazers win")
    contests.set_xlim(0, 1)
    return figure


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    runs = for_each_seed(evolve, folder, case=list(TREATMENTS))
    stats, species = (runs[name].query("case == 'default'") for name in ["stats", "species"])
    print_story(stats, species)
    print_controls(runs["stats"])

    ends = stats[stats["step"] == STEPS].query("grazer_count > 0 and hunter_count > 0")
    contests = for_each_seed(hold_contests, folder, number=ends["number"])
    contests = contests.sort_values("group", kind="stable")
    contests["contest"] = contests["group"].str.capitalize() + "s against " + contests["against"]
    show("Contests", spread(contests.groupby("contest", sort=False)["share"]))
    found = for_each_seed(knock_out, folder, number=ends["number"])
    found = found[found["measure"].isin(["intake", "deaths_killed", "share"])]
    show("Knock-outs", spread(found.groupby(["change", "measure"], sort=False)["value"]))

    few = ends["number"][: 1 if QUICK else 5]
    long = for_each_seed(change_climate, folder, number=few, case=["changing", "default"])
    shares = long["shares"]
    show("Long runs", spread(shares.groupby(["group", "ground"])["share"]))

    first = evosim.load(snapshot(str(folder), "default", SEEDS[0]))
    with plt.rc_context({"font.size": 9, "legend.frameon": False}):
        draw_story(stats).savefig("savanna-story.png")
        draw_species(first, species).savefig("savanna-species.png")
        draw_controls(runs["stats"]).savefig("savanna-controls.png")
        draw_contests(contests).savefig("savanna-contests.png")
        draw_knock_outs(found).savefig("savanna-senses.png")
        grazers = shares[shares["group"] == "grazer"]
        draw_climate(long["lengths"], grazers).savefig("savanna-climate.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
