"""The example plug-in, as Python sees it."""

import json

import evosim


def test_it_has_the_history_that_the_command_gives_it(build_plugin, command, tmp_path):
    plugin = build_plugin("../examples/plugin/peak.c")
    evosim.load_plugin(plugin)
    world = evosim.World("peak", seed=1)
    world.run(15)
    world.save(tmp_path / "run.evo")
    result = command("run", tmp_path / "run.evo", "--plugin", plugin, "--steps", 85, "--json")
    assert world.run(85).fitness_mean.iloc[-1] > 0.9
    assert json.loads(result)["hash"] == world.hash
    drifting = evosim.World("peak", seed=1, selection="uniform")
    assert drifting.run(100).fitness_mean.iloc[-1] < 0.9
