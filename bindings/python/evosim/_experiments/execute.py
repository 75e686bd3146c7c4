"""Runs jobs here, on threads, on processes or on a cluster. No failure costs another job."""

import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import loky

from .._bridge import whole
from .._errors import InvalidError
from .._running import cancellation
from .parcel import Parcel

Key = TypeVar("Key")


class Cluster(Protocol):
    """A Dask client."""

    def get_executor(self, **options: Any) -> Any: ...
    def submit(self, *arguments: Any, **options: Any) -> Any: ...


Where = Executor | Cluster | Literal["serial", "threads", "processes"] | None


class Failure(NamedTuple):
    """An exception as text, since not all of them survive the way back from a worker."""

    error: str
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        return cls(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


#: A function and its arguments. The function is given the contents of each `Parcel` among them.
Job = tuple[Any, ...]
#: Is given a job's key, and what its function returned or else a `Failure`.
Take = Callable[[Key, Any], None]


def _work(call: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return call(*(each.open() if isinstance(each, Parcel) else each for each in arguments))
    except (Exception, SystemExit) as error:
        return Failure.of(error)


def _unblock(broken: Executor) -> None:
    """Lets a broken pool shut down, though it was still sending a large job to its dead workers.

    Python does this itself from 3.11.5, but Debian 12 has 3.11.2.
    """
    queue = getattr(broken, "_call_queue", None)
    if sys.version_info < (3, 11, 5) and queue is not None:
        queue._reader.close()


class Threads(ThreadPoolExecutor):
    """Local threads, whose worlds stop stepping when it shuts down, as after Ctrl-C."""

    def __init__(self, workers: int) -> None:
        self._cancelled = threading.Event()
        super().__init__(workers, "evosim", cancellation.set, (self._cancelled,))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._cancelled.set()
        super().shutdown(wait, cancel_futures=True)


class Processes(ThreadPoolExecutor):
    """Local processes, each in a pool of its own, so that the death of one costs only its job."""

    _IDLE_SECONDS = 60  # After which the workers of a client that was killed go too.

    def __init__(self, workers: int) -> None:
        super().__init__(workers, "evosim")
        self._pools: dict[int, Any] = {}
        self._guard = threading.Lock()
        self._closed = False

    def submit(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._try_twice, call, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=True)
        with self._guard:
            self._closed = True
            pools, self._pools = self._pools, {}
        for pool in pools.values():
            pool.shutdown(kill_workers=True)
        super().shutdown(wait)

    def _try_twice(self, call: Callable[..., Any], *args: Any) -> Any:
        try:
            return self._try(call, *args)
        except BrokenProcessPool:
            return self._try(call, *args)

    def _try(self, call: Callable[..., Any], *args: Any) -> Any:
        thread = threading.get_ident()
        with self._guard:
            if self._closed:
                raise RuntimeError("the experiment has ended")
            if thread not in self._pools:
                self._pools[thread] = loky.ProcessPoolExecutor(1, timeout=self._IDLE_SECONDS)
            future = self._pools[thread].submit(call, *args)
        try:
            return future.result()
        except BrokenProcessPool:
            self._pools.pop(thread, None)
            raise


class Dask(Executor):
    """A Dask cluster, which holds one copy of each parcel however many jobs need it."""

    def __init__(self, client: Cluster) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._sent: dict[Parcel, Any] = {}

    def submit(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self._executor.submit(call, *map(self._send, args), **kwargs)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._sent.clear()

    def _send(self, argument: Any) -> Any:
        if not isinstance(argument, Parcel):
            return argument
        # As a task and not as scattered data, so that the scheduler keeps it when workers die.
        if argument not in self._sent or self._sent[argument].status == "error":
            self._sent[argument] = self._client.submit(Parcel.sealed, argument.seal(), pure=False)
        return self._sent[argument]


class Workers(ExitStack):
    """Wherever the user wants jobs to run. It shuts down only the pools that it started."""

    def __init__(self, where: Where, workers: int | None, prefer_processes: bool) -> None:
        super().__init__()
        if workers is not None and where not in (None, "threads", "processes"):
            raise InvalidError('workers goes only with the executors "threads" and "processes"')
        self._count = loky.cpu_count() if workers is None else whole("workers", workers, 1)
        if where is None:
            where = "processes" if prefer_processes and self._count > 1 else "threads"
        self._executor = self._open(where)
        self.is_serial = self._executor is None

    def run(self, jobs: Mapping[Key, Job], take: Take[Key]) -> None:
        """Hands over each job's outcome as soon as it is there."""
        if self._executor is None:
            for key, job in jobs.items():
                take(key, _work(*job))
            return
        lost = _run_on(self._executor, jobs, take)
        if lost and isinstance(self._executor, Dask):
            # Dask blames every job that a dying worker had. One at a time, only the culprit fails.
            for key in lost:
                for error in _run_on(self._executor, {key: jobs[key]}, take).values():
                    take(key, Failure.of(error))
        elif lost and not isinstance(self._executor, Processes):
            _unblock(self._executor)
            warnings.warn(
                "a worker died and broke its pool; going on in new local processes", stacklevel=2
            )
            self._executor = self._own(Processes(self._count))
            self.run({key: jobs[key] for key in lost}, take)
        else:
            for key, error in lost.items():
                take(key, Failure.of(error))

    def _open(self, where: Any) -> Executor | None:
        if isinstance(where, str) and where in ("threads", "processes"):
            return self._own((Processes if where == "processes" else Threads)(self._count))
        if hasattr(where, "get_executor"):
            return self._own(Dask(where))
        if isinstance(where, Executor):
            return where
        if where == "serial":
            return None
        raise InvalidError(
            'executor must be "serial", "threads", "processes", a concurrent.futures executor '
            f"or a Dask client, not {where!r}"
        )

    def _own(self, pool: Executor) -> Executor:
        self.callback(pool.shutdown)
        return pool


def _run_on(
    executor: Executor, jobs: Mapping[Key, Job], take: Take[Key]
) -> dict[Key, BaseException]:
    """Returns the jobs that a worker's death took with it, which are not handed over."""
    pending: dict[Future[Any], Key] = {}
    ended: SimpleQueue[Future[Any]] = SimpleQueue()
    lost: dict[Key, BaseException] = {}

    def fail(key: Key, error: BaseException) -> None:
        if isinstance(error, BrokenProcessPool) or type(error).__name__ == "KilledWorker":
            lost[key] = error
        else:
            take(key, Failure.of(error))

    try:
        for key, job in jobs.items():
            try:
                future = executor.submit(_work, *job)
            except Exception as refusal:
                fail(key, refusal)
            else:
                pending[future] = key
                # Not `as_completed`, which waits for ever on what a closing pool has cancelled.
                future.add_done_callback(ended.put)
        while pending:
            future = ended.get()
            if future.cancelled():
                fail(pending[future], CancelledError("its cluster or pool was lost or closed"))
            elif error := future.exception():
                fail(pending[future], error)
            else:
                take(pending[future], future.result())
            del pending[future]
    finally:
        for future in pending:
            future.cancel()
        for future, key in pending.items():
            if future.done() and not future.cancelled() and not future.exception():
                with suppress(Exception):  # The error that is on its way out says more.
                    take(key, future.result())
    return lost
