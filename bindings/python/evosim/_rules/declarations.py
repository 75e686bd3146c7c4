"""Declarations that bring in the engine's space, kinds, heredity and brains."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .._declarations import Column, Declaration, Grid
from .._params import Param

#: A number, a parameter, or a formula of parameters such as "width * height".
Amount: TypeAlias = float | Param[Any] | str


class EngineDeclaration:
    """A model that has one of these is compiled, even if it has no rules."""


class Plane(Grid, EngineDeclaration):
    """A space in which agents have any place, `x` and `y`, a heading, a `speed` and a `radius`.

    Its layers have a cell for each unit square. The sides become the parameters `width` and
    `height`. With `wrap`, an agent that leaves by one edge comes in at the other.
    """


@dataclass(eq=False)
class Continuum(Grid, EngineDeclaration):
    """A walled plane in 64 bits, whose bodies have a `radius` and no heading.

    Its layers have equal cells, of at most `cell_size` a side.
    """

    _: KW_ONLY
    cell_size: float = 1


@dataclass(eq=False)
class Kind(Declaration, EngineDeclaration):
    """A kind of agent, such as sheep. All kinds have the same columns, genes and senses.

    Args:
        founders: How many there are at the start.
        lifetime: The steps after which one dies of "old_age". 0 is endless.
        arrivals: How many more founders come at the end of each step, as food does.
        brain: False leaves it without the model's `Network`, and without the user's genomes.
        colour: 0xRRGGBB.
    """

    founders: Amount = 0
    _: KW_ONLY
    lifetime: Amount = 0
    arrivals: Amount = 0
    brain: bool = True
    colour: int | None = None


class Gene(Column, EngineDeclaration):
    """A heritable number, which the engine mutates. The parameter `mutation` scales its chance.

    Args:
        min, max: Its range. A mutant stops at the ends.
        dtype: As for `Column`.
        initial: What founders have, in place of a uniform draw.
        chance: That it mutates in a child. A formula may use `parent`, as in "parent.rate".
        size: The deviation of a mutation; by default, a twentieth of the range.
        flips: Each bit flips with the `chance`, as that of a bool always does.
    """

    def __init__(
        self,
        min: float,
        max: float,
        dtype: DTypeLike = float,
        *,
        initial: float | None = None,
        chance: Amount = 0.5,
        size: Amount | None = None,
        flips: bool = False,
        help: str = "",
    ) -> None:
        super().__init__(
            dtype, min=min, max=max, heritable=True, statistic=True, spread=True, help=help
        )
        self.founders, self.chance, self.size = initial, chance, size
        self.flips = flips or self._is_flag


class Layer(Column, EngineDeclaration):
    """A number from 0 to `max` in each cell of the space, such as grass.

    Args:
        space: The model's `Grid`, `Plane` or `Continuum`.
        dtype: As for `Column`.
        initial: Its value in every cell at the start.
        grow: What each cell gains at the end of a step.
        decay: The share of its value that each cell then loses.
        diffuse: The share that each cell then gives to its four neighbours.
        labels: In place of numbers, names and their colours, as in `{"soil": 0x30281c}`.
        colour: 0xRRGGBB, of a full cell.
    """

    def __init__(
        self,
        space: Grid,
        dtype: DTypeLike = float,
        *,
        max: float = 1,
        initial: float | str = 0,
        grow: Amount = 0,
        decay: Amount = 0,
        diffuse: Amount = 0,
        labels: Mapping[str, int] | None = None,
        colour: int | None = None,
        help: str = "",
    ) -> None:
        super().__init__(
            np.uint8 if labels else dtype,
            min=0,
            max=math.inf if labels else max,
            initial=initial,
            labels=tuple(labels or ()),
            statistic=not labels,
            table=space,
            help=help,
        )
        self.grow, self.decay, self.diffuse = grow, decay, diffuse
        self.colour, self.colours = colour, dict(labels or {})


class Memory(Column, EngineDeclaration):
    """So many numbers of 32 bits that each agent keeps to itself, as in `me.notes[i]`."""

    def __init__(self, length: int, *, help: str = "") -> None:
        super().__init__(np.float32, length=length, hidden=True, help=help)


@dataclass(eq=False)
class _Evolving(Declaration, EngineDeclaration):
    _: KW_ONLY
    limit: float = 8
    spread: Amount = 0.5
    chance: Amount = 0.05
    size: Amount = 0.3


@dataclass(eq=False)
class Weights(_Evolving):
    """So many heritable numbers, for a brain of your own. A rule reads `me.weights[i]`.

    Args:
        length: From 2 to 257.
        limit: They stay within this of 0.
        spread: The deviation of founders'.
        chance: That each mutates in a child.
        size: The deviation of a mutation.
    """

    length: int


@dataclass(eq=False)
class Network(_Evolving):
    """A neural network in each agent, which is inherited and mutates. See `Agent.think`.

    `limit`, `spread`, `chance` and `size` are those of `Weights`.

    Args:
        senses: The names of its inputs, or a dict of how many each name stands for.
        actions: The names of its outputs. With none there is no network, and see `Agent.sense`.
        form: "dense", "recurrent", "sparse" (whose wiring evolves) or "graph" (which also grows).
        hidden: Its hidden neurons. A dense network may have two layers, as in `(8, 4)`.
        memory: The signals that a recurrent network carries into the next step.
        links: Those of a sparse network.
        neurons: "tanh", "sigmoid", "relu", "step", "gaussian" or "linear".
        linear_outputs: Actions are plain sums, in a dense or sparse network.
    """

    senses: Sequence[str] | Mapping[str, int]
    actions: Sequence[str] = ()
    _: KW_ONLY
    form: str = "dense"
    hidden: Amount | tuple[Amount, Amount] = 0
    memory: Amount = 0
    links: Amount = 0
    neurons: str = "tanh"
    linear_outputs: bool = False


@dataclass(eq=False)
class Ledger(Declaration, EngineDeclaration):
    """A running total for each kind, which is a statistic. See `Agent.tally`."""


@dataclass(eq=False)
class Breeding(Declaration, EngineDeclaration):
    """How children come about, where the defaults will not do.

    Args:
        cap: No birth or arrival takes the population above it. A lottery decides who is born.
        generation: After each so many steps, each kind is replaced by as many children as it had
            founders. Their parents are picked by merit.
        selection: How they are picked, as in "tournament:3".
        sexual: Each child of such a generation has two parents.
        recombination: The chance that a gene comes from the mate.
        reflecting: A mutant bounces off the ends of its gene's range.
    """

    _: KW_ONLY
    cap: Amount | None = None
    generation: Amount | None = None
    selection: str = "roulette"
    sexual: bool = False
    recombination: Amount | None = None
    reflecting: bool = False
