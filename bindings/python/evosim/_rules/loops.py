"""Loops over ranges, lists and neighbours, and the functions that sum one up."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from . import expressions, numbers, places
from .values import AGENT, BOOL, FLOAT, INT, Value, known, list_of
from .verbs import Search
from .writer import Neighbours, Writer

Body = Callable[[Any], None]

_MOST_TURNS = 10_000_000
_UNORDERED = "neighbours come in no promised order, so a loop over them cannot "
_FORBIDDEN = {
    "draw": _UNORDERED + "draw; use me.lot(other), or draw before or after it",
    **dict.fromkeys(
        ("move", "breed", "claim_cell", "ask", "deposit"),
        _UNORDERED + "do that; work out what is wanted there, and do it afterwards",
    ),
}


@dataclass(frozen=True)
class Series:
    """A call of `range`, `enumerate` or `zip` that is not known beforehand."""

    name: str
    arguments: list[Value]


def is_iterator(value: Value) -> bool:
    """Whether Python would find it empty the second time."""
    match value.known:
        case Series(name="zip") | expressions.Deferred(node=ast.GeneratorExp()):
            return True
    return False


def limit_turns(w: Writer, turns: str) -> None:
    """A rule cannot be interrupted, so it must end by itself."""
    if w.scopes[0].number:  # A formula may be worked out before there is a world.
        w.line(f"if (EVOI_SELDOM(evopy_is_futile(c, (int){turns}))) goto evopy_done;")
    message = f"this loop has not ended after {_MOST_TURNS:,} turns"
    w.check(f"{turns} < {_MOST_TURNS}", RuntimeError, message)


def _owners(w: Writer, iterable: Value) -> list[str]:
    if isinstance(iterable.known, Series):
        return [key for part in iterable.known.arguments for key in _owners(w, part)]
    return [places.lent(w, iterable).owner]


def each(w: Writer, iterable: Value, body: Body) -> None:
    """Writes a loop, and `body(item)` inside it. An item may be a tuple of values."""
    match source := iterable.known:
        case expressions.Deferred(node=ast.GeneratorExp()):
            with resumed(w, source):
                _generate(w, source.node.generators, lambda: body(_element(w, source.node)))
            return
        case Search():
            _neighbours(w, source, body)
            return
    count, fetch = _indexed(w, iterable)
    before, index = w.here(), w.name("i")
    w.breaks.append([])
    with (
        w.block(f"for (int64_t {index} = 0; {index} < {count.c}; {index}++)"),
        w.holding(_owners(w, iterable)),
    ):
        if not count.is_known or count.known > _MOST_TURNS:
            limit_turns(w, index)
        body(fetch(index))
    w.breaks.pop()
    w.assigned = before


def _element(w: Writer, node: ast.GeneratorExp | ast.ListComp) -> Value:
    return expressions.evaluate(w, node.elt)


def _indexed(w: Writer, iterable: Value) -> tuple[Value, Callable[[str], Any]]:
    """How many items there are, and what gives each."""
    match source := iterable.known:
        case range():
            ends = [known(each) for each in (source.start, source.stop, source.step)]
            return _indexed(w, known(Series("range", ends)))
        case Series(name="range"):
            start, stop, step = source.arguments
            if not (step.is_known and step.known):
                w.check(f"{step.c} != 0", ValueError, "the step of a range is 0")
            span = numbers.binary(w, ast.Sub(), start, stop)
            count = numbers.unary(w, ast.USub(), numbers.binary(w, ast.FloorDiv(), span, step))
            return count, lambda index: w.temp(INT, f"{start.c} + {index} * {step.c}")
        case Series():
            counts, fetches = zip(*(_indexed(w, part) for part in source.arguments), strict=True)
            least = counts[0]
            for count in counts[1:]:
                both = least.is_known and count.is_known
                lesser = f"evo_min({least.c}, {count.c})"
                least = known(min(least.known, count.known)) if both else w.temp(INT, lesser)
            return least, lambda index: tuple(fetch(index) for fetch in fetches)
    if not (sequence := places.as_list(w, iterable)).type.item:
        w.refuse(f"a rule cannot loop over {iterable} here; expected a range or a list")
    return places.length(sequence), lambda index: places.item(w, sequence, index)


def _neighbours(w: Writer, search: Search, body: Body) -> None:
    key = w.hidden("neighbours")
    if w.assigned is not None:
        w.assigned -= w.lessons.spoiled.get(key, set())
    before, other, start = w.here(), w.name("other"), len(w.lines)
    loop = Neighbours(key, set(before or ()), len(w.scopes))
    w.loops.append(loop)
    w.breaks.append(None)
    with w.block(search.macro.format(other)), w.forbidding(_FORBIDDEN):
        if search.kind != "EVO_ANY":
            w.line(f"if ({other}.kind != {search.kind}) continue;")
        body(Value(AGENT, other))
    w.breaks.pop()
    w.loops.pop()
    w.assigned = before
    w.lines[start:start] = loop.before
    for name, count, target in loop.sums.values():
        places.finish_sum(w, name, count, target)


@contextmanager
def resumed(w: Writer, deferred: "expressions.Deferred") -> Iterator[None]:
    """Names mean what they did where a lambda or a generator was written."""
    w.scopes.append(replace(deferred.scope, bound=dict(deferred.bound)))
    with w.at(deferred.node):
        yield
    w.scopes.pop()


def _bind(w: Writer, target: ast.expr, item: Any) -> None:
    if isinstance(target, ast.Name) and isinstance(item, Value):
        w.scope.bound[target.id] = item
    else:
        for part, value in unpack(w, target, item):
            _bind(w, part, value)


def unpack(w: Writer, target: ast.expr, value: Any) -> list[tuple[ast.expr, Any]]:
    parts = places.items(w, value) if isinstance(value, Value) else value
    if not isinstance(target, ast.Tuple | ast.List) or len(target.elts) != len(parts):
        w.refuse(f"expected {len(parts)} names for these {len(parts)} values")
    return list(zip(target.elts, parts, strict=True))


def _generate(w: Writer, clauses: list[ast.comprehension], body: Callable[[], None]) -> None:
    def turn(item: Any) -> None:
        _bind(w, clauses[0].target, item)
        for test in clauses[0].ifs:
            w.line(f"if (!{expressions.condition(w, test).c}) continue;")
        _generate(w, clauses[1:], body) if clauses[1:] else body()

    with w.at(clauses[0].iter):
        each(w, expressions.evaluate(w, clauses[0].iter), turn)


def comprehend(w: Writer, node: ast.ListComp) -> Value:
    clause, key = node.generators[0], w.hidden("list")
    iterable = expressions.evaluate(w, clause.iter)
    count, fetch = (known(0), str) if isinstance(iterable.known, Search) else _indexed(w, iterable)
    if node.generators[1:] or clause.ifs or not (count.is_known and count.known > 0):
        w.refuse(
            "the length of a rule's list is a constant; in place of this one, give a generator to"
            " sum(), min(), max(), any() or all()"
        )
    index, before = w.name("i"), w.here()
    with (
        w.block(f"for (int64_t {index} = 0; {index} < {count.c}; {index}++)"),
        w.holding(_owners(w, iterable)),
        resumed(w, expressions.Deferred(node, w.scope, w.scope.bound)),
    ):
        _bind(w, clause.target, fetch(index))
        item = places.as_item(w, _element(w, node))
        made = places.widen(w, key, list_of(item.type, count.known))
        assert made.type.item
        places.copy(w, made.type.item, f"{made.c}[{index}]", item)
    w.assigned = before
    return replace(made, owner="", fresh=True)


def _single(w: Writer, item: Any) -> Value:
    if not isinstance(item, Value):
        w.refuse("unpack each pair, as in (a * b for a, b in zip(first, second))")
    return item


def total(w: Writer, iterable: Value, start: Value, *, is_exact: bool = False) -> Value:
    """Floats are added exactly if they come from neighbours, and otherwise in turn."""
    key, name, outer = w.hidden("sum"), w.name("sum"), len(w.loops)
    places.keep(w, key, numbers.number(w, start))
    w.line(f"evopy_sum {name} = {{(double){start.c}, 0, 0}};")
    w.line(f"double {name}_parts[EVOPY_PARTS];")
    exact = []

    def add(item: Any) -> None:
        term = numbers.number(w, _single(w, item))
        sum_type = places.widen(w, key, FLOAT if is_exact else term.type).type
        if not sum_type.is_whole and (is_exact or len(w.loops) > outer):
            exact.append(sum_type)
            w.line(f"evopy_sum_add(&{name}, {name}_parts, (double){term.c});")
        else:
            places.keep(w, key, numbers.binary(w, ast.Add(), places.fetch(w, key), term))

    each(w, iterable, add)
    if not exact:
        return places.fetch(w, key)
    result = w.temp(FLOAT, f"evopy_total({name}, {name}_parts)")
    return w.temp(exact[0], numbers.finite(w, result, "this sum", exact[0].c))


def is_any(w: Writer, iterable: Value, wanted: bool) -> Value:
    """Whether any item has that truth. An ordered loop stops there, as Python's does."""
    found, done, outer = w.array(BOOL, "false"), w.name("found"), len(w.loops)

    def test(item: Any) -> None:
        truth = numbers.truth(w, _single(w, item)).c
        with w.block(f"if ({truth} == {known(wanted).c})"):
            w.line(f"{found.c} = true;")
            if len(w.loops) == outer:
                w.line(f"goto {done};")

    each(w, iterable, test)
    w.line(f"{done}:;")
    return Value(BOOL, found.c)


def extreme(
    w: Writer,
    name: str,
    items: Value | list[Value],
    key: Callable[[Value], Value] | None,
    default: Value | None,
) -> Value:
    """`min` or `max`. Of equal items it gives the first, and of equal neighbours the oldest."""
    best, score, outer = w.hidden("best"), w.hidden("score"), len(w.loops)
    has_any = w.array(BOOL, "false").c
    op = ast.Gt() if name == "max" else ast.Lt()
    among = [default] if default else []

    def consider(given: Any) -> None:
        among.append(item := _single(w, given))
        mark = numbers.number(w, key(item) if key else item)
        is_unordered = len(w.loops) > outer
        if is_unordered:
            mark = orderless(w, mark)
        places.widen(w, score, mark.type)
        held = places.fetch(w, score)
        wins = f"!{has_any} || {numbers.compare(w, op, mark, held).c}"
        if is_unordered and key:
            if item.type != AGENT:
                w.refuse(f"over neighbours, {name}() with a key must choose among the agents")
            older = f"{item.c}.id < {places.widen(w, best, AGENT).c}.id"
            wins += f" || ({numbers.compare(w, ast.Eq(), mark, held).c} && {older})"
        with w.block(f"if ({wins})"):
            places.keep(w, score, mark)
            if key:
                places.keep(w, best, item)
            w.line(f"{has_any} = true;")

    result = best if key else score
    if isinstance(items, list):
        for item in items:
            consider(item)
        return places.chosen(places.fetch(w, result), among)
    each(w, items, consider)
    if w.variable(result).type == AGENT and (default is None or default.known is None):
        default = Value(AGENT, "evo_nobody()")
    if default is None:
        w.check(has_any, ValueError, f"{name}() has no items; give it a default")
    else:
        with w.block(f"if (!{has_any})"):
            places.keep(w, result, default)
    return places.chosen(places.fetch(w, result), among)


def orderless(w: Writer, value: Value) -> Value:
    """Whether nan or -0.0 is the greatest of some numbers depends on their order."""
    if value.type.is_whole or (value.is_known and value.known == value.known != 0):
        return value
    w.check(f"{value.c} == {value.c}", ValueError, "nan is neither more nor less than a number")
    return w.temp(value.type, f"{value.c} + 0")
