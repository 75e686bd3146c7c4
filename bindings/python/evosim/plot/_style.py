"""What the plots share: size, colours, labels."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from .._errors import InvalidError

#: Okabe and Ito's colours, which people with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
GREY = "#BBBBBB"
DASHES = ("-", "--", "-.", ":")
Labels = Mapping[str, str] | None

_WIDTH = 6.5  # Inches, so that a figure goes on a page unscaled and its type keeps its size.
_TIME = "Time (steps)"
_LABELS = {
    "step": _TIME,
    "origin_time": _TIME,
    "population": "Population (agents)",
    "births": "Births (per step)",
    "deaths": "Deaths (per step)",
    "births_total": "Births so far (agents)",
    "deaths_total": "Deaths so far (agents)",
}


def panels(rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, list[Axes]]:
    """A figure 6.5 inches wide, and its axes in reading order. `options` go to `plt.subplots`."""
    height = 3.6 if rows * columns == 1 else 0.4 + 2.5 * rows
    options = {"figsize": (_WIDTH, height), "layout": "constrained", **options}
    figure, grid = plt.subplots(rows, columns, squeeze=False, **options)
    for ax in grid.flat:
        ax.spines[["top", "right"]].set_visible(False)
    return figure, list(grid.flat)


def axes(ax: Axes | None) -> Axes:
    return panels()[1][0] if ax is None else ax


def label(column: str, labels: Labels = None) -> str:
    """The user's label for a column, or its name in words: `energy_mean` is "Mean energy"."""
    known = {**_LABELS, **(labels or {})}
    if column in known:
        return known[column]
    stem, _, suffix = column.rpartition("_")
    prefix = {"mean": "Mean", "sd": "SD of", "max": "Greatest"}.get(suffix)
    words = f"{prefix} {stem}" if stem and prefix else column
    return literal(words[:1].upper() + words[1:].replace("_", " "))


def literal(value: object) -> str:
    """Data as text that Matplotlib will not take for mathematics."""
    return (f"{value:g}" if isinstance(value, float) else str(value)).replace("$", r"\$")


def add_legend(
    ax: Axes | Figure, handles: Sequence[Artist], names: Iterable[str], **style: Any
) -> Legend:
    """Names are set afterwards, since some versions of Matplotlib drop any that starts with "_"."""
    legend = ax.legend(handles, ["name"] * len(handles), frameon=False, **style)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    return legend


def require(frame: pd.DataFrame, *columns: str) -> None:
    """Refuses a table that is empty or lacks a column."""
    for column in columns:
        if column not in frame:
            names = [str(name) for name in frame.columns]
            near = difflib.get_close_matches(column, names, 1)
            hint = f"did you mean {near[0]!r}?" if near else f"it has {', '.join(names)}"
            raise InvalidError(f"the table has no column {column!r}; {hint}")
    if frame.empty:
        raise InvalidError("the table has no rows to plot")
