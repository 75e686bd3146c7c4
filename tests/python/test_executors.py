"""Sweeps and islands give the same tables wherever they run, and whatever is killed."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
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


@contextmanager
def local_cluster(**options):
    """It gives up on a worker at once, and on a scheduler soon."""
    import dask
    from distributed import Client, LocalCluster

    local = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    settings = {"scheduler.allowed-failures": 0, "deploy.lost-worker-timeout": "600s"}
    with (
        dask.config.set({f"distributed.{key}": value for key, value in settings.items()}),
        LocalCluster(n_workers=1, silence_logs=logging.CRITICAL, **local, **options) as cluster,
        Client(cluster.scheduler_address, timeout=2, set_as_default=False) as client,
    ):
        yield cluster, client


def test_a_run_that_kills_its_dask_worker_fails_without_those_beside_it(tmp_path):
    def protocol(world, k):
        (tmp_path / f"{os.getpid()}-{k}").touch()
        # Until it has died once, no run ends before all three are under way.
        while len(list(tmp_path.iterdir())) < (4 if k else 3):
            time.sleep(0.01)
        return k or os._exit(1)

    with (
        local_cluster(threads_per_worker=3) as (_, client),
        pytest.raises(evosim.SweepError, match=r"1 of 3 runs.*\n.*k=0.*KilledWorker") as caught,
    ):
        evosim.sweep("critters", {"k": range(3)}, protocol=protocol, executor=client)
    assert caught.value.results["value"].tolist() == [1, 2]


def test_a_cluster_that_is_lost_costs_only_the_runs_that_were_left(tmp_path):
    def protocol(world, k):
        while k and not (tmp_path / "over").exists():
            time.sleep(0.01)
        return k

    with local_cluster(threads_per_worker=2, processes=False) as (cluster, client):

        def end_the_allocation():
            wait_until(lambda: any(tmp_path.glob("out/runs/*")))
            cluster.sync(cluster.workers[0].close, executor_wait=False)
            cluster.close()

        (ending := threading.Thread(target=end_the_allocation, daemon=True)).start()
        design = {"protocol": protocol, "executor": client, "out": tmp_path / "out"}
        with pytest.raises(evosim.SweepError, match=r"k=1.*lost or closed") as caught:
            evosim.sweep("critters", {"k": [0, 1]}, **design)
        (tmp_path / "over").touch()
        ending.join()
    assert caught.value.results["value"].tolist() == [0]


def test_a_pool_that_is_shut_down_costs_only_the_runs_that_were_left():
    with ThreadPoolExecutor(1) as executor:

        def protocol(world):
            executor.shutdown(wait=False, cancel_futures=True)

        with pytest.raises(evosim.SweepError, match="2 of 3 runs failed") as caught:
            evosim.sweep("critters", replicates=3, protocol=protocol, executor=executor)
    assert len(caught.value.results) == 1


@pytest.mark.filterwarnings("ignore:Sending large graph")
@pytest.mark.parametrize("where", ["dask", "pool"])
def test_big_settings_are_not_held_once_for_each_run(where):
    big = np.ones(2**21, np.uint8)
    design = {"protocol": lambda world, a, b: int(a[0] + b[0]), "a": big, "founders": 1}
    with ExitStack() as stack:
        cluster = local_cluster(threads_per_worker=1, processes=False)
        executor = stack.enter_context(cluster)[1] if where == "dask" else pool("fork")
        stack.callback(executor.shutdown if where == "pool" else int)
        executor.submit(int).result()
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        runs = evosim.sweep(
            "critters", {"b": [big + 1]}, replicates=30, executor=executor, **design
        )
        peak = tracemalloc.get_traced_memory()[1]
    assert runs["value"].tolist() == [3] * 30
    assert peak < 30 * big.nbytes  # Half of what a copy of both for each run would take.


def test_workers_see_the_users_modules_as_the_client_has_them(tmp_path, monkeypatch):
    (tmp_path / "study.py").write_text("SHARE = 1\ndef protocol(world): return SHARE\n")
    monkeypatch.syspath_prepend(tmp_path)
    study = __import__("study")
    study.SHARE = 2
    runs = evosim.sweep("critters", protocol=study.protocol, executor="processes", workers=1)
    assert runs["value"].tolist() == [2]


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
    kept = sum(path.stat().st_ino == inode for path, inode in done.items())
    assert kept == 4


@pytest.mark.parametrize("executor", ["serial", "threads", "processes"])
def test_ctrl_c_ends_a_sweep_and_its_workers_and_keeps_the_finished_runs(executor, tmp_path):
    def protocol(world):
        if world.params["max_age"] > 1:
            (tmp_path / str(os.getpid())).touch()
            world.step(10**15)

    def interrupt():
        wait_until(lambda: any(tmp_path.iterdir()))
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    where = {"executor": executor, "workers": None if executor == "serial" else 1}
    with pytest.raises(KeyboardInterrupt) as caught:
        evosim.sweep("critters", {"max_age": range(1, 6)}, protocol=protocol, **where)
    assert caught.value.partial["max_age"].tolist() == [1]
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("evosim")]
    for process in {int(path.name) for path in tmp_path.iterdir()} - {os.getpid()}:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)
