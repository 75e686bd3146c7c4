"""Reading and writing variables, columns, layers and the items of lists."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from . import numbers
from .names import Slot
from .values import FLOAT, INT, THING, Type, Value, c_number, common, known, list_of, read_as
from .writer import MOST_ITEMS, Restart, Writer

_CHANGES = "{} cannot be changed by a rule; keep what changes in a column or a local variable"


def snapshot(w: Writer, stored: Value) -> Value:
    """What is in a place now. A list or an agent is not copied, as in Python."""
    is_shared = stored.type.kind in ("list", "agent", "cell", "record")
    return stored if is_shared else w.temp(stored.type, stored.c)


def copy(w: Writer, type: Type, c: str, value: Value) -> None:
    """Writes a value to a place whose type holds it."""
    if type.item and value.type.item:
        index = w.name("i")
        with w.block(f"for (int {index} = 0; {index} < {type.length}; {index}++)"):
            copy(w, type.item, f"{c}[{index}]", Value(value.type.item, f"{value.c}[{index}]"))
    else:
        if type.kind == "float32":
            numbers.check_float32(w, value)
        w.line(f"{c} = {numbers.exactly(w, value, type)};")


def widen(w: Writer, key: str, type: Type) -> Value:
    """The variable, of a type that also holds this one."""
    old = w.lessons.types.get(key)
    new = common(old or type, type)
    if new is None:
        name = key.split(":")[1] if key.count(":") == 1 else "this"
        if old is None:
            w.refuse(f"{name} cannot hold that while the rule runs; use it where it is needed")
        w.refuse(f"{name} is {old} in one place and {type} in another; a rule's keeps one type")
    if new.size > MOST_ITEMS:
        w.refuse(f"a rule's lists may have {MOST_ITEMS} items")
    w.lessons.types[key] = new
    if old is not None and old != new:
        raise Restart
    return w.variable(key)


def keep(w: Writer, key: str, value: Value) -> None:
    """Gives a variable a value."""
    value = as_list(w, value)
    if value.type is THING or value.count:
        w.refuse(f"a rule cannot keep {value} in a variable that changes, or choose it as it runs")
    if value.type.kind == "agent" and value.owner[:1].isalpha():
        w.refuse("a variable would hold a copy of this agent, not the agent; use it by its name")
    variable = widen(w, key, value.type)
    copy(w, variable.type, variable.c, value)


def fetch(w: Writer, key: str) -> Value:
    return snapshot(w, w.variable(key))


def new_list(w: Writer, items: Sequence[Value]) -> Value:
    type = _list_type(w, items := [as_list(w, item) for item in items])
    made = w.array(type)
    assert type.item
    for index, item in enumerate(items):
        copy(w, type.item, f"{made.c}[{index}]", as_item(w, item))
    return made


def as_item(w: Writer, value: Value) -> Value:
    """What is about to be put into a list."""
    if value.is_shared_list:
        w.refuse("a list inside another would be a copy in a rule; write list(...) to say so")
    return as_list(w, value)


def chosen(result: Value, among: Sequence[Value]) -> Value:
    """The variable into which one of some values was copied. Nothing may write to it."""
    if not result.type.item:
        return result
    is_copy = any(each.is_shared_list and (each.owner or each.is_copy) for each in among)
    return replace(result, owner="", fresh=not is_copy, is_copy=is_copy)


def lent(w: Writer, value: Value) -> Value:
    """What a loop or a function goes on reading while other lists may change."""
    if value.is_copy:
        w.refuse("the list that is chosen would be a copy in a rule; write list(...) to say so")
    return value


def check_replacing(w: Writer, key: str, value: Value) -> None:
    if key in w.held and as_list(w, value).type.item:
        w.refuse(
            "a rule cannot replace a list that a loop or a call is using; assign to its items, or"
            " loop over range(len(...))"
        )


def _list_type(w: Writer, items: Sequence[Value]) -> Type:
    if not items:
        w.refuse("a rule's lists keep their length; start with [0.0] * 4, or use sum() or max()")
    item = reduce(lambda a, b: a and common(a, b.type), items, common(items[0].type, items[0].type))
    if item is None:
        w.refuse(f"the items of a rule's list must be alike: {', '.join(map(str, items[:6]))}")
    return list_of(item, len(items))


def as_list(w: Writer, value: Value) -> Value:
    """A list, tuple or array of Python's becomes a table in C. Anything else stays as it is."""
    if value.type is not THING or not isinstance(value.known, list | tuple | range | np.ndarray):
        return value

    def describe(part: Value) -> Type:
        if part.type is not THING or not isinstance(part.known, list | tuple | range | np.ndarray):
            return part.type
        return _list_type(w, [Value(describe(known(each))) for each in part.known])

    def spell(part: Value, type: Type) -> str:
        if type.item:
            return "{" + ", ".join(spell(known(each), type.item) for each in part.known) + "}"
        if type.kind == "float" and float(part.known) != part.known == part.known:
            w.refuse(f"the int {part.known} is too large to be a float exactly")
        if type.kind == "float32":
            numbers.check_float32(w, part)
        return str(type.labels.index(part.known)) if type.labels else part.c

    if np.size(np.array(value.known[: 2**16 + 1], object)) > 2**16:
        w.refuse(f"a rule's constant lists may have {2**16} items; use a Layer for a map")
    type = describe(value)
    name = w.tables.setdefault(f"{type.declare('@')} = {spell(value, type)}", w.name(w.stem))
    return Value(type, name, known=value.known)


def length(value: Value) -> Value:
    return Value(INT, value.count) if value.count else known(value.type.length)


def position(w: Writer, sequence: Value, index: Value) -> str:
    """The C for an index from 0, which has been checked. A negative one counts from the end."""
    index, size = numbers.whole(w, index), length(sequence)
    if index.is_known and size.is_known and -size.known <= index.known < size.known:
        return str(index.known % size.known)
    within = f"a list of {size.known}" if size.is_known else "this parameter"
    holds = f"{index.c} >= -{size.c} && {index.c} < {size.c}"
    w.check(holds, IndexError, f"the index {{}} is out of range for {within}", index.c)
    return w.temp(INT, f"{index.c} < 0 ? {index.c} + {size.c} : {index.c}").c


def item(w: Writer, sequence: Value, index: str) -> Value:
    assert sequence.type.item
    stored = Value(sequence.type.item, f"{sequence.c}[{index}]", owner=sequence.owner)
    return snapshot(w, replace(stored, is_copy=sequence.is_copy))


def items(w: Writer, value: Value) -> list[Value]:
    """All that is in a list or a record."""
    if value.type.members:
        return [snapshot(w, Value(each, f"{value.c}.{c}")) for _, c, each in value.type.members]
    if isinstance(value.known, list | tuple | range | np.ndarray):
        if len(value.known) > MOST_ITEMS:
            w.refuse(f"a rule's lists may have {MOST_ITEMS} items")
        return [known(each) for each in value.known]
    if not value.type.item or value.count:
        w.refuse(f"expected a list whose length is fixed, not {value}")
    return [item(w, value, str(index)) for index in range(value.type.length)]


def field(w: Writer, holder: Value, name: str) -> Slot | None:
    """A column of an agent, or a layer of a cell."""
    if holder.type.kind == "cell":
        return w.names.layers.get(name)
    return Slot("kind", w.names.kind) if name == "kind" else w.names.fields.get(name)


def storable(w: Writer, name: str, type: Type, value: Value) -> str:
    """The C of a value for a column or a layer, which has been checked to fit its type."""
    if type.kind == "label" and value.type.kind == "label":
        for label in set(value.type.labels) - set(type.labels):
            w.refuse_name(f"{name} cannot be {label!r}", label, type.labels)
        return f"({type.c}){numbers.convert(w, value, type)}"
    numbers.number(w, value)
    if type.kind == "bool" and value.type.kind != "bool" and value.known not in (0, 1):
        w.refuse(f"{name} holds True or False, not {value}; use bool() or a comparison")
    if type.kind == "label":
        numbers.within(w, numbers.whole(w, value), 0, len(type.labels) - 1, name)
    elif type.kind == "int":
        value = numbers.whole(w, value)
        ends = np.iinfo("int32" if type.c == "int" else type.c.removesuffix("_t"))
        if type.c != "int64_t":
            numbers.within(w, value, ends.min, min(ends.max, 2**63 - 1), name)
    elif type.kind != "bool":
        return numbers.finite(w, value, name, type.c)
    return f"({type.c}){value.c}"


@dataclass(frozen=True)
class Target:
    """What an assignment writes to."""

    #: As `Writer.update` takes it.
    key: str
    name: str
    #: None for a variable, which takes the type of what it is given.
    stored: Value | None = None
    #: Of an item: its list, and its index in C.
    among: Value | None = None
    index: str = ""

    @property
    def is_local(self) -> bool:
        return self.key[0].isdigit()

    def at(self, index: str) -> "Target":
        assert self.among
        assert self.among.type.item
        stored = Value(self.among.type.item, f"{self.among.c}[{index}]")
        return replace(self, stored=stored, index=index)

    def load(self, w: Writer) -> Value:
        return snapshot(w, self.stored or w.variable(self.key))

    def hold(self, w: Writer, type: Type) -> None:
        """Makes a variable, or the list that this is an item of, wide enough for a type."""
        if not self.is_local:
            return
        lengths, inner = [], w.lessons.types[self.key]
        while self.stored and inner.item and inner != self.stored.type:
            lengths.append(inner.length)
            inner = inner.item
        widen(w, self.key, reduce(list_of, reversed(lengths), type))

    def store(self, w: Writer, value: Value) -> None:
        if self.stored is None:
            keep(w, self.key, value)
        elif self.is_local:
            check_replacing(w, self.key, value := as_item(w, value))
            self.hold(w, value.type)
            copy(w, self.stored.type, self.stored.c, value)
        else:
            w.line(f"{self.stored.c} = {self._confined(w, value)};")

    def _confined(self, w: Writer, value: Value) -> str:
        assert self.stored
        if self.name == "heading" and w.names.space == "grid":
            return f"(uint8_t)({numbers.whole(w, value).c} & EVOI_LAST_HEADING)"
        c = storable(w, self.name, self.stored.type, value)
        side = {"x": "width", "y": "height"}.get(self.name) if w.names.space else None
        return f"evoi_confine({c}, c->params.{side})" if side else c


def attribute_target(w: Writer, holder: Value, name: str) -> Target:
    if holder.owner == "senses":
        sense = w.names.senses.get(name)
        if sense is None:
            w.refuse_name(f"the brain has no sense {name}", name, w.names.senses)
        if sense.type.item:
            w.refuse(f"the sense {name} is {sense.type.length} numbers; set each by its index")
        return Target(f"senses.{name}", name, Value(sense.type, f"{holder.c}.{sense.c}"))
    if holder.type.kind not in ("agent", "cell"):
        w.refuse(
            f"a rule cannot assign to an attribute of {holder}; it changes only its own agent, so"
            " count with a Ledger, or set a Value in a method on NumPy columns"
        )
    slot = field(w, holder, name)
    if slot is None or name in ("heading_x", "heading_y"):
        known_names = w.names.layers if holder.type.kind == "cell" else w.names.fields
        others = [each for each in known_names if each != name]
        w.refuse_name(f"{holder} has no column {name} that a rule may set", name, others)
    if not holder.owner[:1].isalpha():
        w.refuse(f"a rule changes only its own agent; to change another, me.add(other, {name}=...)")
    is_body = holder.type.kind == "agent" and slot.c in ("x", "y", "heading", "radius")
    w.effect("move" if is_body else "write")
    if name in w.names.genes:
        w.effect("gene")
    return Target(f"{holder.owner}.{name}", name, Value(slot.type, f"{holder.c}.{slot.c}"))


def item_target(w: Writer, sequence: Value, index: Value, node: ast.expr) -> Target:
    name = ast.unparse(node)
    if sequence.is_copy:
        w.refuse(f"{name} would be a copy in a rule; choose with `if`, or by an index")
    if not sequence.type.item or not (sequence.owner or sequence.fresh):
        hint = "; for a layer, use me.put() or me.deposit()" if sequence.type is THING else ""
        w.refuse(_CHANGES.format(name) + hint)
    if sequence.fresh:
        w.refuse("give the list a name before it is changed")
    if not sequence.owner[0].isdigit() and not sequence.owner.startswith("senses."):
        w.effect("write")
    w.changed.add(sequence.owner)
    return Target(sequence.owner, name, among=sequence).at(position(w, sequence, index))


def add_exactly(w: Writer, target: Target, term: Value) -> None:
    """Adds a float to what outlives a loop over neighbours. It is rounded once, at the end."""
    loop = next(each for each in w.loops if each.outlives(target.key))
    is_nested = target.among and target.is_local and w.variable(target.key).c != target.among.c
    if is_nested or (target.among and target.among.type.length > 256):
        w.refuse("over neighbours, a rule can add floats only into a flat list of up to 256")
    target.hold(w, term.type)
    if target.key not in loop.sums:
        name, count = w.name("sum"), target.among.type.length if target.among else 1
        start = target.at("i").stored if target.among else target.stored
        loop.before += [
            f"evopy_sum {name}[{count}];",
            f"double {name}_parts[{count}][EVOPY_PARTS];",
            f"for (int i = 0; i < {count}; i++)",
            f"    {name}[i] = (evopy_sum){{{(start or w.variable(target.key)).c}, 0, 0}};",
        ]
        loop.sums[target.key] = name, count, target
    name, index = loop.sums[target.key][0], target.index or "0"
    w.line(f"evopy_sum_add(&{name}[{index}], {name}_parts[{index}], {term.c});")


def finish_sum(w: Writer, name: str, count: int, target: Target) -> None:
    with w.block(f"for (int i = 0; i < {c_number(count)}; i++)"):
        total = w.temp(FLOAT, f"evopy_total({name}[i], {name}_parts[i])")
        numbers.finite(w, total, "a sum over neighbours")
        target = target.at("i") if target.among else target
        type = read_as((target.stored or w.variable(target.key)).type)
        target.store(w, w.temp(type, f"({type.c}){total.c}"))
