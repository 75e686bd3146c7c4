"""What a rule can do with its agent or its cell. Each verb stands here with its C.

The annotation of an argument says how `verbs` checks it and turns it into C.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from .._declarations import Method
from .values import AGENT, FLOAT, NARROW, PLACE, SMALL, Type

#: A cell of the space, or its number. One beyond a wall is false.
Place: TypeAlias = Any
#: An int on a grid.
Length: TypeAlias = float
Radius: TypeAlias = float
Share: TypeAlias = float
#: A whole number that is known before the rule runs.
Size: TypeAlias = int
#: A declaration such as `self.sheep`, or its name.
KindName: TypeAlias = Any
LayerName: TypeAlias = Any
LedgerName: TypeAlias = Any
Encounter: TypeAlias = str
Cause: TypeAlias = str

_SPACES = ("grid", "plane", "continuum")
_PARTS = ("weight", "ahead", "left", "heading_ahead", "heading_left")
_CROWD = (("count", "count", SMALL), *((name, name, NARROW) for name in _PARTS))


@dataclass(frozen=True)
class Verb:
    #: Empty where `verbs` has a function of its name. `{self}` is its agent, `{result}` its list.
    c: str
    effects: tuple[str, ...]
    gives: Type | None
    spaces: tuple[str, ...]
    #: It may be asked of other agents too.
    of_anyone: bool


def _verb(
    c: str = "",
    *effects: str,
    gives: Type | None = None,
    spaces: tuple[str, ...] = _SPACES,
    of_anyone: bool = False,
) -> Callable[[Method], Method]:
    def decorate(method: Method) -> Method:
        vars(method)["verb"] = Verb(c, effects, gives, spaces, of_anyone)
        return method

    return decorate


_ANYWHERE = ("", *_SPACES)


class Agent(Protocol):
    """What a rule is handed as `me`. Its columns and genes are its attributes.

    So are `id`, `kind`, `age` and `children`, and its body: `x`, `y` and `heading` on a grid; `x`,
    `y`, `heading_x`, `heading_y`, `speed` and `radius` on a plane. Another agent also has its
    `distance`, how far it is `ahead` and to the `left`, its `bearing`, and the way to it, `dx` and
    `dy`. A search that finds none gives *nobody*, who is false and whose columns are all 0.

    Claims and requests are settled together once the rule is over for everyone, and the next rule
    reads the answers.
    """

    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: str, value: Any) -> None: ...

    @_verb("", "move", spaces=("grid", "plane"))
    def turn(self, angle: float) -> None:
        """Turns left: by radians on a plane, and on a grid by so many of its 4 or 8 headings."""

    @_verb("evo_face(c, {ahead}, {left})", "move", spaces=("plane",))
    def face(self, ahead: float, left: float) -> None:
        """Turns to face the direction that is so far ahead and to the left."""

    @_verb("evo_steer(c, {ahead}, {left}, {most})", "move", spaces=("plane",))
    def steer(self, ahead: float, left: float, most: Radius) -> None:
        """Turns towards such a direction, by at most so many radians."""

    @_verb("evo_forward(c, {distance})", "move")
    def forward(self, distance: Length) -> None:
        """Moves along its heading. A wall stops it, and a wrapped edge does not."""

    @_verb("evo_move(c, {dx}, {dy})", "move")
    def move(self, dx: Length, dy: Length) -> None:
        """Moves so far to the right and down."""

    @_verb("evo_go(c, {cell})", "move")
    def go(self, cell: Place) -> None:
        """Moves to a cell."""

    @_verb(of_anyone=True)
    def cell(self, ahead: Length = 0, left: Length = 0) -> Place:
        """Its own cell, or the one so far ahead and to the left. `self.grass[cell]` reads there."""

    @_verb("evo_cell_at(c, {x}, {y})", gives=PLACE)
    def cell_at(self, x: Length, y: Length) -> Place:
        """The cell that holds a place."""

    @_verb("evo_spot(c, {x}, {y})", gives=AGENT)
    def spot(self, x: Length, y: Length) -> Agent:
        """A place as it sees it: nobody, with the `distance`, `ahead` and `left` of that place."""

    @_verb("", "layers")
    def here(self, layer: LayerName) -> Any:
        """What a layer holds in its cell."""

    @_verb("evo_rays(c, {layer}, {reach}, {fan}, {result})", "layers", gives=NARROW)
    def rays(self, layer: LayerName, count: Size, reach: int, fan: float = 1.5) -> list[float]:
        """The mean of a layer along each of so many rays, which span an angle from the left."""

    @_verb("evo_sight(c, {layer}, {reach})", "layers", gives=SMALL)
    def sight(self, layer: LayerName, reach: int) -> int:
        """How far straight ahead a layer is first above 0, or 0 if it is not within reach."""

    @_verb("", "layers", spaces=("grid", "plane"))
    def patch(self, layer: LayerName, side: Size) -> list[list[Any]]:
        """A layer in a square of cells around it, by `[y][x]`. The square does not turn."""

    @_verb("", "search")
    def near(self, radius: Radius, kind: KindName = None) -> Iterable[Agent]:
        """The others within a radius, for a `for` loop, or `sum`, `min`, `max`, `any` or `all`."""

    @_verb("", "search", spaces=("plane", "continuum"))
    def touching(self, kind: KindName = None) -> Iterable[Agent]:
        """Likewise, the others whose bodies overlap its own."""

    @_verb("", "search", spaces=("grid", "plane"))
    def in_cell(self, kind: KindName = None, cell: Place = None) -> Iterable[Agent]:
        """Likewise, the others in a cell, which by default is its own."""

    @_verb("evo_nearest(c, {kind}, {radius})", "search", gives=AGENT)
    def nearest(self, radius: Radius, kind: KindName = None) -> Agent:
        """The nearest other within a radius, or nobody. Of two as near, it is the older."""

    @_verb("evo_nearest_few(c, {kind}, {radius}, {result}, {count})", "search", gives=AGENT)
    def nearest_few(self, count: Size, radius: Radius, kind: KindName = None) -> list[Agent]:
        """So many of the nearest, in order. Nobody fills the places that are left."""

    @_verb("evo_count(c, {kind}, {radius})", "search", gives=SMALL)
    def count(self, radius: Radius, kind: KindName = None) -> int:
        """How many others are within a radius."""

    @_verb(
        "evo_crowd_around(c, {kind}, {radius})",
        "search",
        gives=Type("record", "evo_crowd", members=_CROWD),
    )
    def crowd(self, radius: Radius, kind: KindName = None) -> Any:
        """Their `count`, their centre (`ahead`, `left`) and `heading_ahead` and `heading_left`."""

    @_verb("evo_sectors(c, {kind}, {reach}, {result})", "search", gives=NARROW)
    def sectors(self, count: Size, reach: Radius, kind: KindName = None) -> list[float]:
        """How close the nearest is in each sector, from ahead and leftward: from 1 down to 0."""

    @_verb("evo_sector(&{self}, {count})", gives=SMALL, of_anyone=True)
    def sector(self, count: Size) -> int:
        """Of another agent: which of so many sectors it lies in."""

    @_verb("", "think", spaces=_ANYWHERE)
    def think(self, **senses: float | list[float]) -> Any:
        """Runs its `Network` on these senses, and gives its actions by name, each from -1 to 1.

        It stands on a line of its own, as in `act = me.think(food=...)`. Until that line the rule
        may look around, but change nothing.
        """

    @_verb("", "think", spaces=_ANYWHERE)
    def choose(self, **senses: float | list[float]) -> str:
        """The same, but it gives the name of the action with the highest output."""

    @_verb("", "think", spaces=_ANYWHERE)
    def sense(self, **senses: float | list[float]) -> Any:
        """For a brain of your own over `Weights`: gives the senses back, as users impair them."""

    @_verb(
        "evo_link_gene(c, &{self}, {index})",
        "weights",
        gives=Type("int", "uint32_t"),
        spaces=_ANYWHERE,
        of_anyone=True,
    )
    def link(self, index: int) -> int:
        """The gene of one link of a sparse network, or 0 past the last."""

    @_verb()
    def claim(self, prize: Agent | Place) -> None:
        """Claims another agent or a cell. A lottery picks one of those who do."""

    @_verb("evo_won(c)", "answer:claim", gives=AGENT)
    def won(self) -> Agent:
        """The agent that it won by its claim in the rule before, or nobody."""

    @_verb("evo_taken(c)", "answer:claim", gives=AGENT)
    def taken(self) -> Agent:
        """The agent that won this one, or nobody."""

    @_verb("evo_won_cell(c)", "answer:claim_cell", gives=PLACE)
    def won_cell(self) -> Place:
        """The cell that it won, which is false if it won none."""

    @_verb("evo_ask(c, {layer}, {cell}, {amount})", "ask:{layer}")
    def ask(self, layer: LayerName, amount: Share, cell: Place = None) -> None:
        """Asks for some of a layer. If there is too little, all get the same fraction."""

    @_verb("evo_granted(c, {layer})", "answer:ask:{layer}", gives=NARROW)
    def granted(self, layer: LayerName) -> float:
        """How much it got of what it asked for in the rule before."""

    @_verb("evo_deposit(c, {layer}, {cell}, {amount})", "deposit")
    def deposit(self, layer: LayerName, amount: Share, cell: Place = None) -> None:
        """Adds to a layer, in its own cell unless another is given. It stops at 0 and at `max`."""

    @_verb("", "deposit")
    def put(self, layer: LayerName, value: float | str, cell: Place = None) -> None:
        """Sets a layer in a cell. Of several values, the greatest stands."""

    @_verb("", "add", spaces=_ANYWHERE)
    def add(self, other: Agent, /, **columns: float) -> None:
        """Adds to the columns of any agent once the rule is over, as for a blow or a gift.

        A total beyond the column's `min` or `max`, or the range of its type, stops at that end.
        """

    @_verb("evo_tally(c, {ledger}, {amount})", "tally", gives=FLOAT, spaces=_ANYWHERE)
    def tally(self, ledger: LedgerName, amount: Share = 1) -> float:
        """Adds to a `Ledger`. Returns the amount as it was entered, in whole units of 2^-24."""

    @_verb("evo_tell(c, {encounter}, &{other}, {amount})", "tell", spaces=_ANYWHERE)
    def tell(self, encounter: Encounter, other: Agent, amount: Share = 0) -> None:
        """Tells observers that it did something, such as "bite", to another."""

    @_verb(
        "(double)(int64_t)(evo_shared_bits(c, &{other}) >> 11) * 0x1p-53",
        gives=FLOAT,
        spaces=_ANYWHERE,
    )
    def lot(self, other: Agent) -> float:
        """A random number from 0 to 1 that it shares with another throughout this rule.

        Unlike `self.random`, it may be used for neighbours: `max(me.near(1), key=me.lot)`.
        """

    @_verb("", "die", spaces=_ANYWHERE)
    def die(self, cause: Cause = "other") -> None:
        """Dies once the rule is over, which goes on to its end. The first cause stands."""

    @_verb("", "breed", spaces=_ANYWHERE)
    def breed(self, count: int = 1, /, *, mate: Agent | None = None, **columns: Any) -> None:
        """Asks for up to 255 children, which start with these values in their columns.

        They have its kind and body, and its genes and brain, or half of the mate's, after mutation.
        They are born after the step's rules, unless either parent has died by then. An agent
        may ask once before they are: a second request raises `RuntimeError`.
        """

    @_verb("evo_mate(c)", "child", gives=AGENT, spaces=_ANYWHERE)
    def mate(self) -> Agent:
        """Of a child at its birth: its second parent, or nobody."""

    @_verb("evo_decline(c)", "child", spaces=_ANYWHERE)
    def decline(self) -> None:
        """Of a child at its birth: it is not born after all."""


class Cell(Protocol):
    """What a rule on cells is handed. Its attributes are its layers, and `x` and `y`."""

    def __getattr__(self, name: str) -> Any: ...
    def __setattr__(self, name: str, value: Any) -> None: ...

    @_verb("evo_cell_at(c, c->me->x + {dx}, c->me->y + {dy})", gives=PLACE)
    def beside(self, dx: Length, dy: Length) -> Place:
        """The cell so far to the right and down, as in `self.grass[cell.beside(1, 0)]`."""
