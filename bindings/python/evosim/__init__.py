"""Fast, reproducible evolution simulation.

>>> world = evosim.World("critters", seed=1)
>>> stats = world.run(10_000, every=100)
"""

from importlib import import_module as _import
from types import ModuleType as _Module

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
from .experiments import Archipelago, RunFailure, SweepError, census, islands, load_sweep, sweep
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
    "Archipelago",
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
    "RunFailure",
    "Selector",
    "SweepError",
    "Value",
    "World",
    "census",
    "check_race",
    "command",
    "describe",
    "diversity",
    "frequencies",
    "get_include",
    "islands",
    "load",
    "load_genomes",
    "load_plugin",
    "load_sweep",
    "loci",
    "models",
    "register_model",
    "register_race",
    "register_selector",
    "report",
    "save_genomes",
    "statistic",
    "sweep",
    "tournament",
]


def __getattr__(name: str) -> _Module:
    # These need extras, and are slow to import.
    if name in ("notebook", "plot"):
        return _import(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
