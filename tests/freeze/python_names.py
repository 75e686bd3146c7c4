"""The Python package's names and arguments, starting from each `__all__`."""

import dis
import inspect
from inspect import Parameter
from itertools import pairwise

import evosim
import evosim.notebook
import evosim.plot

MODULES = evosim, evosim.notebook, evosim.plot
PROTOCOLS = {"__call__", "__enter__", "__eq__", "__getitem__", "__iter__", "__len__"}
PLAIN = type(None), bool, int, float, str, tuple

# Only the package makes these, so how it does is no promise.
HANDED_OUT = {"Archipelago", "Candidates", "Canvas", "Command", "Description", "Observer"}
HANDED_OUT |= {"RaceBatch", "Recorder", "RunFailure", "SweepError", "Viewer"}


def _is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "evosim"


def _arguments(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    needed = []
    for place, parameter in enumerate(parameters):
        by_place = parameter.kind <= Parameter.POSITIONAL_OR_KEYWORD
        by_name = parameter.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        word = parameter.name if by_name else f"argument {place + 1}"
        if parameter.name.startswith("_"):
            continue
        if not by_place and not by_name:
            yield f"{name} takes any {parameter.kind.description} arguments"
            continue
        if by_place:
            yield f"{name} takes {word}" + (f" as argument {place + 1}" if by_name else "")
        if by_name:
            yield f"{name} takes {word} by name"
        if parameter.default is Parameter.empty:
            needed.append(word)
        elif isinstance(parameter.default, PLAIN):
            yield f"{name} takes {word}, by default {parameter.default!r}"
    yield f"{name} needs only ({', '.join(needed)})"


def _assigned(kind):
    """The attributes that its methods set."""
    for method in filter(inspect.isfunction, vars(kind).values()):
        for before, step in pairwise(dis.get_instructions(method)):
            if step.opname == "STORE_ATTR" and before.argval == "self":
                yield step.argval


def _members(kind):
    """Each public attribute's name, and what declares it."""
    for base in reversed([base for base in kind.__mro__ if _is_ours(base)]):
        declared = dict.fromkeys(_assigned(base)) | vars(base) | inspect.get_annotations(base)
        for name, member in declared.items():
            if not name.startswith("_") or name in PROTOCOLS:
                yield name, member


def _class(name, kind):
    for base in kind.__mro__[1:]:
        if issubclass(base, Exception):
            yield f"{name} derives from {base.__name__}"
    if _is_ours(kind.__init__) and kind.__name__ not in HANDED_OUT:
        yield from _arguments(name, kind)
    if hasattr(kind, "_fields"):
        yield f"{name} unpacks as {', '.join(kind._fields)}"
    for key, member in dict(_members(kind)).items():
        yield f"{name}.{key}"
        if isinstance(member, classmethod | staticmethod) or inspect.isfunction(member):
            yield from _arguments(f"{name}.{key}", getattr(kind, key))


def facts():
    exported = {f"{m.__name__}.{name}": getattr(m, name) for m in MODULES for name in m.__all__}
    for name, thing in exported.items():
        yield name
        if inspect.isclass(thing):
            yield from _class(name, thing)
        elif callable(thing):
            yield from _arguments(name, thing)
