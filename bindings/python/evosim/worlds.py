"""The built-in worlds of rules, as classes to subclass.

`evosim.worlds.Savanna` is a `Model` whose rules are in C. A subclass may declare more parameters,
columns, genes and layers. A rule of its own replaces the parent's of the same name, which it can
call through `super()`. `help(evosim.worlds.Savanna)` lists those rules.
"""

from typing import Any

from ._model import Model
from ._rules import parents


def __dir__() -> list[str]:
    return [name.title() for name in parents.built_in()]


def __getattr__(name: str) -> Any:
    if name not in __dir__():
        raise AttributeError(f"{name} is not a world of rules; there are {', '.join(__dir__())}")
    members = parents.built_in()[name.lower()].members() | {"__module__": __name__}
    return globals().setdefault(name, type(name, (Model,), members))
