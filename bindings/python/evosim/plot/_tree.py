"""The family tree."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from .._errors import InvalidError
from .._world import World
from ._style import COLOURS, GREY, Labels, add_legend, axes, label, literal, require

_ROOT = -1


def tree(
    source: World | pd.DataFrame,
    colour: str | None = None,
    *,
    tips: int = 100,
    labels: Labels = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws the tree of first parents of a world with `lineage` on, or of its `phylogeny()`.

    Each node stands at its birth. At most `tips` tips are drawn, evenly spaced through the tree.
    `colour` names a column, such as one of the world's `lineage_traits`. Numbers get a scale, and
    groups get a key.
    """
    table = source.phylogeny() if isinstance(source, World) else source
    if isinstance(source, World) and colour in source.columns() and colour not in table:
        raise InvalidError(
            f"the family tree does not record {colour}; make the world with"
            f" lineage_traits=[{colour!r}]"
        )
    require(table, "id", "ancestor_list", "origin_time", *([colour] if colour else []))
    parents = dict(zip(table["id"], map(_first_parent, table["ancestor_list"]), strict=True))
    born = dict(zip(table["id"], table["origin_time"], strict=True))
    leaves = _leaves(parents)
    shown = [leaves[i] for i in np.linspace(0, len(leaves) - 1, min(tips, len(leaves)), dtype=int)]
    heights = _heights(parents, shown)

    elbows = []
    for node, height in heights.items():
        parent = parents[node] if parents[node] in born else node
        start = born[parent]
        elbows.append([(start, heights[parent]), (start, height), (born[node], height)])
    lines = LineCollection(elbows, linewidths=1, colors=None if colour else COLOURS[0])

    ax = axes(ax)
    ax.add_collection(lines)
    dots = ax.scatter([born[tip] for tip in shown], range(len(shown)), s=4, color=COLOURS[0])
    values = table.set_index("id")[colour or "origin_time"]
    if colour and values.dtype.kind not in "biuf":
        groups = values.loc[list(heights)].astype("category").cat.remove_unused_categories()
        tints = {name: COLOURS[i % len(COLOURS)] for i, name in enumerate(groups.cat.categories)}
        lines.set_color([tints.get(name, GREY) for name in groups])
        dots.set_color([tints.get(name, GREY) for name in groups.loc[shown]])
        keys = [Line2D([], [], color=tint) for tint in tints.values()]
        add_legend(ax, keys, map(literal, tints), title=label(colour, labels), loc=(1.02, 0))
    elif colour:
        values = values.astype(float)
        lines.set(array=values.loc[list(heights)], cmap="viridis")
        lines.autoscale()
        dots.set(color=lines.to_rgba(values.loc[shown].to_numpy()))
        ax.figure.colorbar(lines, ax=ax, label=label(colour, labels), pad=0.02)
    ax.autoscale()
    ax.spines["left"].set_visible(False)
    ax.set(xlabel=label("step", labels), yticks=[])
    ax.set_ylabel(f"Lineages ({len(shown):,} of {len(leaves):,} tips)")
    return ax


def _first_parent(ancestors: object) -> int:
    number = re.search(r"\d+", str(ancestors))
    return int(number[0]) if number else _ROOT


def _leaves(parents: dict[int, int]) -> list[int]:
    """The tips, with relatives side by side. It has no recursion, since trees get deep."""
    children = defaultdict(list)
    for node, parent in parents.items():
        children[parent if parent in parents else _ROOT].append(node)
    leaves, stack = [], [_ROOT]
    while stack:
        node = stack.pop()
        if node in children:
            stack += children[node]
        else:
            leaves.append(node)
    return leaves


def _heights(parents: dict[int, int], tips: list[int]) -> dict[int, float]:
    """Tips count up from 0, and each of their ancestors lies midway between its children."""
    below = defaultdict(list, {tip: [float(place)] for place, tip in enumerate(tips)})
    heights = {}
    for node in sorted(parents, reverse=True):  # A child's id is above its parent's.
        if node in below:
            heights[node] = (min(below[node]) + max(below[node])) / 2
            below[parents[node]].append(heights[node])
    return heights
