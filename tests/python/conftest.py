import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

import evosim
from evosim import _registry

BUILT_IN = tuple(evosim.models())

# A background job inherits a deaf ear for Ctrl-C, which some tests press.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="module")
def _own_registry():
    """What a file's tests register would count as part of the next file's experiments."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_registry, "_added", dict(_registry._added))
        patch.setattr(_registry, "_latest", _registry._latest)
        yield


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


@pytest.fixture(scope="session")
def command():
    """Runs the `evosim` command that came with the package, and returns what it prints."""
    program = Path(sysconfig.get_path("scripts"), "evosim")
    return lambda *words: subprocess.check_output([program, *map(str, words)], text=True)


@pytest.fixture(scope="session")
def build_plugin(tmp_path_factory):
    """Compiles a C file under tests/ against the package's headers, and links it to nothing."""

    def build(source):
        output = tmp_path_factory.mktemp("plugin") / "plugin.so"
        options = ["-shared", "-fPIC", "-ffp-contract=off", "-I", evosim.get_include()]
        subprocess.check_call(["cc", *options, Path(__file__).parents[1] / source, "-o", output])
        return output

    return build
