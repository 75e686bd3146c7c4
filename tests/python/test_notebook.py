"""The notebook's viewer, driven through its widgets."""

import asyncio
import io

import numpy as np
import PIL.Image
import pytest

import evosim
from evosim.notebook._charts import Charts


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


def test_it_plays_and_pauses_without_changing_the_history(world):
    twin, viewer = world.copy(), world.watch(every=7, width=100)
    button = viewer.children[0].children[0]

    async def session():
        button.value = True
        await until(lambda: world.time > 210)
        assert button.description == "Pause"
        button.value = False
        paused = world.time
        await asyncio.sleep(0.15)
        assert (world.time, button.description) == (paused, "Play")

    asyncio.run(session())
    twin.step(world.time - 200)
    assert world.hash == twin.hash
    assert np.array_equal(PIL.Image.open(io.BytesIO(viewer._picture.value)), twin.render(100))
    assert viewer.history["step"].iloc[[0, -1]].tolist() == [200, world.time]


def test_showing_a_world_changes_none_of_its_parameters(any_world):
    before = any_world.hash
    viewer = any_world.watch(charts=[], width=32)
    viewer.refresh()
    assert any_world.hash == before
    assert set(viewer.controls) == {n for n, param in any_world.model.params.items() if param.live}


def test_controls_and_the_world_follow_each_other(world):
    viewer = world.watch(charts=[], width=32)
    viewer.controls["max_age"].value = 77
    assert world.params["max_age"] == 77
    world.set(food_per_step=500)
    viewer.children[0].children[1].click()
    assert (world.time, viewer.controls["food_per_step"].value) == (201, 500)


def test_a_refused_value_is_shown_as_text_and_taken_back(world):
    viewer = world.watch(charts=[], width=32)
    viewer.controls["selection"].value = "<script>"
    assert "&lt;script&gt;" in viewer._problem.value
    assert viewer.controls["selection"].value == "natural"


def test_an_error_in_a_step_pauses_it_and_is_the_one_shown():
    world = evosim.World("critters", seed=1, selection=lambda candidates: 1 / 0)
    viewer = world.watch(charts=[], every=100, width=32)

    async def session():
        viewer.play()
        await until(lambda: not viewer.playing)

    asyncio.run(session())
    assert "ZeroDivisionError" in viewer._problem.value


def test_unknown_names_are_refused(world):
    with pytest.raises(evosim.InvalidError, match="'width' is not a live parameter"):
        world.watch(params=["width"])
    with pytest.raises(evosim.InvalidError, match="'joy' is not a statistic"):
        world.watch(charts=["joy"])


def test_a_long_history_is_thinned_evenly():
    charts = Charts()
    for step in range(20_000):
        charts.add({"step": step})
    steps = charts.history["step"]
    assert 500 <= len(steps) <= 1002
    assert (steps.iloc[0], steps.iloc[-1]) == (0, 19_999)
    assert steps.diff().max() < 3 * 20_000 / len(steps)
