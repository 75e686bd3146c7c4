"""Ctrl-C or an error keeps what was finished, and leaves the object usable."""

import math
import pickle
from itertools import count

import pandas as pd
import pytest

import evosim
from evosim import Genome, Pool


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
