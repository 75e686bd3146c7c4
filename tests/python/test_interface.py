"""What is public is meant to be, and is explained."""

import inspect
import pickle
import pkgutil
import traceback

import pytest

import evosim


def public_callables():
    for package in (evosim, evosim.plot, evosim.notebook):
        for name in package.__all__:
            value = getattr(package, name)
            if callable(value):
                yield name, value
            for owner in getattr(value, "__mro__", ()):
                for key, member in vars(owner).items():
                    function = getattr(member, "__func__", getattr(member, "fget", member))
                    is_ours = owner.__module__.startswith("evosim") and not key.startswith("_")
                    if is_ours and inspect.isfunction(function):
                        yield f"{name}.{key}", function


def test_only_the_extras_and_the_worlds_are_public_modules():
    found = pkgutil.walk_packages(evosim.__path__, "evosim.")
    assert [each.name for each in found if "._" not in each.name] == [
        "evosim.notebook",
        "evosim.plot",
        "evosim.worlds",
    ]


def test_every_public_name_has_a_docstring():
    found = dict(public_callables())
    assert {"World.run", "World.time", "Genome.bits", "muller"} <= found.keys()
    assert [name for name, value in found.items() if not value.__doc__] == []


def test_an_error_goes_by_its_public_name():
    with pytest.raises(evosim.InvalidError) as caught:
        evosim.World("critters", width=0)
    assert traceback.format_exception_only(caught.value)[0].startswith("evosim.InvalidError: ")
    assert type(pickle.loads(pickle.dumps(caught.value))) is evosim.InvalidError


def test_a_genome_keeps_its_species_only_with_its_group():
    world = evosim.World("ecosystem", seed=1, abundance=0.01)
    fox = int(world.agents["id"].iloc[-1])
    with pytest.raises(evosim.InvalidError, match="both hare and fox"):
        world.spawn(world.genome(fox))
    world.spawn(world.genome(fox), group=world.group(fox))
    assert world.group(int(world.agents["id"].iloc[-1])) == "fox"
    assert len(world.genomes(group="fox")) == (world.column("species") == 2).sum() > 1
    assert evosim.World("critters", seed=1).group(1) is None
