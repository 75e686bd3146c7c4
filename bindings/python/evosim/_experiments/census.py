"""Sampling a world's agents as it runs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._bridge import whole
from .._errors import InvalidError
from .._partial import keeping
from .._progress import progress_bar
from .._world import World


def census(
    world: World,
    steps: int,
    *,
    every: int = 1,
    columns: Sequence[str] | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Runs the world for `steps`, and lists the living now, `every` so many steps, and at the end.

    The table has `step`, `id`, `founder` and the agents' `columns`, by default all. If the world
    has `lineage="full"`, `ancestor` is the agent of the sample before that each one is, or
    descends from along first parents; 0 if there is none. After Ctrl-C or an error,
    `last_partial` has the samples so far.
    """
    steps, every = whole("steps", steps), whole("every", every, 1)
    known = list(world.agents.columns)
    wanted = known if columns is None else [columns] if isinstance(columns, str) else columns
    kept = list(dict.fromkeys(["id", "founder", *wanted]))
    for column in kept:
        if column not in known:
            raise InvalidError(f"the agents have no column {column!r}; expected one of {known}")
    samples: list[pd.DataFrame] = []
    start = world.time

    def table() -> pd.DataFrame:
        return pd.concat(samples, ignore_index=True) if samples else pd.DataFrame()

    with keeping(table), progress_bar(steps, "step", progress) as update:
        for done in [*range(0, steps, every), steps]:
            world.step(start + done - world.time, progress=False)
            sample = world.agents[kept].copy()
            sample.insert(0, "step", world.time)
            if world.lineage == "full":
                before = samples[-1]["id"] if samples else sample["id"][:0]
                sample["ancestor"] = _ancestors(world.phylogeny(), sample["id"], before)
            samples.append(sample)
            update(done)
            if world.time < start + done:  # An observer has stopped it.
                break
    return table()


def _ancestors(
    phylogeny: pd.DataFrame, living: "pd.Series[int]", before: "pd.Series[int]"
) -> NDArray[np.int64]:
    ids = pd.Index(phylogeny["id"])
    above = ids.get_indexer(pd.Index(phylogeny["parent"]))
    sampled = ids.isin(before)
    # Each node points one generation up, unless it is where a search ends. Squaring the pointers
    # reaches those ends in a number of rounds that is the logarithm of the depth.
    reached = np.where(sampled | (above < 0), np.arange(len(ids)), above)
    while not np.array_equal(further := reached[reached], reached):
        reached = further
    found = reached[ids.get_indexer(pd.Index(living))]
    return np.where(sampled[found], ids.to_numpy(np.int64)[found], 0)
