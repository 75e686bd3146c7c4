"""The widget that plays a world."""

import asyncio
import html
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import pandas as pd

from .._bridge import whole
from .._errors import InvalidError
from .._render import to_png
from .._world import World
from ._charts import Charts
from ._controls import control, show

_FRAME_SECONDS = 1 / 20
_CHART_SECONDS = 0.5  # A chart costs many times what a picture does.
_LONGEST_FRAME = 0.25
_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)


class Viewer(widgets.VBox):  # type: ignore[misc]
    """What `watch` gives. It steps on the kernel's event loop, so cells still run as it plays.

    Attributes:
        world: The world itself, not a copy.
        controls: The widget of each parameter that it shows.
    """

    def __init__(
        self, world: World, charts: Sequence[str], params: Sequence[str], every: int, width: int
    ) -> None:
        self.world = world
        self._width = width
        self._charts = Charts()
        self._charted = 0.0
        self._task: asyncio.Task[None] | None = None
        self._following = False

        self._playing = widgets.ToggleButton(description="Play", icon="play")
        self._playing.observe(lambda change: self.play() if change.new else self.pause(), "value")
        once = widgets.Button(description="Step", icon="step-forward")
        once.on_click(lambda _: self._step_once())
        self._speed = widgets.SelectionSlider(
            options=sorted({*_SPEEDS, every}),
            value=every,
            description="Steps a frame",
            style={"description_width": "initial"},
        )
        self._status, self._problem = widgets.HTML(), widgets.HTML()
        self._picture, self._chart = widgets.Image(), widgets.Image()
        statistics = world.model.statistics[1:]
        self._chosen = [widgets.Dropdown(options=statistics, value=name) for name in charts]
        for menu in self._chosen:
            menu.observe(lambda _: self.refresh(), "value")
        values = world.params
        self.controls = {name: control(world.model.params[name], values[name]) for name in params}
        for name, widget in self.controls.items():
            widget.observe(lambda change, name=name: self._change(name, change.new), "value")

        wrapping = {"flex_flow": "row wrap", "align_items": "flex-start"}
        picture = widgets.VBox([self._picture, widgets.HTML(_legend(world))])
        picture.layout.width = f"{width}px"
        sliders = widgets.Box(list(self.controls.values()), layout=wrapping)
        sliders.layout.max_height = "14em"
        chart = [widgets.VBox([self._chart, *self._chosen])] if charts else []
        super().__init__(
            [
                widgets.Box([self._playing, once, self._speed, self._status], layout=wrapping),
                self._problem,
                widgets.Box([picture, *chart], layout=wrapping),
                sliders,
            ]
        )
        self.refresh()

    @property
    def history(self) -> pd.DataFrame:
        """The statistics at the frames so far, thinned to at most about 1,000 rows."""
        return self._charts.history

    @property
    def playing(self) -> bool:
        """Whether the world is running."""
        return self._task is not None

    def play(self) -> None:
        """Runs the world on the notebook's event loop, until `pause`."""
        if self._task is None:
            self._task = asyncio.get_running_loop().create_task(self._play())
            self._problem.value = ""
            self._label_button("Pause")

    def pause(self) -> None:
        """Stops between two steps."""
        task, self._task = self._task, None
        if task is not None:
            task.get_loop().call_soon_threadsafe(task.cancel)
            self._label_button("Play")
            with self._reporting():
                self.refresh()

    def refresh(self) -> None:
        """Shows the world as it is now, as after a cell has changed it."""
        self._draw()
        if self._chosen:
            self._chart.value = self._charts.to_png([menu.value for menu in self._chosen])
        self._follow()
        self._charted = time.monotonic()

    def close(self) -> None:
        """Pauses, and removes the widgets."""
        if getattr(self, "_task", None):
            self.pause()
        super().close()

    async def _play(self) -> None:
        while self._task is asyncio.current_task():
            began = time.monotonic()
            with self._reporting():
                self._advance(began + _LONGEST_FRAME)
                if began - self._charted > _CHART_SECONDS:
                    self.refresh()
                else:
                    self._draw()
            # Always a real pause, in which the kernel can hear the buttons.
            await asyncio.sleep(max(0.005, began + _FRAME_SECONDS - time.monotonic()))

    def _advance(self, deadline: float) -> None:
        for _ in range(self._speed.value):
            self.world.step()
            if time.monotonic() > deadline:
                break

    def _step_once(self) -> None:
        self.pause()
        with self._reporting():
            self.world.step()
            self.refresh()

    def _draw(self) -> None:
        self._charts.add(self.world.stats)
        self._picture.value = to_png(self.world.render(self._width))
        self._status.value = f"Step {self.world.time:,}: {self.world.population:,} alive"

    def _change(self, name: str, value: Any) -> None:
        if not self._following:
            self._problem.value = ""
            with self._reporting():
                self.world.set(**{name: value})
            self._follow()

    def _follow(self) -> None:
        """Moves the controls to what the world has, which a cell or a refusal may have changed."""
        values, self._following = self.world.params, True
        try:
            for name, widget in self.controls.items():
                show(widget, values[name])
        finally:
            self._following = False

    def _label_button(self, action: str) -> None:
        self._playing.description, self._playing.icon = action, action.lower()
        self._playing.value = self.playing

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Shows an error in the widget, since a notebook hides those of its handlers."""
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            self.pause()
            message = html.escape(f"{type(error).__name__}: {error}")
            self._problem.value = f'<b style="color: #D55E00">{message}</b>'


def watch(
    world: World,
    *,
    charts: Sequence[str] | None = None,
    params: Sequence[str] | None = None,
    every: int = 1,
    width: int = 480,
) -> Viewer:
    """A live picture of the world with play, pause, sliders and charts. It starts paused.

    Args:
        charts: The statistics to chart at first. By default the population and one mean.
        params: The parameters that get a control. By default all that may change in mid-run.
        every: Steps a frame, of which there are up to 20 a second.
        width: That of the picture, in pixels.
    """
    statistics = world.model.statistics[1:]
    live = [name for name, param in world.model.params.items() if param.live]
    if charts is None:
        charts = ["population", *[name for name in statistics if name.endswith("_mean")][:1]]
    charts = _among("statistic", charts, statistics)
    params = _among("live parameter", live if params is None else params, live)
    return Viewer(world, charts, params, whole("every", every, 1), width)


def _among(kind: str, names: Sequence[str], known: Sequence[str]) -> list[str]:
    names = [names] if isinstance(names, str) else list(names)
    for name in names:
        if name not in known:
            raise InvalidError(f"{name!r} is not a {kind}; expected one of {', '.join(known)}")
    return names


def _legend(world: World) -> str:
    swatch = '<span style="color: {}; text-shadow: 0 0 1px grey">&#9632;</span>&nbsp;{}'
    keys = (swatch.format(key.colour, html.escape(key.name)) for key in world.model.legend)
    return " &ensp;".join(keys)
