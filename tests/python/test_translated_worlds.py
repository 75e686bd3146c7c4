"""Models with rules. Each is compiled, so there are few, and a parameter picks what they do."""

import math
import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

import evosim
from evosim import Column, Gene, Kind, Layer, Param, Value, rule

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"
PRICES = {"hare": 1, "fox": 10}
SCALE = 2


def clamp(value, low=0.0, high=1.0):
    if value < low:
        return low
    return min(value, high)


class Lab(evosim.Model):
    """Text such as "); */ ??/ \\ stays text."""

    land = evosim.Plane(12, 12, wrap=True)
    grass = Layer(land, max=8, initial=1, help='A "layer"\n#error of grass')
    ground = Layer(land, labels={"soil": 0x302010, "rock": 0x808080})
    hare, fox = Kind(30), Kind(10)
    test = Param("none", choices=("none", "sums", "lists", "meet", "print", "breed", "fail"))
    payoffs = Param([3.0, 0, 5, 1])
    tiny = Param(2**-20)
    index = Param(0)
    season = Value(int, initial=2)
    double, linux = Column(), Column(int)  # Neither could be a name in C.
    load, most = Column(), Column()
    small = Column(np.uint8)
    mood = Column(labels=("calm", "wary"))
    size = Gene(0, 1, initial=0.5, chance=1, size="0.01 + 0 * parent.size")
    mass = Column()
    notes = evosim.Memory(3)
    given = evosim.Ledger()

    @rule(on="develop")
    def weigh(self, me):
        me.mass = me.size**3

    @rule(on="cells")
    def weather(self, cell):
        cell.ground = "rock" if cell.x == 0 else "soil"
        cell.grass = self.grass[cell.beside(1, 0)] + (cell.x == 3)

    @rule
    def work(self, me):
        if self.test == "sums":
            total, bins = 0, [0.0] * 2
            for other in me.near(20):
                total += other.load
                bins[other.kind == "fox"] -= other.load
                me.most = max(me.most, other.load)
            me.double = total
            assert -bins[0] == sum(other.load for other in me.near(20, self.hare))
        elif self.test == "lists":
            self.use_lists(me)
        elif self.test == "meet":
            me.linux = sum(1 for other in me.near(3) if other.kind == "fox")
            assert me.linux == me.count(3, "fox")
            assert any(other.kind == "fox" for other in me.near(3)) == bool(me.nearest(3, "fox"))
            assert min(me.near(3), key=lambda other: other.distance) == me.nearest_few(2, 3)[0]
            me.add(me.nearest(20), load=me.tally(self.given, 0.5))
            me.mood = "wary" if me.here(self.ground) == "rock" else "calm"
        elif self.test == "print" and me.id <= 2:
            share = 1 / me.count(20)  # The first attempt at the phase finds nobody.
            print(me.kind, f"{share:.3f}", [me.id, 7], me.nearest(0), sep="|")
        elif self.test == "breed" and me.id <= 2:
            if me.id == 1:
                me.breed(2, load=me.load + 1, kind="fox")
            else:
                me.breed(mate=me.nearest(20), small=9)
            me.load = -1
        elif self.test == "fail" and me.id > 4:
            self.fail(me)

    def use_lists(self, me):
        table = [[row * 3 + column for column in range(3)] for row in range(2)]
        for row in table:
            row[0] += 0.5
        first, second = table[-1][0], table[0][-1]
        first, second = second, first
        turns = 0
        while True:
            turns += 1
            if turns % 2:
                continue
            if turns > 4:
                break
        for at, (a, b) in enumerate(zip(self.payoffs, (1, 2, 3), strict=False)):
            me.notes[at] += a * b
        me.double = first * 10 + second + self.payoffs[-1] + clamp(-3) + clamp(7, high=0.25)
        me.linux = turns * SCALE + PRICES[me.kind] * self.season

    def fail(self, me):
        if self.index == 0:
            me.double = 1 / me.load
        elif self.index == 1:
            me.small -= 1
        elif self.index == 2:
            me.double = (me.load + 1e300) * 1e300
        elif self.index == 3:
            while me.load == 0:
                me.small = 1
        elif self.index == 4:
            me.forward(math.nan * me.load)
        else:
            me.double = self.payoffs[self.index]


def lab(test, **params):
    return evosim.World(Lab, seed=1, test=test, **params)


def test_sums_over_neighbours_are_exact():
    world = lab("sums")
    rng = np.random.default_rng(1)
    loads = rng.normal(size=40) * 10.0 ** rng.integers(-30, 30, 40)
    loads[:2] = 1e40, -1e40
    world.set_column("load", loads)
    world.step()
    others = [np.delete(loads, row).tolist() for row in range(40)]
    assert world.column("double").tolist() == list(map(math.fsum, others))
    assert world.column("double").tolist() != list(map(sum, others))
    assert world.column("most").tolist() == list(map(max, others))


def test_lists_loops_and_functions_mean_what_python_means():
    world = lab("lists", payoffs=[1, 2, 4, 8, 0.5])
    world.input(season=3)
    world = pickle.loads(pickle.dumps(world)).copy()
    world.step(2)
    assert set(world.column("double")) == {2 * 10 + 3.5 + 0.5 + 0.25}
    assert world.column("linux").tolist() == [15] * 30 + [42] * 10
    assert world.column("notes")[0].tolist() == [2, 8, 24]
    with pytest.raises(evosim.InvalidError, match="payoffs has the item 'x'"):
        world.set(payoffs=["x"])


def test_agents_meet_and_give_in_any_order():
    world = lab("meet")
    world.step(2)
    agents = world.agents
    assert agents["load"].sum() == world.stats["given"] == 40
    assert ((agents["mood"] == "wary") == (agents["x"] < 1)).all()
    assert agents["linux"].max() > 0
    assert world.grid("grass", table="cells")[0, :5].tolist() == [1, 1, 2, 2, 1]
    evosim.check(Lab, steps=5, seed=1, test="meet")


def test_names_texts_and_numbers_arrive_as_they_were_written():
    described = evosim.describe(Lab)
    assert described.help == Lab.__doc__.rstrip(".")
    assert described.params["tiny"].default == 2**-20
    assert lab("none").columns(table="cells")["grass"] == Lab.grass.help
    assert not any("gift" in name for name in described.commands["edit"].arguments)


def test_print_speaks_once_for_each_agent_in_the_order_of_ids(capsys):
    lab("print").step()
    assert capsys.readouterr().out == "".join(f"hare|0.026|[{i}, 7]|<nobody>\n" for i in (1, 2))


def test_a_child_gets_what_was_given_at_the_call_and_develops():
    world = lab("breed")
    world.step()
    young = world.agents[40:]
    assert young[["kind", "load", "small", "parent"]].to_numpy().tolist() == [
        ["fox", 1, 0, 1],
        ["fox", 1, 0, 1],
        ["hare", 0, 9, 2],
    ]
    assert (young["mate"] > 0).tolist() == [False, False, True]
    assert young["size"].nunique() == 3
    assert young["mass"].tolist() == pytest.approx((young["size"] ** 3).tolist())


@pytest.mark.parametrize(
    ("index", "error", "message"),
    [
        (0, ZeroDivisionError, "1 / me.load"),
        (1, ValueError, "small is -1; expected 0 to 255"),
        (2, OverflowError, "double cannot be inf"),
        (3, RuntimeError, "has not ended"),
        (4, ValueError, "distance is nan"),
        (-5, IndexError, "index -5 is out of range"),
    ],
)
def test_a_failure_names_the_line_and_the_first_agent(index, error, message):
    with pytest.raises(error, match=message) as caught:
        lab("fail", index=index).step()
    assert str(caught.value).startswith(f"{__file__}:")
    assert "for agent 5, at time 0" in str(caught.value)


def test_a_trace_shows_each_phase_and_survives_a_failure():
    world = lab("breed")
    trace = world.trace(1)
    assert list(trace.index) == ["(before)", "weather", "work", "births"]
    assert trace["load"].tolist() == [0, 0, -1, -1]
    assert trace["children"].tolist() == [0, 0, 0, 2]
    assert world.time == 0
    with pytest.warns(UserWarning, match="division by zero"):
        assert list(lab("fail").trace(5).index) == ["(before)", "weather"]


def test_a_constant_that_has_changed_is_noticed(monkeypatch):
    host = evosim.describe(Lab)._host
    assert not host.translation.names.is_stale()
    monkeypatch.setitem(PRICES, "fox", 11)
    assert host.translation.names.is_stale()


class Farm(evosim.Model):
    """Rules and NumPy methods, with a brain, on one set of declarations."""

    land = evosim.Grid(8, 6)
    cow, hay = Kind(4), Kind(brain=False)
    milk = Column(statistic=True)
    horns = Gene(0, 100, chance=1, size=1)
    tank = Value(statistic=True)
    owner = Param("Ann")
    churns = evosim.Rows()
    litres = Column(table=churns)
    brain = evosim.Network(["bias"], ["rest", "walk"], form="recurrent", hidden=2, memory=1)

    def start(self):
        self.add(2, kind="hay", x=[1, 2], y=self.height - 1)
        self.milk[self.kind == "cow"] = len(self.owner)

    @rule(kind=cow)
    def graze(self, me):
        wish = me.choose(bias=1)
        me.forward(int(wish == "walk"))
        me.milk += 1

    def step(self):
        self.tank += self.milk.sum()
        self.churns.add(1, litres=self.milk.sum())
        if self.time == 1:
            self.breed([0, 0], milk=0.5)
            self.remove([1])

    @rule
    def drain(self, me):
        me.milk = min(me.milk, self.tank / 16)

    @evosim.command(litres=Param(1.0))
    def spill(self, litres):
        self.tank -= litres

    @evosim.ending
    def full(self):
        return self.tank >= 40


def test_numpy_methods_take_their_place_among_the_rules(tmp_path):
    world = evosim.World(Farm, seed=1)
    assert world.agents[4:][["kind", "x", "y"]].to_numpy().tolist() == [
        ["hay", 1, 5],
        ["hay", 2, 5],
    ]
    assert list(world.trace(1).index) == ["(before)", "graze", "graze", "step", "drain"]
    assert world.trace(1)["sense_bias"].fillna(0).tolist() == [0, 1, 0, 0, 0]
    world.step(2)
    assert world.column("litres", table="churns").tolist() == [16, 8]
    calves, horns = world.agents[-2:], world.agents["horns"][0]
    assert calves["milk"].tolist() == [0.5, 0.5]
    assert 0 < abs(calves["horns"] - horns).min() <= abs(calves["horns"] - horns).max() < 6
    assert world.column("brain")[-1].any()
    world.command("spill", litres=4)
    world.spawn(1, group="cow", milk=7)
    assert (world.stats["tank"], world.agents["milk"].iloc[-1]) == (20, 7)
    world.save(tmp_path / "farm.evo")
    assert evosim.load(tmp_path / "farm.evo").hash == world.hash
    assert world.render(40, 30).shape[:2] == (30, 40)
    evosim.check(Farm, steps=6, seed=1)


def test_a_model_ends_its_own_run():
    world = evosim.World(Farm, seed=1)
    stats = world.run()
    assert stats["full"].tolist() == [0] * (len(stats) - 1) + [1]
    assert stats["tank"].iloc[-2] < 40 <= stats["tank"].iloc[-1]
    assert len(world.run(5)) == 1
    runs = evosim.sweep(Farm, replicates=1, steps=99, seed=1, workers=1)
    assert runs["step"].max() == world.time


class Shoal(evosim.Model):
    """Whole generations, pairs, and a brain of its own."""

    sea = evosim.Continuum(10, 10, cell_size=2)
    founders = Param(40, live=False)
    breeding = evosim.Breeding(generation=2, selection="truncation:0.25", sexual=True)
    reflex = evosim.Weights(2)
    eyes = evosim.Network(["bias"])
    bold = Gene(0, 1, bool, chance=0.1)
    score, bumps = Column(statistic=True), Column(int, statistic=True)

    @rule
    def swim(self, me):
        seen = me.sense(bias=1)
        me.score = me.reflex[0] * seen.bias

    @rule(on="pairs")
    def bump(self, older, younger):
        older.add(older, bumps=1)
        older.add(younger, bumps=1)

    @rule(on="merit")
    def merit(self, me):
        return me.score

    @rule(on="colour")
    def colour(self, me):
        return evosim.Canvas.blend(0x000000, 0xFFFFFF, me.bold)

    @rule(on="retire")
    def retire(self, me):
        me.die("netted")


def test_generations_select_the_weights_that_a_rule_reads():
    seeing, blind = (evosim.World(Shoal, seed=1, blind=x).run(41) for x in ("", "bias"))
    assert seeing["score_mean"].iloc[-1] > seeing["score_mean"][1] + 0.5  # the founders' deviation
    assert (blind["score_mean"] == 0).all()
    assert seeing["deaths_netted"].iloc[-1] == 20 * 40
    world = evosim.World(Shoal, seed=1)
    world.step()
    x, y = world.column("x"), world.column("y")
    touching = (np.hypot(x - x[:, None], y - y[:, None]) < 1).sum(axis=1) - 1
    assert world.column("bumps").tolist() == touching.tolist()
    assert world.render(20, 20).any()


@pytest.mark.parametrize(("name", "model"), [("wolf_sheep", "WolfSheep"), ("foragers", "Foragers")])
def test_an_example_has_the_hash_of_its_twin_in_c(name, model, build_plugin, command):
    example = runpy.run_path(str(EXAMPLES / f"{name}.py"))[model]
    world = evosim.World(type(model, (example,), {"aim_mean": None}), seed=1)  # which C lacks
    world.step(120)
    twin = build_plugin(f"python/twins/{name}.c")
    assert world.hash in command(
        "run", name, "--plugin", twin, "--seed", 1, "--steps", 120, "--json"
    )
    assert world.stats["births_total"] > 600


GAINS = np.array([[1.0, 2], [3, 4]])


class Reef(evosim.Model):
    """What the models above leave out: a sparse brain, patches, nested searches and births."""

    land = evosim.Grid(5, 5, wrap=True, diagonals=True)
    algae = Layer(land, max=9, initial=1, decay=0.5, diffuse=0.2)
    founders = Param(12, live=False)
    seen, pairs, gain = Column(), Column(), Column()
    marks = Gene(0, 15, int, flips=True)
    brain = evosim.Network({"view": 3}, ["left", "right"], form="sparse", hidden=2, links=8)

    @property
    def dowry(self):
        return 2

    @rule
    def browse(self, me):
        patch = me.patch(self.algae, 3)
        left, right = me.think(view=patch[0])
        me.seen = sum(sum(line) for line in patch) + me.sight(self.algae, 2)
        me.gain = GAINS[me.id % 2, 1] + 0 * math.hypot(left, right) * me.link(0)
        me.pairs = 0
        for _ in me.near(9):
            for _ in me.near(9):
                me.pairs += 0.5
        me.heading += self.random.choice((7, 9))
        me.claim(me.cell(1))

    @rule(on="birth")
    def settle(self, child, parent):
        child.gain = self.dowry
        if parent.id % 2:
            child.decline()

    @rule
    def spread(self, me):
        me.go(me.won_cell())
        me.breed(int(self.time == 0), x=-1)


def test_patches_nested_searches_and_a_rule_on_birth():
    world = evosim.World(Reef, seed=1)
    headings = world.column("heading")
    world.step()
    old, young = world.agents[:12], world.agents[12:]
    assert set(old["seen"]) == {10}
    assert set(old["pairs"]) == {11 * 11 / 2}
    assert old["gain"].tolist() == [4, 2] * 6
    assert set((old["heading"] - headings) % 8) == {1, 7}
    assert young[["x", "gain"]].to_numpy().tolist() == [[4, 2]] * 6
    assert world.stats["algae_mean"] == 0.5
    evosim.check(Reef, steps=3, seed=1)
