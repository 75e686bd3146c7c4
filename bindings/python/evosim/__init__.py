"""Fast, reproducible evolution simulation.

>>> world = evosim.World("critters", seed=1)
>>> stats = world.run(10_000, every=100)
"""

from importlib import import_module as _import
from types import ModuleType as _Module

from ._brain import Brain, Brains
from ._bridge import decode as _decode
from ._canvas import Canvas
from ._config import check, describe
from ._declarations import Column, Grid, Rows, Value, command, ending, report, statistic
from ._description import Command, Description, Legend, models
from ._errors import (
    BadFileError,
    BusyError,
    CallbackError,
    Error,
    FailedError,
    FileError,
    InvalidError,
    OutOfMemoryError,
)
from ._events import Observer, Recorder
from ._experiments import Archipelago, RunFailure, SweepError, census, islands, load_sweep, sweep
from ._genome import Genome, load_genomes, save_genomes
from ._hosting import register_model
from ._measure import Diversity, diversity, frequencies, loci
from ._model import Model
from ._native import lib as _lib
from ._params import Param
from ._partial import last_partial
from ._pool import Member, Pool
from ._races import RaceBatch, check_race, register_race, tournament
from ._registry import get_include, load_plugin
from ._render import Frame, Renderer
from ._rules.agent import Agent, Cell
from ._rules.declarations import (
    Breeding,
    Continuum,
    Gene,
    Kind,
    Layer,
    Ledger,
    Memory,
    Network,
    Plane,
    Weights,
)
from ._rules.marks import phase, rule
from ._selection import Candidates, Selector, register_selector
from ._world import World, load

__version__ = _decode(_lib.evo_version())

__all__ = [
    "Agent",
    "Archipelago",
    "BadFileError",
    "Brain",
    "Brains",
    "Breeding",
    "BusyError",
    "CallbackError",
    "Candidates",
    "Canvas",
    "Cell",
    "Column",
    "Command",
    "Continuum",
    "Description",
    "Diversity",
    "Error",
    "FailedError",
    "FileError",
    "Frame",
    "Gene",
    "Genome",
    "Grid",
    "InvalidError",
    "Kind",
    "Layer",
    "Ledger",
    "Legend",
    "Member",
    "Memory",
    "Model",
    "Network",
    "Observer",
    "OutOfMemoryError",
    "Param",
    "Plane",
    "Pool",
    "RaceBatch",
    "Recorder",
    "Renderer",
    "Rows",
    "RunFailure",
    "Selector",
    "SweepError",
    "Value",
    "Weights",
    "World",
    "census",
    "check",
    "check_race",
    "command",
    "describe",
    "diversity",
    "ending",
    "frequencies",
    "get_include",
    "islands",
    "last_partial",
    "load",
    "load_genomes",
    "load_plugin",
    "load_sweep",
    "loci",
    "models",
    "phase",
    "register_model",
    "register_race",
    "register_selector",
    "report",
    "rule",
    "save_genomes",
    "statistic",
    "sweep",
    "tournament",
]

# Tracebacks and pickles then give the names that users catch, not those of private modules.
for _error in (Error, *Error.__subclasses__()):
    _error.__module__ = __name__


def __getattr__(name: str) -> _Module:
    # Few programs use these, and the first two need extras.
    if name in ("notebook", "plot", "worlds"):
        return _import(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
