"""What a Python model draws on."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._bridge import Array, pointer
from ._call import Call
from ._errors import InvalidError
from ._native import ffi, lib
from ._render import SHAPE, SHAPES

if TYPE_CHECKING:
    from ._model import Model

BACKGROUND = 0x14161C
COLD, WARM = 0x3B82F6, 0xF59E0B


class Canvas:
    """Each call draws many shapes: its arguments are numbers or arrays, which are broadcast.

    Lengths are in the world's units, y grows downward, and later shapes cover earlier. Besides its
    own arguments, each takes `legend` (a name in the model's legend, by default the first),
    `colour` (0xTTRRGGBB, where TT is transparency; by default the legend's) and `id` (the agents
    whose bodies these are).
    """

    def __init__(self, call: Call, legend: dict[str, int]) -> None:
        self._call, self._legend = call, legend

    def frame(
        self,
        width: float,
        height: float,
        *,
        left: float = 0,
        top: float = 0,
        background: int = BACKGROUND,
    ) -> float:
        """Starts the picture. Returns the pixels a unit, or infinity if the renderer is silent."""
        frame = ffi.new("evo_frame *", [left, top, width, height, background])
        return float(self._call.engine(lib.evo_step_frame, frame))

    def cells(self, x: ArrayLike, y: ArrayLike, *, size: ArrayLike = 1, **style: Any) -> None:
        """Squares, by their top left corners."""
        self._add("cell", style, x=x, y=y, x2=np.add(x, size), y2=np.add(y, size))

    def discs(self, x: ArrayLike, y: ArrayLike, radius: ArrayLike, **style: Any) -> None:
        """Discs, by their centres."""
        self._add("disc", style, x=x, y=y, radius=radius)

    def rings(
        self, x: ArrayLike, y: ArrayLike, radius: ArrayLike, width: ArrayLike, **style: Any
    ) -> None:
        """The outer `width` of such discs."""
        self._add("ring", style, x=x, y=y, radius=radius, width=width)

    def lines(
        self,
        x: ArrayLike,
        y: ArrayLike,
        x2: ArrayLike,
        y2: ArrayLike,
        width: ArrayLike,
        **style: Any,
    ) -> None:
        """Lines from (`x`, `y`) to (`x2`, `y2`)."""
        self._add("line", style, x=x, y=y, x2=x2, y2=y2, width=width)

    def labels(
        self, x: ArrayLike, y: ArrayLike, text: ArrayLike, height: ArrayLike, **style: Any
    ) -> None:
        """Up to 7 ASCII letters each, by their centres."""
        self._add("label", style, x=x, y=y, text=text, radius=np.divide(height, 2))

    @staticmethod
    def blend(first: int, second: int, share: ArrayLike) -> Array:
        """Colours that run from `first`, where `share` is 0, to `second`, where it is 1."""
        weight = np.clip(np.nan_to_num(np.asarray(share, float)), 0, 1)
        colours = np.zeros(weight.shape, np.uint32)
        for shift in (0, 8, 16, 24):
            start, end = first >> shift & 255, second >> shift & 255
            colours |= np.rint(start + (end - start) * weight).astype(np.uint32) << np.uint32(shift)
        return colours

    def _add(self, kind: str, style: dict[str, Any], **fields: Any) -> None:
        if unknown := style.keys() - {"legend", "colour", "id"}:
            raise TypeError(f"a {kind} has no {min(unknown)!r}; expected legend, colour or id")
        entries, legend = list(self._legend), style.pop("legend", None)
        entry = entries[0] if legend is None else legend
        if entry not in entries:
            raise InvalidError(f"the legend has no {entry!r}; it has {', '.join(entries)}")
        fields = {"colour": self._legend[entry], "legend": entries.index(entry), **fields, **style}
        shapes = np.zeros(np.broadcast_shapes(*map(np.shape, fields.values())), SHAPE)
        for name, values in fields.items():
            shapes[name] = values
        items = pointer("evo_shape", shapes)
        self._call.engine(lib.evopy_add_shapes, SHAPES.index(kind), items, shapes.size)


def draw_plainly(model: "Model", canvas: Canvas) -> None:
    """Agents at `x` and `y` if they have them, else in rows; coloured by their first trait."""
    columns = {column.name: column for column in model._call.layout.columns_of(None)}
    style: dict[str, Any] = {"id": model.id}
    if trait := next((column for column in columns.values() if column.heritable), None):
        values = model._call.read(trait)
        means = values.mean(axis=1) if values.ndim > 1 else values
        style["colour"] = canvas.blend(COLD, WARM, (means - trait.min) / (trait.max - trait.min))
    if "x" in columns and "y" in columns:
        x, y = (model._call.read(columns[name]) for name in "xy")
        (left, right), (top, bottom) = _span(columns["x"], x), _span(columns["y"], y)
        radius = max(right - left, bottom - top) / 150
        width, height = right - left + 2 * radius, bottom - top + 2 * radius
        canvas.frame(width, height, left=left - radius, top=top - radius)
        canvas.discs(x, y, radius, **style)
    else:
        side = math.isqrt(max(len(model), 1) - 1) + 1
        y, x = np.divmod(np.arange(len(model)), side)
        canvas.frame(side, side)
        canvas.discs(x + 0.5, y + 0.5, 0.45, **style)


def _span(column: Any, values: Array) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    low = column.min if math.isfinite(column.min) else finite.min(initial=0)
    high = column.max if math.isfinite(column.max) else finite.max(initial=low + 1)
    return float(low), float(high)
