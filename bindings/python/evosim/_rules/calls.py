"""Calls: of the user's own functions, of Python's built-in ones and of `math`."""

import ast
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from .._canvas import Canvas
from . import expressions, loops, numbers, places, statements, verbs
from .marks import source_of
from .natives import Native
from .remarks import Piece
from .values import BOOL, FLOAT, FLOAT32, INT, NONE, THING, Value, known
from .writer import Scope, Writer

_MOST_CALLS = 2000
_WAYS_OUT = {
    "random": "draw from self.random, which the world's seed decides",
    "numpy": "a rule works on one number at a time, so use math, min() and max()",
    "math": "it offers sqrt, exp, log, pow, sin, cos, tan, atan, atan2, tanh, hypot and rounding",
}


def call(w: Writer, node: ast.Call) -> Value:
    callee = _callee(w, node.func)
    if callee.known is print:
        return _print(w, node)
    values = expressions.spread(w, node.args)
    if any(each.arg is None for each in node.keywords):
        w.refuse("a rule cannot pass **keywords; write each of them out")
    named = {str(each.arg): expressions.evaluate(w, each.value) for each in node.keywords}
    return apply(w, callee, values, named)


def _callee(w: Writer, node: ast.expr) -> Value:
    match node:
        case ast.Attribute(value=ast.Call(func=ast.Name(id="super"), args=[])):
            home = expressions.lookup(w, "__class__").known
            classes = w.names.model.__mro__
            return expressions.member(w, classes[classes.index(home) + 1 :], node.attr)
        case ast.Attribute():
            holder = expressions.evaluate(w, node.value)
            # A column may share its name with a verb.
            if holder.type.kind in ("agent", "cell") and verbs.find(holder, node.attr):
                return known(expressions.Bound(holder, node.attr))
            return expressions.attribute(w, holder, node.attr)
    return expressions.evaluate(w, node)


def apply(w: Writer, callee: Value, values: list[Value], named: dict[str, Value]) -> Value:
    match function := callee.known:
        case expressions.Bound(function=FunctionType() as method):
            return inline(w, method, [function.holder, *values], named)
        case expressions.Bound() if function.holder.type is THING:
            return verbs.draw(w, function.name, values, named)
        case expressions.Bound():
            return verbs.call(w, function.holder, function.name, values, named)
        case expressions.Deferred(node=ast.Lambda(args=own)) if len(own.args) == len(values):
            with loops.resumed(w, function):
                for name, value in zip(own.args, values, strict=True):
                    w.scope.bound[name.arg] = replace(value, fresh=False)
                return expressions.evaluate(w, function.node.body)
        case Native():
            return function.call(w, values, named)
    if not callable(function):
        w.refuse(f"{callee} cannot be called")
    if offered := next((each for key, each in _FUNCTIONS.items() if key is function), None):
        try:
            return offered(w, *values, **named)
        except TypeError:
            w.refuse(f"in a rule, {callee}() cannot take these arguments")
    home = (
        getattr(function, "__module__", None) or type(getattr(function, "__self__", 0)).__module__
    )
    way_out = _WAYS_OUT.get("random" if "random" in home.split(".") else home.partition(".")[0])
    if way_out or not isinstance(function, FunctionType):
        w.refuse(
            f"a rule cannot call {callee}(); {way_out or 'do it in a method on NumPy columns'}"
        )
    return inline(w, function, values, named)


def enter(w: Writer, function: FunctionType, arguments: dict[str, Value]) -> list[ast.stmt]:
    """Opens a function's scope, and returns its body."""
    source = source_of(function)
    definition = source.parse() if source and function.__name__ != "<lambda>" else None
    if source is None or not isinstance(definition, ast.FunctionDef):
        w.refuse(f"a rule needs the text of {function.__name__}; def it in a file or a notebook")
    if any(scope.function is function for scope in w.scopes):
        w.refuse("a rule's functions cannot call themselves; use a loop")
    w.calls += 1
    if w.calls > _MOST_CALLS:
        w.refuse(f"a rule may hold {_MOST_CALLS} calls in all; use loops")
    code = function.__code__
    own = {*code.co_varnames, *code.co_cellvars}
    stores = Counter(name for name in _stored_names(definition) if name in own)
    w.scopes.append(Scope(function, source, w.calls, stores))
    w.node = definition
    if definition.args.vararg or definition.args.kwarg:
        w.refuse("a rule's functions cannot take *arguments or **keywords; name each of them")
    for name, value in arguments.items():
        if name in stores or (value.fresh and value.type.item):
            stores[name] += 1
            expressions.assign_name(w, name, value)
        else:
            w.scope.bound[name] = value
    return definition.body


def _stored_names(node: ast.AST) -> list[str]:
    """Those that a comprehension binds are its own."""
    if isinstance(node, ast.Name):
        return [node.id] if isinstance(node.ctx, ast.Store) else []
    parts = [node.iter, *node.ifs] if isinstance(node, ast.comprehension) else None
    return [name for part in parts or ast.iter_child_nodes(node) for name in _stored_names(part)]


def inline(w: Writer, function: Any, values: list[Value], named: dict[str, Value]) -> Value:
    """Writes a function of the user's into the rule."""
    arguments, caller = verbs.bind(w, function, values, named), w.node
    given = [places.lent(w, each) for each in (*values, *named.values())]
    if any(map(loops.is_iterator, given)):
        w.refuse("a rule cannot hand on a generator, zip() or enumerate(); hand on the lists")
    rows = [each.owner for each in given if each.type.item and each.c.endswith("]")]
    with w.holding(rows):
        result = statements.run_body(w, enter(w, function, arguments))
    scope = w.scopes.pop()
    w.node = caller
    is_its_own = result.owner.startswith(scope.key(""))
    return replace(result, owner="", fresh=True) if is_its_own and result.type.item else result


def _print(w: Writer, node: ast.Call) -> Value:
    words: list[str] = []

    def add_words(value: Value) -> None:
        if value.type.item or value.type.members:
            for part in places.items(w, replace(value, known=Value(THING).known)):
                add_words(part)
        elif value.type.kind in ("float", "float32"):
            words.append(f"(int64_t)evoi_bits_of((double){value.c})")
        elif value.type.kind == "cell":
            w.refuse("print a cell's x and y, or its layers")
        else:
            words.append(f"(int64_t){value.c}{'.id' * (value.type.kind == 'agent')}")

    def pieces(part: ast.expr, conversion: str = "", spec: str = "") -> list[str | Piece]:
        if isinstance(part, ast.JoinedStr):
            return [each for inner in part.values for each in pieces(inner)]
        if isinstance(part, ast.FormattedValue):
            specs = pieces(part.format_spec) if part.format_spec else []
            if any(isinstance(each, Piece) for each in specs):
                w.refuse("in a rule, the format of an f-string must be a constant")
            conversion = chr(part.conversion) if part.conversion > 0 else ""
            return pieces(part.value, conversion, "".join(map(str, specs)))
        value = expressions.evaluate(w, part)
        piece = Piece(value.type, conversion, spec)
        try:
            if value.is_known:
                return [piece.text(value.known)]
            piece.show(iter([0] * 2**16))
        except (TypeError, ValueError) as error:
            w.refuse(f"{value} cannot be printed so: {error}")
        add_words(value)
        return [piece]

    shown = [pieces(each) for each in node.args]
    options = {"sep": " ", "end": "\n"}
    for keyword in node.keywords:
        options[str(keyword.arg)] = text = expressions.evaluate(w, keyword.value).known
        if keyword.arg != "flush" and not (keyword.arg in ("sep", "end") and isinstance(text, str)):
            w.refuse("in a rule, print() takes only sep and end, as plain strings")
    line = [piece for each in shown for piece in (options["sep"], *each)][1:]
    if not w.is_mute:
        for word in (str(w.remark((*line, options["end"]))), *words):
            w.line(f"evopy_print(c, {word});")
    return NONE


def _double(w: Writer, value: Value) -> str:
    return f"(double){numbers.number(w, value).c}"


def _maths(c: str, holds: str = "", complaint: str = "") -> Callable[..., Value]:
    """`holds` is its domain, which takes in nan."""

    def function(w: Writer, *values: Value) -> Value:
        if len(values) != 1 + ("{1}" in c):
            raise TypeError
        given = [_double(w, each) for each in values]
        if holds:
            w.check(holds.format(*given), ValueError, complaint, given[0])
        result = w.temp(FLOAT, c.format(*given))
        if "exp" in c:
            w.check(
                f"!isinf({result.c}) || isinf({given[0]})",
                OverflowError,
                "exp({}) is too large",
                given[0],
            )
        return result

    return function


def _log(w: Writer, x: Value, base: Value | None = None, /) -> Value:
    natural = _maths("evo_log({0})", "!({0} <= 0)", "{} has no logarithm")
    result = natural(w, x)
    return numbers.binary(w, ast.Div(), result, natural(w, base)) if base else result


def _round(w: Writer, value: Value, /) -> Value:
    return numbers.to_int(w, value, "rint", round)


def _float(w: Writer, value: Value, /) -> Value:
    if isinstance(value.known, str):
        try:
            return known(float(value.known))
        except ValueError as error:
            w.refuse(str(error))
    return w.temp(FLOAT, _double(w, value))


def _extreme(
    name: str, w: Writer, *values: Value, key: Value = NONE, default: Value | None = None
) -> Value:
    if not values or (default and values[1:]):
        raise TypeError
    score = None if key.known is None else lambda item: apply(w, key, [item], {})
    return loops.extreme(w, name, list(values) if values[1:] else values[0], score, default)


def _len(w: Writer, value: Value, /) -> Value:
    if isinstance(value.known, verbs.Search):
        w.refuse("count neighbours with me.count(radius), or sum(1 for other in ...)")
    if isinstance(value.known, list | tuple | range | dict | str | np.ndarray):
        return known(len(value.known))
    if not value.type.item:
        w.refuse(f"{value} has no length")
    return places.length(value)


def _range(w: Writer, first: Value, /, *rest: Value) -> Value:
    given = [numbers.to_int(w, numbers.whole(w, each), "", int) for each in (first, *rest)]
    start, stop, step = [known(0), *given, known(1)][bool(rest) :][:3]
    if all(each.is_known for each in given) and step.known:
        return known(range(*(each.known for each in given)))
    return known(loops.Series("range", [start, stop, step]))


def _enumerate(w: Writer, items: Value, /, start: Value | None = None) -> Value:
    first = numbers.whole(w, start or known(0))
    last = numbers.binary(w, ast.Add(), first, known(2**53))
    return known(loops.Series("zip", [_range(w, first, last), items]))


def _zip(w: Writer, first: Value, /, *rest: Value, strict: Value = NONE) -> Value:
    for other in rest if numbers.truth(w, strict).known else ():
        holds = f"{_len(w, first).c} == {_len(w, other).c}"
        w.check(holds, ValueError, "these lists differ in length")
    return known(loops.Series("zip", [first, *rest]))


def _list(w: Writer, value: Value, /) -> Value:
    if isinstance(value.known, verbs.Search):
        w.refuse("a rule cannot list all its neighbours; loop over them, or use me.nearest_few()")
    if value.is_shared_list and value.type.item and value.type.item.item:
        w.refuse("list() would share the inner lists; write [list(row) for row in ...]")
    return places.new_list(w, [replace(each, fresh=True) for each in places.items(w, value)])


def _blend(w: Writer, first: Value, second: Value, share: Value) -> Value:
    a, b = (
        numbers.within(w, numbers.whole(w, x), 0, 0xFFFFFF, "a colour") for x in (first, second)
    )
    return w.temp(INT, f"evo_blend((uint32_t){a}, (uint32_t){b}, {_double(w, share)})")


def _test(c: str) -> Callable[..., Value]:
    return lambda w, x, /: w.temp(BOOL, f"{c}({_double(w, x)}) != 0")


_ANGLE = "!isinf({0})", "{} is not an angle"
_FUNCTIONS: dict[object, Callable[..., Value]] = {
    abs: numbers.absolute,
    all: lambda w, items, /: numbers.unary(w, ast.Not(), loops.is_any(w, items, False)),
    any: lambda w, items, /: loops.is_any(w, items, True),
    bool: numbers.truth,
    enumerate: _enumerate,
    float: _float,
    int: lambda w, x, /: numbers.to_int(w, x, "", int),
    len: _len,
    list: _list,
    max: partial(_extreme, "max"),
    min: partial(_extreme, "min"),
    pow: lambda w, x, y, /: numbers.binary(w, ast.Pow(), x, y),
    range: _range,
    round: _round,
    sum: lambda w, items, /, start=None: loops.total(w, items, start or known(0)),
    zip: _zip,
    math.atan: _maths("evopy_atan2({0}, 1)"),
    math.atan2: _maths("evopy_atan2({0}, {1})"),
    math.ceil: lambda w, x, /: numbers.to_int(w, x, "ceil", math.ceil),
    math.copysign: _maths("copysign({0}, {1})"),
    math.cos: _maths("evo_cos({0})", *_ANGLE),
    math.degrees: _maths("{0} * (180 / EVO_PI)"),
    math.exp: _maths("evo_exp({0})"),
    math.fabs: _maths("fabs({0})"),
    math.floor: lambda w, x, /: numbers.to_int(w, x, "floor", math.floor),
    math.fsum: lambda w, items, /: loops.total(w, items, known(0), is_exact=True),
    math.hypot: _maths("evopy_hypot({0}, {1})"),
    math.isfinite: _test("isfinite"),
    math.isinf: _test("isinf"),
    math.isnan: _test("isnan"),
    math.log: _log,
    math.pow: lambda w, x, y, /: numbers.binary(w, ast.Pow(), _float(w, x), y),
    math.radians: _maths("{0} * (EVO_PI / 180)"),
    math.sin: _maths("evo_sin({0})", *_ANGLE),
    math.sqrt: _maths("sqrt({0})", "!({0} < 0)", "{} has no square root"),
    math.tan: _maths("evo_sin({0}) / evo_cos({0})", *_ANGLE),
    math.tanh: _maths("evo_tanh({0})"),
    math.trunc: lambda w, x, /: numbers.to_int(w, x, "", int),
    np.float32: lambda w, x, /: w.temp(FLOAT32, f"(float){numbers.number(w, x).c}"),
    Canvas.blend: _blend,
}
