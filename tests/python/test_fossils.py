"""Fossils and species, as Python hands them out."""

import pickle

import numpy as np
import pytest

import evosim
from evosim import Column, Model


class Clouds(Model):
    """Sixty small agents and thirty large ones, which never change."""

    size = Column(float, min=0, max=10, heritable=True)

    def start(self) -> None:
        self.add(60, size=1)
        self.add(30, size=8)

    def step(self) -> None:
        pass


def test_fossils_are_the_genomes_of_their_date_and_group() -> None:
    world = evosim.World("ecosystem", seed=1, abundance=0.05, fossils=4)
    hares = world.genomes(group="hare")
    world.step(10)
    record = world.fossil_record().set_index(["step", "group"])
    assert record.loc[(0, "hare")].to_dict() == {"living": len(hares), "count": 4}
    assert record.loc[10, "living"].sum() == world.population
    assert all(fossil in hares for fossil in world.fossils(0, "hare"))
    assert not any(fossil in hares for fossil in world.fossils(0, "clover"))
    assert len(world.fossils(10)) == record.loc[10, "count"].sum()
    with pytest.raises(evosim.InvalidError, match="the nearest dates are 0 and 10"):
        world.fossils(5)


def test_species_of_a_python_model_have_names_a_tree_and_statistics() -> None:
    world = evosim.World(Clouds, species_gap=0.5, species_interval=2, fossils=True)
    world.step(5)
    world = pickle.loads(pickle.dumps(world))
    species = world.species()
    assert species["members"].to_dict() == {"Alara": 60, "Barinis": 30}
    assert species["parent"].dropna().to_dict() == {"Barinis": "Alara"}
    assert species["arose"].tolist() == [0, 2]
    assert species["died"].isna().all()
    assert world.species_newick() == "(Alara:3,Barinis:3):2;\n"
    means = {"Alara": 1, "Barinis": 8}
    assert world.summary("size", by="species")["mean"].to_dict() == means
    assert world.agents.groupby("species", observed=True)["size"].mean().to_dict() == means
    assert np.all(evosim.loci(world.genomes(species="Barinis")) == 8)
    assert world.table("(fossils)")["size"].sum() == 60 * 1 + 30 * 8


def test_a_models_own_species_keep_their_column() -> None:
    world = evosim.World("ecosystem", seed=1, abundance=0.05, species_gap=True)
    agents = world.agents
    assert "hare" in set(agents["species"])
    groups = agents["subspecies"].astype(str).map(world.species()["group"])
    assert groups.tolist() == agents["species"].tolist()


def test_savanna_keeps_both_unless_told_not_to() -> None:
    world = evosim.World("savanna", seed=1, founders=150)
    assert len(world.fossils(0, "grazer")) == 100
    assert world.species()["members"].to_dict() == {"Alara": 150}
    assert "species" not in evosim.World("savanna", founders=150, species_gap=False).agents


def test_a_world_that_keeps_neither_says_how_to() -> None:
    world = evosim.World("critters", seed=1)
    assert "species" not in world.agents
    with pytest.raises(evosim.InvalidError, match="set fossils to on"):
        world.fossil_record()
    with pytest.raises(evosim.InvalidError, match="set species_gap to on"):
        world.species()
