"""Sweeps and islands give the same tables wherever they run, and whatever is killed."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import evosim

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def experiment(kind, executor, trap=None, out=None):
    """If there is a file `trap`, the first process to reach step 30 deletes it and is killed."""

    # Defined here, so that it travels by value to workers that cannot import this module.
    def fittest(candidates):
        if candidates["born"].max() >= 30 and trap:
            try:
                trap.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            except FileNotFoundError:
                pass
        return candidates.scores.argsort(kind="stable")[-candidates.wanted :]

    shared = {"steps": 80, "every": 10, "seed": 1, "executor": executor, "out": out}
    shared |= {"selection": fittest, "food_per_step": 10}
    if kind == "sweep":
        return [evosim.sweep("critters", {"mutation_rate": [0.01, 0.2]}, replicates=3, **shared)]
    found = evosim.islands("critters", 3, migrate_every=20, migrants=4, **shared)
    return [found.stats, found.migrations, *(world.agents for world in found.worlds)]


@pytest.fixture(scope="module")
def serial():
    return {kind: experiment(kind, "serial") for kind in ("sweep", "islands")}


def assert_same(tables, expected):
    for table, reference in zip(tables, expected, strict=True):
        assert_frame_equal(table, reference, check_exact=True)


def pool(method):
    return ProcessPoolExecutor(2, multiprocessing.get_context(method))


@contextmanager
def started(*command, **options):
    with subprocess.Popen([sys.executable, *map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(("kind", "executor"), [("sweep", None), ("islands", "threads")])
def test_own_workers_give_the_serial_tables(kind, executor, serial):
    assert_same(experiment(kind, executor), serial[kind])


@pytest.mark.parametrize("method", ["thread", "fork", "spawn"])
def test_a_users_executor_gives_the_serial_tables_and_stays_open(method, serial):
    with ThreadPoolExecutor(3) if method == "thread" else pool(method) as executor:
        for kind in serial:
            assert_same(experiment(kind, executor), serial[kind])


@pytest.mark.parametrize("kind", ["sweep", "islands"])
def test_a_killed_worker_that_breaks_its_pool_changes_nothing(kind, serial, tmp_path):
    (trap := tmp_path / "trap").touch()
    with pool("fork") as executor, pytest.warns(UserWarning, match="a worker died"):
        assert_same(experiment(kind, executor, trap), serial[kind])
    assert not trap.exists()


def test_a_run_that_always_kills_its_process_is_tried_twice_and_fails_alone(tmp_path):
    def protocol(world):
        if world.params["max_age"] == 2:
            (tmp_path / str(os.getpid())).touch()
            os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(evosim.SweepError, match="max_age=2, replicate=0") as caught:
        evosim.sweep("critters", {"max_age": [1, 2, 3]}, protocol=protocol, executor="processes")
    assert caught.value.results["max_age"].tolist() == [1, 3]
    assert len(list(tmp_path.iterdir())) == 2


def test_registered_selectors_travel_and_one_that_cannot_fails_only_its_own_runs(request):
    lock = threading.Lock()
    request.addfinalizer(lambda: evosim.register_selector("homebound", "uniform"))
    with pool("fork") as executor:
        executor.submit(int).result()  # so that the workers have not inherited them
        evosim.register_selector("homebound", lambda candidates: [] if lock else None)
        evosim.register_selector("traveller", lambda candidates: range(candidates.wanted))

        def switch(world):
            world.set(selection="traveller")

        assert len(evosim.sweep("critters", protocol=switch, executor=executor)) == 1
        with pytest.raises(evosim.SweepError, match="cannot pickle"):
            evosim.sweep("critters", selection="homebound", steps=1, executor=executor)


def test_dask_gives_the_serial_tables_even_as_its_workers_are_killed(serial, tmp_path):
    from distributed import Client

    address = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--scheduler-file", address, "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]  # which also places the health checks
    with ExitStack() as stack:

        def dask(*command):
            return stack.enter_context(started("-m", "dask", *command, *local, cwd=tmp_path))

        def add_worker():
            return dask("worker", "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path)

        dask("scheduler", "--port", 0)
        workers = [add_worker(), add_worker()]
        wait_until(address.exists)
        client = stack.enter_context(Client(scheduler_file=str(address), set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        for kind in serial:
            assert_same(experiment(kind, client), serial[kind])
        for killed, kind in enumerate(serial, 1):
            (trap := tmp_path / "trap").touch()
            assert_same(experiment(kind, client, trap), serial[kind])
            assert [worker.poll() for worker in workers].count(-signal.SIGKILL) == killed
            if killed == 1:
                workers.append(add_worker())
                client.wait_for_workers(2, timeout=120)


@pytest.mark.parametrize("kind", ["sweep", "islands"])
def test_a_client_that_is_killed_goes_on_where_it_was(kind, serial, tmp_path):
    out = tmp_path / "out"
    script = f"""
import os, signal, evosim._experiments.store as store, test_executors
write = store._write
def die_in_the_fifth_run(path, content):
    if path.suffix == ".parquet" and len(list(path.parents[1].glob("runs/*"))) == 4:
        write(path, content[:10])
        os.kill(os.getpid(), signal.SIGKILL)
    write(path, content)
store._write = die_in_the_fifth_run
test_executors.experiment({kind!r}, "threads", out={str(out)!r})
"""
    with started("-B", "-c", script, cwd=Path(__file__).parent) as client:
        assert client.wait() == -signal.SIGKILL
    done = {path: path.stat().st_ino for path in out.glob("runs/*/run.json")}
    assert len(done) == 4
    assert_same(experiment(kind, "serial", out=out), serial[kind])
    # The one island that had got ahead of the others sails that leg again.
    kept = sum(path.stat().st_ino == inode for path, inode in done.items())
    assert kept == {"sweep": 4, "islands": 3}[kind]


@pytest.mark.parametrize("executor", ["serial", "threads", "processes"])
def test_ctrl_c_ends_a_sweep_and_its_workers(executor, tmp_path):
    def protocol(world):
        (tmp_path / str(os.getpid())).touch()
        world.step(10**15)

    def interrupt():
        wait_until(lambda: any(tmp_path.iterdir()))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        evosim.sweep("critters", replicates=5, protocol=protocol, executor=executor)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("evosim")]
    for process in {int(path.name) for path in tmp_path.iterdir()} - {os.getpid()}:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)
