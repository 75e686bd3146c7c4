"""Models written in Python."""

import multiprocessing
import pickle
import traceback
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import evosim
from evosim import Column, Grid, Model, Param, Rows, Value


class WrightFisher(Model):
    """Wright-Fisher: each generation is drawn from the last."""

    size = Param(40, min=1, max=10_000, help="Agents in a generation")
    advantage = Param(0.0, min=-1, max=10)
    allele = Column(bool, heritable=True, statistic=True)

    causes = ("age",)
    milestones = ("fixed",)
    presets = {"tiny": {"size": 4}}  # noqa: RUF012

    def start(self):
        self.add(self.size, allele=np.arange(self.size) % 2)

    def step(self):
        old = np.arange(len(self))
        self.breed(self.select(1 + self.advantage * self.allele, self.size))
        self.remove(old)
        if self.heterozygosity() == 0:
            self.milestone("fixed", "100% of them are alike")

    @evosim.statistic
    def heterozygosity(self):
        return 2 * self.allele.mean() * (1 - self.allele.mean()) if len(self) else np.nan


class Meadow(Model):
    side = Param(6, min=2, max=100, live=False)
    loci = Param(3, min=0, max=9, live=False)
    season = Param("wet", choices=("wet", "dry"))
    tags = Param(["a", "b"])
    ground = Grid(side, 4)
    seeds = Rows()
    grass = Column(np.float32, table=ground, min=0, max=0.9, initial=0.9)
    weight = Column(table=seeds, min=1)
    x = Column(min=0, max=6)
    y = Column(min=0, max=4)
    sex = Column(labels=("female", "male"))
    genes = Column(length=loci, min=-1, max=1, heritable=True)
    rain = Value(int, initial=5, statistic=True)

    encounters = ("touch",)
    legend = {"grass": 0x00FF00, "sheep": 0xFFFFFF}  # noqa: RUF012

    def check(self):
        if self.season == "dry" and not self.tags:
            raise ValueError("a dry season needs tags")

    def start(self):
        genes = self.random.uniform(-1, 1, (3, self.loci))
        self.add(3, x=[0.5, 1, 5], y=0.5, sex=[0, 1, 0], genes=genes)

    def step(self):
        self.rain += 1
        self.grass[1, 2] = self.random.uniform(0, 0.5)
        self.seeds.add(2)
        self.seeds.remove(0)
        self.encounter("touch", *self.contacts(self.x, self.y, 0.4), amount=2.5)

    @evosim.command(mother=Param(0), father=Param(1))
    def pair(self, mother, father):
        """Has two agents breed."""
        self.rain = 0
        self.breed(mother, father, x=3)

    @evosim.report(prefix=Param("at"))
    def weather(self, prefix):
        return f"{prefix} {self.time}: {self.season} {self.tags}"

    def draw(self, canvas):
        canvas.frame(self.side, 4)
        canvas.cells(*np.indices(self.grass.shape)[::-1], colour=(self.grass > 0.6) * 0x00FF00)
        canvas.discs(self.x, self.y, 0.3, legend="sheep", id=self.id)


def with_step(step, base=Meadow):
    return evosim.World(type("Variant", (base,), {"step": step}), seed=1)


def mean_heterozygosity(size, steps, seeds):
    ends = []
    for seed in seeds:
        world = evosim.World(WrightFisher, seed=seed, size=size)
        world.step(steps)
        ends.append(world.stats["heterozygosity"])
    return np.mean(ends), np.std(ends) / np.sqrt(len(ends))


def test_drift_loses_heterozygosity_at_one_over_n_a_generation():
    mean, error = mean_heterozygosity(10, 8, range(120))
    assert abs(mean - 0.5 * (1 - 1 / 10) ** 8) < 4 * error
    assert abs(mean - 0.5 * (1 - 1 / 20) ** 8) > 4 * error  # the diploid rate is told apart


def test_a_custom_selector_overrides_the_models_rule():
    def against(candidates):
        return candidates.random.choice(
            np.flatnonzero(candidates["allele"] == 0), candidates.wanted
        )

    natural = evosim.World(WrightFisher, seed=1, advantage=10)
    bred = evosim.World(WrightFisher, seed=1, advantage=10, selection=against)
    assert natural.run(10).allele_mean.iloc[-1] == 1
    assert bred.run(1).allele_mean.iloc[-1] == 0


def test_a_snapshot_goes_on_as_the_world_does(tmp_path):
    for model in (WrightFisher, Meadow):
        world = evosim.World(model, seed=3)
        world.step(5)
        world.save(tmp_path / "run.evo")
        loaded = evosim.load(tmp_path / "run.evo")
        world.step(5)
        loaded.run(5)
        loaded.render()
        assert loaded.hash == world.hash


def test_lineage_coalesces_and_the_milestone_is_told_once():
    world = evosim.World(WrightFisher, seed=1, preset="tiny")
    log = world.record()
    world.step(100)
    assert world.common_ancestor() in world.ancestors(world.agents.id[0])
    assert set(world.agents.generation) == {100}
    assert list(log.events.text) == ["100% of them are alike"]
    assert world.stats["deaths_age"] == 400


def test_declarations_become_tables():
    world = evosim.World(Meadow, seed=1)
    log = world.record("encounter")
    assert list(world.run(3).rain) == [5, 6, 7, 8]
    assert list(world.agents.sex) == ["female", "male", "female"]
    assert world.column("genes").shape == (3, 3)
    assert world.table("seeds").to_dict("list") == {"id": [4, 5, 6], "weight": [1, 1, 1]}
    assert list(np.flatnonzero(world.table("ground").grass < 0.6)) == [1 * 6 + 2]
    assert log.events[["id", "other", "amount"]].values.tolist() == [[1, 2, 2.5]] * 3
    assert world.report("weather", prefix="%s") == "%s 3: wet ['a', 'b']"
    assert evosim.World(Meadow, loci=0).column("genes").shape == (3, 0)


def test_a_model_draws_its_own_picture():
    world = evosim.World(Meadow, seed=1)
    world.step()
    picture = world.render(60)
    assert picture.shape == (40, 60, 3)
    assert [picture[y, x].tolist() for x, y in [(5, 5), (25, 15), (35, 35)]] == [
        [255, 255, 255],
        [0, 0, 0],
        [0, 255, 0],
    ]


def test_the_usual_picture_colours_agents_by_their_trait():
    picture = evosim.World(WrightFisher, preset="tiny").render(20)
    assert picture[5, 5].tolist() == picture[15, 5].tolist() != picture[5, 15].tolist()


def test_a_command_breeds_and_a_refused_one_changes_nothing():
    world = evosim.World(Meadow, seed=1)
    before = world.hash
    with pytest.raises(ValueError, match="no row 9 among 3"):
        world.command("pair", father=9)
    assert world.hash == before
    world.command("pair", mother=2)
    child = world.agents.iloc[-1]
    assert (child.parent, child.mate, child.x, world.stats["rain"]) == (3, 2, 3, 0)
    assert world.genome(4) == world.genome(3)
    assert world.model.commands["pair"].help == "Has two agents breed"


def test_founders_and_migrants_get_the_genomes_given():
    genome = evosim.Genome.reals([0.25, 0.5, -1], -1, 1)
    world = evosim.World(Meadow, founder_genomes=[genome])
    other = genome.randomize(seed=1)
    world.spawn([other])
    assert world.genomes() == [genome] * 3 + [other]


def test_check_refuses_parameters_at_the_start_and_later():
    with pytest.raises(ValueError, match="needs tags"):
        evosim.World(Meadow, season="dry", tags=[])
    world = evosim.World(Meadow, tags=[])
    with pytest.raises(ValueError, match="needs tags"):
        world.set(season="dry")
    assert world.params["season"] == "wet"
    world.step()


def write_after_rows_moved(self):
    x = self.x
    self.add(1)
    x[0] = 1


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (lambda self: setattr(self, "x", 7), ValueError, "x is 7.0; expected 0 to 6"),
        (lambda self: self.add(1, x=np.nan), ValueError, "x is nan"),
        (lambda self: setattr(self, "rain", 0.5), ValueError, "cannot be 0.5"),
        (lambda self: setattr(self, "secret", 1), AttributeError, "keeps only Columns"),
        (lambda self: self.remove([True]), ValueError, "does not fit 3 rows"),
        (lambda self: self.remove(-1), ValueError, "whole numbers from 0"),
        (lambda self: self.remove(0, cause="boredom"), ValueError, "not among the model's causes"),
        (lambda self: self.add(1, z=1), ValueError, "no column 'z'"),
        (lambda self: self.add(2**40), evosim.Error, "limit|memory"),
        (write_after_rows_moved, ValueError, "read-only"),
    ],
)
def test_a_mistake_in_a_step_is_raised_and_taken_back(step, error, message):
    world = with_step(step)
    before = world.to_bytes()
    with pytest.raises(error, match=message):
        world.step()
    assert world.to_bytes() == before


def test_an_exception_keeps_its_traceback():
    def divide(self):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        with_step(divide).run(3)
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "divide"


def test_drawing_cannot_change_the_world():
    world = evosim.World(type("Vandal", (Meadow,), {"draw": lambda self, _: self.add(1)}))
    with pytest.raises(evosim.BusyError):
        world.render()
    world.step()
    assert world.population == 3


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"time": Param(1)}, "hides Model.time"),
        ({"z": Column(np.int8)}, "cannot hold int8"),
        ({"z": Column(heritable=True)}, "needs a min and a max"),
        ({"side": Param(6)}, "live=False"),
        ({"z": Param(5, max=4)}, 'z is "5"'),
        ({"step": Model.step}, "needs a `start` and a `step`"),
    ],
)
def test_a_bad_declaration_is_refused_and_not_registered(members, message):
    with pytest.raises(evosim.InvalidError, match=message):
        evosim.register_model(type("Broken", (Meadow,), members))
    assert "broken" not in evosim.models()


def test_older_worlds_keep_the_definition_they_were_made_from():
    old = with_step(lambda self: self.add(1))
    new = with_step(lambda self: self.add(10))
    thawed = pickle.loads(pickle.dumps(old))
    named = evosim.World("variant")
    for world in (old, new, thawed, named):
        world.step()
    assert [world.population for world in (old, new, thawed, named)] == [4, 13, 4, 13]


def define_locally():
    """Things that another process cannot import, as a notebook's cannot be."""

    class Walk(evosim.Model):
        x = evosim.Column()

        def start(self):
            self.add(5)

        def step(self):
            self.x += self.random.normal(size=len(self))

    def east(batch):
        batch.requests["vx"] = batch.uniform()

    evosim.register_race("east", east)
    return [
        evosim.World(Walk, seed=1),
        evosim.World("lifelets", seed=1, races=["east", "grazer"]),
        evosim.World(
            "critters", seed=1, selection=lambda group: range(min(len(group), group.wanted))
        ),
    ], evosim.describe(Walk)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_another_process_gets_the_definitions_that_a_pickle_needs(method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as executor:
        executor.submit(int).result()  # so that a fork inherits none of them
        worlds, description = define_locally()
        fresh = executor.submit(evosim.World, description, seed=1).result()
        assert fresh.hash == worlds[0].hash
        for world in worlds:
            assert executor.submit(evosim.World.run, world, 30).result().equals(world.run(30))


def test_model_never_gains_a_name_that_a_users_column_might_have():
    taken = """add born breed causes check children contacts draw encounter encounters founder
        generation id legend mate milestone milestones parent presets random remove rules_version
        select spawn start step time"""
    assert [name for name in dir(evosim.Model) if not name.startswith("_")] == taken.split()
