"""What a rule cannot mean as Python does is refused, with its place and a way out."""

import re
import runpy
from textwrap import indent

import pytest

import evosim

HEAD = """\
import math, random
import numpy as np
import evosim
LIMITS = [1, 2]
def forever(n):
    return forever(n)
class Field(evosim.Model):
    land = evosim.Plane(9, 9)
    grass = evosim.Layer(land)
    hare, fox = evosim.Kind(1), evosim.Kind(1)
    energy, bites = evosim.Column(), evosim.Column(int)
    scars = evosim.Column(np.uint8)
    title = evosim.Param("x")
"""
RULE = "@evosim.rule\ndef live(self, me):\n"
NEAR = "for other in me.near(2):\n"
LISTS = "a = [1, 2]\ng = [[1, 2], [3, 4]]\n"
BRAIN = "brain = evosim.Network({'eye': 2}, ['go'])\n"


def refusal(tmp_path, members):
    script = tmp_path / "field.py"
    script.write_text(HEAD + indent(members, "    "))
    with pytest.raises(evosim.InvalidError) as caught:
        evosim.World(runpy.run_path(str(script))["Field"])
    return str(caught.value)


@pytest.mark.parametrize(
    ("body", "way_out"),
    [
        ("me.enrgy += 1", "did you mean energy?"),
        ("me.energy = self.energy", "write me.energy"),
        ("me.energy = me.grass", "write self.grass"),
        ("me.bites = me.energy / 2", "use int(), round() or //"),
        ("me.energy = random.random()", "self.random"),
        ("me.energy = np.clip(me.energy, 0, 1)", "math, min() and max()"),
        ("me.energy = math.gamma(2)", "it offers sqrt"),
        ("me.bites = 18446744073709551616", "write it as a float"),
        ("me.energy = len(self.title)", "only a method on NumPy columns"),
        ("self.count = 1", "Ledger"),
        ("LIMITS[0] = 3", "in a column or a local variable"),
        ("me.kind = 'fix'", "did you mean fox?"),
        ("me.energy = me.kind == 'hair'", "never 'hair'"),
        ("me.nearest(1).energy = 0", "me.add(other, energy=...)"),
        ("me.energy = me.nearest(1) is None", "`if other:`"),
        ("me.nearest(1).die()", "only the rule's first argument"),
        ("me.die", "add ()"),
        ("me.forward(1, 2)", "too many"),
        ("me.energy = me.granted(self.grass)", "asks no such thing"),
        ("if me.energy:\n    x = 1\nme.energy = x", "on every path"),
        ("x = 1\nx = me.nearest(1)", "keeps one type"),
        ("a = [1, 2]\nb = a", "write list(...)"),
        (LISTS + "c = a if me.energy else g[0]", "write list(...)"),
        (LISTS + "(a if me.energy else g[0])[0] = 1", "choose with `if`"),
        (LISTS + "for x in (a if me.energy else g[0]):\n    a[1] = x", "write list(...)"),
        (LISTS + "max(g, key=sum)[0] = 1", "by an index"),
        (LISTS + "g[0], g[1] = g[1], g[0]", "write list(...)"),
        (LISTS + "g[0] = a", "write list(...)"),
        (LISTS + "h = [a for _ in range(2)]", "write list(...)"),
        (LISTS + "b = (c := [0, 0])", "write list(...)"),
        (LISTS + "h = list(g)", "[list(row) for row in"),
        (LISTS + "for x in a:\n    a = [3, 4]", "assign to its items"),
        (LISTS + "for row in g:\n    g[0] = [3, 4]", "assign to its items"),
        (LISTS + "pairs = zip(a, a)", "where it is used"),
        (LISTS + "forever(x for x in a)", "hand on the lists"),
        ("x = 16777217\nif me.energy:\n    x = np.float32(me.energy)", "np.float32() of it"),
        ("x = 0.1 if me.energy else np.float32(me.energy)", "np.float32() of it"),
        ("me.add(me, scars=300)", "expected -255 to 255"),
        ("me.add(me, heading_x=1)", "turn by it"),
        ("a = me", "use it by its name"),
        ("a = []", "[0.0] * 4"),
        ("a = [0]\na.append(1)", "keep their length"),
        ("a = [0] * me.bites", "is a constant"),
        ("a = [1, 2, 3][1:]", "cannot slice"),
        ("a = [o.energy for o in me.near(1)]", "give a generator to sum()"),
        ("import os", "top of the file"),
        (NEAR + "    me.energy = other.energy", "key=lambda"),
        (NEAR + "    me.energy += me.energy * other.distance", "order"),
        (NEAR + "    me.energy *= other.distance", "order"),
        ("last = 0\n" + NEAR + "    last = other.x\nme.energy = last", "order"),
        ("best = 0\n" + NEAR + "    if other.x > best:\n        best = other.x\n", "order"),
        (NEAR + "    me.energy += self.random.random()", "me.lot(other)"),
        (NEAR + "    me.forward(1)", "do it afterwards"),
        (NEAR + "    break", "use any()"),
        (NEAR + "    return", "use any()"),
        ("if me.energy:\n    act = me.think(eye=1)", "stands in a rule itself"),
    ],
)
def test_a_refusal_names_the_line_and_a_way_out(tmp_path, body, way_out):
    message = refusal(tmp_path, RULE + indent(body, "    "))
    place, _, shown = message.partition("\n")
    file, line, _ = place.split(":", 2)
    assert file == str(tmp_path / "field.py")
    assert (tmp_path / "field.py").read_text().splitlines()[int(line) - 1].strip() == shown.strip()
    assert shown.strip() in body
    assert way_out in place


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (RULE + "    forever(1)", "cannot call themselves"),
        ("def f(self, a):\n    b = a\n" + RULE + "    self.f([0, 0])", "b would be a copy"),
        (BRAIN + RULE + "    me.turn(1)\n    a = me.think(eye=[1, 2])", "before me.think()"),
        (BRAIN + RULE + "    a = me.think(eye=[1, 2, 3])", "is 2 numbers, not 3"),
        (BRAIN + RULE + "    a = me.think(eye=[1, 2])\n    me.turn(a.og)", "has no og"),
        (BRAIN + RULE + "    pass", "no rule that calls me.think"),
        ("@evosim.rule\ndef live(me):\n    pass", r"takes \(self, me\)"),
        ("@evosim.rule(on='cells')\ndef f(self, cell):\n    cell.gras = 1", "did you mean grass"),
        ("@evosim.rule(on='founder')\ndef f(self, me):\n    me.count(1)", "cannot look for agents"),
        ("@evosim.rule(on='merit')\ndef f(self, me):\n    pass", "must return a number"),
        ("@evosim.rule(kind='owl')\ndef f(self, me):\n    pass", "no kind 'owl'"),
        ("speed = evosim.Gene(0, 1)", "the engine gives every agent"),
        ("Size = evosim.Gene(0, 1)", "small letters"),
        ("owl = evosim.Kind('widht')", "did you mean width"),
        ("seeds = evosim.Layer(land, int, max=9, grow=0.1)", "a layer of floats"),
        ("notes = evosim.Column(length=3)", "use Memory or Weights"),
        ("brain = evosim.Network(['a'], ['b'], links=3)", "a dense network lacks"),
        (RULE + "    me.die('x\"); abort(); //')", "small letters"),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(tmp_path, members, message):
    assert re.search(message, refusal(tmp_path, members))


def test_a_rule_whose_text_python_has_not_kept_is_refused():
    names = {}
    exec(HEAD + indent(RULE + "    pass", "    "), names)
    with pytest.raises(evosim.InvalidError, match="in a file or a notebook"):
        evosim.World(names["Field"])
