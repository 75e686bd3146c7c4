"""Fast, reproducible evolution simulation.

>>> world = evosim.World("critters", seed=1)
>>> stats = world.run(10_000, every=100)
"""

from ._bridge import decode as _decode
from ._config import describe
from ._hosting import register_model
from ._native import lib as _lib
from .brain import Brain
from .canvas import Canvas
from .declarations import Column, Grid, Rows, Value, command, report, statistic
from .description import Description, models
from .errors import (
    BadFileError,
    BusyError,
    CallbackError,
    Error,
    FailedError,
    FileError,
    InvalidError,
    OutOfMemoryError,
)
from .genome import Genome, load_genomes, save_genomes
from .measure import diversity, frequencies, loci
from .model import Model
from .params import Param
from .pool import Member, Pool
from .races import Batch, check_race, register_race, tournament
from .registry import get_include, load_plugin
from .render import Frame, Renderer
from .selection import Candidates, Selector, register_selector
from .world import World, load

__version__ = _decode(_lib.evo_version())

__all__ = [
    "BadFileError",
    "Batch",
    "Brain",
    "BusyError",
    "CallbackError",
    "Candidates",
    "Canvas",
    "Column",
    "Description",
    "Error",
    "FailedError",
    "FileError",
    "Frame",
    "Genome",
    "Grid",
    "InvalidError",
    "Member",
    "Model",
    "OutOfMemoryError",
    "Param",
    "Pool",
    "Renderer",
    "Rows",
    "Selector",
    "Value",
    "World",
    "check_race",
    "command",
    "describe",
    "diversity",
    "frequencies",
    "get_include",
    "load",
    "load_genomes",
    "load_plugin",
    "loci",
    "models",
    "register_model",
    "register_race",
    "register_selector",
    "report",
    "save_genomes",
    "statistic",
    "tournament",
]
