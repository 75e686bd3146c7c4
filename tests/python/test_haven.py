"""Haven, as Python sees it."""

import json

import pytest

import evosim

SMALL = {"width": 24, "height": 20, "founders": 100, "lifespan": 10}


def test_it_has_the_history_that_the_command_gives_it(command, tmp_path):
    world = evosim.World("haven", seed=1, **SMALL)
    world.run(15)
    world.save(tmp_path / "run.evo")
    result = command("run", tmp_path / "run.evo", "--steps", 20, "--json")
    assert 0 < world.run(20).survival.iloc[-1] < 1
    assert json.loads(result)["hash"] == world.hash
    assert set(world.agents.id) < set(world.phylogeny().id)


def test_its_agents_have_brains_and_genomes_that_can_be_spawned():
    world = evosim.World("haven", seed=1, **SMALL)
    assert (world.brain(1).inputs, world.brain(1).outputs) == (21, 16)
    world.spawn([world.genome(1)])
    assert world.genome(101) == world.genome(1) != world.genome(2)


def test_a_grid_is_indexed_by_y_and_x():
    world = evosim.World("haven", seed=1, **SMALL)
    agents, contents = world.agents, world.grid("contents", table="cells")
    assert (contents[agents.y, agents.x] == 1).all()
    assert world.grid("to_wall", table="cells").shape == (20, 24, 8)
    with pytest.raises(evosim.InvalidError, match="agents is not a grid"):
        world.grid("x", table="agents")
