"""A stored run is reused if all that it depends on is the same, and only then."""

import copy
import json
import os
import re
import subprocess
import sys
import threading
from argparse import Namespace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evosim

sweep = partial(evosim.sweep, seed=1, executor="serial")

# Each protocol returns N, by another way.
STUDY = """
import argparse, collections, dataclasses, enum, functools, importlib, json, logging, os, sys
import threading, types, warnings
from pathlib import Path
import numpy as np, pandas as pd
import evosim, settings, package.deep
from settings import helper, Config

parser = argparse.ArgumentParser()
parser.add_argument("--share", type=int)
args = parser.parse_args(["--share", "N"])
nested, array, names = {"a": [{"b": N}]}, np.array([0, N]), {"a", "b", "c", "d", "e", "xN"}
frame, path = pd.DataFrame({"a": [N], "b": "text"}), Path("folder/N")
ordered = dict.fromkeys([N, 3 - N])
space, queue = types.SimpleNamespace(n=N), collections.deque([N])
generator = np.random.default_rng(N)
lock, log, calls = threading.Lock(), logging.getLogger("study"), open("calls.txt", "a")
trunk, genome = evosim.World("critters", seed=1, max_age=N), evosim.Genome.reals([N], 0, 9)
least, ring = N, [N]
ring.append(ring)
Made = dataclasses.make_dataclass("Made", [("n", int, N)])
Point = collections.namedtuple("Point", "n", defaults=[N])

class Plain:
    attribute = N
    def method(self, world): return self.attribute
    @property
    def value(self): return N
    @functools.cached_property
    def lazy(self): return N

class Slots:
    __slots__ = ("n",)
    def __init__(self, n): self.n = n
    def __call__(self, world): return self.n

@dataclasses.dataclass
class Data:
    n: int = N

class Level(enum.Enum):
    HIGH = N

class Walk(evosim.Model):
    place = evosim.Column()
    def start(self): self.add(N)
    def step(self): pass

def closure(n): return lambda world: n
def recursive(depth): return recursive(depth - 1) if depth else N
def decorated(function): return functools.wraps(function)(lambda world: function(world))
@functools.cache
def cached(): return N
@functools.singledispatch
def dispatched(x): return N
vectorised, slots, config = np.vectorize(lambda x: N), Slots(N), Config()
def lazy(world):
    import late
    return late.SHARE
def lazy_member(world):
    from package import late
    return late.SHARE
def logged(world):
    with lock:
        log.info("run")
        warnings.warn("this shows a line of the script")
        print("run", file=calls)
    with open("more_calls.txt", "a") as file:
        file.write("run")
    return int(np.random.default_rng(1).integers(N, N + 1))

PROTOCOLS = {
    "a literal": lambda w: N,
    "argparse": lambda w: args.share,
    "a dict": lambda w: nested["a"][0]["b"],
    "the order of a dict": lambda w: next(iter(ordered)),
    "an array": lambda w: array[1],
    "a set": lambda w: int(max(names)[1]),
    "a set in the code": lambda w: next(n for n in (1, 2) if f"x{n}" in {"a", "b", "c", "xN"}),
    "a frame": lambda w: frame["a"][0],
    "a query": lambda w: pd.DataFrame({"n": [1, 2]}).query("n == @least")["n"].iloc[0],
    "globals": lambda w: globals()["least"],
    "a path": lambda w: int(path.name),
    "a namespace": lambda w: space.n,
    "a deque": lambda w: queue[0],
    "a generator": lambda w: generator.bit_generator.seed_seq.entropy,
    "a cycle": lambda w: ring[1][0],
    "a world": lambda w: trunk.params["max_age"],
    "a genome": lambda w: genome.loci[0],
    "a model": lambda w: evosim.World(Walk).population,
    "a partial": functools.partial(lambda w, n: n, n=N),
    "a default": lambda w, n=N: n,
    "a closure": closure(N),
    "a bound method": Plain().method,
    "a class attribute": lambda w: Plain.attribute,
    "a property": lambda w: Plain().value,
    "a cached property": lambda w: Plain().lazy,
    "slots": slots,
    "a dataclass": lambda w: Data().n,
    "a made dataclass": lambda w: Made().n,
    "a named tuple": lambda w: Point().n,
    "an enum": lambda w: Level.HIGH.value,
    "recursion": lambda w: recursive(2),
    "a decorator": decorated(lambda w: N),
    "a cache": lambda w: cached(),
    "a dispatcher": lambda w: dispatched(0),
    "a vectorised function": lambda w: vectorised(0),
    "a module's constant": lambda w: settings.SHARE,
    "a module's function": lambda w: helper(),
    "a module's object": lambda w: config.share,
    "a package": lambda w: package.deep.SHARE,
    "a lazy import": lazy,
    "a lazy import from a package": lazy_member,
    "an import by name": lambda w: importlib.import_module("by_name").SHARE,
    "a variable": lambda w: int(os.environ["SHARE"]),
    "getenv": lambda w: int(os.getenv("SHARE")),
    "a text file": lambda w: int(Path("data/share.txt").read_text()),
    "a table on disk": lambda w: pd.read_csv(f"data/{w.model.name}.csv")["n"][0],
    "locks and logs": logged,
}
found = {}
for name, protocol in PROTOCOLS.items():
    try:
        design = {"protocol": protocol, "executor": "serial", "founders": 1}
        found[name] = int(evosim.sweep("critters", **design, out=f"out/{name}")["value"][0])
    except evosim.InvalidError as error:
        found[name] = str(error)
print(json.dumps(found))
"""
BESIDE = {
    "settings.py": "SHARE = N\ndef helper(): return SHARE\nclass Config: share = N",
    **dict.fromkeys(["late.py", "by_name.py", "package/deep.py", "package/late.py"], "SHARE = N"),
    "package/__init__.py": "",
    "data/share.txt": "N",
    "data/critters.csv": "n\nN\n",
}


def written(folder):
    return {path: path.stat().st_ino for path in folder.glob("**/run.json")}


def test_a_script_resumes_until_something_that_its_protocol_reads_is_changed(tmp_path):
    def run(share, hash_seed, comment=""):
        for name, text in {"study.py": comment + STUDY, **BESIDE}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(re.sub(r"N\b", share, text))
        environment = os.environ | {"SHARE": share, "PYTHONHASHSEED": hash_seed, "JOB": hash_seed}
        command = [sys.executable, "-B", "study.py"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))

    first, before = run("1", "1"), written(tmp_path)
    assert first == dict.fromkeys(first, 1)
    assert run("1", "2", comment="# Notes\n\n") == first
    changed = run("2", "1")
    assert [name for name in first if "give another folder" not in str(changed[name])] == []
    assert "protocol is {'args': " in changed["argparse"]
    assert "file data/share.txt is" in changed["a text file"]
    assert written(tmp_path) == before


def test_a_notebook_resumes_after_its_cells_are_run_again(tmp_path):
    cell = """
import numpy as np, pandas as pd, evosim
doses = pd.DataFrame({"a": [1.0], "b": [2.0]})
class Walk(evosim.Model):
    size = evosim.Param(3, min=1, max=9)
    place = evosim.Column()
    def start(self): self.add(self.size)
    def step(self): self.place += doses["a"].sum()
def protocol(world):
    world.step(1)
    return world.agents["place"].sum() + doses.values.sum()
"""
    names, kept = {"__name__": "__main__"}, []
    for number in range(2):
        exec(compile("\n" * number + cell, f"<cell {number}>", "exec"), names)
        for _ in range(2):
            runs = sweep(names["Walk"], protocol=names["protocol"], out=tmp_path)
            kept.append((runs["value"][0], written(tmp_path)))
    assert kept == [(6, kept[0][1])] * 4


@pytest.mark.parametrize(
    "values",
    [
        (Namespace(n=1), Namespace(n=2)),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (np.ones(2, np.uint8), np.ones(2)),
        (pd.Series([1, 2]).astype("category"), pd.Series([1, 2])),
        (Path("a"), "a"),
    ],
    ids=lambda values: type(values[0]).__name__,
)
def test_a_setting_of_a_protocol_counts_whole(values, tmp_path):
    for name, design in {
        "fixed": lambda x: {"x": x},
        "named": lambda x: {"treatments": {"only": {"x": x}}},
    }.items():
        run = partial(sweep, "critters", protocol=lambda world, x: 0, out=tmp_path / name)
        run(**design(values[0]))
        run(**design(copy.deepcopy(values[0])))
        with pytest.raises(evosim.InvalidError, match="different experiment"):
            run(**design(values[1]))


def test_what_cannot_be_pickled_is_never_taken_for_the_same(tmp_path):
    shares = (n for n in (1, 2))
    run = partial(sweep, "critters", protocol=lambda world: next(shares), out=tmp_path)
    assert run()["value"].tolist() == [1]
    with pytest.raises(evosim.InvalidError, match=r'shares.*cannot be pickled.*delete "protocol"'):
        run()


def test_a_file_that_a_model_starts_from_counts(tmp_path):
    (data := tmp_path / "size.txt").write_text("1")

    class Herd(evosim.Model):
        def start(self):
            self.add(int(data.read_text()))

        def step(self):
            pass

    edit = partial(data.write_text, "2")
    assert_refused_after(edit, r"file .*size\.txt", Herd, steps=1, out=tmp_path / "out")


@pytest.mark.parametrize(
    ("save", "load"),
    [
        (lambda world, path: world.save(path), evosim.load),
        (lambda world, path: evosim.save_genomes(world.genomes(), path), evosim.load_genomes),
        (lambda world, path: world.genomes()[0].save(path), evosim.Genome.load),
        (lambda world, path: world.brain(1).save(path), evosim.Brain.load),
        (lambda world, path: evosim.Pool(world.genomes()[0]).save(path), evosim.Pool.load),
    ],
)
def test_a_file_that_our_own_loaders_read_counts(tmp_path, save, load):
    def write(seed):
        save(evosim.World("critters", seed=seed, founders=2), path)

    path = tmp_path / "data"
    write(1)
    design = {"protocol": lambda world: bool(load(path)), "out": tmp_path / "out"}
    assert_refused_after(partial(write, 2), r"file .*data", "critters", **design)


def test_a_law_from_scipy_does_not_count_with_the_state_of_numpys_generator(tmp_path):
    from scipy.stats import norm

    law = norm(3)
    for _ in range(2):
        law.rvs()
        runs = sweep("critters", protocol=lambda world: law.mean(), out=tmp_path)
    assert runs["value"].tolist() == [3]


def test_a_file_that_changes_in_mid_sweep_ends_it(tmp_path):
    (data := tmp_path / "data.txt").write_text("1")

    def protocol(world):
        value = int(data.read_text())
        (editor := threading.Thread(target=data.write_text, args=["2"])).start()
        editor.join()
        return value

    with pytest.raises(evosim.InvalidError, match=r"file .*data.txt is"):
        sweep("critters", protocol=protocol, replicates=2, out=tmp_path / "out")
    assert evosim.load_sweep(tmp_path / "out")["value"].tolist() == [1]


def assert_refused_after(change, message, *source, **design):
    for _ in range(2):
        sweep(*source, **design)
    change()
    with pytest.raises(evosim.InvalidError, match=message):
        sweep(*source, **design)


def test_a_selector_that_only_a_scenario_or_a_protocol_names_counts(tmp_path):
    def register(rule):
        evosim.register_selector("choosy", rule)

    scenario = json.dumps({"world": "critters", "params": {"selection": "choosy"}}).encode()
    switch = {"protocol": lambda world: world.set(selection="choosy")}
    for name, (source, more) in enumerate([(scenario, {}), ("critters", switch)]):
        register("rank")
        design = {"steps": 1, "out": tmp_path / str(name), **more}
        assert_refused_after(partial(register, "uniform"), "code of choosy", source, **design)


def test_a_world_as_the_source_counts_with_its_schedule(tmp_path):
    def trunk(age):
        schedule = [{"step": 1, "set": {"max_age": age}}]
        scenario = {"world": "critters", "seed": 1, "schedule": schedule}
        return evosim.World(json.dumps(scenario).encode())

    for _ in range(2):
        sweep(trunk(5), steps=2, out=tmp_path)
    with pytest.raises(evosim.InvalidError, match="source is"):
        sweep(trunk(6), steps=2, out=tmp_path)


def test_the_file_that_a_scenario_names_counts(tmp_path):
    def save(seed):
        evosim.World("critters", seed=seed).save(tmp_path / "trunk.evo")

    save(1)
    (path := tmp_path / "scenario.json").write_text('{"source": "trunk.evo"}')
    assert_refused_after(partial(save, 2), "source is", path, steps=1, out=tmp_path / "out")
    with pytest.raises(evosim.SweepError, match=r"1 of 2.*\n.*not as they were at the start"):
        sweep(path, replicates=2, protocol=lambda world: save(3))


def test_founders_genomes_count(tmp_path):
    first, second = evosim.World("critters", seed=1).genomes()[:2]
    genomes = [first]
    design = {"steps": 1, "founder_genomes": genomes, "out": tmp_path}
    assert_refused_after(lambda: genomes.append(second), "founder_genomes", "critters", **design)


def test_the_names_of_species_folders_count(tmp_path):
    (vole := tmp_path / "zoo/animal/vole").mkdir(parents=True)
    world = evosim.World("ecosystem", seed=1)
    (vole / "base.json").write_text(world.report("species_file", species="hare", file="base"))
    rename = partial(vole.rename, vole.with_name("shrew"))
    assert_refused_after(rename, "source is", tmp_path / "zoo", steps=0, out=tmp_path / "out")


def test_the_bytes_of_a_plugin_count(build_plugin, tmp_path):
    plugin = build_plugin("../examples/worlds/moths.c")
    script = f"""
import evosim, pathlib, sys
plugin = pathlib.Path({str(plugin)!r})
evosim.load_plugin(plugin)
for _ in range(3):
    try:
        print(len(evosim.sweep("moths", steps=0, out={str(tmp_path)!r})))
    except evosim.InvalidError as error:
        sys.exit(print(error))
    if _ == 1:
        rebuilt = plugin.read_bytes() + b"more"
        plugin.unlink()
        plugin.write_bytes(rebuilt)
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], text=True) for _ in "12"
    )
    assert first.startswith("1\n1\nthe plug-in")
    assert "restart Python" in first
    assert "rules_version is {'plugin.so': " in second
