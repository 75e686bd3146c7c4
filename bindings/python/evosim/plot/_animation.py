"""A world as a picture, and as a film."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.animation import FuncAnimation
from matplotlib.axes import Axes

from .._bridge import whole
from .._partial import keeping
from .._render import Image
from .._world import World


class Animation(FuncAnimation):
    """A film that plays in a notebook. `save("run.gif")` writes it; MP4 needs ffmpeg."""

    def __len__(self) -> int:
        return sum(1 for _ in self.new_frame_seq())

    def _repr_html_(self) -> str:
        return self.to_jshtml()


def picture(world: World, *, ax: Axes | None = None) -> Axes:
    """Draws the world as it is now, under its step and population."""
    return _show(world.render(), _caption(world), ax)


def _show(pixels: Image, caption: str, ax: Axes | None) -> Axes:
    if ax is None:
        height = 5 * min(pixels.shape[0] / pixels.shape[1], 1.5)
        ax = plt.subplots(figsize=(5, height + 0.3), layout="constrained")[1]
    ax.imshow(pixels)
    ax.set_title(caption, fontsize="medium")
    ax.set_axis_off()
    return ax


def animation(world: World, steps: int, *, every: int = 1, frame_rate: float = 20) -> Animation:
    """Runs the world for `steps`, keeping a frame in memory now and `every` so many steps."""
    steps, every = whole("steps", steps, 0), whole("every", every, 1)
    frames = [(world.render(), _caption(world))]
    with keeping(lambda: _film(frames, frame_rate)):
        for done in range(0, steps, every):
            world.step(min(every, steps - done))
            frames.append((world.render(), _caption(world)))
    return _film(frames, frame_rate)


def _film(frames: list[tuple[Image, str]], frame_rate: float) -> Animation:
    ax = _show(*frames[-1], None)
    figure: Any = ax.figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # Or the picture would shift as the caption changes.
    plt.close(figure)  # Or a notebook would show a still beside the film.

    def show(index: int) -> list[Any]:
        pixels, caption = frames[index]
        ax.images[0].set_data(pixels)
        ax.title.set_text(caption)
        return [ax.images[0], ax.title]

    return Animation(figure, show, len(frames), interval=1000 / frame_rate)


def _caption(world: World) -> str:
    return f"Step {world.time:,}: {world.population:,} alive"
