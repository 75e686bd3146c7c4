"""Ctrl-C or an error keeps what was finished, and leaves the object usable."""

import math
import pickle
from itertools import count

import pandas as pd
import pytest

import evosim
from evosim import Column, Genome, Model, Pool


def failing_once(function, *, at, error=KeyError):
    calls = count()

    def wrapped(*arguments):
        if next(calls) == at:
            if error is None:
                return math.nan
            raise error
        return function(*arguments)

    return wrapped


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_a_run_keeps_its_rows(world, error):
    twin = world.copy()
    world.observe(failing_once(lambda *_: None, at=9, error=error), "birth")
    with pytest.raises(error, match="last_partial") as caught:
        world.run(10**6, every=2)
    assert caught.value.partial is evosim.last_partial()
    assert len(caught.value.partial) > 4
    pd.testing.assert_frame_equal(caught.value.partial, twin.run(world.time - 200, every=2))


def test_an_animation_keeps_its_frames(world, tmp_path):
    world.observe(failing_once(lambda *_: None, at=2), "birth")
    with pytest.raises(KeyError):
        evosim.plot.animation(world, 10**6)
    assert len(evosim.last_partial()) == world.time - 200
    evosim.last_partial().save(tmp_path / "film.gif", writer="pillow", dpi=10)


def test_a_tournament_keeps_its_matches():
    evosim.register_race("fragile", failing_once(lambda batch: None, at=25))
    with pytest.raises(KeyError) as caught:
        evosim.tournament(["fragile", "grazer"], seeds=5, steps=10)
    assert caught.value.partial.matches.to_dict() == {"grazer": 2, "fragile": 2}
    assert caught.value.partial.points.sum() == 2
    assert caught.value.partial.margin.isna().all()


def ones(genome):
    return genome.loci.sum()


def interrupted_pool(error, **options):
    pool = Pool(Genome.bits(30), seed=1, population=10, **options)
    with pytest.raises(error or evosim.InvalidError) as caught:
        pool.evolve(failing_once(ones, at=23, error=error), 5)
    assert pool.evaluations == 23
    return pool, caught.value.partial


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt, None])
@pytest.mark.parametrize("noisy", [False, True])
def test_a_pool_goes_on_as_if_fitness_had_not_failed(error, noisy):
    pool, first = interrupted_pool(error, noisy=noisy)
    whole = Pool(Genome.bits(30), seed=1, population=10, noisy=noisy).evolve(ones, 5)
    for each in (pickle.loads(pickle.dumps(pool)), pool.copy(), pool):
        rest = each.evolve(ones, 3)
        pd.testing.assert_frame_equal(pd.concat([first, rest], ignore_index=True), whole)


@pytest.mark.parametrize("steady", [False, True])
def test_an_interrupted_pool_can_be_asked_or_saved(steady, tmp_path):
    pool, _ = interrupted_pool(KeyError, steady=steady)
    pool.save(tmp_path / "pool.evo")
    assert len(Pool.load(tmp_path / "pool.evo").evolve(ones, 2)) == 2
    owed = [member.id for member in pool.members if math.isnan(member.score)]
    asked = pool.ask(2) + pool.ask(len(owed) - 2)
    assert [member.id for member in asked] == owed
    pool.tell(asked, [1] * len(asked))
    assert not pool.to_frame().score.isna().any()


def test_an_observer_that_raises_does_not_starve_later_ones(world):
    first = world.record("birth")
    world.observe(failing_once(lambda *_: None, at=0), "birth")
    world.observe(failing_once(lambda *_: None, at=0, error=IndexError), "birth")
    last = world.record("birth")
    with pytest.raises(KeyError, match="Another observer raised IndexError"):
        world.step(100)
    assert len(last.events) == len(first.events) > 0


@pytest.mark.parametrize(
    "wrong", [{"mutation_rate": 7}, {"threads": -1}, {"selection": "best"}, {"width": 9}]
)
def test_set_changes_all_or_nothing(world, wrong):
    before = world.hash, world.threads, world.to_bytes()
    with pytest.raises(evosim.InvalidError):
        world.set(**{"food_per_step": 5, "threads": 2, "selection": lambda _: []} | wrong)
    assert (world.hash, world.threads, world.to_bytes()) == before


def with_selector(wrap, **options):
    select = wrap(lambda group: group.random.permutation(len(group))[: group.wanted])
    evosim.register_selector("shuffled", select)
    return evosim.World("critters", seed=1, selection="shuffled", **options)


def with_race(wrap, **options):
    def wander(batch):
        batch.memory[:] += batch.normal()
        batch.requests["vx"] = batch.memory

    evosim.register_race("wanderer", wrap(wander), memory=float)
    return evosim.World("lifelets", seed=1, races=["wanderer", "grazer"], **options)


def with_model(wrap, **options):
    hazard = wrap(lambda: None)

    class Churn(Model):
        x = Column()

        def start(self):
            self.add(5)

        def step(self):
            self.x += self.random.normal(size=len(self))
            self.breed(self.select(1, 2))
            self.remove(0)
            hazard()

        @evosim.command()
        def churn(self):
            self.step()

    return evosim.World(Churn, seed=1, **options)


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
@pytest.mark.parametrize("make", [with_selector, with_race, with_model])
def test_a_world_goes_on_as_if_its_callback_had_not_failed(make, error):
    unbroken = make(lambda function: function)
    world = make(lambda function: failing_once(function, at=3, error=error))
    logs = [each.record("birth", "death") for each in (world, unbroken)]
    rows = unbroken.run(120)
    with pytest.raises(error) as caught:
        world.run(120)
    pd.testing.assert_frame_equal(caught.value.partial, rows[: world.time + 1])
    for each in (evosim.World(world.to_bytes()), world):
        each.step(120 - each.time)
        assert each.hash == unbroken.hash
        assert each.phylogeny().equals(unbroken.phylogeny())
    assert logs[0].events.equals(logs[1].events)


def test_a_command_that_fails_halfway_is_taken_back():
    unbroken = with_model(lambda function: function)
    world = with_model(lambda function: failing_once(function, at=0))
    with pytest.raises(KeyError):
        world.command("churn")
    for each in (world, unbroken):
        each.command("churn")
    assert world.to_bytes() == unbroken.to_bytes()


def test_without_rollback_the_world_fails_and_the_rows_are_still_kept():
    world = with_model(lambda function: failing_once(function, at=3), rollback="off")
    with pytest.raises(KeyError) as caught:
        world.run(10)
    assert list(caught.value.partial.step) == [0, 1, 2, 3]
    with pytest.raises(evosim.FailedError):
        world.step()
