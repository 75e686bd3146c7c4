"""The rise and fall of clades, each drawn inside the one that it came from."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from .._errors import InvalidError
from ._style import COLOURS, GREY, Labels, add_legend, axes, label, literal, require

_Rows = NDArray[np.intp]
_FILLS = (*COLOURS[:6], "#F0E442")
_OTHER = 0
_CLADE_SHARE, _GROUP_SHARE = 0.1, 0.01


def clades(census: pd.DataFrame, *, threshold: float = _CLADE_SHARE) -> pd.DataFrame:
    """The numbers behind `muller`: `step`, `clade`, its `parent`, and `count` without subclades.

    A clade is an agent's descendants along first parents, once they reach `threshold` of the
    living. One inside another counts only if a sister line also does. Clade 0 holds the rest,
    and is the parent of the outermost.
    """
    require(census, "step", "id", "ancestor")
    steps, samples = zip(*census.groupby("step"), strict=True)
    ids = [pd.Index(sample["id"]) for sample in samples]
    if not all(index.is_unique for index in ids):
        raise InvalidError("the census holds several runs; pick one")
    ancestors = [np.full(len(ids[0]), -1)] + [
        before.get_indexer(sample["ancestor"])
        for before, sample in zip(ids, samples[1:], strict=False)
    ]
    parents = [_OTHER]
    member: _Rows = np.zeros(0, np.intp)
    rows = []
    for step, ancestor, peak in zip(steps, ancestors, _peaks(ancestors), strict=True):
        member = np.append(member, _OTHER)[ancestor]  # No ancestor is -1, which is that last entry.
        large = np.flatnonzero(peak >= threshold)
        forks = pd.Index(ancestor[large]).duplicated(keep=False)
        for row in large[forks | (ancestor[large] < 0)]:
            parents.append(int(member[row]))
            member[row] = len(parents) - 1
        rows += [(step, clade, parents[clade], n) for clade, n in enumerate(np.bincount(member))]
    return pd.DataFrame(rows, columns=["step", "clade", "parent", "count"])


def muller(
    census: pd.DataFrame,
    *,
    by: str | None = None,
    threshold: float | None = None,
    relative: bool = True,
    labels: Labels = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws a Muller plot of an `evosim.census`, as shares or, unless `relative`, as counts.

    Clades nest if the world had `lineage="full"`. Otherwise each founder has one band, or each
    value of the column `by`. Those that never reach `threshold` of the living are pooled in grey.
    By default that is 10%, or 1% with `by`.
    """
    if threshold is None:
        threshold = _CLADE_SHARE if by is None else _GROUP_SHARE
    names: list[str] = []
    if by is None and "ancestor" in census:
        table = clades(census, threshold=threshold)
    else:
        table, names = _groups(census, by or "founder", threshold)
    counts = table.pivot_table("count", "step", "clade", "sum", fill_value=0).astype(float)
    if relative:
        counts = 100 * counts.div(counts.sum(axis=1), axis=0)
    parents = dict(zip(table["clade"], table["parent"], strict=True))

    ax = axes(ax)
    colours = _colours(counts, parents)
    bands = {
        clade: ax.fill_between(counts.index, low, high, fc=colours[clade], ec="white", lw=0.3)
        for clade, (low, high) in _stack(counts, parents).items()
    }
    if by is not None:
        keys = [(bands[clade], name) for clade, name in enumerate(names) if counts[clade].any()]
        handles, texts = zip(*reversed(keys), strict=True)
        add_legend(ax, handles, texts, title=label(by, labels), loc=(1.02, 0))
    ax.margins(0)
    ax.set_xlabel(label("step", labels))
    ax.set_ylabel("Share of the living (%)" if relative else label("population", labels))
    return ax


def _peaks(ancestors: list[_Rows]) -> list[NDArray[np.float64]]:
    """For each agent of each sample, the greatest share that its descendants ever reach."""
    peaks = [np.zeros(len(ancestor)) for ancestor in ancestors]
    for last, living in enumerate(ancestors):
        rows, shares = np.arange(len(living)), np.full(len(living), 1 / len(living))
        for sample in range(last, -1, -1):
            peaks[sample][rows] = np.maximum(peaks[sample][rows], shares)
            above = ancestors[sample][rows]
            rows, merged = np.unique(above[above >= 0], return_inverse=True)
            shares = np.bincount(merged, shares[above >= 0]).astype(np.float64)
    return peaks


def _groups(census: pd.DataFrame, by: str, threshold: float) -> tuple[pd.DataFrame, list[str]]:
    require(census, "step", by)
    counts = census.groupby(["step", by], observed=True).size()
    peaks = (counts / counts.groupby("step").transform("sum")).groupby(by, observed=True).max()
    large = list(peaks.index[peaks >= threshold])
    table = counts.rename("count").reset_index()
    table["clade"] = pd.Index(large).get_indexer(pd.Index(table[by])) + 1
    rest = pd.DataFrame({"step": table["step"][:1], "clade": _OTHER, "count": 0})
    return pd.concat([rest, table]).assign(parent=_OTHER), ["other", *map(literal, large)]


def _stack(
    counts: pd.DataFrame, parents: dict[int, int]
) -> dict[int, tuple[NDArray[np.float64], NDArray[np.float64]]]:
    """Each clade's lower and upper edge. Parents come first, so that children paint over them."""
    own = {clade: counts[clade].to_numpy() for clade in sorted(parents)}
    total = dict(own)
    for clade in sorted(parents.keys() - {_OTHER}, reverse=True):
        total[parents[clade]] = total[parents[clade]] + total[clade]
    edges = {_OTHER: (np.zeros(len(counts)), total[_OTHER])}
    free = {_OTHER: own[_OTHER]}
    for clade in sorted(parents.keys() - {_OTHER}):
        low = free[parents[clade]]
        edges[clade] = (low, low + total[clade])
        free[parents[clade]] = low + total[clade]
        free[clade] = low + own[clade] / 2
    return edges


def _colours(counts: pd.DataFrame, parents: dict[int, int]) -> dict[int, str]:
    """The largest bands get a colour each. The rest repeat them, but not a neighbour's."""
    neighbours: dict[int, list[int]] = {clade: [] for clade in parents}
    latest_child: dict[int, int] = {}
    for clade in sorted(parents.keys() - {_OTHER}):
        parent = parents[clade]
        for other in (parent, latest_child.get(parent, parent)):
            neighbours[clade].append(other)
            neighbours[other].append(clade)
        latest_child[parent] = clade
    colours = {_OTHER: GREY}
    by_size = sorted(parents.keys() - {_OTHER}, key=lambda clade: (-counts[clade].sum(), clade))
    for turn, clade in enumerate(by_size):
        taken = {colours.get(other) for other in neighbours[clade]}
        candidates = (_FILLS * 2)[turn % len(_FILLS) :]
        colours[clade] = next((c for c in candidates if c not in taken), candidates[0])
    return colours
