"""Which runs of an experiment failed, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .._errors import Error

_MOST_LISTED = 10


@dataclass(frozen=True)
class RunFailure:
    """A run that raised an exception or lost its worker. `run` has its parameters and seed."""

    run: Mapping[str, Any]
    error: str
    traceback: str

    def __str__(self) -> str:
        return ", ".join(f"{key}={value!r}" for key, value in self.run.items()) + f": {self.error}"


class SweepError(Error):
    """Some runs failed. `results` is what the call would have returned, less those runs."""

    def __init__(self, failures: Sequence[RunFailure], total: int, results: Any) -> None:
        super().__init__(failures, total, results)
        self.failures = list(failures)
        self.total = total
        self.results = results

    def __str__(self) -> str:
        lines = [f"{len(self.failures)} of {self.total} runs failed; .results has the rest"]
        lines += [f"  {failure}" for failure in self.failures[:_MOST_LISTED]]
        if len(self.failures) > _MOST_LISTED:
            lines.append(f"  and {len(self.failures) - _MOST_LISTED} more in .failures")
        return "\n".join([*lines, "", "The first, on its worker:", self.failures[0].traceback])
