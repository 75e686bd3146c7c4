"""Figures of experiments, on Matplotlib.

Each function draws on `ax`, or on a new figure as wide as a page's text, and returns the axes.
`facets` returns a whole figure. Those that take `labels` use it to rename columns, which is also
how to give units.
"""

try:
    from ._animation import Animation, animation, picture
    from ._brain import brain
    from ._contest import contest
    from ._muller import clades, muller
    from ._stats import bands, facets, stats
    from ._style import COLOURS, panels
    from ._trait import trait
    from ._tree import tree
except ModuleNotFoundError as error:
    error.add_note('evosim.plot needs Matplotlib: pip install "evosim[plot]"')
    raise

__all__ = [
    "COLOURS",
    "Animation",
    "animation",
    "bands",
    "brain",
    "clades",
    "contest",
    "facets",
    "muller",
    "panels",
    "picture",
    "stats",
    "trait",
    "tree",
]
