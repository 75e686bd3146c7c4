"""A rule runs the code that Python would run, with the values that its world was made with."""

import functools
import importlib
import pickle
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import evosim
from evosim import Column, Param, rule
from evosim._rules import marks

RATES = pd.Series({"gain": 1.0})


def bump(items):
    items[0] += 1
    return items[0]


class Bench(evosim.Model):
    test = Param("none", choices=("none", "twice", "in turn", "endless", "narrow", "add"))
    brain = evosim.Network(["eye", "ear"], ["go"])
    rows, lent, own, tiny = Column(), Column(), Column(), Column()
    scars = Column(np.uint8, initial=250)

    @rule
    def look(self, me):
        table = [[0, 0], [0, 0]]
        for row in table:
            row[0] = 5
        bump(table[1])
        counts = [0]
        noise = table[0][0] * self.random.random()
        act = me.think(eye=bump(counts), ear=noise)
        me.rows = table[0][0] * 10 + table[1][0] + 0 * act.go
        me.lent = counts[0]

    @rule
    def work(self, me):
        me.own = bump([1, 0]) + sum([3, 4] if me.id else [5, 6])
        me.tiny = (10.0 * me.id) ** -310
        if self.test == "twice":
            for _ in range(2):
                me.breed()
        elif self.test == "endless":
            for turn in range(10**15):
                me.own = turn
        elif self.test == "narrow":
            me.own = me.id + 2**24 if me.id else np.float32(me.own)
        elif self.test == "add":
            me.add(me, scars=10)
        elif self.test == "in turn" and me.id == 1:
            me.breed()

    @rule
    def late(self, me):
        if self.test == "in turn" and (me.id == 2 or self.time == 2):
            me.breed()


def bench(test="none", **options):
    return evosim.World(Bench, seed=1, founders=1, test=test, **options)


def after_a_step(world):
    world.step()
    return world.agents.iloc[0]


def test_lists_keep_what_was_put_in_them_before_a_thought():
    agent = after_a_step(bench())
    assert (agent["rows"], agent["lent"]) == (56, 1)


def test_a_function_may_change_a_list_that_was_made_for_it():
    assert after_a_step(bench())["own"] == 2 + 7


def test_a_power_may_be_smaller_than_the_inverse_of_any_float():
    assert after_a_step(bench())["tiny"] == pytest.approx(1e-310, rel=1e-9, abs=0)


def test_what_is_added_stops_at_the_end_of_the_type():
    assert after_a_step(bench("add"))["scars"] == 255


@pytest.mark.parametrize(
    ("test", "error", "message"),
    [
        ("twice", RuntimeError, r"me.breed\(count\)"),
        ("endless", RuntimeError, "has not ended"),
        ("narrow", OverflowError, "16777217 would be rounded"),
    ],
)
def test_what_would_be_lost_or_never_end_raises(test, error, message):
    with pytest.raises(error, match=message):
        bench(test).step()


def test_two_rules_may_breed_but_not_for_one_agent_in_one_step():
    world = bench("in turn", rollback="on")
    world.step(2)
    assert world.population == 4
    with pytest.raises(RuntimeError, match="for agent 1, at time 2"):
        world.step()


class Earner(evosim.Model):
    money = Column()

    @rule
    def earn(self, me):
        me.money += RATES["gain"]


def money(model):
    return after_a_step(evosim.World(model, seed=1, founders=1))["money"]


def test_a_new_world_takes_a_changed_item_and_a_pickled_one_does_not(tmp_path):
    script = """if 1:
        import pickle, sys, pandas, evosim
        RATES = pandas.Series({"gain": 1.0})
        class Earner(evosim.Model):
            money = evosim.Column()
            @evosim.rule
            def earn(self, me):
                me.money += RATES["gain"]
        old = evosim.World(Earner, seed=1, founders=1)
        RATES["gain"] = 100.0
        sys.stdout.buffer.write(pickle.dumps(old))
        new = evosim.World(Earner, seed=1, founders=1)
        new.step()
        assert new.column("money")[0] == 100
    """
    (tmp_path / "study.py").write_text(script)
    world = pickle.loads(subprocess.check_output([sys.executable, tmp_path / "study.py"]))
    assert after_a_step(world)["money"] == 1


def test_a_stored_sweep_tells_an_older_worlds_rules_from_the_present_ones(tmp_path, monkeypatch):
    old = evosim.World(Earner, seed=1, founders=1)
    monkeypatch.setitem(globals(), "RATES", pd.Series({"gain": 2.0}))
    options = {"replicates": 1, "steps": 1, "seed": 1, "workers": 1, "out": tmp_path / "runs"}
    evosim.sweep(old, **options)
    with pytest.raises(evosim.InvalidError, match="its rules"):
        evosim.sweep(evosim.World(Earner, seed=1, founders=1), **options)


def test_a_long_call_of_a_modules_function_is_not_taken_for_an_edit(tmp_path):
    keywords = ", ".join(f"k{index}=0" for index in range(20))
    (tmp_path / "long.py").write_text(f"import math\ndef f():\n    return math.f({keywords})\n")
    assert marks.source_of(runpy.run_path(str(tmp_path / "long.py"))["f"]).first_line == 2


def test_a_decorator_is_translated_with_the_rule_that_it_wraps():
    def twice(method):
        @functools.wraps(method)
        def wrapper(self, me):
            method(self, me)
            method(self, me)

        return wrapper

    class Keen(Earner):
        earn = twice(Earner.earn)

    assert money(Keen) == 2


@pytest.mark.parametrize(
    "edited",
    ["def loss(x):\n    return x - 5\n\ndef gain(x):\n    return x + 1\n", "def gain(x): return x"],
)
def test_a_function_whose_file_has_changed_is_refused_until_it_is_reloaded(
    tmp_path, monkeypatch, edited
):
    file = tmp_path / "wages.py"
    file.write_text("def gain(x):\n    return x + 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "wages", raising=False)
    wages = importlib.import_module("wages")

    class Paid(evosim.Model):
        money = Column()

        @rule
        def earn(self, me):
            me.money = wages.gain(10)

    file.write_text(edited)
    with pytest.raises(evosim.InvalidError, match=r"wages.py:1: .* reload its module"):
        money(Paid)
    importlib.reload(wages)
    assert money(Paid) == wages.gain(10)
