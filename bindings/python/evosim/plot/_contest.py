"""The matrix of a contest between many samples."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from .._errors import InvalidError
from ._style import axes, literal, require


def contest(shares: pd.DataFrame, group: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Shades each sample's share against each rival, from `World.contest`.

    `group` is by default the first in the table. A share is bold if its interval leaves out one
    half, and a dash means that both sides always died out.
    """
    require(shares, "group", "sample", "rival", "share", "low", "high")
    groups = list(shares["group"].unique())
    group = groups[0] if group is None else group
    if group not in groups:
        raise InvalidError(f"the table has no group {group!r}; it has {', '.join(groups)}")
    rows = shares[shares["group"] == group]
    if rows.duplicated(["sample", "rival"]).any():
        raise InvalidError("the table has a pair of samples twice; plot one contest at a time")
    names = sorted(
        {*rows["sample"], *rows["rival"]}, key=lambda name: (isinstance(name, str), name)
    )
    matrix = np.full((len(names), len(names)), np.nan)

    ax = axes(ax)
    for row in rows.to_dict("records"):
        own, other = names.index(row["sample"]), names.index(row["rival"])
        is_clear = row["low"] > 0.5 or row["high"] < 0.5
        cells = {(other, own): 1 - row["share"], (own, other): row["share"]}
        for (y, x), share in cells.items():
            matrix[y, x] = share
            ax.text(
                x,
                y,
                "\N{EN DASH}" if np.isnan(share) else f"{share:.2f}",
                ha="center",
                va="center",
                color="white" if abs(share - 0.5) > 0.3 else "black",
                fontweight="bold" if is_clear else "normal",
            )
    image = ax.imshow(matrix, colormaps["RdBu"], vmin=0, vmax=1, origin="lower", aspect="auto")
    title = "Share" if group == "all" else f"Share of {literal(group)}"
    ax.figure.colorbar(image, ax=ax, label=title, pad=0.02)
    ax.set_xticks(range(len(names)), map(literal, names))
    ax.set_yticks(range(len(names)), map(literal, names))
    ax.set(xlabel="Rival (step)", ylabel="Sample (step)")
    return ax
