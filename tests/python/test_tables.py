"""Ordinary pandas and NumPy give the right answer on all that a world hands out."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

import evosim
from evosim import Column, Model


def narrow(frame):
    kinds = frame.select_dtypes("number").dtypes
    return {name: kind for name, kind in kinds.items() if kind not in (np.int64, np.float64)}


@pytest.fixture
def ecosystem():
    return evosim.World("ecosystem", seed=1, abundance=0.1, lineage_traits=["species", "sex"])


def test_colours_add_up():
    agents = evosim.World("critters", seed=1).agents
    by_hand = sum(sum(map(int, agents[name])) for name in ("red", "green", "blue")) / len(agents)
    assert (agents.red + agents.green + agents.blue).mean() == pytest.approx(by_hand)
    assert round(by_hand) == 330
    assert (agents.generation - 1).min() == -1


def test_every_number_has_64_bits(any_world):
    log = any_world.record("birth", "death", "life_history")
    stats = any_world.run(2)
    any_world.kill(any_world.agents.id[:1])
    tables = [any_world.table(name) for name in any_world.model.tables]
    for frame in (*tables, stats, log.events, log.dead, any_world.phylogeny()):
        assert narrow(frame) == {}
    for name in any_world.agents:
        assert any_world.column(name).dtype in (np.int64, np.float64)


def test_so_do_genomes_shapes_and_what_races_perceive():
    genome = evosim.Genome.minimal(2, 1)
    for frame in (evosim.Brain(genome).neurons, genome.links, evosim.frequencies([genome])):
        assert narrow(frame) == {}
    seen = []

    class Renderer:
        def begin(self, frame):
            pass

        def paint(self, kind, shapes):
            seen.append((shapes["legend"] - 100).max())

    evosim.register_race("looker", lambda batch: seen.append((batch.lifelets["age"] - 1).max()))
    world = evosim.World("lifelets", seed=1, races=["looker"])
    world.step()
    world.draw(Renderer())
    assert len(seen) > 1
    assert max(seen) < 0


@pytest.mark.parametrize(
    ("model", "column", "table"),
    [("ecosystem", "species", "species"), ("lifelets", "race", "races")],
)
def test_groups_go_by_name(model, column, table):
    world = evosim.World(model, seed=1)
    counts = world.table(table).set_index("name").population.to_dict()
    assert world.summary("age", by=column)["count"].to_dict() == counts
    assert world.histogram("age", by=column).sum().to_dict() == counts
    for name, count in counts.items():
        assert len(world.agents.query(f"{column} == @name")) == count > 0
        assert (world.column(column) == name).sum() == count


def test_the_dead_and_the_family_tree_name_their_species(ecosystem):
    foxes = ecosystem.agents.query("species == 'fox'").id
    assert list(ecosystem.genomes_by_id(species="fox")) == list(foxes)
    log = ecosystem.record("life_history")
    assert log.dead.query("species == 'fox'").empty
    tree = ecosystem.phylogeny()
    pd.testing.assert_frame_equal(tree[["species", "sex"]], ecosystem.agents[["species", "sex"]])
    ecosystem.kill(foxes)
    assert list(log.dead.species) == ["fox"] * len(foxes) != []


def test_a_selector_knows_its_candidates_by_name(ecosystem):
    seen = set()

    def select(candidates):
        assert (candidates.ids - 10**9).max() < 0
        seen.update(name for name in ("hare", "fox") if (candidates["species"] == name).all())
        return candidates.random.permutation(len(candidates))[
            np.arange(candidates.wanted) % len(candidates)
        ]

    ecosystem.command("spawn", species="fox", count=40)  # six may have no pair among them
    ecosystem.set(selection=select)
    ecosystem.step(3)
    assert seen == {"hare", "fox"}


def test_a_column_with_labels_compares_by_name_and_by_number(ecosystem):
    species = pickle.loads(pickle.dumps(ecosystem.column("species")))
    assert np.array_equal(species == "fox", species == 2)
    assert np.array_equal(np.isin(species, ["hare", "fox"]), species != "clover")
    assert species[-1] == "fox" != species[0]
    with pytest.raises(evosim.InvalidError, match="species has no 'wolf'; it has clover"):
        _ = species == "wolf"


def test_a_family_tree_keeps_every_digit():
    world = evosim.World("lifelets", seed=1, lineage_traits=["x", "energy"])
    pd.testing.assert_frame_equal(
        world.phylogeny()[["x", "energy"]], world.agents[["x", "energy"]], rtol=1e-12
    )


def test_flags_are_masks_and_no_label_is_taken_for_a_gap():
    class Odd(Model):
        sick = Column(bool)
        blood = Column(labels=("null", "nan", "1"))

        def start(self):
            self.add(3, sick=[False, False, True], blood=[0, 1, 2])

        def step(self):
            pass

    world = evosim.World(Odd, lineage_traits=["sick", "blood"])
    for frame in (world.agents, world.phylogeny()):
        assert list(frame.query("sick").id) == [3]
        assert list(frame[~frame.sick].blood) == ["null", "nan"]
    assert list(world.column("id")[world.column("sick")]) == [3]


def test_a_report_that_is_a_table_is_the_frame_of_its_csv():
    world = evosim.World("ecosystem", seed=1, abundance=0.05)
    world.step(3)
    census = world.report_table("census")
    assert census["species"].tolist() == ["clover", "hare", "fox"]
    assert (census["population"].dtype, census["age_mean"].dtype) == ("int64", "float64")
    printed = pd.read_csv(io.StringIO(world.report("census")))
    pd.testing.assert_frame_equal(census, printed, check_dtype=False, check_exact=True)
    with pytest.raises(evosim.InvalidError, match="species_file is text"):
        world.report_table("species_file", species="fox")
