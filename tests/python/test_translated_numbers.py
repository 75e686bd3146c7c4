"""Random expressions give in a rule what they give in Python, or fail in the same way."""

import math
import random
import runpy
from types import SimpleNamespace

import numpy as np
import pytest

import evosim
from evosim._native import lib

EXPRESSIONS, SAMPLES = 160, 24
INTS = [0, 1, -1, 2, -2, 3, -7, 10, 63, 64, 2**31, -(2**31), 2**53 + 1, 2**62, -(2**63), 2**63 - 1]
FLOATS = [0.0, -0.0, 0.5, -0.5, 1.0, 2.5, -3.5, 0.1, -7.25, 1e-310, 1e18, 1e300, -1e300, 710.0]
ERRORS = (ArithmeticError, IndexError, ValueError)

# In a form, I, F, S and B stand for an int, a float, a float32 and a bool, and E for an int that a
# rule refuses to take for a float unless that is exact.
FORMS = {
    "I": [
        *(f"(<I> {sign} <I>)" for sign in ("+", "-", "*", "//", "%", "&", "|", "^", ">>")),
        *("(<I> << <I> % 70)", "(<I> ** (<I> % 5))", "(-<I>)", "(~<I>)", "abs(<I>)", "(<B> + <B>)"),
        *("int(<F>)", "round(<F>)", "math.floor(<F>)", "math.ceil(<F>)", "int(<S>)"),
        *("min(<I>, <I>)", "max(<I>, <I>, <I>)", "(<I> if <B> else <I>)", "(<I> or <I>)"),
        *("(<I> and <I>)", "[<I>, <I>, <I>][<I> % 8 - 4]", "TABLE[<I> % 2][<I> % 7 - 4]"),
        "sum(k for k in range(<I> % 9 - 4, <I> % 9, <I> % 5 - 2))",
    ],
    "F": [
        *(f"(<F> {sign} <{other}>)" for sign in ("+", "-", "*", "/", "//", "%") for other in "FI"),
        *("(<E> / <E>)", "(<F> ** 2)", "(-<F>)", "abs(<F>)", "float(<I>)", "float(<S>)"),
        *(f"math.{name}(<F>)" for name in ("sqrt", "exp", "log", "sin", "cos", "tanh")),
        *("min(<F>, <F>)", "max(<F>, <F>)", "(<F> if <B> else <F>)", "(<F> or <F>)"),
        *("math.copysign(<F>, <F>)", "max([<F>, <F>, <F>])"),
    ],
    "S": [
        *(f"(<S> {sign} <S>)" for sign in ("+", "-", "*")),
        *("(<S> * 0.1)", "(<S> / 3)", "(<S> % 0.7)", "(<S> // 0.7)", "abs(<S>)", "np.float32(<F>)"),
    ],
    "B": [
        *(
            f"(<{a}> {sign} <{b}>)"
            for sign in ("<", "==", ">=")
            for a, b in ("II", "FF", "EF", "SS")
        ),
        *("(<I> < <I> <= <I>)", "(<F> != <F> > <F>)", "(not <F>)", "(<B> and <B>)", "(<B> ^ <B>)"),
        *("(<I> in (<I>, <I>))", "bool(<I>)", "math.isnan(<F>)", "(<B> or <B>)"),
    ],
}
LEAVES = {
    "I": ["me.i", "me.j", "me.i", "me.j", "3", "(-2)"],
    "F": ["me.a", "me.b", "me.a", "me.b", "0.3", "(-2.0)"],
    "S": ["me.s"],
    "B": ["me.flag"],
}
TABLE = [[1, 2, 3], [4, 5, 6]]


def grow(rng, type, depth, form=None):
    """An expression, and the same with each int held to its width."""
    if type == "E":
        text, checked = grow(rng, "I", depth)
        return text, f"exact({checked})"
    if depth == 0:
        return (rng.choice(LEAVES[type]),) * 2
    text = checked = form or rng.choice(FORMS[type])
    while holes := [(text.find(f"<{each}>"), each) for each in "IFSBE" if f"<{each}>" in text]:
        hole = min(holes)[1]
        part, checked_part = grow(rng, hole, rng.randrange(depth))
        text = text.replace(f"<{hole}>", part, 1)
        checked = checked.replace(f"<{hole}>", checked_part, 1)
    return text, {"I": "fit", "B": "bool"}.get(type, "") + f"({checked})"


def fit(number):
    if not -(2**63) <= number < 2**63:
        raise OverflowError
    return number


def exact(number):
    if abs(number) > 2**53:
        raise OverflowError
    return number


def of_the_library(name):
    """Python's errors, and the library's last bits."""
    return lambda x: (getattr(math, name)(x), getattr(lib, f"evo_{name}")(x))[1]


OURS = {name: of_the_library(name) for name in ("exp", "log", "sin", "cos", "tanh")}
NAMES = {"math": SimpleNamespace(**vars(math) | OURS), "np": np, "fit": fit, "exact": exact}


def in_python(checked, columns):
    me = SimpleNamespace(**columns | {"s": np.float32(columns["s"])})
    try:
        with np.errstate(all="ignore"):
            return eval(checked, NAMES | {"me": me, "TABLE": TABLE})
    except ERRORS as error:
        return error


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    rng = random.Random(1)
    forms = [(type, form) for type in FORMS for form in FORMS[type]]
    forms += [(rng.choice("IFFSB"), None) for _ in range(EXPRESSIONS - len(forms))]
    pairs = [grow(rng, type, 2 if form else 3, form) for type, form in forms]
    lines = [
        "import math\nimport numpy as np\nimport evosim",
        f"TABLE = {TABLE}\nclass Sums(evosim.Model):",
        "    i, j, case = evosim.Column(int), evosim.Column(int), evosim.Column(int)",
        "    a, b, s = evosim.Column(), evosim.Column(), evosim.Column(np.float32)",
        "    flag = evosim.Column(bool)\n    @evosim.rule\n    def work(self, me):",
    ]
    for case, (text, _) in enumerate(pairs):
        shown = f"float({text})" if forms[case][0] == "S" else text
        lines.append(
            f"        if me.case == {case}:\n            print({shown})\n            return"
        )
    script = tmp_path_factory.mktemp("numbers") / "sums.py"
    script.write_text("\n".join(lines))

    def sample(case):
        def whole():
            return rng.choice(INTS) if rng.random() < 0.5 else rng.randrange(-20, 20)

        def real():
            return rng.choice(FLOATS) if rng.random() < 0.5 else rng.uniform(-9, 9)

        numbers = {"i": whole(), "j": whole(), "a": real(), "b": real(), "s": rng.uniform(-9, 9)}
        return numbers | {"case": case, "flag": rng.random() < 0.5}

    inputs = [sample(case) for case in range(len(pairs)) for _ in range(SAMPLES)]
    cases = [(pairs[x["case"]][0], x, in_python(pairs[x["case"]][1], x)) for x in inputs]
    return runpy.run_path(str(script))["Sums"], cases


def load(world, inputs):
    world.kill(world.column("id"))
    world.spawn(len(inputs), **{name: [each[name] for each in inputs] for name in inputs[0]})


def test_every_result_has_pythons_bits(trial, capsys):
    model, cases = trial
    cases = [each for each in cases if not isinstance(each[2], Exception)]
    world = evosim.World(model, seed=1, founders=0)
    load(world, [inputs for _, inputs, _ in cases])
    world.step()
    printed = capsys.readouterr().out.splitlines()
    expected = [repr(x.item() if isinstance(x, np.generic) else x) for *_, x in cases]
    results = zip(cases, printed, expected, strict=True)
    assert [(case, got) for case, got, wanted in results if got != wanted][:5] == []
    assert len(cases) > EXPRESSIONS * SAMPLES / 2


def test_every_failure_is_pythons_exception(trial):
    model, cases = trial
    failing = [each for each in cases if isinstance(each[2], Exception)]
    world, wrong = evosim.World(model, seed=1, founders=1, rollback="on"), []
    for text, inputs, error in failing:
        load(world, [inputs])
        try:
            world.step()
            wrong.append((text, inputs, error, None))
        except ERRORS as raised:
            wrong += [] if type(raised) is type(error) else [(text, inputs, error, raised)]
    assert wrong[:5] == []
    kinds = {type(error) for *_, error in failing}
    assert kinds == {ZeroDivisionError, OverflowError, IndexError, ValueError}
