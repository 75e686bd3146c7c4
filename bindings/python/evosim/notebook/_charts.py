"""Small charts of a run so far."""

import io
from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from ..plot._style import COLOURS, label

_MOST_ROWS = 1000


class Charts:
    """Keeps an evenly thinned history, so that a world can play for hours."""

    def __init__(self) -> None:
        self._rows: list[Mapping[str, float]] = []
        self._latest: Mapping[str, float] | None = None
        self._gap = 1

    def add(self, stats: Mapping[str, float]) -> None:
        self._latest = stats
        if not self._rows or stats["step"] >= self._rows[-1]["step"] + self._gap:
            self._rows.append(stats)
        if len(self._rows) > _MOST_ROWS:
            self._rows = self._rows[::2]
            self._gap = int(stats["step"] - self._rows[0]["step"]) // len(self._rows)

    @property
    def history(self) -> pd.DataFrame:
        rows = pd.DataFrame([*self._rows, self._latest])
        return rows.drop_duplicates("step", keep="last", ignore_index=True)

    def to_png(self, names: Sequence[str]) -> bytes:
        # Not through pyplot, which would show the figure under whichever cell ran next.
        height = 0.55 + 1.7 * len(names)
        figure = Figure(figsize=(4.4, height), dpi=100)
        figure.subplots_adjust(left=0.18, right=0.95, bottom=0.5 / height, top=1 - 0.2 / height)
        history = self.history
        charts = figure.subplots(len(names), squeeze=False, sharex=True)[:, 0]
        for ax, name in zip(charts, names, strict=True):
            ax.plot(history["step"], history[name], color=COLOURS[0], marker="o", markevery=[-1])
            ax.set_ylabel(label(name))
            ax.locator_params(nbins=4)
            ax.spines[["top", "right"]].set_visible(False)
        charts[-1].set_xlabel(label("step"))
        output = io.BytesIO()
        figure.savefig(output, format="png", pil_kwargs={"compress_level": 1})
        return output.getvalue()
