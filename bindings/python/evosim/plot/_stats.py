"""Statistics over time, with bands over replicates."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType
from scipy.special import stdtrit

from .._errors import InvalidError
from ._style import COLOURS, DASHES, Labels, add_legend, axes, label, literal, panels, require

Band = Literal["ci", "sd", "range"] | tuple[float, float] | None
Columns = str | Sequence[str]
_BANDS = {"ci": "95% CI", "sd": "± SD", "range": "range", None: ""}
_VALUE = "(value)"  # which no table's column is called
_MOST_PANELS = 24
_AS_FOUND: dict[str, Any] = {"sort": False, "dropna": False, "observed": True}
_NOTE: dict[str, Any] = {"fontsize": "small", "color": "#555555"}
_KEY: dict[str, Any] = {"fontsize": "small", "title_fontsize": "small", "alignment": "left"}


def bands(
    runs: pd.DataFrame, y: str, *, x: str = "step", by: Columns = (), band: Band = "ci"
) -> pd.DataFrame:
    """The numbers behind `stats`: `mean`, `low`, `high` and `count` for each `by` and `x`.

    With quantiles for a band, there is a `median` too. NaN, such as a mean over an extinct
    population, is left out and not counted. Rows of one run of a sweep that share an `x` count
    once, by their mean. A band stops at 0 if no value of `y` is on the other side of it, and at 1
    if they all lie between 0 and 1, as shares do.
    """
    by, quantiles = _listed(by), _quantiles(band)
    samples = _samples(runs, y, x, by)
    floor, ceiling = _possible(runs.get(y, samples))
    values = samples.astype(float).groupby(level=[*by, x], **_AS_FOUND)
    mean, count, more = values.mean(), values.count(), {}
    if quantiles:
        low, high = map(values.quantile, quantiles)
        more["median"] = values.median()
    elif band == "range":
        low, high = values.min(), values.max()
    else:
        student = stdtrit(count - 1, 0.975) / np.sqrt(count)
        half = values.std() * (student if band == "ci" else 1.0 if band else np.nan)
        low, high = (mean - half).clip(lower=floor), (mean + half).clip(upper=ceiling)
    table = pd.DataFrame({"mean": mean, "low": low, "high": high, "count": count, **more})
    return table.reset_index()


def stats(
    runs: pd.DataFrame,
    y: Columns = "population",
    *,
    x: str = "step",
    by: Columns | None = None,
    band: Band = "ci",
    single_runs: bool = False,
    labels: Labels = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draws the mean of `y` against `x`, from `World.run`, `sweep`, `islands` or `census`.

    Args:
        y: One column or several. In a census, "population" counts the agents.
        by: There is a line for each value of these columns. By default they are all that was
            swept. In a census, a column such as "kind" gives a line for each group.
        band: The mean's 95% confidence interval by Student's t, one standard deviation, or the
            range. Two quantiles, such as `(0.1, 0.9)`, draw the median in place of the mean.
        single_runs: Also draws each run as a thin line.
    """
    chart = _Chart(runs, _listed(y), x, by, band, single_runs, labels)
    ax = axes(ax)
    chart.draw(ax, runs, chart.columns)
    if legend and len(chart.lines) > 1:
        _fit_legend(
            ax,
            [chart.handles[key] for key in chart.lines],
            list(chart.lines.values()),
            chart.heading,
        )
    ax.set_title(chart.note, loc="right", **_NOTE)
    return ax


def facets(
    runs: pd.DataFrame,
    y: Columns = "population",
    *,
    panel: Columns = (),
    x: str = "step",
    by: Columns | None = None,
    band: Band = "ci",
    single_runs: bool = False,
    labels: Labels = None,
) -> Figure:
    """Draws `stats` in a panel for each `y` and each value of the columns `panel`.

    Panels of one `y` share their scale, and a line has the same colour in all of them. `by` is by
    default whatever else was swept.
    """
    columns, splits = _listed(y), _listed(panel)
    require(runs, *splits)
    by = [name for name in _factors(runs, x) if name not in splits] if by is None else by
    chart = _Chart(runs, columns[:1], x, by, band, single_runs, labels)
    parts = _groups(runs, splits)
    count = len(columns) * len(parts)
    if count > _MOST_PANELS:
        raise InvalidError(f"that makes {count} panels, and a figure has room for {_MOST_PANELS}")
    across = len(parts) if 1 < len(parts) <= 3 else min(count, 2 if count <= 4 else 3)
    down = math.ceil(count / across)
    figure, grid = panels(down, across)
    for index, (column, (levels, rows)) in enumerate(product(columns, parts)):
        ax, first = grid[index], grid[index - index % len(parts)]
        if ax is not first:
            ax.sharex(first)
            ax.sharey(first)
        chart.draw(ax, rows, [column])
        names = (f"{label(n, labels)}: {literal(v)}" for n, v in zip(splits, levels, strict=True))
        ax.set_title(", ".join(names), fontsize="medium")
        ax.locator_params(nbins=12 // across)
        if index % across and ax is not first:
            ax.yaxis.label.set_visible(False)
            ax.tick_params(labelleft=False)
    for ax in grid[count:]:
        ax.remove()
    if len(chart.lines) > 1:
        handles = [chart.handles[key] for key in chart.lines]
        style = {"title": chart.heading, "ncols": min(len(handles), 4), **_KEY}
        add_legend(figure, handles, chart.lines.values(), loc="outside upper left", **style)
    figure.supxlabel(chart.note, x=1, ha="right", **_NOTE)
    return figure


class _Chart:
    """The lines that a table has, which keep their looks from one panel to the next."""

    def __init__(
        self,
        runs: pd.DataFrame,
        columns: list[str],
        x: str,
        by: Columns | None,
        band: Band,
        single_runs: bool,
        labels: Labels,
    ) -> None:
        self.columns, self._x, self._band, self._labels = columns, x, band, labels
        self._factors = _factors(runs, x) if by is None else _listed(by)
        require(runs, x, *self._factors)
        self._runs = _run_columns(runs, x) if single_runs else []
        if single_runs and not self._runs:
            raise InvalidError("single_runs needs the table of a sweep or of islands")
        self._unit = "agents" if _is_census(runs) and "replicate" not in runs else "runs"
        self._counts: list[int] = []
        self.heading = ", ".join(label(n, labels) for n in self._factors if n != "treatment")
        self.handles: dict[str, Artist] = {}
        #: The name of each, by a key in which NaN equals itself.
        self.lines = {
            str((index, levels)): ", ".join([*title, *map(literal, levels)])
            for index, column in enumerate(columns)
            for title in [[label(column, labels)] if len(columns) > 1 else []]
            for levels, _ in _groups(runs, self._factors)
        }

    def draw(self, ax: Axes, runs: pd.DataFrame, columns: list[str]) -> None:
        x, colours = self._x, _colours(len(self.lines))
        for index, column in enumerate(columns):
            summary = bands(runs, column, x=x, by=self._factors, band=self._band)
            self._counts += summary["count"].tolist()
            singles = self._singles(runs, column) if self._runs else {}
            for levels, rows in _groups(summary, self._factors):
                key = str((index, levels))
                place = list(self.lines).index(key)
                for run in singles.get(str(levels), ()):
                    ax.plot(run[x], run[_VALUE], color=colours[place], linewidth=0.5, alpha=0.4)
                self.handles[key] = _draw(ax, _in_order(rows, x), x, colours[place], place)
        ax.set(xlabel=label(x, self._labels), ylabel=_shared_label(columns, self._labels))

    def _singles(self, runs: pd.DataFrame, column: str) -> dict[str, list[pd.DataFrame]]:
        keys = list(dict.fromkeys([*self._factors, *self._runs]))
        values = _samples(runs, column, self._x, keys).reset_index(name=_VALUE)
        return {
            str(levels): [_in_order(run, self._x) for _, run in _groups(rows, self._runs)]
            for levels, rows in _groups(values, self._factors)
        }

    @property
    def note(self) -> str:
        fewest, most = min(self._counts), max(self._counts)
        count = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
        if quantiles := _quantiles(self._band):
            middle, band = "Median", "{:g}% to {:g}%".format(*(100 * q for q in quantiles))
        else:
            middle, band = "Mean", _BANDS[self._band]  # type: ignore[index]
        parts = [f"{middle} of {count} {self._unit}", band] if most > 1 else []
        return ", ".join(filter(None, parts))


def _listed(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _groups(rows: pd.DataFrame, by: list[str]) -> list[tuple[tuple[Any, ...], pd.DataFrame]]:
    return list(rows.groupby(by, **_AS_FOUND)) if by else [((), rows)]


def _in_order(rows: pd.DataFrame, x: str) -> pd.DataFrame:
    return rows.sort_values(x) if rows[x].dtype.kind in "iuf" else rows


def _quantiles(band: Band) -> tuple[float, float] | None:
    if isinstance(band, str | None) and band in _BANDS:
        return None
    if isinstance(band, tuple | list) and len(band) == 2 and 0 <= band[0] < band[1] <= 1:
        return band[0], band[1]
    raise InvalidError(
        f'band must be "ci", "sd", "range", None or two quantiles such as (0.1, 0.9), not {band!r}'
    )


def _is_census(runs: pd.DataFrame) -> bool:
    return "id" in runs and "founder" in runs


def _run_columns(runs: pd.DataFrame, x: str) -> list[str]:
    """The columns that tell one run from another."""
    return [*_factors(runs, x), *(["replicate"] if "replicate" in runs else [])]


def _samples(runs: pd.DataFrame, y: str, x: str, by: list[str]) -> "pd.Series[Any]":
    """The independent values of `y`, with `by` and `x` among the levels of their index."""
    counts_agents = y == "population" and y not in runs and _is_census(runs)
    require(runs, *([] if counts_agents else [y]), x, *by)
    run = _run_columns(runs, x)
    keys = list(dict.fromkeys([*run, *by, x]))
    if counts_agents:  # A group that has no rows in a sample has 0 members.
        counts = runs.groupby(keys, **_AS_FOUND).size().reset_index(name=_VALUE)
        every = counts[list(dict.fromkeys([*run, x]))].drop_duplicates()
        if groups := [name for name in by if name not in every]:
            every = every.merge(counts[groups].drop_duplicates(), how="cross")
        return every.merge(counts, how="left").set_index(keys)[_VALUE].fillna(0).astype(int)
    values = runs[keys].assign(**{_VALUE: runs[y].astype(float)})
    if "replicate" in runs:  # A run's rows are not independent, so they count as one.
        return values.groupby(keys, **_AS_FOUND)[_VALUE].mean()
    return values.set_index(keys)[_VALUE]


def _possible(values: "pd.Series[Any]") -> tuple[float, float]:
    """The range of a quantity, as far as its values tell it. A count may pass 1."""
    least, most = values.astype(float).agg(["min", "max"])
    if least >= 0:
        return 0, 1 if most <= 1 and values.dtype.kind not in "iu" else np.inf
    return -np.inf, 0 if most <= 0 else np.inf


def _factors(runs: pd.DataFrame, x: str) -> list[str]:
    names = list(runs.columns)
    if "replicate" in names:
        return [name for name in names[: names.index("replicate")] if name != x]
    return ["island"] if "island" in names and x != "island" else []


def _colours(count: int) -> list[ColorType]:
    if count <= len(COLOURS):
        return list(COLOURS)
    return [colormaps["viridis"](0.9 * index / (count - 1)) for index in range(count)]


def _draw(ax: Axes, rows: pd.DataFrame, x: str, colour: ColorType, index: int) -> Artist:
    dashes = DASHES[index % len(DASHES)]  # They tell the lines apart in grey print.
    marker = "o" if len(rows) <= 8 else ""
    if len(rows) == 1:
        ax.vlines(rows[x], rows["low"], rows["high"], color=colour)
    elif rows["low"].notna().any():
        ax.fill_between(rows[x], rows["low"], rows["high"], color=colour, alpha=0.2, linewidth=0)
    middle = rows["median" if "median" in rows else "mean"]
    return ax.plot(rows[x], middle, color=colour, linestyle=dashes, marker=marker)[0]


def _fit_legend(ax: Axes, handles: list[Artist], names: list[str], heading: str) -> None:
    """Puts it in as few rows as fit, in room that is made for it above the data."""
    style = {"loc": "upper left", "columnspacing": 1, "borderaxespad": 0.2, **_KEY}
    for columns in range(min(len(names), 6), 0, -1):
        size = add_legend(
            ax, handles, names, title=heading, ncols=columns, **style
        ).get_window_extent()
        if size.width < ax.bbox.width:
            break
    share = min(size.height / ax.bbox.height, 0.5)
    ax.update_datalim([(ax.dataLim.x0, ax.dataLim.y0 + ax.dataLim.height / (1 - share))])
    ax.autoscale_view()


def _shared_label(columns: Sequence[str], labels: Labels) -> str:
    return label(columns[0], labels) if len(columns) == 1 else label("value", labels)
