"""Selectors choose parents: by a built-in rule, or by a Python function."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import cloudpickle
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _registry
from ._arrays import Whole
from ._bridge import (
    Array,
    CData,
    Seed,
    call,
    copy_array,
    create,
    decode,
    encode,
    indices,
    pointer,
    stream,
    subject,
    whole,
)
from ._errors import CallbackError, InvalidError
from ._handle import Handle, Loan
from ._native import ffi, lib
from ._tables import labels_by_name


class Candidates:
    """One group from which a selector picks. `candidates["energy"]` reads one of their columns.

    A column with labels compares by name, as in `candidates["sex"] == "male"`.
    """

    #: One for each candidate. Higher is better.
    scores: NDArray[np.float64]
    #: Ascending, or None if they have none.
    ids: NDArray[np.int64] | None
    #: How many to pick.
    wanted: int
    #: Fewer than `wanted` will do.
    at_most: bool
    #: A candidate may be picked more than once.
    repeats: bool
    #: What they have in common, such as a species.
    group: str | None

    def __init__(self, selection: CData) -> None:
        count = selection.count
        self.scores = copy_array(selection.scores, count, np.float64)
        self.ids = copy_array(selection.ids, count, np.int64) if selection.ids else None
        self.wanted = selection.wanted
        self.at_most = selection.at_most
        self.repeats = selection.repeats
        self.group = decode(selection.group) or None
        self._key = lib.evo_random_bits(selection.random) if selection.random else 0
        self._loan = Loan(selection)

    @cached_property
    def random(self) -> np.random.Generator:
        """The only source of chance that keeps a run reproducible."""
        return np.random.default_rng(self._key)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, column: str) -> Array:
        selection = self._loan.pointer
        if not selection.read:
            raise InvalidError(f"these candidates have no columns, so no {column!r}")
        values = np.empty(selection.count)
        call(selection.read, selection, encode(column), pointer("double", values))
        world = subject.get()[1]
        labels = labels_by_name(world, column) if world else ()
        return Whole.of(values.astype(np.int64), column, labels) if labels else values

    def __repr__(self) -> str:
        return f"<Candidates: pick {'up to ' * self.at_most}{self.wanted} of {len(self)}>"


SelectFunction: TypeAlias = Callable[[Candidates], ArrayLike]


def _wrap(function: SelectFunction) -> CData:
    def select(selection: CData, picks: CData, picked: CData) -> None:
        candidates = Candidates(selection)
        try:
            chosen = indices("a selector's picks", function(candidates))
        finally:
            candidates._loan.give_back()
        if len(chosen) > selection.wanted:
            raise CallbackError(f"a selector picked {len(chosen)}; {selection.wanted} were wanted")
        picks[0 : len(chosen)] = pointer("size_t", chosen.astype(np.uintp))
        picked[0] = len(chosen)

    return ffi.new_handle(select)


class Selector:
    """A rule for choosing parents.

    `rule` is one of "uniform", "roulette", "rank", "tournament", "truncation" and "assortative",
    perhaps with a strength, as in "tournament:5". Or it is a function that takes `Candidates` and
    returns the indices of those that it picks.
    """

    def __init__(self, rule: "SelectorLike") -> None:
        self._rule: str | SelectFunction = rule.rule if isinstance(rule, Selector) else rule
        if isinstance(self.rule, str):
            made = create("evo_selector", lib.evo_selector_create, encode(self.rule))
        elif callable(self.rule):
            self._user = _wrap(self.rule)
            made = create("evo_selector", lib.evo_selector_create_custom, lib.on_select, self._user)
        else:
            raise TypeError(f"expected the name of a rule or a function, not {rule!r}")
        self._handle = Handle(made, lib.evo_selector_destroy)

    @property
    def rule(self) -> str | SelectFunction:
        """The name or the function that it was made from."""
        return self._rule

    def pick(
        self,
        scores: ArrayLike,
        wanted: int,
        *,
        repeats: bool = True,
        at_most: bool = False,
        seed: Seed = None,
    ) -> NDArray[np.intp]:
        """Indices into `scores`."""
        values = pointer("double", np.ascontiguousarray(scores, float).ravel())
        wanted = whole("wanted", wanted)
        picks = np.empty(wanted, np.intp)
        random, picked = stream(seed), ffi.new("size_t *")
        selection = ffi.new(
            "evo_selection *",
            [ffi.sizeof("evo_selection"), len(values), values, wanted, at_most, repeats, random],
        )
        call(
            lib.evo_selector_pick, self._handle.pointer, selection, pointer("size_t", picks), picked
        )
        return picks[: picked[0]]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (cloudpickle.dumps(self.rule),)

    def __repr__(self) -> str:
        return f"Selector({self.rule!r})"


SelectorLike: TypeAlias = str | SelectFunction | Selector


def _restore(rule: bytes) -> Selector:
    return Selector(cloudpickle.loads(rule))


def _install(target: CData, name: str, definition: tuple[Selector, int]) -> None:
    selector, version = definition
    call(lib.evo_registry_add_selector, target, encode(name), version, selector._handle.pointer)


def register_selector(name: str, rule: SelectorLike, *, version: int = 1) -> None:
    """Lets the `selection` of worlds made from now on name a selector, and snapshots record it."""
    definition = Selector(rule), whole("version", version, high=2**32 - 1)
    _registry.add(_registry.Extension("selector", name, definition, _install))
