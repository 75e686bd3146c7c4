"""A world, live in a Jupyter notebook."""

try:
    from ._viewer import Viewer, watch
except ModuleNotFoundError as error:
    error.add_note('watching needs ipywidgets and Matplotlib: pip install "evosim[notebook]"')
    raise

__all__ = ["Viewer", "watch"]
