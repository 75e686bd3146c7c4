"""What a sweep runs and returns."""

import functools
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import evosim

RATES = {"mutation_rate": [0.01, 0.2]}
# The first 12 digits of `printf 1/0 | sha256sum`, and so on.
SEEDS = [0x18D6E1CAC2A8, 0x253D950F11EB, 0xD939926F0544]
sweep = functools.partial(evosim.sweep, seed=1, executor="serial")


def outcome(world):
    world.step(30)
    return {"hash": world.hash, **world.params, "selection": 0}


def test_each_run_is_what_its_world_gives_alone():
    runs = sweep("critters", RATES, replicates=2, steps=60, every=20, founders=80)
    statistics = list(evosim.describe("critters").statistics)
    assert list(runs) == ["mutation_rate", "replicate", "seed", *statistics, "extinct"]
    groups = runs.groupby(["mutation_rate", "seed"])
    assert len(groups) == 4
    for (rate, seed), run in groups:
        world = evosim.World("critters", seed=seed, mutation_rate=rate, founders=80)
        assert_frame_equal(run[statistics].reset_index(drop=True), world.run(60, every=20))


def test_replicates_share_their_seeds_across_treatments():
    runs = sweep("critters", RATES, replicates=3, steps=0)
    seeds = runs.pivot(index="replicate", columns="mutation_rate", values="seed")
    assert list(seeds[0.01]) == list(seeds[0.2]) == SEEDS
    assert not set(sweep("critters", replicates=3, steps=0, seed=2)["seed"]) & set(seeds[0.2])


def test_a_fresh_seed_is_told_and_repeats_the_sweep():
    first, second = (sweep("critters", steps=5, seed=None) for _ in range(2))
    assert first.attrs["seed"] != second.attrs["seed"]
    assert_frame_equal(sweep("critters", steps=5, seed=first.attrs["seed"]), first)


def test_named_treatments_override_what_is_fixed_at_every_point_of_the_grid():
    treatments = {"poor": {"food_energy": 5}, "usual": {}}
    grid = {"width": np.array([32, 48])}
    runs = sweep("critters", grid, treatments=treatments, protocol=outcome, food_energy=50)
    assert runs[["treatment", "width", "width_measured", "food_energy"]].values.tolist() == [
        ["poor", 32, 32, 5],
        ["poor", 48, 48, 5],
        ["usual", 32, 32, 50],
        ["usual", 48, 48, 50],
    ]


def test_lists_presets_and_functions_can_be_swept():
    def first(candidates):
        return np.arange(min(candidates.wanted, len(candidates)))

    lists = sweep("ecosystem", {"species": [["clover"], ["clover", "hare"]]}, steps=0)
    assert lists["species"].tolist() == ["clover", "clover,hare"]
    assert lists["species_alive"].tolist() == [1, 2]
    presets = sweep("critters", {"preset": ["classic"]}, protocol=outcome, corpse_energy=7)
    assert presets["corpse_energy"].tolist() == [7]
    rules = sweep("critters", {"selection": ["natural", first]}, protocol=outcome)
    assert rules["selection"].tolist() == ["natural", "first"]


def test_every_run_gets_the_founders_that_are_given(world):
    genome = world.genomes()[0]
    runs = sweep(
        "critters",
        founder_genomes=iter([genome]),
        replicates=2,
        protocol=lambda world: {"alike": world.genomes().count(genome)},
    )
    assert runs["alike"].tolist() == [150, 150]


def test_runs_that_die_out_are_marked():
    runs = sweep("critters", {"max_age": [1, 200]}, steps=20, breed_age=5)
    assert runs.groupby("max_age")["extinct"].agg(set).tolist() == [{True}, {False}]


def test_a_protocol_that_returns_nothing_prepares_the_world():
    runs = sweep("critters", protocol=lambda world: world.kill(np.arange(1, 51)), steps=2)
    assert runs["step"].tolist() == [0, 1, 2]
    assert runs["population"][0] == 100
    assert sweep("critters", protocol=lambda world: world.step(7))["step"].tolist() == [7]


def test_a_protocol_is_given_the_settings_that_it_names():
    def cull(world, victims, wait, max_age):
        world.kill(world.agents["id"][:victims])
        return {"left": world.population, "given": wait + max_age + world.params["max_age"]}

    runs = sweep("critters", {"victims": [0, 40]}, protocol=cull, wait=2, max_age=9)
    assert runs["left"].tolist() == [150, 110]
    assert runs["given"].tolist() == [20, 20]


def test_a_protocol_may_return_several_tables():
    def protocol(world):
        energy = world.agents.groupby("heading", observed=True)[["energy"]].agg(["min", "max"])
        return {"energy": energy, "nobody": world.agents[:0], "end": {"alive": world.population}}

    tables = sweep("critters", RATES, protocol=protocol)
    assert list(tables) == ["energy", "nobody", "end"]
    assert list(tables["energy"])[3:] == ["heading", "energy_min", "energy_max", "extinct"]
    assert tables["nobody"].empty
    assert tables["end"]["alive"].tolist() == [150, 150]


@pytest.mark.parametrize("kind", ["world", "file", "bytes"])
def test_runs_branch_from_a_snapshot(kind, tmp_path):
    trunk = evosim.World("critters", seed=5)
    trunk.step(40)
    before = trunk.hash
    trunk.save(tmp_path / "trunk.evo")
    source = {"world": trunk, "file": tmp_path / "trunk.evo", "bytes": trunk.to_bytes()}[kind]
    runs = sweep(source, RATES, replicates=2, protocol=outcome)
    assert trunk.hash == before
    assert runs["hash"].nunique() == 4
    trunk.reseed(runs["seed"][3])
    trunk.set(mutation_rate=0.2)
    trunk.step(30)
    assert runs["hash"][3] == trunk.hash


def test_a_failing_run_is_named_and_loses_no_other():
    def fragile(world):
        if world.params["mutation_rate"] == 0.2 and world.seed == SEEDS[1]:
            raise KeyError("no such luck")
        return outcome(world)

    with pytest.raises(evosim.SweepError) as caught:
        sweep("critters", RATES, replicates=3, protocol=fragile)
    error = pickle.loads(pickle.dumps(caught.value))
    assert f"mutation_rate=0.2, replicate=1, seed={SEEDS[1]}: KeyError" in str(error)
    assert "in fragile" in str(error)
    assert len(error.failures) == 1
    whole = sweep("critters", RATES, replicates=3, protocol=outcome)
    assert_frame_equal(error.results, whole.drop(index=4).reset_index(drop=True))


@pytest.mark.parametrize(
    ("protocol", "steps", "message"),
    [
        (lambda world: world, None, "must return a DataFrame"),
        (lambda world: {"../up": pd.DataFrame()}, None, "table's name"),
        (outcome, 5, "steps is for a protocol that returns None"),
    ],
)
def test_a_protocol_that_returns_the_wrong_thing_is_told_so(protocol, steps, message):
    with pytest.raises(evosim.SweepError, match=message):
        sweep("critters", protocol=protocol, steps=steps)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"grid": {"mutaton_rate": [0.1]}}, 'did you mean "mutation_rate"'),
        ({"grid": {"mutation_rate": [0.1, 7]}}, "mutation_rate.*7"),
        ({"grid": {"mutation_rate": 0.1}}, "needs a list"),
        ({"grid": {"mutation_rate": []}}, "no values"),
        ({"grid": {"max_age": [50, 50.0]}}, "repeats a value"),
        ({"grid": {"seed": [1, 2]}}, "cannot vary"),
        ({"grid": RATES, "mutation_rate": 0.1}, "both swept and fixed"),
        ({"grid": RATES, "treatments": {"a": {"mutation_rate": 0}}}, "both the grid and"),
        ({"treatments": ["a"]}, "map names to parameters"),
        ({"grid": {"replicate": [1]}, "protocol": lambda world, replicate: None}, "another name"),
        ({"steps": None, "protocol": outcome, "every": 5}, "every=5 needs steps"),
        ({"replicates": 0}, "replicates"),
        ({"steps": None}, "steps or a protocol"),
        ({"executor": "cloud"}, "executor must be"),
        ({"workers": 2}, "workers goes only with"),
    ],
)
def test_a_bad_design_is_refused_before_anything_runs(arguments, message, tmp_path):
    with pytest.raises(evosim.InvalidError, match=message):
        sweep("critters", **{"steps": 10**9, "out": tmp_path / "out", **arguments})
    assert not (tmp_path / "out").exists()


def scenario(folder, **entries):
    (path := folder / "scenario.json").write_text(json.dumps({"world": "critters", **entries}))
    return path


def test_a_scenario_gives_its_seed_and_steps_unless_the_call_does(tmp_path):
    path = scenario(tmp_path, seed=1, steps=3)
    for out in (None, tmp_path / "out"):
        runs = sweep(path, replicates=2, seed=None, every=3, out=out)
        assert runs[["seed", "step"]].values.tolist() == [[s, t] for s in SEEDS[:2] for t in (0, 3)]
    other = sweep(path, seed=2, steps=1)
    assert (other.attrs["seed"], other["step"].max()) == (2, 1)


def test_a_schedule_that_outlasts_the_runs_is_refused(tmp_path):
    path = scenario(tmp_path, schedule=[{"step": 5, "set": {"max_age": 9}}])
    message = "entry for step 5, but the runs would end at step 4"
    with pytest.raises(evosim.InvalidError, match=message):
        sweep(path, steps=4)
    with pytest.raises(evosim.InvalidError, match=message):
        evosim.islands(path, 2, steps=4, migrate_every=2)
    with pytest.raises(evosim.SweepError, match=message):
        sweep(path, steps=3, protocol=lambda world: world.step(1))
    assert sweep(path, steps=3, protocol=lambda world: world.step(2))["step"].max() == 5


def test_a_run_has_a_row_for_its_last_step():
    runs = sweep("critters", steps=290, every=300, food_per_step=0, start_food=0)
    rows = runs[["step", "population", "extinct"]].values.tolist()
    assert rows == [[0, 150, True], [290, 0, True]]


def test_a_world_of_cells_alone_is_not_extinct():
    class Meadow(evosim.Model):
        ground = evosim.Grid(2, 2)
        grass = evosim.Column(table=ground)

        def start(self):
            pass

        def step(self):
            self.grass += 1

    assert not sweep(Meadow, steps=1)["extinct"].any()


@pytest.mark.parametrize("stop", ["observer", "interrupt"])
def test_a_census_that_is_cut_short_keeps_its_samples(stop):
    world = evosim.World("critters", seed=1)

    def end(world, events):
        if world.time > 5 and stop == "interrupt":
            raise KeyboardInterrupt
        if world.time > 5:
            world.stop()

    world.observe(end, "death")
    try:
        table = evosim.census(world, 500, every=5, columns=[])
    except KeyboardInterrupt:
        table = evosim.last_partial()
    assert 5 < world.time < 500
    assert set(table["step"]) >= set(range(0, world.time, 5))


def test_the_bar_counts_runs(capsys):
    sweep("critters", RATES, replicates=2, steps=1, progress=True)
    assert "4/4" in capsys.readouterr().err
