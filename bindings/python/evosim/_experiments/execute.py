"""Runs jobs here, on threads, on processes or on a cluster. No failure costs another job."""

import pickle
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import cloudpickle
import loky

from .._bridge import whole
from .._errors import InvalidError
from .._running import cancellation
from .store import Result

Key = TypeVar("Key")


class Cluster(Protocol):
    """A Dask client."""

    def get_executor(self, **options: Any) -> Any: ...


Where = Executor | Cluster | Literal["serial", "threads", "processes"] | None


class Failure(NamedTuple):
    """An exception as text, since not all of them survive the way back from a worker."""

    error: str
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        return cls(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


class Job:
    """A call that returns its failure. It pickles by value, so lambdas and notebooks work."""

    def __init__(self, call: Callable[[], Result]) -> None:
        self._call = call

    def __call__(self) -> Result | Failure:
        try:
            return self._call()
        except Exception as error:
            return Failure.of(error)

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrive, (cloudpickle.dumps(self._call),)


def _arrive(pickled: bytes) -> Job:
    # Unpickled inside the job, where a missing module fails one run and not the worker.
    return Job(lambda: pickle.loads(pickled)())


def _work(job: Job) -> Result | Failure:
    return job()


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

    def run(self, jobs: Mapping[Key, Job]) -> Iterator[tuple[Key, Result | Failure]]:
        """Yields each job's outcome as soon as it is there."""
        if self._executor is None:
            yield from ((key, job()) for key, job in jobs.items())
            return
        left = dict(jobs)
        try:
            for key, outcome in self._run_on(self._executor, jobs):
                del left[key]
                yield key, outcome
        except BrokenProcessPool:
            _unblock(self._executor)
            warnings.warn(
                "a worker died and broke its pool; going on in new local processes", stacklevel=2
            )
            self._executor = self._own(Processes(self._count))
            yield from self._run_on(self._executor, left)

    def _open(self, where: Any) -> Executor | None:
        if isinstance(where, str) and where in ("threads", "processes"):
            return self._own((Processes if where == "processes" else Threads)(self._count))
        if hasattr(where, "get_executor"):
            where = where.get_executor(pure=False)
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
        self, executor: Executor, jobs: Mapping[Key, Job]
    ) -> Iterator[tuple[Key, Result | Failure]]:
        pending: dict[Future[Result | Failure], Key] = {}
        broken = None
        try:
            for key, job in jobs.items():
                pending[executor.submit(_work, job)] = key
            for future in as_completed(pending):
                error = future.exception()
                if isinstance(error, BrokenProcessPool) and not isinstance(executor, Processes):
                    broken = error
                else:
                    yield pending.pop(future), Failure.of(error) if error else future.result()
        finally:
            for future in pending:
                future.cancel()
        if broken:
            raise broken
