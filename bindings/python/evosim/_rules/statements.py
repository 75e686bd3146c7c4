"""Statements: assignments, branches, loops, and the ways out of them."""

import ast
from dataclasses import replace
from typing import Any

from . import expressions, loops, numbers, places
from .places import Target
from .values import NONE, THING, Value
from .writer import Writer

_WAYS_OUT = {
    ast.FunctionDef: "define the function outside the rule, or as a method of the model",
    ast.Global: "keep what changes in a column, a Ledger or a Value",
    ast.Nonlocal: "keep what changes in a column, a Ledger or a Value",
    ast.Import: "import at the top of the file",
    ast.ImportFrom: "import at the top of the file",
    ast.Match: "use `if` and `elif`",
    ast.Try: "test beforehand with `if`",
}
_COMMUTING = {ast.Add: "+", ast.Sub: "+", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"}


def run_body(w: Writer, body: list[ast.stmt]) -> Value:
    """Writes the statements of the present function, and gives what it returns."""
    key, done, definition = w.scope.key("result:"), f"done{w.scope.number}", w.node
    last = body[-1] if body else None
    has_one = sum(isinstance(each, ast.Return) for part in body for each in ast.walk(part)) == 1
    if has_one and isinstance(last, ast.Return):
        run(w, body[:-1])
        return (
            expressions.evaluate(w, last.value) if last.value and w.assigned is not None else NONE
        )
    w.returns.append([])
    run(w, body)
    ends = w.returns.pop() + ([] if w.assigned is None else [(w.assigned, NONE)])
    w.line(f"{done}:;")
    w.join(*(assigned for assigned, _ in ends))
    values = [value for _, value in ends]
    if all(value.known is None for value in values):
        return NONE
    if any(value.known is None for value in values):
        with w.at(definition):
            w.refuse("this function returns a value on some paths only; return one on all")
    return places.fetch(w, key)


def run(w: Writer, body: list[ast.stmt]) -> None:
    for statement in body:
        if w.assigned is not None:
            with w.at(statement):
                _run(w, statement)


def _run(w: Writer, node: ast.stmt) -> None:
    match node:
        case ast.Pass() | ast.AnnAssign(value=None):
            pass
        case ast.Expr():
            if isinstance(expressions.evaluate(w, node.value).known, expressions.Bound):
                w.refuse("this does nothing unless it is called; add ()")
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            assert node.value
            if not _keeps_extreme(w, target, node.value):
                assign(w, target, _right_side(w, target, node.value))
        case ast.Assign():
            value = expressions.evaluate(w, node.value)
            for target in node.targets:
                assign(w, target, replace(value, fresh=False))
        case ast.AugAssign():
            _augment(w, node)
        case ast.If():
            _branch(w, node)
        case ast.For(orelse=[]):
            iterable = expressions.evaluate(w, node.iter)
            if isinstance(iterable.known, expressions.Deferred):
                w.refuse("write the generator's loop and its `if` as statements")
            loops.each(w, iterable, lambda item: _turn(w, node, item))
        case ast.While(orelse=[]):
            _repeat(w, node)
        case ast.Break() | ast.Continue() | ast.Return():
            _leave(w, node)
        case ast.Assert():
            holds = expressions.condition(w, node.test).c
            w.check(holds, AssertionError, _message(w, node.msg) or "the assertion failed")
        case ast.Raise(exc=ast.expr() as raised):
            call = raised if isinstance(raised, ast.Call) else None
            error = expressions.evaluate(w, call.func if call else raised).known
            if not (isinstance(error, type) and issubclass(error, Exception)):
                w.refuse("expected an exception, such as ValueError")
            w.check("false", error, _message(w, call.args[0] if call and call.args else None))
            w.assigned = None
        case ast.For() | ast.While():
            w.refuse("a rule's loops have no `else`; set a flag instead")
        case _:
            way_out = _WAYS_OUT.get(type(node), "do it in a method on NumPy columns")
            w.refuse(f"a rule cannot do this; {way_out}")


def _message(w: Writer, node: ast.expr | None) -> str:
    text = expressions.evaluate(w, node).known if node else ""
    if not isinstance(text, str):
        w.refuse("in a rule, a message is a plain string; print() any numbers first")
    return text.replace("{}", "{ }")


def _right_side(w: Writer, target: ast.expr, node: ast.expr) -> Any:
    """A display that is unpacked at once need not have items that are alike."""
    if not isinstance(target, ast.Tuple | ast.List) or not isinstance(node, ast.Tuple):
        return expressions.evaluate(w, node)
    parts = expressions.spread(w, node.elts)
    is_held = [part.type.kind in ("agent", "record") and part.owner[:1].isdigit() for part in parts]
    return tuple(w.temp(x.type, x.c) if held else x for x, held in zip(parts, is_held, strict=True))


def _target(w: Writer, node: ast.expr) -> Target:
    match node:
        case ast.Name():
            return Target(w.scope.key(node.id), node.id)
        case ast.Attribute():
            return places.attribute_target(w, expressions.evaluate(w, node.value), node.attr)
        case ast.Subscript():
            sequence = expressions.container(w, node.value)
            return places.item_target(w, sequence, expressions.evaluate(w, node.slice), node.value)
    w.refuse("a rule cannot assign to this; give each value a name")


def assign(w: Writer, node: ast.expr, value: Any) -> None:
    if isinstance(node, ast.Tuple | ast.List) or not isinstance(value, Value):
        for part, each in loops.unpack(w, node, value):
            assign(w, part, each)
    elif isinstance(node, ast.Name):
        expressions.assign_name(w, node.id, value)
    else:
        target = _target(w, node)
        w.update(target.key, f"= {value.known!r}" if value.is_known else "")
        target.store(w, value)


def _outlives_a_loop(w: Writer, target: Target) -> bool:
    return any(loop.outlives(target.key) for loop in w.loops)


def _augment(w: Writer, node: ast.AugAssign) -> None:
    target = _target(w, node.target)
    if not _outlives_a_loop(w, target):
        old = target.load(w) if target.stored else expressions.lookup(w, target.name)
        if old.type.item or old.type is THING:
            w.refuse("a rule's lists keep their length; change their items in a loop")
        target.store(w, numbers.binary(w, node.op, old, expressions.evaluate(w, node.value)))
        return
    term = numbers.number(w, expressions.evaluate(w, node.value))
    w.update(target.key, _COMMUTING.get(type(node.op), ""))
    old = numbers.number(w, target.load(w))
    if old.type.is_whole or _COMMUTING[type(node.op)] != "+":
        # A float makes a variable that was whole a float, and the rule is translated again.
        target.store(w, numbers.binary(w, node.op, old, term))
    else:
        is_taken = isinstance(node.op, ast.Sub)
        places.add_exactly(w, target, numbers.unary(w, ast.USub(), term) if is_taken else term)


def _keeps_extreme(w: Writer, node: ast.expr, value: ast.expr) -> bool:
    """Writes `x = max(x, y)` within a loop over neighbours, where it does not count as a read."""
    match value:
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _], keywords=[]) if w.loops:
            others = [each for each in value.args if ast.unparse(each) != ast.unparse(node)]
        case _:
            return False
    if len(others) != 1 or expressions.lookup(w, name).known not in (min, max):
        return False
    if isinstance(node, ast.Name) and not _outlives_a_loop(w, _target(w, node)):
        return False
    other = loops.orderless(w, numbers.number(w, expressions.evaluate(w, others[0])))
    target = _target(w, node)
    w.update(target.key, name)
    target.store(w, loops.extreme(w, name, [target.load(w), other], None, None))
    return True


def _branch(w: Writer, node: ast.If) -> None:
    test = expressions.condition(w, node.test)
    if test.is_known:
        run(w, node.body if test.known else node.orelse)
        return
    before = w.here()
    with w.block(f"if ({test.c})"):
        run(w, node.body)
    first, w.assigned = w.assigned, before
    if node.orelse:
        with w.block("else"):
            run(w, node.orelse)
    w.join(first, w.assigned)


def _turn(w: Writer, node: ast.For, item: Any) -> None:
    names = [each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)]
    is_list = isinstance(item, Value) and item.type.item
    if is_list and isinstance(node.target, ast.Name) and w.scope.stores[names[0]] == 1:
        w.scope.bound[names[0]] = item  # so that it is the list itself, as in Python
        run(w, node.body)
        del w.scope.bound[names[0]]
        return
    assign(w, node.target, item)
    run(w, node.body)


def _repeat(w: Writer, node: ast.While) -> None:
    turns, before = w.name("turns"), w.here()
    w.breaks.append(exits := [])
    with w.block(f"for (int {turns} = 0;; {turns}++)"):
        test = expressions.condition(w, node.test)
        if not (test.is_known and test.known):
            w.line(f"if (!{test.c}) break;")
            exits.append(set(w.assigned or before or ()))
        loops.limit_turns(w, turns)
        run(w, node.body)
    w.breaks.pop()
    w.join(*exits)


def _leave(w: Writer, node: ast.Break | ast.Continue | ast.Return) -> None:
    here, is_return = w.here() or set(), isinstance(node, ast.Return)
    is_unordered = any(loop.depth == len(w.scopes) for loop in w.loops)
    if is_unordered if is_return else isinstance(node, ast.Break) and w.breaks[-1] is None:
        w.refuse(
            "neighbours come in no promised order, so a loop over them cannot end early; use any(),"
            " me.nearest(), or min() or max() with a key"
        )
    if isinstance(node, ast.Return):
        value = expressions.evaluate(w, node.value) if node.value else NONE
        if value.type.item and not (value.fresh or value.owner.startswith(w.scope.key(""))):
            w.refuse("this would return a copy in a rule; write list(...) to say so")
        if value.known is not None:
            places.keep(w, w.scope.key("result:"), value)
        w.returns[-1].append((here, value))
        w.line(f"goto done{w.scope.number};")
    else:
        if isinstance(node, ast.Break) and (exits := w.breaks[-1]) is not None:
            exits.append(here)
        w.line(f"{type(node).__name__.lower()};")
    w.assigned = None
