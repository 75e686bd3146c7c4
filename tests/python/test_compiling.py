"""The cache of compiled rules, and the places from which a model can reach a compiler."""

import ctypes
import math
import shlex
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

import evosim
from evosim._rules import compiler

TINY = "int answer(void) { return 42; }"
MODEL = """\
import evosim

STEP = 2

def twice(x):
    return STEP * x

class Counter(evosim.Model):
    count = evosim.Column(int, statistic=True)
    bonus = evosim.Column(int)

    @evosim.rule
    def tick(self, me):
        me.count += twice(self.time) + me.bonus

    @evosim.rule
    def after(self, me):  # It would come first in the order of names.
        me.bonus = self.time == 3
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOSIM_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "a cache" / "rules"


def test_what_is_cached_needs_no_compiler_unless_it_is_damaged(cache, monkeypatch):
    built = compiler.build(TINY)
    whole = built.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(compiler, "command", lambda: ["no-such-compiler"])
        assert compiler.build(TINY) == built
        built.write_bytes(whole[:5000])
        with pytest.raises(evosim.Error, match="no-such-compiler cannot be run"):
            compiler.build(TINY)
    assert len(compiler.build(TINY).read_bytes()) == len(whole)


def test_options_in_cc_change_neither_the_arithmetic_nor_what_others_get(cache, monkeypatch):
    text = "int is_nan(double x) { return x != x; }"
    usual = compiler.build(text)
    monkeypatch.setenv("CC", shlex.join([*compiler.command(), "-ffinite-math-only"]))
    built = compiler.build(text)
    assert built != usual
    assert ctypes.CDLL(built).is_nan(ctypes.c_double(math.nan))


def test_a_cache_that_others_can_write_to_is_refused(cache):
    cache.mkdir(parents=True)
    cache.chmod(0o777)
    with pytest.raises(evosim.FileError, match="EVOSIM_CACHE"):
        compiler.build(TINY)


def test_the_cache_keeps_the_latest(cache, monkeypatch):
    monkeypatch.setattr(compiler, "_MOST_KEPT", 1)
    compiler.build(TINY)
    latest = compiler.build(TINY + "\n")
    assert list(cache.glob("*.so")) == [latest]


def test_with_no_compiler_the_error_names_the_extra(cache, monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(evosim.Error, match=r"evosim\[compiler\]"):
        compiler.build(TINY)


def test_a_notebooks_model_runs_on_a_dask_worker_that_has_no_source(cache):
    cells = [
        MODEL,
        "assert evosim.World(Counter).run(4).count_mean.iloc[-1] == 12",
        "STEP = 3\nassert evosim.World(Counter).run(4).count_mean.iloc[-1] == 18",
        "from distributed import Client\n"
        "with Client(n_workers=1, threads_per_worker=1, dashboard_address=None) as client:\n"
        "    def alone():\n"
        "        return evosim.World(Counter).run(4).count_mean.iloc[-1]\n"
        "    assert client.submit(alone).result() == 18\n"
        "    runs = evosim.sweep(Counter, replicates=2, steps=4, seed=1, executor=client)\n"
        "assert runs.count_mean.max() == 18",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=200).execute()
    assert len(list(cache.glob("*.so"))) == 2


def test_a_stored_sweep_outlasts_a_comment_but_not_a_new_rule(tmp_path):
    script = tmp_path / "study.py"
    sweep = "evosim.sweep(Counter, replicates=1, steps=2, seed=1, workers=1, out='runs')\n"

    def run(text):
        script.write_text(text + sweep)
        return subprocess.run(
            [sys.executable, script], cwd=tmp_path, capture_output=True, text=True
        )

    assert run(MODEL).stderr == ""
    assert run("# A comment.\n" + MODEL.replace("* x", "* x  # Another.")).stderr == ""
    assert "code of counter" in run(MODEL.replace("STEP = 2", "STEP = 3")).stderr
