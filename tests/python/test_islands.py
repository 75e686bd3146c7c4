"""Who migrates, where to, and what is kept."""

from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import evosim

PLAN = {"steps": 50, "migrate_every": 20, "migrants": 3, "every": 10, "seed": 1}


def islands(source="critters", count=3, **changes):
    return evosim.islands(source, count, executor="serial", **PLAN | changes)


def hashes(archipelago):
    return [world.hash for world in archipelago.worlds]


def test_without_migrants_each_island_is_a_world_alone():
    own = [{"max_age": 40}, {}]
    found = islands(count=own, migrants=0)
    assert found.migrations.empty
    for (seed, stats), params in zip(found.stats.groupby("seed", sort=False), own, strict=True):
        alone = evosim.World("critters", seed=seed, **params).run(50, every=10)
        assert_frame_equal(stats[alone.columns].reset_index(drop=True), alone)


def test_migrants_leave_one_island_and_found_lines_on_the_next():
    before, after = islands(steps=20).worlds, islands(steps=21)
    moves = after.migrations
    assert moves.groupby(["source", "destination"]).size().to_dict() == {
        (0, 1): 3,
        (1, 2): 3,
        (2, 0): 3,
    }
    for move in moves.itertuples():
        genome, home = evosim.Genome(move.genome), after.worlds[move.destination]
        assert before[move.source].genome(move.id) == genome
        assert move.id not in after.worlds[move.source].agents["id"].values
        assert genome not in before[move.destination].genomes()
        founders = home.agents.query("parent == 0 and born >= 20")["id"]
        assert genome in [home.genome(founder) for founder in founders]


@pytest.mark.parametrize(
    ("topology", "routes"),
    [("all", {(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)}), ([(2, 0)], {(2, 0)})],
)
def test_migrants_keep_to_the_routes(topology, routes):
    moves = islands(topology=topology).migrations
    assert set(zip(moves["source"], moves["destination"], strict=True)) == routes
    assert moves["step"].value_counts().to_dict() == {20: 3 * len(routes), 40: 3 * len(routes)}
    assert not moves.duplicated(["source", "id"]).any()


def test_an_empty_island_is_settled_only_if_a_route_leads_to_it():
    own = [{}, {"founders": 0}, {"founders": 0}]
    found = islands(count=own, topology=[(0, 1), (2, 0)], steps=25, every=25, migrants=10)
    assert found.stats.groupby("island")["extinct"].all().tolist() == [False, False, True]


def test_a_shortage_is_shared_among_the_routes():
    moves = islands(topology="all", among="index < 4", migrate_every=1, steps=2).migrations
    assert moves.groupby(["source", "destination"]).size().tolist() == [2] * 6


@pytest.mark.parametrize("name", evosim.models())
def test_every_model_takes_migrants(name):
    interval = 300 if name == "arena" else 2
    found = islands(name, 2, steps=interval + 1, migrate_every=interval, every=1, migrants=20)
    assert not found.migrations.empty
    removed = [world.stats["deaths_removed"] for world in found.worlds]
    assert sum(removed) == len(found.migrations)


def test_a_fox_arrives_as_a_fox_though_its_genome_would_fit_a_hare():
    found = islands(
        "ecosystem", 2, steps=2, migrate_every=1, among="species == 'fox'", abundance=0.5
    )
    assert found.migrations["group"].tolist() == ["fox"] * 6
    for world in found.worlds:
        arrived = world.agents.query("parent == 0 and born > 0")["species"]
        assert set(arrived) == {"fox"}


@pytest.mark.parametrize("first", [30, 40, 70])
def test_a_checkpoint_goes_on_to_any_length(first, tmp_path):
    islands(steps=first, out=tmp_path)
    resumed, direct = islands(out=tmp_path), islands()
    assert_frame_equal(resumed.stats, direct.stats, check_exact=True)
    assert_frame_equal(resumed.migrations, direct.migrations)
    assert hashes(resumed) == hashes(direct)


def test_only_the_latest_checkpoints_are_kept_and_a_rerun_runs_nothing(tmp_path):
    islands(steps=80, out=tmp_path)
    kept = {path: path.stat().st_ino for path in tmp_path.glob("runs/*/world.evo")}
    assert sorted(path.parent.name for path in kept) == [f"island{i}-80" for i in range(3)]
    islands(steps=80, out=tmp_path)
    assert all(path.stat().st_ino == inode for path, inode in kept.items())
    with pytest.raises(evosim.InvalidError, match="migrants is 3 there and 4 here"):
        islands(out=tmp_path, migrants=4)
    with pytest.raises(evosim.InvalidError, match="kind is 'islands' there"):
        evosim.sweep("critters", steps=1, out=tmp_path)


def test_a_failing_island_is_named_and_the_legs_before_are_kept():
    def fragile(candidates):
        if candidates["born"].max() > 25:
            raise ArithmeticError("too late")
        return range(min(candidates.wanted, len(candidates)))

    with pytest.raises(evosim.SweepError, match=r"island=1.*from_step=20.*too late") as caught:
        islands(count=[{}, {"selection": fragile}], food_per_step=10)
    assert [world.time for world in caught.value.results.worlds] == [40, 20]
    assert caught.value.results.stats.groupby("island")["step"].max().tolist() == [40, 20]
    assert set(caught.value.results.migrations["step"]) == {20}


def test_islands_that_finish_their_first_leg_are_kept_when_another_fails(tmp_path):
    def fragile(candidates):
        if (tmp_path / "trap").exists():
            raise ArithmeticError
        return range(min(candidates.wanted, len(candidates)))

    plan = {"count": [{}, {"selection": fragile}], "steps": 40, "migrate_every": 40}
    (tmp_path / "trap").touch()
    with pytest.raises(evosim.SweepError) as caught:
        islands(**plan, out=tmp_path / "out")
    assert [world.time for world in caught.value.results.worlds] == [40, 0]
    kept = (path := tmp_path / "out/runs/island0-40/run.json").stat().st_ino
    (tmp_path / "trap").unlink()
    assert hashes(islands(**plan, out=tmp_path / "out")) == hashes(islands(**plan))
    assert path.stat().st_ino == kept


def test_ctrl_c_keeps_the_legs_that_were_finished():
    def impatient(candidates):
        if candidates["born"].max() > 25:
            raise KeyboardInterrupt
        return range(min(candidates.wanted, len(candidates)))

    with pytest.raises(KeyboardInterrupt):
        islands(count=[{"selection": impatient}, {}], food_per_step=10)
    assert [world.time for world in evosim.last_partial().worlds] == [20, 20]


def test_the_last_step_has_a_row_and_the_ends_of_other_legs_have_none(tmp_path):
    plan = {"count": 1, "steps": 47, "every": 15}
    islands(**plan | {"steps": 40}, out=tmp_path)
    for found in (islands(**plan), islands(**plan, out=tmp_path)):
        alone = evosim.World("critters", seed=found.stats["seed"][0]).run(47, every=15)
        assert found.stats["step"].tolist() == [0, 15, 30, 45, 47]
        assert_frame_equal(found.stats[alone.columns], alone)


class Pasture(evosim.Model):
    gene = evosim.Column(heritable=True, min=0, max=1)
    is_wolf = evosim.Column(bool)
    place = evosim.Column(length=2)

    def start(self):
        genes, places = self.random.random(8), self.random.random((8, 2))
        self.add(8, gene=genes, is_wolf=np.arange(8) < 4, place=places)

    def step(self):
        pass


class PastureWithSpawn(Pasture):
    def spawn(self, count, group):
        self.add(count)


@pytest.mark.parametrize("model", [Pasture, PastureWithSpawn])
def test_a_wolf_arrives_as_a_wolf_at_its_own_place(model, tmp_path):
    plan = {"migrate_every": 1, "among": "is_wolf", "out": tmp_path}
    before = islands(model, 2, steps=1, **plan).worlds
    after = islands(model, 2, steps=2, **plan)
    columns = ["gene", "is_wolf", "place_0", "place_1"]
    for source, moves in after.migrations.groupby("source"):
        left = before[source].agents.set_index("id").loc[moves["id"], columns]
        arrived = after.worlds[1 - source].agents.query("born > 0")[columns]
        assert arrived.values.tolist() == left.values.tolist()
        assert arrived["is_wolf"].tolist() == [True] * 3


def test_agents_that_have_no_genomes_are_refused_as_migrants():
    with pytest.raises(evosim.InvalidError, match="no agent has one"):
        islands("lifelets", races="thorn")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"count": 0}, "islands is 0"),
        ({"count": [1, 2]}, "list of dicts"),
        ({"count": [{"widht": 9}]}, 'did you mean "width"'),
        ({"migrate_every": 0}, "migrate_every"),
        ({"migrate_every": 60}, "nobody would move in 50 steps"),
        ({"among": "enrgy > 1", "steps": 10**9, "migrate_every": 10**9}, "among is.*enrgy"),
        ({"group": "caste"}, "group is 'caste'"),
        ({"topology": "star"}, "topology is 'star'"),
        ({"topology": [(0, 3)]}, "expected 0 to 2"),
    ],
)
def test_a_bad_plan_is_refused(changes, message):
    with pytest.raises(evosim.InvalidError, match=message):
        islands(**changes)


def test_a_folder_loads_as_the_run_that_filled_it(tmp_path):
    islands(count=11, steps=30, out=tmp_path)
    found, loaded = islands(count=11, out=tmp_path), evosim.load_sweep(tmp_path)
    snapshots = loaded["stats"].pop("snapshot").unique()
    assert_frame_equal(loaded["stats"], found.stats)
    assert_frame_equal(loaded["migrations"], found.migrations)
    assert [evosim.load(each).hash for each in snapshots] == hashes(found)


def test_a_folder_of_older_rules_loads():
    loaded = evosim.load_sweep(Path(__file__).parents[1] / "freeze/1.0.0/files/islands")
    assert loaded["stats"]["step"].tolist() == [0, 1, 2, 3, 4] * 2
    assert loaded["migrations"]["step"].tolist() == [2] * 4
