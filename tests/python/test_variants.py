"""Subclasses of the built-in worlds."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

import evosim
from evosim.worlds import Critters, Haven, Savanna

SMALL = {"width": 48, "height": 32, "founders": 80, "seed": 1, "threads": 1}


class Toxic(Savanna):
    tolerance = evosim.Gene(0, 1)

    @evosim.rule
    def feed(self, me):
        super().feed(me)
        me.energy -= 0.002 * (1 - me.tolerance) * me.here(self.woodland)


def test_two_added_rules_may_not_both_breed_for_one_agent():
    class Eager(Savanna):
        @evosim.rule
        def once(self, me):
            me.breed()

        @evosim.rule
        def again(self, me):
            me.breed(self.time)

    world = evosim.World(Eager, **SMALL)
    world.step()
    with pytest.raises(RuntimeError, match="asked for children already"):
        world.step()


def state(world):
    tables = [world.run(0), *map(world.table, world.model.tables)]
    return world.hash, [table.to_csv() for table in tables]


@pytest.mark.parametrize("name", dir(evosim.worlds))
def test_a_subclass_that_only_calls_its_parents_rules_has_its_history(name, tmp_path, monkeypatch):
    parent = getattr(evosim.worlds, name)
    lines = ["import evosim", f"class Same(evosim.worlds.{name}):", f"    name = {parent.name!r}"]
    listed = parent.__doc__.partition("Rules: ")[2].partition("\n")[0]
    for rule in (listed + ", ").split("), ")[:-1]:
        head, _, arguments = rule.partition("(")
        lines += ["    @evosim.rule", f"    def {head}(self, {arguments}):"]
        lines += [f"        return super().{head}({arguments})"]
    (tmp_path / f"same_{name}.py").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(evosim._registry, "_added", dict(evosim._registry._added))
    monkeypatch.setattr(evosim._registry, "_latest", evosim._registry._latest)
    original = evosim.World(parent, seed=1, threads=1)
    same = evosim.World(__import__(f"same_{name}").Same, seed=1, threads=1)
    assert original.model._host is None is not same.model._host
    for world in (original, same):
        world.step(310 if name == "Haven" else 60)
    assert original.stats["births_total"] > 0
    assert state(same) == state(original)
    assert (same.render() == original.render()).all()


def test_a_subclass_has_the_hash_of_its_twin_in_c(tmp_path, command):
    include = evosim.get_include()
    flags = ["-O0", "-shared", "-fPIC", "-ffp-contract=off", f"-I{include}"]
    source = __file__.replace("tests/python/test_variants.py", "examples/plugin/toxic.c")
    subprocess.check_call(
        ["cc", *flags, f"-I{include}/evosim/worlds", source, "-o", tmp_path / "c.so"]
    )
    program = f"""import evosim
evosim.load_plugin({str(tmp_path / "c.so")!r})
world = evosim.World("toxic", **{SMALL})
world.step(200)
print(world.hash)"""
    world = evosim.World(Toxic, **SMALL)
    world.step(200)
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == world.hash


def test_the_poison_takes_what_the_rule_says():
    bare, immune = (evosim.World(Toxic, woods=1, edge=0.001, **SMALL) for _ in range(2))
    for world, tolerance in ((bare, 0.25), (immune, 1)):
        world.set_column("tolerance", tolerance)
        world.set_column("woodland", 0.5, table="cells")
        world.step()
    assert immune.column("energy") - bare.column("energy") == pytest.approx(0.00075, abs=1e-7)


def test_a_subclass_is_saved_resumed_and_checked(tmp_path):
    world = evosim.World(Toxic, **SMALL)
    world.step(40)
    world.save(tmp_path / "toxic.evo")
    twins = [evosim.load(tmp_path / "toxic.evo"), pickle.loads(pickle.dumps(world)), world.copy()]
    for each in (world, *twins):
        each.step(40)
        each.spawn(world.genomes()[:2], group="hunter")
    assert len({each.hash for each in twins}) == 1
    evosim.check(Toxic, steps=20, seed=1, width=48, height=32, founders=80)


def test_a_subclass_is_swept_anywhere(tmp_path):
    design = {"steps": 20, "every": 10, "replicates": 2, **SMALL}
    here = evosim.sweep(Toxic, {"woods": [0, 1]}, executor="serial", out=tmp_path, **design)
    assert "tolerance_mean" in here
    assert here.equals(evosim.sweep(Toxic, {"woods": [0, 1]}, out=tmp_path, **design))
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1}
    with LocalCluster(**local) as cluster, Client(cluster) as client:
        assert here.equals(evosim.sweep(Toxic, {"woods": [0, 1]}, executor=client, **design))
    found = evosim.islands(Toxic, 2, steps=20, migrate_every=10, migrants=3, **SMALL)
    assert len(found.migrations) == 6


class Shy(Savanna):
    glare = evosim.Param(0.25)
    hiding = evosim.Column(float)
    weighed = evosim.Column(float)
    lucky = evosim.Column(bool)
    tracks = evosim.Layer(Savanna.space, max=100)
    steps = evosim.Ledger()
    brain = Savanna.brain.extended(senses={"glare": 1, "noise": 2}, actions=["hide"], hidden=3)

    @evosim.rule
    def look(self, me, senses):
        super().look(me, senses)
        senses.glare = self.glare
        senses.noise[1] = senses.bias

    @evosim.rule
    def act(self, me, senses, actions):
        super().act(me, senses)
        me.hiding = actions.hide
        me.weighed = me.reflexes[-1]

    @evosim.rule(kind="hunter")
    def feed(self, me):
        me.die("shame")

    @evosim.rule(on="founder")
    def bless(self, me):
        me.lucky = me.mass > 0

    @evosim.rule
    def tread(self, me):
        me.deposit(self.tracks, 1)
        me.tally(self.steps)
        me.size = 1

    @evosim.statistic
    def hidden_mass(self):
        return (self.mass * self.hiding).sum()


def test_a_subclass_adds_declarations_senses_actions_and_phases():
    world = evosim.World(Shy, **SMALL)
    assert world.column("neurons").shape[1] == 3 * (19 + 3 + 3)
    assert world.brain(1).names[19:] == ["glare", "noise_0", "noise_1", "hide"]
    world.set_column("brain", [0] * 19 + [2, 5, 0.25, 0])
    world.set_column("diet", 1, where=world.column("id") <= 3)
    world.set_column("energy", 0.5)
    world.set(strike=0)
    world.step()
    agents, stats = world.agents, world.stats
    assert agents["hiding"].to_numpy() == pytest.approx(np.tanh(0.75), abs=1e-3)
    assert (agents["weighed"] == world.column("reflexes")[:, -1]).all()
    assert agents["lucky"].all()
    assert agents["length"].to_numpy() == pytest.approx(2.4)
    assert stats["deaths_shame"] == stats["deaths_total"] == 3
    assert stats["grazer_steps"] == world.column("tracks", table="cells").sum() == 77
    assert stats["hidden_mass"] == pytest.approx((agents["mass"] * agents["hiding"]).sum())
    assert np.isfinite(stats["bench_food"])


class Hasty(Critters):
    is_careless = evosim.Param(False)
    brain = Critters.brain.extended(actions=["dash"], hidden=(6, 4))

    @evosim.rule
    def act(self, me, choice):
        if choice == "dash" and not self.is_careless:
            super().act(me, "step_forward")
        else:
            super().act(me, choice)

    @evosim.rule
    def stumble(self, me):
        if me.age > 1 and me.id % 10 == 0:
            me.die("stumbled")


def test_the_parents_rule_is_never_handed_a_new_action():
    world = evosim.World(Hasty, seed=1)
    assert world.column("brain").shape[1] == 9 * 6 + 7 * 4 + 5 * 10
    world.set_column("brain", [0] * 121 + [0] * 10 + [1])
    world.step()
    assert (world.agents.query("age > 0")["last_action"] == "step_forward").all()
    world.set(is_careless=True)
    with pytest.raises(ValueError, match=r"test_variants.py:\d+: the parent's act does not know"):
        world.step()


def test_a_death_that_the_parent_did_not_cause_frees_its_cell():
    evosim.check(Hasty, steps=20, seed=1)
    world = evosim.World(Hasty, seed=1)
    world.step(3)
    assert world.stats["deaths_stumbled"] > 0
    assert (world.column("contents", table="cells") == "critter").sum() == world.population


class Unmarked(Savanna):
    def feed(self, me):
        pass


class Helper(Savanna):
    @evosim.rule
    def devour(self, me):
        pass


class Default(Savanna):
    growth = 0.01


class Again(Savanna):
    energy = evosim.Column(float)


class Blind(Savanna):
    brain = Savanna.brain.extended(senses=["glare"])


class Misplaced(Savanna):
    @evosim.rule
    def later(self, me):
        self.feed(me)


class Meddling(Haven):
    @evosim.rule
    def sense(self, me, senses):
        me.energy = 0


class Resized(Haven):
    brain = Haven.brain.extended(hidden=9)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Unmarked, "mark it with @evosim.rule"),
        (Helper, "not one of the rules of savanna: found, develop, look"),
        (Default, "is a parameter of savanna; set it in World"),
        (Again, "is a field of savanna"),
        (Blind, "replace the rule look"),
        (Misplaced, r"test_variants.py:\d+: only a rule that replaces feed"),
        (Meddling, "cannot change a column"),
        (Resized, "among its parameters"),
    ],
)
def test_a_change_that_would_not_act_is_refused(model, message):
    with pytest.raises(evosim.InvalidError, match=message):
        evosim.World(model)
