"""Contests and knock-outs as Python gives them. The C tests hold their statistics to theory."""

import os
import signal
import threading

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import evosim
from evosim import Column, Genome, InvalidError, Param

QUICK = {"steps": 20, "replicates": 3}


class Breeders(evosim.Model):
    """Only the most fertile have children, and `mutation` would undo that."""

    mutation = Param(1.0, min=0, max=1)
    fertility = Column(float, heritable=True, min=0, max=1)

    def start(self):
        self.add(20, fertility=0.5)

    def step(self):
        parents = np.arange(len(self))
        children = self.breed(self.select(1.0 * (self.fertility == self.fertility.max()), 20))
        self.fertility[children] *= 1 - self.mutation
        self.remove(parents)


def test_the_living_meet_their_founders(world):
    before = world.hash
    shares = world.contest(**QUICK)
    columns = "group sample rival share low high weight rival_weight replicates extinct"
    assert list(shares) == columns.split()
    assert shares[["group", "sample", "rival"]].to_numpy().tolist() == [["all", 200, 0]]
    assert world.hash == before
    pd.testing.assert_frame_equal(shares, world.contest(0, **QUICK))
    assert shares["share"][0] != world.contest(seed=1, **QUICK)["share"][0]


def test_a_sample_is_a_step_a_world_or_genomes(world):
    founders = evosim.World("critters", seed=1)
    expected = world.contest(200, 0, **QUICK)["share"][0]
    for rival in (founders, founders.genomes(), {"all": iter(founders.genomes())}):
        row = world.contest(rival, **QUICK).iloc[0]
        assert (row["sample"], row["rival"], row["share"]) == (200, "sample 2", expected)


def test_stock_names_the_groups_and_their_amounts():
    world = evosim.World("ecosystem", seed=1, threads=1, abundance=0.05)
    assert set(world.contest(steps=1)["group"]) == {"clover", "hare", "fox"}
    assert list(world.contest(stock="clover", steps=1)["group"]) == ["clover"]
    few, many = (world.contest(stock={"clover": n}, steps=1)["weight"][0] for n in (10, 200))
    assert 5 * few < many
    with pytest.raises(InvalidError, match="could be of"):
        world.contest(world.genomes(group="fox"))


def test_the_only_kind_stands_for_all(world):
    named = world.contest({"critter": world.genomes()}, stock="critter", **QUICK)
    assert named.equals(world.contest(world.genomes(), **QUICK))


def test_a_model_in_python_holds_contests():
    fertile, barren = (Genome.reals([value], low=0, high=1) for value in (1, 0))
    assert evosim.World(Breeders, seed=1).contest(fertile, barren, **QUICK)["share"][0] == 1

    class Placed(Breeders):
        x = Column(float)

    with pytest.raises(InvalidError, match=r"`spawn` of its own.* their x"):
        evosim.World(Placed, seed=1).contest()


def test_a_selector_in_python_takes_part_and_its_error_is_raised():
    def fail(candidates):
        raise KeyError

    with pytest.raises(KeyError):
        evosim.World("critters", seed=1, selection=fail).contest()


def test_a_knock_out_has_a_row_for_each_measure(world):
    found = world.knock_out(["distance", "colour"], scramble="energy", **QUICK)
    assert list(found["measure"]) == ["share", "deaths_natural", "deaths_killed"]
    assert list(found)[2:7] == ["value", "low", "high", "impaired", "spared"]
    assert not found.equals(world.knock_out(**QUICK))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.contest(0, dates=3), "either samples or dates"),
        (lambda world: world.contest(dates=1), "dates is 1"),
        (lambda world: world.contest([]), "no genomes"),
        (lambda world: world.contest("run.evo"), "evosim.load"),
        (lambda world: world.contest(-1), "step is -1"),
        (lambda world: world.contest(steps=0), "steps is 0"),
        (lambda world: world.contest(stock={"all": 0}), "above 0"),
        (lambda world: world.contest(Genome.bits(3)), "3 bits"),
        (lambda world: world.contest(evosim.World("blobs")), "a sample is of blobs"),
        (lambda world: world.knock_out("color"), 'no sense "color"'),
    ],
)
def test_a_wrong_request_is_refused(world, call, words):
    with pytest.raises(InvalidError, match=words):
        call(world)


@pytest.mark.parametrize("method", ["contest", "knock_out"])
def test_ctrl_c_ends_it_and_leaves_the_world_usable(world, method):
    press = threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT])
    press.start()
    with pytest.raises(KeyboardInterrupt):
        getattr(world, method)(steps=10**12)
    press.join()
    world.step()


def test_the_matrix_shows_each_pair_both_ways():
    plt.switch_backend("agg")
    world = evosim.World("critters", seed=1, threads=1, fossils=True)
    world.step(200)
    shares = world.contest(dates=3, **QUICK)
    ax = evosim.plot.contest(shares)
    matrix = ax.images[0].get_array()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["0", "100", "200"]
    assert [matrix[2, 1], matrix[2, 0], matrix[1, 0]] == list(shares["share"])
    assert matrix[0, 2] == 1 - matrix[2, 0]
    assert matrix.mask.diagonal().all()
    plt.close("all")
