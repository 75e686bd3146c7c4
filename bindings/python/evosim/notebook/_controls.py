"""A widget for each kind of parameter."""

import math
from typing import Any

import ipywidgets as widgets

from .._params import Param, as_text

_SLIDER_REACH = 4


def control(param: Param[Any], value: Any) -> Any:
    """A widget that shows `value`, and whose own `value` is one that the parameter takes."""
    shared: dict[str, Any] = {
        "description": param.name,
        "tooltip": param.help,
        "style": {"description_width": "12em"},
        "layout": {"width": "30em", "flex": "none"},
    }
    if param.type == "flag":
        return widgets.Checkbox(value, **shared)
    if param.type == "choice":
        return widgets.Dropdown(options=param.choices, value=value, **shared)
    shared["continuous_update"] = False
    if not isinstance(value, int | float):
        return widgets.Text(as_text(value), **shared)
    low, high = _span(param, value)
    if param.type == "integer":
        return widgets.IntSlider(value, low, high, **shared)
    step = 10 ** math.floor(math.log10((high - low) / 200 or 1))
    return widgets.FloatSlider(value, min=low, max=high, step=step, readout_format=".3g", **shared)


def show(widget: Any, value: Any) -> None:
    """Moves a control to a value, stretching a slider that does not reach it."""
    if isinstance(widget, widgets.Text):
        value = as_text(value)
    elif hasattr(widget, "max"):
        if value is None:
            return
        widget.min, widget.max = min(widget.min, value), max(widget.max, value)
    widget.value = value


def _span(param: Param[Any], value: float) -> tuple[float, float]:
    """Declared ranges run to millions, where the useful part would be less than a pixel."""
    reach = _SLIDER_REACH * max(abs(value), abs(param.default or 0))
    reach = max(reach, 10) if param.type == "integer" else reach or 1
    low = -math.inf if param.min is None else param.min
    high = math.inf if param.max is None else param.max
    return max(low, -reach), min(high, reach)
