import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import evosim


def test_run_has_a_row_at_each_multiple_of_every_and_at_its_end(world):
    assert list(world.run(25, every=10).step) == [200, 210, 220, 225]
    assert list(world.run(20, every=10).step) == [230, 240, 245]
    assert list(world.run(0, every=10).step) == [245]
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


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(ValueError, match='did you mean "mutation_rate"'):
        evosim.World("critters", mutaton_rate=0.1)
    with pytest.raises(evosim.Error, match='did you mean "critters"'):
        evosim.World("criters")
    with pytest.raises(ValueError, match='did you mean "cells"'):
        evosim.World("critters").table("cels")


def test_keywords_override_a_preset():
    large = evosim.World("critters", preset="large", founders=np.int64(7))
    assert large.population == 7
    assert large.params["width"] > evosim.describe("critters").params["width"].default


def test_the_seed_is_the_sources_own_or_fresh_and_another_one_branches(world):
    assert evosim.World("critters").seed != evosim.World("critters").seed
    same, branch = evosim.World(world.to_bytes()), evosim.World(world.to_bytes(), seed=2)
    assert (same.seed, branch.seed) == (1, 2)
    assert branch.agents.equals(world.agents)
    assert same.run(50).equals(world.run(50))
    branch.step(50)
    assert not branch.agents.equals(world.agents)


def test_lineage_is_collapsed_unless_told_otherwise(world):
    tree = world.phylogeny()
    assert set(tree.id[np.isinf(tree.destruction_time)]) == set(world.agents.id)
    assert world.newick().rstrip().endswith(";")
    traced = evosim.World("critters", lineage_traits=["red"])
    assert list(traced.phylogeny().red) == list(traced.agents.red)
    with pytest.raises(evosim.InvalidError, match="lineage"):
        pickle.loads(pickle.dumps(evosim.World("critters", lineage="off"))).phylogeny()


def test_summaries_and_histograms_agree_with_pandas(world):
    energy = world.agents.groupby("heading", observed=True).energy
    summary = world.summary("energy", by="heading")
    assert summary["mean"].to_dict() == pytest.approx(energy.mean().to_dict())
    assert world.histogram("energy", by="heading").sum().to_dict() == energy.size().to_dict()
    expected, _ = np.histogram(world.agents.age, 4, (0, 256))
    assert list(world.histogram("age", 4, range=(0, 256))["count"]) == list(expected)
    heading = world.agents.heading[0]
    assert len(world.genomes(heading=heading)) == energy.size()[heading]


def test_an_extinct_world_still_answers(world):
    world.kill(world.agents.id)
    assert world.agents.empty
    assert world.genomes() == []
    assert world.histogram("energy")["count"].sum() == 0
    assert world.common_ancestor() is None
    assert np.isnan(world.run(1).energy_mean).all()


def test_files_and_memory_fail_as_their_python_kinds(world, tmp_path):
    with pytest.raises(OSError, match="missing"):
        world.save(tmp_path / "missing" / "run.evo")
    with pytest.raises(MemoryError):
        evosim.World("critters", memory_limit=1000)


def test_a_bar_is_shown_on_request(world, capsys):
    world.run(30)
    assert capsys.readouterr().err == ""
    world.run(30, progress=True)
    assert "30/30" in capsys.readouterr().err


def test_counts_may_be_whole_floats_and_ids_a_set(world):
    assert list(world.run(2e1, every=1e1).step) == [200, 210, 220]
    world.kill(set(world.agents.id))
    assert world.population == 0


def test_assigning_to_a_parameter_is_refused_and_not_ignored(world):
    with pytest.raises(AttributeError, match=r"set\(mutation_rate=0.5\)"):
        world.mutation_rate = 0.5
    with pytest.raises(AttributeError, match="mutaton_rate cannot be assigned"):
        world.mutaton_rate = 0.5
    with pytest.raises(evosim.InvalidError, match="only a model in Python"):
        world.spawn(1, energy=5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"founder_genomes": []}, "founder_genomes is empty"),
        ({"lineage": "off", "lineage_traits": ["red"]}, "lineage_traits"),
        ({"parts": ["walls"]}, "parts"),
    ],
)
def test_a_keyword_that_would_do_nothing_is_refused(settings, message):
    with pytest.raises(evosim.InvalidError, match=message):
        evosim.World("critters", **settings)


def test_a_long_record_is_kept_only_on_request(world, tmp_path):
    genomes, path = world.genomes(), tmp_path / "replay.json"
    with pytest.raises(evosim.InvalidError, match="replay"):
        evosim.World("critters", founder_genomes=genomes).save_scenario(path)
    world.save(tmp_path / "run.evo")
    full = pickle.loads(pickle.dumps(evosim.load(tmp_path / "run.evo", replay="full")))
    full.spawn(genomes)
    full.save_scenario(path)
    replayed = evosim.load(path)
    replayed.step(full.time)
    assert replayed.hash == full.hash


def test_a_run_ends_in_the_step_that_meets_its_condition(world):
    all_steps = world.copy().run(100)
    goal = all_steps["births_total"].iloc[37]
    expected = all_steps.query("births_total >= @goal").iloc[0]
    stats = world.run(until=lambda w: w.stats["births_total"] >= goal, every=1000)
    assert stats.iloc[-1].equals(expected)
    assert world.run(5, until=lambda w: True)["step"].tolist() == [expected["step"]]
    assert world.run(5, until=lambda w: False)["step"].iloc[-1] == expected["step"] + 5
    with pytest.raises(TypeError, match="steps, until, or both"):
        world.run()


@pytest.fixture
def savanna():
    return evosim.World("savanna", seed=1, width=32, height=16, founders=20, replay="full")


def test_a_column_is_set_in_each_usual_way_and_replayed(savanna, tmp_path):
    odd = savanna.agents["id"] % 2 == 1
    savanna.set_column("legs", 0.5)
    savanna.set_column("diet", 1, where=odd)
    savanna.set_column("energy", savanna.agents["id"] / 4)
    savanna.set_column("wait", np.arange(10), where=odd)
    savanna.set_column("reflexes", np.arange(19) / 4)
    ground = np.arange(512).reshape(16, 32) / 512
    savanna.set_column("plants", ground, table="cells")
    savanna.set_column("carrion", 3, where=ground >= 0.5, table="cells")
    agents = savanna.agents
    assert (agents["legs"] == 0.5).all()
    assert (agents["kind"] == "hunter").equals(odd)
    assert agents["energy"].tolist() == (agents["id"] / 4).tolist()
    assert agents["wait"].tolist() == [each for i in range(10) for each in (i, 0)]
    assert (savanna.column("reflexes") == np.arange(19) / 4).all()
    assert (savanna.grid("plants", table="cells") == ground).all()
    assert (savanna.grid("carrion", table="cells") == 3 * (ground >= 0.5)).all()
    savanna.step(5)
    savanna.save_scenario(tmp_path / "replay.json")
    replayed = evosim.load(tmp_path / "replay.json")
    replayed.step(5)
    assert replayed.hash == savanna.hash


def test_a_series_may_be_indexed_by_the_rows_or_the_ids_that_it_is_for(savanna):
    where = np.arange(20) > 16
    for diet, agents in ((0.25, savanna.agents), (0.75, savanna.agents.set_index("id"))):
        savanna.set_column("diet", agents["diet"][where] * 0 + diet, where=where)
        assert (savanna.column("diet") == diet).tolist() == where.tolist()


def test_a_column_takes_labels_by_name(world):
    world.set_column("heading", "left")
    assert (world.agents["heading"] == "left").all()


@pytest.mark.parametrize(
    ("name", "values", "where", "message"),
    [
        ("diet", [0.5] * 19 + [2], None, "row 19 would be 2; expected a number from 0 to 1"),
        ("diet", [0.5], None, "has the shape"),
        ("diet", np.nan, None, "expected a number"),
        ("diet", 0.5, list(range(20)), "a flag for each of 20 rows"),
        ("diet", pd.Series(0.5, range(20))[::-1], None, "not in the table's order"),
        ("diet", pd.Series(0.5, [5, 6]), np.arange(20) < 2, "names other rows"),
        ("diet", pd.Series(0.5, [1, 2]), np.arange(20) < 2, "names other rows"),
        ("diet", "meat", None, "holds numbers"),
        ("diets", 0.5, None, 'did you mean "diet"'),
        ("id", 1, None, "the engine keeps it"),
    ],
)
def test_a_refused_column_changes_nothing(savanna, name, values, where, message):
    before = savanna.hash
    with pytest.raises(evosim.InvalidError, match=message):
        savanna.set_column(name, values, where=where)
    assert savanna.hash == before
