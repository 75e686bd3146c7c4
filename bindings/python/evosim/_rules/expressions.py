"""Expressions: names, attributes, items, operators and displays."""

import ast
import builtins
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from operator import getitem
from types import FunctionType
from typing import Any

import numpy as np

from .._declarations import Declaration
from .._params import Param
from . import calls, loops, numbers, places, verbs
from .declarations import Kind
from .values import BOOL, INT, NARROW, SMALL, THING, Value, known
from .verbs import Handle
from .writer import MOST_ITEMS, Writer

SELF = Value(THING, known=Handle("model", "self"))

_OF_AGENTS = {
    "id": (INT, "(int64_t){}.id"),
    "age": (SMALL, "evo_age(&{})"),
    "children": (SMALL, "evo_children(&{})"),
    "genes_given": (BOOL, "evo_genes_given(c)"),
}
_IN_SPACE = {name: (NARROW, f"{{}}.{name}") for name in ("distance", "dx", "dy", "ahead", "left")}
_IN_SPACE["bearing"] = NARROW, "evo_bearing(&{})"
_WAYS_OUT = {
    ast.Dict: "a rule cannot make a dict; use a list, or a dict outside the rule",
    ast.Set: "a rule cannot make a set; use a tuple",
    ast.Slice: "a rule cannot slice; write [items[i] for i in range(start, stop)]",
    ast.JoinedStr: "a rule can use an f-string only in print()",
}


@dataclass(frozen=True)
class Bound:
    """A method with its object: a verb, a draw, or a function of the model."""

    holder: Value
    name: str
    function: FunctionType | None = None


@dataclass(frozen=True)
class Deferred:
    """A lambda or a generator, which is translated where it is used."""

    node: Any
    scope: Any
    bound: dict[str, Value]
    name: str = "a lambda or a generator"


def evaluate(w: Writer, node: ast.expr) -> Value:
    with w.at(node):
        value = _evaluate(w, node)
        if value.type.item and value.owner:
            w.read(value.owner)
        return value


def container(w: Writer, node: ast.expr) -> Value:
    """A list that is about to be written to, which does not count as reading it."""
    with w.at(node):
        if isinstance(node, ast.Subscript):
            return _subscript(w, container(w, node.value), node.slice)
        return _evaluate(w, node)


def condition(w: Writer, node: ast.expr) -> Value:
    """Only its truth counts, so the operands of `and` and `or` need not be alike."""
    with w.at(node):
        if isinstance(node, ast.BoolOp):
            return _either(w, node, node.values, condition)
        return numbers.truth(w, evaluate(w, node))


def _evaluate(w: Writer, node: ast.expr) -> Value:
    match node:
        case ast.Constant():
            return known(node.value)
        case ast.Name():
            return lookup(w, node.id)
        case ast.Attribute():
            return attribute(w, evaluate(w, node.value), node.attr)
        case ast.Subscript():
            return _subscript(w, evaluate(w, node.value), node.slice)
        case ast.UnaryOp():
            operand = (condition if isinstance(node.op, ast.Not) else evaluate)(w, node.operand)
            return numbers.unary(w, node.op, operand)
        case ast.BinOp():
            return operate(w, node.op, evaluate(w, node.left), evaluate(w, node.right))
        case ast.BoolOp():
            return _either(w, node, node.values, evaluate)
        case ast.Compare():
            return _chain(w, evaluate(w, node.left), node.ops, node.comparators)
        case ast.IfExp():
            test = condition(w, node.test)
            return choose(w, test, lambda: evaluate(w, node.body), lambda: evaluate(w, node.orelse))
        case ast.NamedExpr():
            assign_name(w, node.target.id, value := evaluate(w, node.value))
            return lookup(w, node.target.id) if value.type.item else value
        case ast.Tuple() | ast.List():
            parts = spread(w, node.elts)
            if isinstance(node, ast.Tuple) and all(part.is_known for part in parts):
                return known(tuple(part.known for part in parts))
            return places.new_list(w, parts)
        case ast.ListComp():
            return loops.comprehend(w, node)
        case ast.Lambda() | ast.GeneratorExp():
            return known(Deferred(node, w.scope, dict(w.scope.bound)))
        case ast.Call():
            return calls.call(w, node)
    w.refuse(_WAYS_OUT.get(type(node), "a rule cannot do this; do it in a method on NumPy columns"))


def spread(w: Writer, nodes: list[ast.expr]) -> list[Value]:
    values = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            values += places.items(w, evaluate(w, node.value))
        else:
            values.append(evaluate(w, node))
    return values


def outside(w: Writer, read: Callable[[], Any]) -> Value:
    """Something of the user's program, which the rule takes as it is now."""
    found = w.names.watch(read)
    return known(found.name if isinstance(found, Kind) else found)


def lookup(w: Writer, name: str) -> Value:
    scope, key = w.scope, w.scope.key(name)
    if name in scope.bound:
        return scope.bound[name]
    if name in scope.stores:
        if w.assigned is not None and key not in w.assigned:
            if any(key in spoiled for spoiled in w.lessons.spoiled.values()):
                w.refuse_order(name)
            w.refuse(f"{name} may have no value here; give it one first, on every path")
        if key in w.constants:
            return w.constants[key]
        if not w.lessons.types[key].item:
            w.read(key)
        return places.fetch(w, key)
    function = scope.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    try:
        if name in cells:
            return outside(w, lambda: cells[name].cell_contents)
        if name in function.__globals__:
            return outside(w, lambda: function.__globals__.get(name))
        return known(getattr(builtins, name))
    except (AttributeError, ValueError):
        w.refuse_name(f"{name} is not defined", name, [*scope.bound, *scope.stores])


def assign_name(w: Writer, name: str, value: Value) -> None:
    key = w.scope.key(name)
    if value.is_shared_list:
        w.refuse(f"{name} would be a copy in a rule, not the same list; write list(...) to say so")
    if isinstance(value.known, verbs.Search | Deferred) or loops.is_iterator(value):
        w.refuse(f"a rule cannot keep {value}; write it where it is used, or use def")
    places.check_replacing(w, key, value)
    if value.is_known and w.scope.stores[name] == 1:
        w.constants[key] = value
    else:
        w.update(key, f"= {value.known!r}" if value.is_known else "")
        places.keep(w, key, value)
    if w.assigned is not None:
        w.assigned.add(key)


def attribute(w: Writer, holder: Value, name: str) -> Value:
    if holder.type.kind in ("agent", "cell"):
        return _of_agent(w, holder, name)
    for member, c, type in holder.type.members:
        if member == name:
            owner = f"senses.{name}" if holder.owner == "senses" else ""
            if owner and not type.item:
                w.read(owner)
            return places.snapshot(w, Value(type, f"{holder.c}.{c}", owner=owner))
    if holder is SELF:
        return _of_model(w, name)
    if isinstance(holder.known, Handle) and holder.known.role == "random":
        return known(Bound(holder, name))
    if holder.type is THING and not isinstance(holder.known, Handle):
        if hasattr(holder.known, name):
            return outside(w, lambda: getattr(holder.known, name, None))
    elif holder.type.item:
        w.refuse("a rule's lists have no methods, and keep their length; assign to their items")
    w.refuse_name(f"{holder} has no {name}", name, [each[0] for each in holder.type.members])


def _of_agent(w: Writer, holder: Value, name: str) -> Value:
    is_own = holder.owner[:1].isalpha()
    if slot := places.field(w, holder, name):
        if is_own:
            w.read(f"{holder.owner}.{name}")
        return w.temp(slot.type, f"{holder.c}.{slot.c}")
    if holder.type.kind == "cell":
        own, extras = w.names.layers, {"x": (SMALL, "{}.x"), "y": (SMALL, "{}.y")}
    else:
        own, extras = w.names.fields, _OF_AGENTS | (_IN_SPACE if w.names.space else {})
    if name in w.names.arrays and holder.type.kind == "agent":
        if holder.owner != "me":
            w.refuse(f"an agent keeps its {name} to itself; use columns for what others may read")
        if not w.names.arrays[name].owner:
            w.effect("weights")
        return w.names.arrays[name]
    if name in extras:
        return w.temp(extras[name][0], extras[name][1].format(holder.c))
    if verbs.find(holder, name):
        return known(Bound(holder, name))
    if name in w.names.numbers or name in w.names.layers:
        w.refuse(f"{name} belongs to the model; write self.{name}")
    w.refuse_name(f"{holder} has no {name}", name, [*own, *extras, *verbs.listed(holder)])


def _of_model(w: Writer, name: str) -> Value:
    names = w.names
    if name in names.numbers:
        return places.snapshot(w, names.numbers[name])
    if name == "time":
        return w.temp(INT, "(int64_t)c->time")
    for role, among in (("layer", names.layers), ("ledger", names.ledgers), ("random", ["random"])):
        if name in among:
            return known(Handle(role, name))
    if name in names.kinds:
        return known(name)
    if name in names.fields or name in names.arrays or name == "id":
        w.refuse(f"in a rule, a column belongs to an agent; write me.{name}")
    if name not in names.members:
        w.refuse_name(f"the model has no {name}", name, [*names.numbers, *names.members])
    if isinstance(names.members[name], Param | Declaration):
        w.refuse(f"a rule cannot read {name}; only a method on NumPy columns can")
    return member(w, names.model.__mro__, name)


def member(w: Writer, classes: tuple[type, ...], name: str) -> Value:
    """A method or a constant of the first of these classes that has it."""
    home = next((each for each in classes if name in vars(each)), None)
    if home is None or home.__module__ == "evosim._model":
        w.refuse(f"a rule cannot use self.{name}; see evosim.Agent for what `me` can do")
    value = outside(w, lambda: vars(home).get(name))
    match found := value.known:
        case property():
            return calls.inline(w, found.fget, [SELF], {})
        case staticmethod():
            return known(found.__func__)
        case FunctionType():
            return known(Bound(SELF, name, found))
    return value


def _subscript(w: Writer, holder: Value, node: ast.expr) -> Value:
    if isinstance(holder.known, Handle) and holder.known.role == "layer":
        if isinstance(node, ast.Tuple):
            w.refuse(f"a rule reads a layer by its cell: self.{holder}[me.cell_at(x, y)]")
        return verbs.read_layer(w, holder, evaluate(w, node))
    if isinstance(node, ast.Tuple) and isinstance(holder.known, np.ndarray):
        for part in node.elts:
            holder = _subscript(w, holder, part)
        return holder
    index = evaluate(w, node)
    if holder.is_known and index.is_known and not isinstance(holder.known, str):
        try:
            return outside(w, partial(getitem, holder.known, index.known))
        except (IndexError, KeyError, TypeError) as error:
            if not isinstance(error, IndexError) or isinstance(holder.known, Mapping):
                w.refuse(f"there is no item {index.known!r} here")
    if isinstance(holder.known, Mapping):
        if not index.type.labels or not set(index.type.labels) <= set(holder.known):
            w.refuse("a rule can look in a dict only by a kind or a label, each of which it has")
        holder, index = (
            known([holder.known[each] for each in index.type.labels]),
            Value(INT, index.c),
        )
    if not (holder := places.as_list(w, holder)).type.item:
        w.refuse(f"{holder} has no items")
    return places.item(w, holder, places.position(w, holder, index))


def operate(w: Writer, op: ast.operator, left: Value, right: Value) -> Value:
    def is_list(value: Value) -> bool:
        return bool(value.type.item) or isinstance(value.known, list | tuple)

    if isinstance(left.known, np.ndarray) or isinstance(right.known, np.ndarray):
        w.refuse("a rule works on one number at a time; loop over the array's items")
    if isinstance(op, ast.Add) and is_list(left) and is_list(right):
        return places.new_list(w, places.items(w, left) + places.items(w, right))
    if isinstance(op, ast.Mult) and (is_list(left) or is_list(right)):
        sequence, times = (left, right) if is_list(left) else (right, left)
        if not numbers.whole(w, times).is_known or times.known > MOST_ITEMS:
            w.refuse(f"the length of a rule's list is a constant, of {MOST_ITEMS} at most")
        return places.new_list(w, places.items(w, sequence) * times.known)
    return numbers.binary(w, op, left, right)


def choose(w: Writer, test: Value, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    """Only one of the two is worked out."""
    if test.is_known:
        return yes() if test.known else no()
    key, before, paths = w.hidden("choice"), w.here(), []
    values: list[Value] = []
    w.choices += 1
    key += f":{w.choices}"
    for header, branch in ((f"if ({test.c})", yes), ("else", no)):
        w.assigned = None if before is None else set(before)
        with w.block(header):
            values.append(branch())
            places.keep(w, key, values[-1])
        paths.append(w.here())
    w.join(*paths)
    return places.chosen(places.fetch(w, key), values)


def _either(
    w: Writer, node: ast.BoolOp, operands: list[ast.expr], work: Callable[[Writer, Any], Value]
) -> Value:
    first = work(w, operands[0])
    if len(operands) == 1:
        return first
    branches = [lambda: _either(w, node, operands[1:], work), lambda: first]
    return choose(
        w, numbers.truth(w, first), *branches[:: 1 if isinstance(node.op, ast.And) else -1]
    )


def _chain(w: Writer, left: Value, ops: list[ast.cmpop], nodes: list[ast.expr]) -> Value:
    op, node = ops[0], nodes[0]
    if isinstance(op, ast.In | ast.NotIn) and len(ops) == 1:
        is_display = isinstance(node, ast.Tuple | ast.List | ast.Set)
        among = spread(w, getattr(node, "elts", [])) if is_display else None
        among = places.items(w, evaluate(w, node)) if among is None else among
        tests = [numbers.compare(w, ast.Eq(), left, each).c for each in among]
        return w.temp(BOOL, f"{'!' * isinstance(op, ast.NotIn)}({' | '.join(['false', *tests])})")
    right = evaluate(w, node)
    if isinstance(op, ast.Is | ast.IsNot) and right.known is None and left.type.kind != "agent":
        return known((left.known is None) == isinstance(op, ast.Is))
    if isinstance(op, ast.Is | ast.IsNot | ast.In | ast.NotIn):
        w.refuse("a rule compares with ==, and tests for nobody with `if other:`")
    holds = numbers.compare(w, op, left, right)
    if len(ops) == 1:
        return holds
    return choose(w, holds, lambda: _chain(w, right, ops[1:], nodes[1:]), lambda: known(False))
