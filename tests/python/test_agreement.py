"""Python, the command and C give one history, and open each other's files."""

import io
import json
import multiprocessing
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evosim

ROOT = Path(__file__).parents[2]


def test_python_and_the_command_continue_each_others_snapshots(any_world, command, tmp_path):
    def run(source, *options):
        return json.loads(command("run", source, "--json", *options))["hash"]

    theirs, ours = tmp_path / "theirs.evo", tmp_path / "ours.evo"
    assert run(any_world.model.name, "--seed", 1, "--steps", 20, "--save", theirs) == any_world.hash
    any_world.save(ours)
    loaded = evosim.load(theirs)
    loaded.step(10)
    assert run(ours, "--steps", 10) == loaded.hash != any_world.hash


def test_tables_are_those_that_the_command_writes(command, tmp_path):
    stats, agents, tree = (tmp_path / f"{name}.csv" for name in ("stats", "agents", "tree"))
    outputs = "--stats", stats, "--every", 7, "--agents", agents, "--phylogeny", tree
    command("run", "critters", "--seed", 2, "--steps", 301, "--set", "lineage=collapsed", *outputs)
    world = evosim.World("critters", seed=2)
    ours = world.run(301, every=7), world.agents, world.phylogeny().iloc[:, :-2]
    for frame, path in zip(ours, (stats, agents, tree), strict=True):
        written = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
        pd.testing.assert_frame_equal(written, pd.read_csv(path), check_dtype=False)


def test_a_c_program_has_the_same_history_and_continues_a_snapshot(tmp_path):
    # The archive is another link of the library, made by the build that made the package.
    archive = ROOT / "build/python/lib/libevosim.a"
    if not archive.exists():
        pytest.skip("needs the build of ./dev python")
    program, ours, theirs = (tmp_path / name for name in ("resume", "ours.evo", "theirs.evo"))
    sources = "-I", evosim.get_include(), Path(__file__).with_name("resume.c"), archive
    subprocess.check_call(["cc", *sources, "-ljansson", "-lzstd", "-lm", "-o", program])

    def run(source):
        return subprocess.check_output([program, source, "10", "10", theirs], text=True).split()[0]

    world = evosim.World("critters", seed=0)
    world.step(100)
    assert run("critters") == world.hash == evosim.load(theirs).hash
    world.save(ours)
    world.step(100)
    assert run(ours) == world.hash


def test_a_scenario_replays_what_python_did(world, command, tmp_path):
    world.set(food_per_step=np.float64(2.5))
    world.command("paint", x=3, y=4, with_="wall", radius=2)
    world.kill(world.agents.id[:5])
    world.spawn(3)
    world.reseed(2**64 - 1)
    world.step(30)
    world.save_scenario(tmp_path / "replay.json")
    assert json.loads(command("run", tmp_path / "replay.json", "--json"))["hash"] == world.hash


def test_a_plugin_binds_to_the_package_and_travels_with_its_worlds(build_plugin, command):
    plugin = build_plugin("support/drift.c")
    evosim.load_plugin(plugin)
    world = evosim.World("drift", seed=1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert executor.submit(evosim.World.run, world, 20).result().equals(world.run(20))
    result = command("run", "drift", "--plugin", plugin, "--seed", 1, "--steps", 20, "--json")
    assert json.loads(result)["hash"] == world.hash


def test_a_file_that_is_no_plugin_is_refused_and_forgotten():
    with pytest.raises(evosim.BadFileError, match="cannot load the plug-in"):
        evosim.load_plugin(__file__)
    assert evosim.World("critters").population == 150
