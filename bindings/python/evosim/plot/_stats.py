"""Statistics over time, with bands over replicates."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.typing import ColorType
from scipy.special import stdtrit

from .._errors import InvalidError
from ._style import COLOURS, DASHES, Labels, add_legend, axes, label, literal, require

Band = Literal["ci", "sd", "range"] | None
_BANDS = {"ci": "95% CI", "sd": "± SD", "range": "range", None: ""}


def bands(
    runs: pd.DataFrame, y: str, *, x: str = "step", by: Sequence[str] = (), band: Band = "ci"
) -> pd.DataFrame:
    """The numbers behind `stats`: `mean`, `low`, `high` and `count` for each `by` and `x`.

    NaN, such as a mean over an extinct population, is left out and not counted. Rows of one run of
    a sweep that share an `x` count once, by their mean. A band stops at 0 if no value of `y` is on
    the other side of it, and at 1 if they all lie between 0 and 1, as shares do.
    """
    require(runs, y, x, *by)
    if band not in _BANDS:
        raise InvalidError(f'band must be "ci", "sd", "range" or None, not {band!r}')
    floor, ceiling = _possible(runs[y])
    if "replicate" in runs:  # A run's rows are not independent, so they count as one.
        run = dict.fromkeys([*_factors(runs, x), "replicate", *by, x])
        rows = runs[y].astype(float).groupby([runs[c] for c in run], sort=False, dropna=False)
        y = f"{y} of a run"
        runs = rows.mean().reset_index(name=y)
    values = runs[y].astype(float).groupby([runs[c] for c in (*by, x)], sort=False, dropna=False)
    mean, count = values.mean(), values.count()
    if band == "range":
        low, high = values.min(), values.max()
    else:
        student = stdtrit(count - 1, 0.975) / np.sqrt(count)
        half = values.std() * {"ci": student, "sd": 1.0, None: np.nan}[band]
        low, high = (mean - half).clip(lower=floor), (mean + half).clip(upper=ceiling)
    return pd.DataFrame({"mean": mean, "low": low, "high": high, "count": count}).reset_index()


def stats(
    runs: pd.DataFrame,
    y: str | Sequence[str] = "population",
    *,
    x: str = "step",
    by: str | Sequence[str] | None = None,
    band: Band = "ci",
    labels: Labels = None,
    legend: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draws the mean of `y` against `x`, from `World.run`, `sweep` or `islands`.

    There is a line for each value of `by`, which by default is all that was swept. `band` is the
    mean's 95% confidence interval by Student's t, one standard deviation, or the runs' range.
    """
    columns = [y] if isinstance(y, str) else list(y)
    factors = _factors(runs, x) if by is None else [by] if isinstance(by, str) else list(by)
    lines: list[tuple[str, pd.DataFrame]] = []
    for column in columns:
        summary = bands(runs, column, x=x, by=factors, band=band)
        title = [label(column, labels)] if len(columns) > 1 else []
        groups = summary.groupby(factors, sort=False, dropna=False) if factors else [((), summary)]
        lines += [(", ".join([*title, *map(literal, levels)]), rows) for levels, rows in groups]

    ax = axes(ax)
    handles = [
        _draw(ax, rows.sort_values(x) if rows[x].dtype.kind in "iuf" else rows, x, colour, index)
        for index, ((_, rows), colour) in enumerate(zip(lines, _colours(len(lines)), strict=False))
    ]
    ax.set(xlabel=label(x, labels), ylabel=_shared_label(columns, labels))
    if legend and len(lines) > 1:
        heading = ", ".join(label(name, labels) for name in factors if name != "treatment")
        _fit_legend(ax, handles, [name for name, _ in lines], heading)
    most = max(int(rows["count"].max()) for _, rows in lines)
    fewest = min(int(rows["count"].min()) for _, rows in lines)
    if most > 1:
        count = str(most) if fewest == most else f"{fewest} to {most}"
        note = ", ".join(filter(None, [f"Mean of {count} runs", _BANDS[band]]))
        ax.set_title(note, loc="right", fontsize="small", color="#555555")
    return ax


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
    return ax.plot(rows[x], rows["mean"], color=colour, linestyle=dashes, marker=marker)[0]


def _fit_legend(ax: Axes, handles: list[Artist], names: list[str], heading: str) -> None:
    """Puts it in as few rows as fit, in room that is made for it above the data."""
    style: dict[str, Any] = {"fontsize": "small", "title_fontsize": "small", "columnspacing": 1}
    style |= {"loc": "upper left", "alignment": "left", "borderaxespad": 0.2}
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
