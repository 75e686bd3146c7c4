"""Calls of what `agent` lists, as C."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import numbers, places
from .agent import Agent, Cell, Verb
from .names import Slot, c_name
from .values import FLOAT, INT, NONE, PLACE, THING, Value, known, list_of
from .writer import Writer

_FAR = 2**24  # no sum of two lengths can then overflow
_MOST = 2**31  # that the engine adds up exactly


@dataclass(frozen=True)
class Handle:
    """What `self.grass` stands for: a "layer", a "ledger", or "random"."""

    role: str
    name: str


@dataclass(frozen=True)
class Search:
    """Neighbours to loop over. `macro` takes the name of the loop's agent."""

    macro: str
    kind: str
    name: str = "a search for neighbours"


def find(holder: Value, name: str) -> Callable[..., Any] | None:
    method = vars(Cell if holder.type.kind == "cell" else Agent).get(name)
    return method if hasattr(method, "verb") else None


def listed(holder: Value) -> list[str]:
    return [name for name in {**vars(Cell), **vars(Agent)} if find(holder, name)]


def bind(w: Writer, function: Any, values: list[Value], named: dict[str, Value]) -> dict[str, Any]:
    """The arguments of a call by name, with the defaults."""
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        given = signature.bind(*values, **named)
    except TypeError as error:
        w.refuse(f"{function.__name__}() cannot be called so: {error}")
    given.apply_defaults()
    rest = [name for name, each in signature.parameters.items() if str(each).startswith("*")]
    return {
        name: each if isinstance(each, Value) or name in rest else known(each)
        for name, each in given.arguments.items()
    }


def call(
    w: Writer, holder: Value, name: str, values: list[Value], named: dict[str, Value]
) -> Value:
    method = find(holder, name)
    assert method
    verb: Verb = vars(method)["verb"]
    if w.names.space not in verb.spaces:
        w.refuse(f"{name}() needs a {' or a '.join(map(str.title, verb.spaces))} in the model")
    if holder.owner != "me" and not verb.of_anyone:
        w.refuse(f"only the rule's first argument can {name}()")
    arguments = bind(w, method, [holder, *values], named)
    if not verb.c:
        for effect in verb.effects:
            w.effect(effect)
        return _SPECIAL[name](w, *arguments.values()) or NONE
    texts = {
        key: _CHECKS[method.__annotations__[key]](w, value, key)
        for key, value in arguments.items()
        if key != "self"
    }
    for effect in verb.effects:
        w.effect(effect.format(**texts))
    if verb.gives is None:
        w.line(verb.c.format(**texts) + ";")
        return NONE
    if "{result}" not in verb.c:
        return w.temp(verb.gives, verb.c.format(self=holder.c, **texts))
    result = w.array(list_of(verb.gives, int(texts["count"])), "{0}")
    w.line(verb.c.format(result=result.c, **texts) + ";")
    return result


def _real(w: Writer, value: Value, name: str) -> str:
    return numbers.finite(w, numbers.number(w, value), name, "float")


def _length(w: Writer, value: Value, name: str) -> str:
    value = numbers.whole(w, value) if w.names.space == "grid" else numbers.number(w, value)
    return f"(evoi_length){numbers.within(w, value, -_FAR, _FAR, name)}"


def _radius(w: Writer, value: Value, name: str) -> str:
    return f"(float){numbers.within(w, numbers.number(w, value), 0, _FAR, name)}"


def _share(w: Writer, value: Value, name: str) -> str:
    return f"(double){numbers.within(w, numbers.number(w, value), -_MOST, _MOST, name)}"


def _count(w: Writer, value: Value, name: str) -> str:
    return f"(int){numbers.within(w, numbers.whole(w, value), 0, 2**16, name)}"


def _size(w: Writer, value: Value, name: str) -> str:
    if not numbers.whole(w, value).is_known:
        w.refuse(f"{name} sizes a list, so it must be a constant, and not a parameter")
    numbers.within(w, value, 1, 256, name)
    return str(int(value.known))


def _agent(w: Writer, value: Value, name: str) -> str:
    if value.type.kind != "agent":
        w.refuse(f"{name} must be an agent, not {value}")
    return value.c


def place(w: Writer, value: Value, name: str = "cell") -> str:
    if value.known is None:
        return "evo_here(c)"
    if value.type == PLACE:
        return value.c
    if not value.type.is_whole:
        w.refuse(f"expected a cell, such as me.cell() or me.cell_at(x, y), not {value}")
    holds = f"{value.c} >= 0 && {value.c} < EVOI_ACROSS * EVOI_DOWN"
    w.check(holds, IndexError, "there is no cell {}", value.c)
    return f"(evo_cell){value.c}"


def _kind(w: Writer, value: Value, name: str = "kind") -> str:
    if value.known is None:
        return "EVO_ANY"
    if value.type.kind != "label":
        w.refuse(f"expected a kind, such as self.{next(iter(w.names.kinds))}, not {value}")
    return places.storable(w, name, w.names.kind, value)


def _declared(w: Writer, value: Value, role: str, among: dict[str, Any]) -> Any:
    name = value.known.name if isinstance(value.known, Handle) else value.known
    if not isinstance(name, str) or name not in among:
        w.refuse_name(f"expected a {role.title()}, not {value}", str(name), among)
    return among[name]


def layer(w: Writer, value: Value) -> Slot:
    slot: Slot = _declared(w, value, "layer", w.names.layers)
    return slot


def _word(w: Writer, value: Value, list_name: str) -> str:
    """A cause or an encounter."""
    among: dict[str, str] = getattr(w.names, list_name)
    if not isinstance(value.known, str):
        w.refuse(f"expected one of the model's {list_name} as a plain string, not {value}")
    if value.known not in among and list_name not in w.names.open:
        w.refuse_name(f"{value.known!r} is not among the model's {list_name}", value.known, among)
    try:
        return among.setdefault(value.known, c_name(value.known))
    except ValueError as error:
        w.refuse(str(error))


_CHECKS: dict[str, Callable[[Writer, Value, str], str]] = {
    "float": _real,
    "int": _count,
    "Length": _length,
    "Radius": _radius,
    "Share": _share,
    "Size": _size,
    "Agent": _agent,
    "Place": place,
    "KindName": _kind,
    "LayerName": lambda w, value, _: layer(w, value).c,
    "LedgerName": lambda w, value, _: _declared(w, value, "ledger", w.names.ledgers),
    "Encounter": lambda w, value, _: _word(w, value, "encounters"),
}


def read_layer(w: Writer, which: Value, cell: Value) -> Value:
    w.effect("layers")
    slot = layer(w, which)
    return w.temp(slot.type, f"evo_layer(c, {slot.c}, {place(w, cell)})")


def _turn(w: Writer, me: Value, angle: Value) -> None:
    if w.names.space == "grid":
        w.line(f"evo_turn(c, (int)({numbers.whole(w, angle).c} & 7));")
    else:
        w.line(f"evo_turn(c, {_real(w, angle, 'angle')});")


def _cell(w: Writer, anyone: Value, ahead: Value, left: Value) -> Value:
    if ahead.known == left.known == 0:
        own = f"evo_cell_at(c, {anyone.c}.x, {anyone.c}.y)"
        return w.temp(PLACE, own if anyone.owner[:1].isalpha() else f"{anyone.c}.id ? {own} : -1")
    if anyone.owner != "me":
        w.refuse("only the rule's first argument can name a cell ahead of it")
    way = _length(w, ahead, "ahead"), _length(w, left, "left")
    return w.temp(PLACE, f"evo_cell_toward(c, {', '.join(way)})")


def _patch(w: Writer, me: Value, which: Value, side: Value) -> Value:
    slot, count = layer(w, which), int(_size(w, side, "side"))
    result = w.array(list_of(list_of(slot.type, count), count))
    w.line(f"evo_patch(c, {slot.c}, {result.c});")
    return result


def _search(macro: str, kind: str) -> Value:
    return Value(THING, known=Search(macro, kind))


def _claim(w: Writer, me: Value, prize: Value) -> None:
    w.effect("claim" if prize.type.kind == "agent" else "claim_cell")
    if prize.type.kind == "agent":
        w.line(f"evo_claim_agent(c, &{prize.c});")
    else:
        w.line(f"evo_claim_cell(c, {place(w, prize)});")


def _put(w: Writer, me: Value, which: Value, value: Value, cell: Value) -> None:
    slot = layer(w, which)
    stored = places.storable(w, "the layer", slot.type, value)
    w.line(f"evo_put(c, {slot.c}, {place(w, cell)}, (double){stored});")


def _column(w: Writer, holder: Value, name: str) -> Slot:
    slot = places.field(w, holder, name)
    if slot is None:
        w.refuse_name(f"agents have no column {name}", name, w.names.fields)
    return slot


def _add(w: Writer, me: Value, other: Value, columns: dict[str, Value]) -> None:
    _agent(w, other, "other")
    if not columns:
        w.refuse("say what to add, as in me.add(other, energy=-1)")
    for name, amount in columns.items():
        slot = _column(w, other, name)
        if slot.type.kind in ("label", "bool"):
            w.refuse(f"{name} is not a number, so nothing can be added to it")
        if slot.c.startswith("heading"):
            w.refuse(
                "a heading cannot be added to; add to a column, and turn by it in the next rule"
            )
        if name in w.names.genes:
            w.effect("gene")
        amount = numbers.whole(w, amount) if slot.type.is_whole else amount
        if most := {"uint8_t": 2**8 - 1, "uint16_t": 2**16 - 1}.get(slot.type.c):
            numbers.within(w, amount, -most, most, f"what is added to {name}")
        w.line(f"evo_add(c, &{other.c}, {slot.c}, {_share(w, amount, name)});")


def _die(w: Writer, me: Value, cause: Value) -> None:
    for index, label in enumerate(cause.type.labels or [None]):
        name = _word(w, cause if label is None else known(label), "causes")
        w.update("the cause of death", name)
        w.line(f"if ({cause.c} == {index}) evo_die(c, {name});")


def _breed(w: Writer, me: Value, count: Value, mate: Value, columns: dict[str, Value]) -> None:
    """The columns wait in hidden ones of the parent's, with the number of the call."""
    children = numbers.within(w, numbers.whole(w, count), 0, 255, "the number of children")
    if tuple(columns) not in w.gifts:
        w.gifts.append(tuple(columns))
    with w.block(f"if ({children} > 0)"):
        message = "this agent has asked for children already; ask once, with me.breed(count)"
        w.check("!EVOPY_HAS_BRED", RuntimeError, message)
        w.line("EVOPY_HAS_BRED = true;")
        for name, value in columns.items():
            slot = _column(w, me, name)
            w.line(f"{me.c}.gift_{slot.c} = {places.storable(w, name, slot.type, value)};")
        w.line(f"EVOPY_GIVE({me.c}, {w.gifts.index(tuple(columns))});")
        if mate.known is None:
            w.line(f"evo_breed(c, (int){children});")
        else:
            w.line(f"evo_breed_with(c, &{_agent(w, mate, 'mate')}, (int){children});")


def _misplaced(w: Writer, me: Value, senses: dict[str, Value]) -> None:
    w.refuse(
        "an agent thinks once, on a line such as `act = me.think(...)` that stands in a rule"
        " itself, and not within `if`, a loop or another function"
    )


_SPECIAL: dict[str, Callable[..., Value | None]] = {
    "turn": _turn,
    "cell": _cell,
    "here": lambda w, me, which: read_layer(w, which, NONE),
    "patch": _patch,
    "near": lambda w, me, radius, kind: _search(
        f"EVO_NEAR (c, {{}}, {_radius(w, radius, 'radius')})", _kind(w, kind)
    ),
    "touching": lambda w, me, kind: _search("EVO_TOUCHING (c, {})", _kind(w, kind)),
    "in_cell": lambda w, me, kind, cell: _search(
        f"EVO_IN_CELL (c, {{}}, {place(w, cell)})", _kind(w, kind)
    ),
    "think": _misplaced,
    "choose": _misplaced,
    "sense": _misplaced,
    "claim": _claim,
    "put": _put,
    "add": _add,
    "die": _die,
    "breed": _breed,
}


def draw(w: Writer, name: str, values: list[Value], named: dict[str, Value]) -> Value:
    """A method of `self.random`, which has the names and arguments of NumPy's generator."""
    method = getattr(_Generator, name, None) if name[0] != "_" else None
    if method is None:
        offered = [each for each in vars(_Generator) if each[0] != "_"]
        w.refuse_name(f"in a rule, self.random has no {name}", name, offered)
    w.effect("draw")
    result: Value = method(**bind(w, method, [Value(THING, known=w), *values], named) | {"w": w})
    return result


class _Generator:
    @staticmethod
    def random(w: Writer) -> Value:
        return w.temp(FLOAT, "evopy_random(c)")

    @staticmethod
    def uniform(w: Writer, low: Any = 0.0, high: Any = 1.0) -> Value:
        a, b = (f"(double){numbers.number(w, each).c}" for each in (low, high))
        return w.temp(FLOAT, f"{a} + ({b} - {a}) * evopy_random(c)")

    @staticmethod
    def normal(w: Writer, loc: Any = 0.0, scale: Any = 1.0) -> Value:
        a, b = (f"(double){numbers.number(w, each).c}" for each in (loc, scale))
        return w.temp(FLOAT, f"{a} + {b} * (double)evo_normal(c)")

    @staticmethod
    def integers(w: Writer, low: Any, high: Any = None) -> Value:
        ends = (known(0), low) if high.known is None else (low, high)
        a, b = (numbers.within(w, numbers.whole(w, each), -_MOST, _MOST, "an end") for each in ends)
        w.check(f"{a} < {b}", ValueError, "there is no whole number from low up to {}", b)
        return w.temp(INT, f"evo_between(c, (int){a}, (int)({b} - 1))")

    @staticmethod
    def choice(w: Writer, a: Any) -> Value:
        if isinstance(a.known, Search):
            w.refuse("to pick a neighbour at random, write max(me.near(radius), key=me.lot)")
        if not (among := places.as_list(w, a)).type.item:
            w.refuse(f"expected a list to choose from, not {a}")
        if among.owner:
            w.read(among.owner)
        return places.item(w, among, _Generator.integers(w, places.length(among), NONE).c)
