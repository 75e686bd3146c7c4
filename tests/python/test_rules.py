"""A plug-in that is made with rules.h works in Python as any world does."""

import json
import pickle

import numpy as np
import pytest

import evosim

SMALL = {"width": 32, "height": 32, "founders": 80}


@pytest.fixture(scope="module")
def meadow_plugin(build_plugin):
    built = build_plugin("../examples/worlds/meadow.c")
    evosim.load_plugin(built)
    return built


@pytest.fixture
def meadow(meadow_plugin):
    world = evosim.World("meadow", seed=1, **SMALL)
    world.step(40)
    return world


@pytest.fixture(scope="module")
def order(build_plugin):
    evosim.load_plugin(build_plugin("command/order.c"))
    return "order"


def test_it_has_the_history_that_the_command_gives_it(meadow, meadow_plugin, command):
    settings = [f"--set={key}={value}" for key, value in SMALL.items()]
    words = ["--plugin", meadow_plugin, "--seed", 1, "--steps", 40, "--json", *settings]
    assert json.loads(command("run", "meadow", *words))["hash"] == meadow.hash
    assert pickle.loads(pickle.dumps(meadow)).hash == meadow.hash


def test_tables_give_kinds_by_name(meadow):
    agents = meadow.agents
    assert agents["id"].is_monotonic_increasing
    assert list(agents["kind"].cat.categories) == ["grazer", "hunter"]
    assert ((agents["kind"] == "hunter") == (agents["diet"] > 0.9)).all()
    counts = meadow.summary("legs", by="kind")["count"]
    assert counts["grazer"] == meadow.stats["grazer_count"] == len(meadow.genomes(group="grazer"))
    assert meadow.grid("grass", table="cells").shape == (32, 32)


def test_genomes_found_worlds_and_can_be_spawned(meadow):
    first = int(meadow.agents["id"].iloc[0])
    genome, before = meadow.genome(first), meadow.population
    meadow.spawn([genome, genome], group=meadow.group(first))
    assert meadow.population == before + 2
    assert meadow.genomes()[-1] == genome != meadow.genomes()[1]
    garden = evosim.World("meadow", seed=2, founder_genomes=[genome], **SMALL)
    assert set(garden.agents["legs"]) == {meadow.agents["legs"].iloc[0]}


def test_its_brain_is_labelled(meadow):
    brain = meadow.brain(int(meadow.agents["id"].iloc[0]))
    assert brain.names[:2] == ["grazers_0", "grazers_1"]
    assert brain.names[-3:] == ["energy", "turn", "push"]
    sensed = brain.neurons.set_index("name")["signal"]["energy"]
    assert sensed == pytest.approx(meadow.agents["energy"].iloc[0] / meadow.params["breed_at"])
    assert '"turn"' in brain.copy().to_dot()
    assert [text.get_text() for text in evosim.plot.brain(brain).texts] == brain.names
    assert evosim.Brain(brain.graph).names == [None] * 14


def test_a_sweep_gives_each_run_its_own_history(meadow_plugin):
    table = evosim.sweep(
        "meadow", {"growth": [0.0, 0.1]}, steps=10, seed=1, executor="serial", **SMALL
    )
    for (growth, seed), rows in table.groupby(["growth", "seed"]):
        alone = evosim.World("meadow", seed=seed, growth=growth, **SMALL).run(10)
        assert rows["energy_mean"].iloc[-1] == alone["energy_mean"].iloc[-1]
    assert table["growth"].nunique() == 2


def test_migrants_between_islands_keep_their_genomes(meadow_plugin):
    plan = {"steps": 11, "migrate_every": 10, "migrants": 3, "seed": 1}
    found = evosim.islands("meadow", [SMALL, SMALL], executor="serial", **plan)
    assert len(found.migrations) == 6
    for move in found.migrations.itertuples():
        assert evosim.Genome(move.genome) in found.worlds[move.destination].genomes()


def test_check_names_the_first_phase_and_field_that_differ(order):
    evosim.check(order, steps=5, seed=4)
    with pytest.raises(evosim.CallbackError, match=r'phase look gives another "seen".*seed 4'):
        evosim.check(order, steps=5, seed=4, careless=True)


def test_check_tells_a_model_with_chance_of_its_own_from_one_of_order():
    hidden = np.random.default_rng(1)

    class Dice(evosim.Model):
        throw = evosim.Column(float)

        def start(self):
            self.add(3)

        def step(self):
            self.throw = hidden.random(3)

    with pytest.raises(evosim.CallbackError, match=r'"throw".*simply run again'):
        evosim.check(Dice, steps=2, seed=1)


def test_input_reaches_the_rules_and_the_replay(order, tmp_path):
    world = evosim.World(order, seed=1)
    world.step()
    neighbours = world.column("seen")
    world.input(weight=2.5)
    world.step()
    assert (world.column("seen") == 2.5 * neighbours).all()
    assert neighbours.any()
    with pytest.raises(evosim.InvalidError, match='did you mean "weight"'):
        world.input(wieght=1)
    with pytest.raises(evosim.InvalidError, match="weight is 11"):
        world.input(weight=11)
    world.save_scenario(tmp_path / "replay.json")
    replay = evosim.load(tmp_path / "replay.json")
    replay.step(2)
    assert replay.hash == world.hash
