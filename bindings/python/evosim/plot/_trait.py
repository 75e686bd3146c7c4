"""A trait's distribution over time."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from numpy.typing import NDArray

from .._errors import InvalidError
from ._style import COLOURS, Labels, axes, label, require


def trait(
    census: pd.DataFrame,
    column: str,
    *,
    bins: int = 40,
    labels: Labels = None,
    ax: Axes | None = None,
) -> Axes:
    """Shades the share of the living at each value of `column`, from `evosim.census`.

    A line follows the median. A population that splits in two shows as two ridges.
    """
    require(census, "step", column)
    if census[column].dtype.kind not in "biuf":
        raise InvalidError(f"{column!r} is not a number; try muller(census, by={column!r})")
    values = census[column].astype(float)
    edges = _edges(np.asarray(values, np.float64), bins, census[column].dtype.kind != "f")
    samples = values.groupby(census["step"])
    medians = samples.median()
    shares = [100 * np.histogram(sample, edges)[0] / len(sample) for _, sample in samples]

    ax = axes(ax)
    mesh = ax.pcolormesh(
        medians.index,
        (edges[:-1] + edges[1:]) / 2,
        np.transpose(shares),
        shading="nearest",
        cmap=colormaps["Blues"].with_extremes(under="white"),
        norm=PowerNorm(0.5, vmin=1e-9),  # The root keeps a rare type visible beside a common one.
        rasterized=True,
    )
    ax.figure.colorbar(mesh, ax=ax, label="Share of the living (%)", pad=0.02)
    ax.plot(medians.index, medians, color=COLOURS[1], linewidth=1.2, label="Median")
    ax.legend(frameon=False)
    ax.set(xlabel=label("step", labels), ylabel=label(column, labels))
    return ax


def _edges(values: NDArray[np.float64], bins: int, whole: bool) -> NDArray[np.float64]:
    finite = values[np.isfinite(values)]
    if not whole:
        return np.histogram_bin_edges(finite, bins)
    # Bins that hold unequal counts of whole numbers would show as stripes.
    width = np.ceil((np.ptp(finite) + 1) / bins)
    return np.arange(finite.min() - 0.5, finite.max() + width, width, dtype=np.float64)
