"""What Python adds to the library's time. Run it with build/venv/bin/python after ./dev python.

Each figure is processor time on one thread, and the median of ratios taken turn by turn.
"""

import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import evosim
from evosim._native import ffi, lib

HERE = Path(__file__).parent
TURNS = 31


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def compare_with_c(folder, program, steps, **settings):
    start = folder / "start.evo"
    evosim.World("critters", seed=1, **settings).save(start)

    def ratio(every):
        words = [program, start, str(steps // every), str(every), folder / "end.evo"]
        final_hash, in_c = subprocess.check_output(words, text=True).split()
        world = evosim.load(start, threads=1, lineage=settings["lineage"])
        in_python = seconds(lambda: world.run(steps, every=every, progress=False))
        assert world.hash == final_hash
        return in_python / float(in_c)

    for every in (100, 1):
        ratios = sorted(ratio(every) for _ in range(TURNS))
        spread = f"quartiles {ratios[TURNS // 4]:.2f} and {ratios[-1 - TURNS // 4]:.2f}"
        print(f"run / C, {settings}, every={every}: {statistics.median(ratios):.3f} ({spread})")


def compare_with_bare_call(steps=5_000):
    world = evosim.World("critters", seed=1, threads=1)

    def ratio():
        bare, wrapped = world.copy(), world.copy()
        in_c = seconds(lambda: lib.evo_world_step(bare._handle.pointer, steps, ffi.NULL))
        return seconds(lambda: wrapped.run(steps, every=100, progress=False)) / in_c

    quartiles = statistics.quantiles([ratio() for _ in range(TURNS)])
    print("run / evo_world_step in one process, quartiles:", *(f"{q:.3f}" for q in quartiles))


def time_agents():
    crowd = {"founders": 1_000_000, "start_food": 1_000_000, "width": 4096, "height": 4096}
    world = evosim.World("critters", seed=1, threads=1, **crowd)
    population = world.population
    reading = seconds(lambda: world.agents)
    stepping = seconds(lambda: world.step(10, progress=False))
    print(f"agents of {population:,} critters: {reading:.3f} s; ten steps: {stepping:.3f} s")


def time_calls():
    world, calls = evosim.World("critters", founders=0, threads=1), 10_000
    each = seconds(lambda: [world.step() for _ in range(calls)]) / calls
    print(f"one call of step on an empty world: {each * 1e6:.0f} microseconds")


def time_sweeps(folder, runs=500):
    tiny = {"width": 8, "height": 8, "founders": 4, "start_food": 4, "start_walls": 0}
    sweep = partial(evosim.sweep, "critters", replicates=runs, seed=1, progress=False, **tiny)
    designs = {
        "statistics": {"steps": 1},
        "a protocol's numbers": {"protocol": lambda world: {"alive": world.population}},
        "a protocol's DataFrame": {"protocol": lambda world: world.run(1)},
        "statistics, stored": {"steps": 1, "out": folder / "runs"},
    }
    for name, design in designs.items():
        each = seconds(partial(sweep, **design)) / runs
        print(f"a sweep's cost for each run, with {name}: {each * 1e3:.2f} ms")


def main(folder):
    program, archive = folder / "resume", HERE.parents[1] / "build/python/lib/libevosim.a"
    sources = "-I", evosim.get_include(), HERE / "resume.c", archive
    subprocess.check_call(["cc", "-O2", *sources, "-ljansson", "-lzstd", "-lm", "-o", program])
    for lineage in ("off", "collapsed"):
        compare_with_c(folder, program, 5_000, lineage=lineage)
    compare_with_c(folder, program, 100, preset="large", lineage="collapsed")
    compare_with_bare_call()
    time_agents()
    time_calls()
    time_sweeps(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
