import pytest

import evosim

BUILT_IN = tuple(evosim.models())


@pytest.fixture
def world():
    """A small world in which agents have been born and have died."""
    made = evosim.World("critters", seed=1, threads=1)
    made.step(200)
    return made


@pytest.fixture(params=BUILT_IN)
def any_world(request):
    """Each built-in world, a few steps old."""
    made = evosim.World(request.param, seed=1, threads=1)
    made.step(20)
    return made
