"""No Python program crashes the interpreter, and Ctrl-C leaves a world usable."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import evosim

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def first_candidates(candidates):
    return range(min(len(candidates), candidates.wanted))


def test_what_a_world_hands_out_outlives_it():
    world = evosim.World("critters", seed=1)
    log = world.record("death")
    world.step(100)
    agent = world.agents.id[0]
    kept = world.agents, world.column("brain"), world.render(), world.genome(agent), world.model
    brain, events, before = world.brain(agent), log.events, pickle.dumps(kept)
    del world
    gc.collect()
    evosim.World("critters", seed=2).step(100)  # reuses the memory
    assert pickle.dumps(kept) == before
    assert log.events.equals(events)
    assert brain(np.zeros(brain.inputs)).shape == (brain.outputs,)
    log.close()


def test_what_a_callback_was_lent_refuses_to_work_later():
    kept = {}

    class Hoarder(evosim.Model):
        x = evosim.Column()

        def start(self):
            self.add(2)

        def step(self):
            kept["model"], kept["x"] = self, self.x
            self.select(1, 1)

        def draw(self, canvas):
            kept["canvas"] = canvas
            canvas.frame(1, 1)

    world = evosim.World(Hoarder, selection=lambda group: kept.update(group=group) or [0])
    world.step()
    world.render()
    evosim.register_race("hoarder", lambda batch: kept.update(batch=batch))
    evosim.World("lifelets", races=["hoarder"]).step()
    del world
    for use in (
        lambda: kept["model"].x,
        lambda: kept["model"].add(1),
        lambda: kept["group"]["x"],
        lambda: kept["canvas"].discs(0, 0, 1),
        lambda: kept["batch"].uniform(),
    ):
        with pytest.raises(evosim.FailedError, match="only during its callback"):
            use()
    assert list(kept["x"]) == [0, 0]


def test_a_finaliser_that_meets_a_freed_world_gets_an_error():
    outcomes = []

    class Owner:
        def __del__(self):
            try:
                self.world.step()
            except evosim.FailedError as error:
                outcomes.append(error)

    gc.collect()
    gc.disable()  # so that the cycle is finalised in the order in which it was made
    try:
        world = evosim.World("critters")
        owner = Owner()
        owner.world, owner.cycle = world, owner
        del world, owner
        gc.collect()
    finally:
        gc.enable()
    assert len(outcomes) == 1


def test_callbacks_live_as_long_as_a_copy_needs_them():
    world = evosim.World("critters", seed=1, selection=lambda group: first_candidates(group))
    twin = world.copy()
    world.step(100)
    expected = world.hash
    del world
    gc.collect()
    twin.step(100)
    assert twin.hash == expected


def test_threads_on_one_world_take_turns(world):
    def work(_):
        for _ in range(10):
            world.step(5)
            world.agents, world.render(32), world.copy(), world.genomes()

    twin = world.copy()
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(work, range(4)))
    twin.step(200)
    assert world.hash == twin.hash


CHANGES = {
    "step": lambda world: world.step(),
    "run": lambda world: world.run(1),
    "set": lambda world: world.set(selection="uniform"),
    "spawn": lambda world: world.spawn(1000),
    "copy": lambda world: world.copy(),
    "record": lambda world: world.record(),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_callback_cannot_change_its_own_world(world, change):
    refusals = []

    def meddle(*arguments):
        with pytest.raises(evosim.BusyError):
            change(world)
        refusals.append(len(arguments))

    world.set(selection=lambda group: meddle(group) or first_candidates(group))
    world.observe(meddle, "birth")
    world.step(20)
    assert set(refusals) == {1, 2}
    assert world.time == 220


def test_a_renderer_or_a_check_cannot_change_its_world():
    worlds = []

    class Meddler(evosim.Model):
        rate = evosim.Param(0.0)

        def check(self):
            for world in worlds:
                world.step()

        def start(self):
            self.add(1)

        def step(self):
            pass

    class Renderer:
        def begin(self, frame):
            worlds[0].spawn(1000)

    worlds.append(evosim.World(Meddler))
    with pytest.raises(evosim.BusyError):
        worlds[0].set(rate=1)
    with pytest.raises(evosim.BusyError):
        worlds[0].draw(Renderer())
    assert (worlds[0].time, worlds[0].population) == (0, 1)


def test_a_selector_cannot_reach_into_the_model_that_called_it():
    models = []

    class Host(evosim.Model):
        def start(self):
            self.add(3)

        def step(self):
            models.append(self)
            self.select(1, 1)

    with pytest.raises(evosim.FailedError):
        evosim.World(Host, selection=lambda _: models[0].remove([0, 1, 2])).step()


def in_a_fork(work):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(work()), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    return receiver.recv()


def test_a_threaded_world_goes_on_after_a_fork():
    world = evosim.World("critters", seed=1, preset="large", threads=2)
    world.step(5)

    def work():
        world.step(5)
        return world.hash

    assert in_a_fork(work) == work()


def test_a_world_that_another_thread_was_stepping_is_refused_after_a_fork(world):
    def work():
        for use in (world.step, lambda: world.agents):
            with pytest.raises(evosim.FailedError, match="fork"):
                use()
        return evosim.World("critters").population

    running = threading.Event()
    world.observe(lambda *_: running.set(), "birth")
    thread = threading.Thread(target=world.step, args=[10**12], daemon=True)
    thread.start()
    running.wait()
    try:
        assert in_a_fork(work) == 150
    finally:
        world.stop()
    thread.join()
    world.step()


def interrupt(work, *, after):
    """Sends Ctrl-C during the work, and returns the seconds that it took to act."""
    # A shell starts a background job with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    sent = []

    def send():
        sent.append(time.monotonic())
        os.kill(os.getpid(), signal.SIGINT)

    timer = threading.Timer(after, send)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start(), work()
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        return time.monotonic() - sent[0]
    finally:
        signal.signal(signal.SIGINT, previous)


def dawdle(candidates):
    time.sleep(0.01)
    return first_candidates(candidates)


@pytest.mark.parametrize("selection", ["natural", dawdle], ids=["in C", "in a callback"])
def test_ctrl_c_stops_a_run_between_steps(world, selection):
    twin = world.copy()
    twin.set(selection=first_candidates if callable(selection) else selection)
    world.set(selection=selection)
    assert interrupt(lambda: world.run(10**12, every=10**6), after=0.1) < 0.5
    assert evosim.last_partial().step.iloc[-1] == world.time
    world.step()
    twin.step(world.time - twin.time)
    assert world.hash == twin.hash


def test_ctrl_c_at_any_moment_leaves_the_world_free():
    world = evosim.World("critters", founders=0)

    def step_for_ever():
        while True:
            world.step()

    with ThreadPoolExecutor(1) as other_thread:
        for turn in range(60):
            interrupt(step_for_ever, after=0.002 + turn / 60_000)
            other_thread.submit(world.step).result(timeout=30)


def test_a_second_ctrl_c_breaks_into_a_callback_that_hangs(world):
    def hang(_):
        signal.raise_signal(signal.SIGINT)
        time.sleep(60)

    twin = world.copy()
    world.set(selection=hang)
    interrupt(lambda: world.step(1000), after=0.1)
    world.set(selection="natural")
    world = evosim.World(world.to_bytes())
    world.step(220 - world.time)
    twin.step(20)
    assert world.hash == twin.hash


@pytest.mark.parametrize(
    "misuse",
    [
        lambda world: world.step(-1),
        lambda world: world.step(0.5),
        lambda world: world.run(1, every=0),
        lambda world: world.kill([-1]),
        lambda world: world.kill([1.5]),
        lambda world: world.kill([10**9]),
        lambda world: world.spawn(2**63),
        lambda world: world.spawn([evosim.Genome.bits(3)]),
        lambda world: world.genome(0),
        lambda world: world.table("nothing"),
        lambda world: world.column("nothing"),
        lambda world: world.render(0),
        lambda world: world.render(10**6, 10**6),
        lambda world: world.histogram("energy", 0),
        lambda world: world.set(width=3),
        lambda world: world.set(selection="uniform\0more"),
        lambda world: world.command("nothing"),
        lambda world: world.report("cell", x=-1, y=0),
        lambda world: world.record("wedding"),
        lambda world: world.brain(world.agents.id[0])([1.0]),
        lambda world: evosim.World(world.to_bytes()[:-9]),
    ],
)
def test_a_wrong_value_is_an_error_and_changes_nothing(world, misuse):
    before = world.hash
    with pytest.raises(evosim.Error) as caught:
        misuse(world)
    assert isinstance(caught.value, ValueError)
    assert world.hash == before
    world.step()


def test_callbacks_need_no_memory_that_is_both_writable_and_executable():
    program = """if True:
        import ctypes, sys
        if ctypes.CDLL(None).prctl(65, 1, 0, 0, 0):  # PR_SET_MDWE, from Linux 6.3
            sys.exit(77)
        import evosim, test_model
        evosim.register_race("idle", lambda batch: None)
        evosim.World("lifelets", races=["idle"]).step()
        world = evosim.World(test_model.Meadow, seed=1)
        world.record("birth"), world.step(), world.command("pair"), world.render()
        evosim.Selector(lambda candidates: [0]).pick([1], 1)
    """
    status = subprocess.call([sys.executable, "-c", program], cwd=Path(__file__).parent)
    if status == 77:
        pytest.skip("this kernel cannot forbid such memory")
    assert status == 0
