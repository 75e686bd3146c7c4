"""Every example runs, at its small size, and ends in a figure."""

import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"
SCRIPTS = sorted([*EXAMPLES.glob("*.py"), *EXAMPLES.glob("lessons/[0-9]*.py")])


@pytest.fixture(autouse=True)
def small_and_elsewhere(monkeypatch, tmp_path):
    monkeypatch.setenv("EVOSIM_QUICK", "1")
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_script_saves_a_figure_with_labelled_axes(script, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(script.parent)
    runpy.run_path(str(script), run_name="__main__")
    assert len(list(tmp_path.glob("*.png"))) == 1
    panels = plt.gcf().axes
    assert panels[-1].get_xlabel()
    assert all(ax.get_ylabel() and ax.has_data() for ax in panels)


def test_the_tour_runs_and_its_world_plays_in_a_real_kernel(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    tour = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    playing = [
        "import asyncio\nviewer = evosim.World('critters').watch()\nviewer.play()",
        "while viewer.world.time < 3: await asyncio.sleep(0.01)\nviewer.close()",
    ]
    tour.cells += map(nbformat.v4.new_code_cell, playing)
    NotebookClient(tour, timeout=120).execute()
    shown = [
        kind
        for cell in tour.cells
        for out in cell.get("outputs", [])
        for kind in out.get("data", [])
    ]
    assert shown.count("image/png") == 8
    assert shown.count("application/vnd.jupyter.widget-view+json") >= 1


def test_the_savannas_study_draws_its_figures_and_runs_nothing_twice(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr("sys.argv", ["savanna.py", "runs"])
    images = EXAMPLES.parents[1] / "doc" / "images"
    seen = []
    for _ in range(2):
        runpy.run_path(str(images / "savanna.py"), run_name="__main__")
        saved = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*.evo")}
        seen.append((capsys.readouterr().out, saved))
    assert seen[0] == seen[1]
    assert len(saved) == 12
    assert len(list(tmp_path.glob("savanna-*.png"))) == 6
