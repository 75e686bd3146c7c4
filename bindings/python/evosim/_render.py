"""Drawing a world: into an array, or through a renderer of your own."""

import io
import math
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import widened
from ._bridge import Array, CData, call, copy_array, create, dtype_of, whole
from ._handle import Handle
from ._native import ffi, lib

Image: TypeAlias = NDArray[np.uint8]

SHAPES = ("cell", "disc", "ring", "line", "label")
SHAPE = dtype_of("evo_shape")
USUAL_SIDE = 512
LARGEST_SIDE = 16384


class Frame(NamedTuple):
    """The part of the plane that a picture covers. y grows downward. A colour is 0xRRGGBB."""

    left: float
    top: float
    width: float
    height: float
    background: int


class Renderer(Protocol):
    """What `World.draw` takes."""

    def begin(self, frame: Frame, /) -> float | None:
        """Starts a picture. It may return its pixels a unit, to be spared what is too small."""

    def paint(self, kind: str, shapes: Array, /) -> None:
        """Receives shapes of one kind: "cell", "disc", "ring", "line" or "label".

        They are records of `x`, `y`, `x2`, `y2`, `radius`, `width`, `colour` (0xTTRRGGBB, where
        TT is transparency), `legend` (an index), `id` (the agent, or 0) and `text`.
        """


def draw(world: CData, renderer: Renderer) -> None:
    def begin(frame: CData, scale: CData) -> None:
        pixels = renderer.begin(Frame(*(getattr(frame, name) for name in Frame._fields)))
        if pixels is not None:
            scale[0] = pixels

    def paint(kind: int, shapes: CData, count: int) -> None:
        renderer.paint(SHAPES[kind], widened(copy_array(shapes, count, SHAPE)))

    # The two callbacks share one `user`.
    user = ffi.new_handle(lambda *given: begin(*given) if len(given) == 2 else paint(*given))
    made = create("evo_renderer", lib.evo_renderer_create, lib.on_begin, lib.on_paint, user)
    handle = Handle(made, lib.evo_renderer_destroy)
    call(lib.evo_world_draw, world, handle.pointer)


class _FrameFound(Exception):
    pass


class _FrameFinder:
    """Ends the drawing as soon as it has begun."""

    def begin(self, frame: Frame) -> None:
        raise _FrameFound(frame)

    def paint(self, kind: str, shapes: Array) -> None:
        pass


def _aspect_of(world: CData) -> float:
    try:
        draw(world, _FrameFinder())
    except _FrameFound as found:
        return float(found.args[0].width / found.args[0].height)
    return 1.0


def render(world: CData, width: int | None, height: int | None) -> Image:
    if width is None or height is None:
        aspect = _aspect_of(world)
        if width is not None:
            height = _side(width / aspect)
        elif height is not None:
            width = _side(height * aspect)
        else:
            width, height = _side(USUAL_SIDE * min(aspect, 1)), _side(USUAL_SIDE / max(aspect, 1))
    size = whole("width", width, 1, LARGEST_SIDE), whole("height", height, 1, LARGEST_SIDE)
    made = create("evo_renderer", lib.evo_renderer_create_image, *size)
    handle = Handle(made, lib.evo_renderer_destroy)
    call(lib.evo_world_draw, world, handle.pointer)
    pixels = copy_array(lib.evo_renderer_pixels(handle.pointer), 3 * math.prod(size), np.uint8)
    return pixels.reshape(*size[::-1], 3)


def _side(pixels: float) -> int:
    return max(1, round(min(pixels, LARGEST_SIDE)))


def to_png(image: Image) -> bytes:
    import PIL.Image

    output = io.BytesIO()
    PIL.Image.fromarray(image).save(output, "PNG", compress_level=1)
    return output.getvalue()
