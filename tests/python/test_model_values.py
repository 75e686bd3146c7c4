"""What a Python model reads is what was written, and its new agents arrive whole."""

import pickle

import numpy as np
import pytest

import evosim
from evosim import Column, Grid, Model, Param, Rows, Value


class Pack(Model):
    payoff = Param([3.0, 0, 5, 1])
    litters = Param([1, 2])
    land = Grid(3, 2)
    bones = Rows()
    kind = Column(labels=("sheep", "wolf"))
    x = Column(min=0, max=100)
    energy = Column()
    teeth = Column(np.uint8)
    bits = Column(np.uint64)
    weight = Column(np.float32)
    memory = Column(length=2, hidden=True)
    speed = Column(min=0, max=1, heritable=True)
    season = Value(labels=("wet", "dry"), initial="dry")

    def start(self):
        self.add(4, kind=["sheep", "sheep", "wolf", "wolf"], x=[10, 20, 30, 40], teeth=200)
        self.speed = [0.1, 0.2, 0.3, 0.4]
        self.energy = 10 * self.speed
        self.memory = self.x[:, None]

    def step(self):
        pass


def after(step, **params):
    world = evosim.World(type("Variant", (Pack,), {"step": step}), seed=1, **params)
    world.step()
    return world


def test_an_array_keeps_its_values_when_its_column_is_assigned():
    def step(self):
        old = self.x
        self.x = self.x * 2
        self.energy = old
        self.weight, self.teeth = self.teeth, self.x

    agents = after(step).agents
    assert list(agents.energy) == [10, 20, 30, 40]
    assert list(agents.x) == list(agents.teeth) == [20, 40, 60, 80]
    assert list(agents.weight) == [200] * 4


def test_columns_that_are_assigned_one_array_stay_apart():
    def step(self):
        self.energy = self.x
        self.energy += 1
        self.x[0] = 0

    agents = after(step).agents
    assert (list(agents.x), list(agents.energy)) == ([0, 20, 30, 40], [11, 21, 31, 41])


@pytest.mark.parametrize("column", ["x", "teeth"])
@pytest.mark.parametrize("change", ["add", "remove", "breed", "assign"])
def test_a_write_to_an_old_slice_is_refused(column, change):
    def step(self, writes=True):
        old = getattr(self, column)[:2]
        setattr(self, column, 5) if change == "assign" else getattr(self, change)(1)
        if writes:
            old[0] = 7

    with pytest.raises(evosim.InvalidError, match=f"a write to {column} went to a slice"):
        after(step)
    assert after(lambda self: step(self, writes=False)).time == 1


def test_narrow_integers_do_not_wrap_around():
    def step(self):
        self.energy = self.teeth + self.teeth - 500
        self.teeth += 100
        self.teeth //= 2

    assert after(step).agents[["energy", "teeth"]].values.tolist() == [[-100, 150]] * 4


def test_labels_are_read_and_written_by_name():
    def step(self):
        self.energy = (self.kind == "wolf") + 2 * (self.season == "dry")
        self.kind[self.kind != "sheep"] = "sheep"
        self.kind[0] = "wolf"
        self.x = [kind == "wolf" for kind in self.kind]

    agents = after(step).agents
    assert (list(agents.energy), list(agents.x)) == ([2, 2, 3, 3], [1, 0, 0, 0])
    assert list(agents.kind) == ["wolf", "sheep", "sheep", "sheep"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("self.teeth[0] = 2.5", "teeth holds int64, so it cannot be 2.5"),
        ("self.teeth[1:][self.x[1:] > 0] = self.speed[1:]", "cannot be 0.2"),
        ("self.teeth.fill(0.5)", "cannot be 0.5"),
        ("np.add.at(self.teeth, [0, 0], 0.5)", "cannot be 0.5"),
        ("np.put(self.teeth, 0, 0.5)", "cannot be 0.5"),
        ("self.teeth += 100", "teeth holds uint8, so it cannot be 300"),
        ("self.teeth[0] -= 201", "cannot be -1"),
        ("self.bits -= 1", "a difference cannot be negative"),
        ("self.weight = 1e39", "weight holds float32"),
        ("self.energy = self.energy.sort()", "energy holds numbers, so it cannot be None"),
        ("self.energy = [1, 2]", r"energy needs the shape \(4,\)"),
        ("self.kind == 'fox'", "kind has no 'fox'"),
        ("self.payoff[0] = 1", "cannot change its parameters"),
        ("self.bones.size = 1", "size"),
        ("self.land.grass = 1", "grass"),
    ],
)
def test_a_write_that_would_be_lost_or_changed_is_refused(statement, message):
    with pytest.raises((evosim.InvalidError, TypeError, AttributeError), match=message):
        after(lambda self: exec(statement, {"self": self, "np": np}))


def test_a_list_of_numbers_arrives_as_numbers():
    def step(self):
        self.energy = np.array(self.payoff) * sum(self.litters)

    assert list(after(step).agents.energy) == [9, 0, 15, 3]
    world = after(step, payoff=np.array([0.5, 1, 2, -3]), litters=[2])
    assert list(world.agents.energy) == [1, 2, 4, -6]
    assert world.params["payoff"] == [0.5, 1, 2, -3]
    assert world.model.params["payoff"].default == [3, 0, 5, 1]
    assert after(step, **after(step).params).hash == after(step).hash
    with pytest.raises(evosim.InvalidError, match=r"litters has the item '1\.5'; expected whole"):
        world.set(litters=[1.5])
    with pytest.raises(evosim.InvalidError, match="payoff has the item 'much'"):
        evosim.World(Pack, payoff=["much"])


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"z": Param([[1, 2], [3, 4]])}, "expected a flat list"),
        ({"z": Param(1, choices=("1", "2"))}, "has choices"),
        ({"z": Param(True, max=1)}, "cannot have a min or a max"),
        ({"z": Param(1, required=True)}, "cannot be required"),
        ({"z": Column(int, initial=0.5)}, "cannot be 0.5"),
        ({"__init__": lambda self: None}, "would never run"),
    ],
)
def test_a_declaration_that_would_do_nothing_is_refused(members, message):
    with pytest.raises(evosim.InvalidError, match=message):
        evosim.World(type("Idle", (Pack,), members))


def test_only_a_world_that_had_agents_is_extinct():
    cells = evosim.World(type("Cells", (Pack,), {"start": lambda self: None}))
    pack = evosim.World(Pack)
    assert (cells.extinct, pack.extinct) == (False, False)
    pack.kill(pack.agents.id)
    assert pack.extinct


def test_start_sees_the_founders_genomes():
    world = evosim.World(Pack, founder_genomes=[evosim.Genome.reals([0.5])])
    assert world.agents[["speed", "energy"]].values.tolist() == [[0.5, 5]] * 4


def newest(world, count=1):
    return world.agents[["kind", "x", "energy", "speed"]].values[-count:].tolist()


def test_a_wolf_arrives_as_a_wolf_where_it_was(tmp_path):
    home, away = evosim.World(Pack, seed=1), evosim.World(Pack, seed=2)
    away.spawn(pickle.loads(pickle.dumps(home.genome(3))))
    assert newest(away) == [["wolf", 30, 3, 0.3]]
    assert away.column("memory")[-1].tolist() == [30, 30]
    away.spawn(home.genomes(group="sheep"), x=[1, 2])
    assert newest(away, 2) == [["sheep", 1, 1, 0.1], ["sheep", 2, 2, 0.2]]
    away.spawn(home.genome(4).mutate(seed=1, rate=1))
    assert away.group(8) == "wolf"
    away.save_scenario(tmp_path / "replay.json")
    assert evosim.load(tmp_path / "replay.json").hash == away.hash


def test_other_newcomers_are_like_the_founders_of_their_group():
    world = evosim.World(Pack, seed=1)
    world.kill(world.agents.id)
    world.spawn(40, group="wolf")
    assert set(map(tuple, newest(world, 40))) == {("wolf", 30, 3, 0.3), ("wolf", 40, 4, 0.4)}
    world.spawn([evosim.Genome.reals([1])] * 40)
    assert {(x, speed) for _, x, _, speed in newest(world, 40)} == {
        (10, 1),
        (20, 1),
        (30, 1),
        (40, 1),
    }


def test_a_models_own_spawn_places_newcomers_and_the_user_overrides_it():
    def spawn(self, count, group):
        self.add(count, x=99, energy=7, teeth=group == "wolf")

    world = evosim.World(type("Placing", (Pack,), {"spawn": spawn}))
    world.spawn(world.genome(3), energy=1)
    assert newest(world) == [["wolf", 99, 1, 0.3]]
    assert world.agents.teeth.iloc[-1] == 1


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"x": 101}, "x is 101.0"),
        ({"z": 1}, "no column 'z'"),
        ({"group": "fox"}, "no 'fox'"),
        ({"x": [1, 2, 3]}, "needs the shape"),
    ],
)
def test_a_refused_spawn_changes_nothing(keywords, message):
    world = evosim.World(Pack)
    before = world.hash
    with pytest.raises(evosim.InvalidError, match=message):
        world.spawn(2, **keywords)
    assert world.hash == before


def test_columns_of_every_shape_travel_exactly():
    def start(self):
        self.add(2, bits=[1, 2**64 - 1], single=[[1], [2]], energy=[np.nan, np.inf], weight=0.1)

    model = type("Odd", (Pack,), {"single": Column(length=1), "start": start})
    world = evosim.World(model)
    world.spawn(world.genomes())
    assert world.column("bits").tolist() == [1, 2**64 - 1] * 2
    for name in ("single", "energy", "weight"):
        np.testing.assert_array_equal(world.column(name)[2:], world.column(name)[:2])


def test_a_chosen_rule_judges_the_few_who_are_ready_against_their_whole_group():
    class Ladder(Model):
        kind = Column(labels=("sheep", "wolf"))
        rank = Column(int)
        mother = Column(bool)

        def start(self):
            self.add(40, kind=np.arange(40) // 20, rank=np.arange(40))

        def step(self):
            self.mother[self.select(self.rank, 1, among=[self.time], at_most=True)] = True

    world = evosim.World(Ladder, seed=1, selection="truncation:0.1")
    world.step(40)
    assert list(world.agents.query("mother")["rank"]) == [18, 19, 38, 39]


def test_selection_is_refused_by_a_model_that_breeds_without_it():
    world = evosim.World(type("Blind", (Pack,), {"step": lambda self: self.breed(0)}))
    world.step()
    with pytest.raises(evosim.InvalidError, match="selection can have no effect"):
        world.set(selection="rank"), world.step()


def test_names_that_resemble_the_engines_keep_their_values():
    class Rated(Pack):
        lambda_ = Param(0.5)

        @evosim.statistic
        def deaths_share(self):
            return self.lambda_

        @evosim.report(from_=Param(0))
        def echo(self, from_):
            return str(from_)

    world = evosim.World(Rated)
    world.set(lambda_=0.25)
    assert world.stats["deaths_share"] == world.run(0).deaths_share[0] == 0.25
    assert world.report("echo", from_=3) == "3"
