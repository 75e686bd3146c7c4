import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import evosim


def test_run_has_a_row_at_each_multiple_of_every(world):
    assert list(world.run(25, every=10).step) == [200, 210, 220]
    assert list(world.run(20, every=10).step) == [230, 240]
    assert world.time == 245


def test_rows_are_the_statistics_of_their_steps(world):
    twin, work_before = world.copy(), world.agent_steps
    table = world.run(1500)
    assert list(table.step) == list(range(200, 1701))
    assert table.population.dtype == np.int64
    twin.step(1500)
    assert table.iloc[-1].to_dict() == pytest.approx(twin.stats, rel=0, abs=0, nan_ok=True)
    assert table.population[:-1].sum() == world.agent_steps - work_before


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_a_duplicate_has_the_same_future(any_world, duplicate):
    twin = duplicate(any_world)
    twin.step(10)
    assert any_world.time == 20
    any_world.step(10)
    assert twin.hash == any_world.hash
    assert twin.threads == 1
    pd.testing.assert_frame_equal(twin.phylogeny(), any_world.phylogeny())


def test_every_world_shows_its_tables_and_picture(any_world):
    assert len(any_world.agents) == any_world.population
    assert any_world.agents.id.is_monotonic_increasing
    for name in any_world.model.tables:
        assert isinstance(any_world.table(name), pd.DataFrame)
    picture = any_world.render()
    assert picture.dtype == np.uint8
    assert max(picture.shape) == 512
    assert len(np.unique(picture)) > 1
    assert any_world._repr_png_().startswith(b"\x89PNG")


def test_parameters_read_back_as_keywords(any_world):
    again = evosim.World(any_world.model.name, seed=1, **any_world.params)
    again.step(20)
    assert again.hash == any_world.hash
    assert again.params == {name: each.default for name, each in again.model.params.items()}


def test_spawned_genomes_arrive_as_founders(world):
    genomes = pickle.loads(pickle.dumps(world.genomes()[:3]))
    world.kill(world.agents.id)
    world.spawn(genomes)
    assert world.genomes() == genomes
    assert list(world.agents.parent) == [0, 0, 0]


def test_a_world_tells_its_lineage_setting():
    for setting in ("off", "collapsed", "full"):
        assert evosim.World("critters", lineage=setting).copy().lineage == setting
