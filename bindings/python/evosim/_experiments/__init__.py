"""Many runs at once: sweeps and islands."""

from .census import census
from .errors import RunFailure, SweepError
from .islands import Archipelago, islands
from .sweep import load_sweep, sweep

__all__ = ["Archipelago", "RunFailure", "SweepError", "census", "islands", "load_sweep", "sweep"]
