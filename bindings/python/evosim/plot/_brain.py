"""A brain's neurons and links."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from .._brain import Brain
from .._errors import InvalidError
from .._genome import Genome
from ._style import COLOURS, axes, literal

_POSITIVE, _NEGATIVE = COLOURS[:2]
_WIDEST = 2.5


def brain(
    network: Brain | Genome,
    *,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws a brain or a graph genome from left to right, a column for each layer.

    A link's width is its weight, and a recurrent one is a curved arrow. A neuron's shade is its
    latest signal. `inputs` and `outputs` name those neurons, in place of the brain's own `names`.
    """
    network = Brain(network) if isinstance(network, Genome) else network
    neurons = network.neurons
    layers = neurons.groupby("layer")["id"]
    neurons["x"] = layers.ngroup()
    neurons["y"] = -(layers.cumcount() + 0.5) / layers.transform("size")
    own = network.names
    names = _names("input", inputs, own[: network.inputs])
    names += _names("output", outputs, own[network.inputs :])

    ax = axes(ax)
    _draw_links(ax, network.links, neurons)
    # Layers differ by orders of magnitude, so one scale would leave all but one of them blank.
    reach = neurons["signal"].abs().groupby(neurons["layer"]).transform("max")
    shades = (neurons["signal"] / reach).fillna(0)
    size = min(170, (150 / layers.size().max()) ** 2)
    style = {"cmap": "RdBu", "vmin": -1, "vmax": 1, "edgecolors": "black", "zorder": 3}
    dots = ax.scatter(neurons["x"], neurons["y"], size, shades, **style)  # type: ignore[arg-type]
    ax.figure.colorbar(dots, ax=ax, label="Signal (share of its layer's largest)", pad=0.03)
    for index, name in enumerate(names):
        offset, align = (-11, "right") if index < network.inputs else (11, "left")
        place = neurons["x"][index], neurons["y"][index]
        ax.annotate(name, place, (offset, 0), textcoords="offset points", ha=align, va="center")
    last = neurons["x"].max()
    hidden = ["Hidden"] if last == 2 else [f"Hidden {layer}" for layer in range(1, last)]
    ax.set_xticks(range(last + 1), ["Inputs", *hidden, "Outputs"])
    ax.set(xlim=(-0.1 * last, 1.3 * last), ylim=(-1, 0), yticks=[], xlabel="Layer")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def _names(kind: str, given: Sequence[str] | None, own: Sequence[str | None]) -> list[str]:
    if given is None:
        given = [name or f"{kind[0].upper()}{index}" for index, name in enumerate(own)]
    if len(given) != len(own):
        raise InvalidError(f"the brain has {len(own)} {kind}s, but there are {len(given)} names")
    return [literal(name) for name in given]


def _draw_links(ax: Axes, links: pd.DataFrame, neurons: pd.DataFrame) -> None:
    links = links[links["weight"] != 0]
    if links.empty:
        return
    weights, recurrent = links["weight"].to_numpy(), links["recurrent"].to_numpy()
    heaviest = np.abs(weights).max()
    ends = neurons[["x", "y"]].to_numpy()[links[["from", "to"]].to_numpy()]
    widths = 0.15 + _WIDEST * np.abs(weights) / heaviest
    colours = np.where(weights > 0, _POSITIVE, _NEGATIVE)
    forward = ~recurrent
    ax.add_collection(
        LineCollection(
            list(ends[forward]), lw=widths[forward], colors=list(colours[forward]), alpha=0.6
        )
    )
    for index in np.flatnonzero(recurrent):
        start, end = ends[index]
        is_loop = (start == end).all()
        spread = is_loop * np.array([0.02 * neurons["x"].max(), 0])
        lift = is_loop * np.array([0, 0.025])
        arrow = FancyArrowPatch(
            tuple(start + lift + spread),
            tuple(end + lift - spread),
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={2.5 if is_loop else 0.3}",
            shrinkA=0,
            shrinkB=0 if is_loop else 8,
            mutation_scale=10,
        )
        arrow.set(color=colours[index], linewidth=widths[index])
        ax.add_patch(arrow)
    keys = [Line2D([], [], color=colour, lw=_WIDEST, alpha=0.6) for colour in COLOURS[:2]]
    texts = [f"Weight +{heaviest:.3g}", f"Weight \N{MINUS SIGN}{heaviest:.3g}"]
    ax.legend(keys, texts, ncols=2, frameon=False, loc="lower center", bbox_to_anchor=(0.45, 1))
