"""One rule, or one formula of a declaration, as functions in C."""

import ast
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from .._errors import InvalidError
from . import calls, expressions, numbers, places, statements
from .marks import ROLES, Source, source_of
from .names import Names
from .remarks import Remark
from .values import AGENT, CELL, NARROW, Type, Value, c_text
from .writer import Lessons, Restart, Scope, Writer

_EFFECTS = {
    "write": "change a column",
    "move": "move",
    "die": "die",
    "breed": "breed",
    "claim": "claim an agent",
    "claim_cell": "claim a cell",
    "ask": "ask for a layer",
    "answer": "read an answer",
    "deposit": "change a layer",
    "add": "add to an agent",
    "tally": "tally",
    "tell": "tell",
    "search": "look for agents",
    "layers": "read a layer",
    "weights": "read weights",
    "draw": "draw",
    "child": "do what only a child at its birth can",
}
_LOOKS = {"search", "layers", "weights", "draw", "answer"}
_ALLOWED = {
    "agents": set(_EFFECTS) - {"child"},
    "retire": set(_EFFECTS) - {"child", "breed", "claim", "claim_cell", "ask", "answer"},
    "pairs": {*_LOOKS, "add", "deposit", "tally", "tell"},
    "cells": {"write", "layers", "draw"},
    "land": {"write", "layers", "draw"},
    "founder": {"write", "move", "deposit", "tally", "layers", "draw"},
    "birth": set(_EFFECTS) - {"die", "breed", "claim", "ask", "answer", "weights"},
    "develop": {"write", "move", "weights"},
    "merit": _LOOKS - {"answer"},
    "colour": _LOOKS - {"answer"},
}
_SIGNATURES = {
    "pairs": "void {}(evo_ctx *c, const agent *me, const agent *younger)",
    "cells": "void {}(evo_ctx *c, cell *me)",
    "land": "void {}(evo_ctx *c, cell *me)",
    "birth": "void {}(evo_ctx *c, agent *me, agent *parent)",
    "merit": "double {}(evo_ctx *c, const agent *me)",
    "colour": "uint32_t {}(evo_ctx *c, const agent *me)",
}
_SUBJECTS = {"cells": "cell", "land": "cell", "birth": "a child of agent"}
_THOUGHTS = {"think": "const actions *out", "choose": "int choice", "sense": "const senses *in"}
#: All that comes before a thought, each with the variables whose items it sets.
_Changes = dict[ast.stmt, set[str]]


@dataclass
class Unit:
    """What the functions of one C file share."""

    names: Names
    remarks: list[Remark] = field(default_factory=list)
    #: The columns that each call of `breed` gives to its children.
    gifts: list[tuple[str, ...]] = field(default_factory=list)
    #: Whether some rule since the last births may breed, and whether two of them ever may.
    has_bred: bool = False
    breeds_in_turn: bool = False
    #: The functions so far, in C.
    code: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rule:
    #: Its function in C. One that thinks has another before it, whose name ends in `_senses`.
    c: str
    #: "think", "choose", "sense" or "".
    thought: str
    #: For each of its functions, what that does, with a message that `{}` completes.
    effects: tuple[dict[str, str], ...]


@dataclass(frozen=True)
class Seat:
    """The place of a rule in C, which one in Python is to take."""

    signature: str
    #: What it is handed after its agent, by name.
    more: dict[str, Value]
    #: The effects that it may not have.
    lacks: tuple[str, ...]


def translate(
    unit: Unit,
    method: FunctionType,
    c: str,
    on: str,
    kind: str | None = None,
    seat: Seat | None = None,
) -> Rule:
    """Adds a rule to the unit, as the function `c`. With a `kind`, it skips the others."""
    source = source_of(method)
    definition = source.parse() if source else None
    if source is None or not isinstance(definition, ast.FunctionDef):
        raise InvalidError(
            f"Python has not kept the text of the rule {method.__name__}; define it with def, in a"
            " file or a notebook"
        )
    own = [each.arg for each in definition.args.posonlyargs + definition.args.args]
    more, what = (seat.more, "this rule") if seat else ({}, f"a rule on {on}")
    if len(own) != 1 + len(ROLES[on]) + len(more):
        message = f"{what} takes (self, {', '.join([*ROLES[on], *more])})"
        raise InvalidError(source.locate(definition.lineno, message))
    me = Value(CELL if on in ("cells", "land") else AGENT, "(*me)", owner="me")
    second = (
        Value(AGENT, "(*parent)", owner="parent") if on == "birth" else Value(AGENT, "(*younger)")
    )
    arguments = dict(zip(own, (expressions.SELF, me, *more.values(), second), strict=False))
    forbidden = {
        effect: f"{what} cannot {deed}"
        for effect, deed in _EFFECTS.items()
        if effect not in _ALLOWED[on] or (seat and effect in seat.lacks)
    }

    def write(signature: str, body: Callable[[Writer, list[ast.stmt]], None]) -> dict[str, str]:
        def attempt(w: Writer) -> None:
            w.forbidden = forbidden
            text = calls.enter(w, method, arguments)
            if kind is not None:
                if kind not in unit.names.kinds:
                    w.refuse_name(f"the model has no kind {kind!r}", kind, unit.names.kinds)
                w.line(f"if (me->kind != {unit.names.kinds[kind]}) goto evopy_done;")
            body(w, text)

        return _function(unit, signature, _SUBJECTS.get(on, "agent"), attempt).effects

    at, thought = _find_thought(definition.body, own[1]) if on == "agents" and not seat else (0, "")
    if not thought:
        usual = _SIGNATURES.get(on, "void {}(evo_ctx *c, agent *me)")
        signature = (seat.signature if seat else usual).format(c)
        return Rule(c, "", (write(signature, lambda w, body: _whole(w, body, on)),))
    looker = "agent" if thought == "sense" else "const agent"
    before = f"void {c}_senses(evo_ctx *c, {looker} *me, senses *in)"
    after = f"void {c}(evo_ctx *c, agent *me, {_THOUGHTS[thought]})"
    changes: _Changes = {}
    sensing = write(before, lambda w, body: _sense(w, body[: at + 1], thought, changes))
    acting = write(after, lambda w, body: _act(w, changes, body[at:], thought))
    return Rule(c, thought, (sensing, acting))


def formula(unit: Unit, text: str, c: str, where: str, has_parent: bool) -> str:
    """Adds a formula of parameters to the unit. Returns the function's prototype."""
    source = Source(where, 1, tuple(text.strip().splitlines(keepends=True)) or ("",))
    try:
        node = ast.parse(text.strip(), mode="eval").body
    except SyntaxError:
        raise InvalidError(
            f"{where} is {text!r}; expected a number, a Param or a formula"
        ) from None

    def attempt(w: Writer) -> None:
        w.forbidden = {effect: f"a formula cannot {deed}" for effect, deed in _EFFECTS.items()}
        w.scopes.append(Scope(_NO_NAMES, source, 0, Counter()))
        w.node = node
        w.scope.bound |= {"parent": Value(AGENT, "(*parent)")} if has_parent else {}
        w.scope.bound |= {
            name: value for name, value in unit.names.numbers.items() if "c->params" in value.c
        }
        result = numbers.number(w, expressions.evaluate(w, node))
        w.line(f"return {numbers.finite(w, result, 'it')};")

    signature = f"double {c}(struct evo_ctx *c{', const struct agent *parent' * has_parent})"
    fail = f"evopy_fail_formula(c, evopy_check, evopy_number, {c_text(where)})"
    _function(unit, signature, "a child of agent" if has_parent else "agent", attempt, fail)
    return f"static inline {signature};"


_NO_NAMES = FunctionType((lambda: None).__code__, {"math": math})


def _function(
    unit: Unit,
    signature: str,
    subject: str,
    attempt: Callable[[Writer], None],
    fail: str = "evopy_fail(c, evopy_check, evopy_number)",
) -> Writer:
    lessons, remarks = Lessons(), len(unit.remarks)
    while True:
        w = Writer(unit.names, unit.remarks, lessons, subject)
        w.gifts, w.stem = unit.gifts, f"table{len(unit.code)}_"
        try:
            attempt(w)
            break
        except Restart:
            del unit.remarks[remarks:]
    leave = "return;" if signature.startswith("void") else "return 0;"
    tables = [f"EVO_TABLE {text.replace('@', name, 1)};" for text, name in w.tables.items()]
    start = [f"static inline {signature}", "{", "    EVOPY_BEGIN", *w.declarations()]
    if "breed" in w.effects:
        start.append("    bool evopy_has_bred = false;")
        start += [] if unit.has_bred else ["    EVOPY_HAS_BRED = false;"]
        unit.breeds_in_turn |= unit.has_bred
        unit.has_bred = True
    failure = ["evopy_failed:", f"    {fail};", f"    {leave}"] if w.may_fail else []
    unit.code.append(
        "\n".join([*tables, *start, *w.lines, "evopy_done:", f"    {leave}", *failure, "}"])
    )
    return w


def _whole(w: Writer, body: list[ast.stmt], on: str) -> None:
    result = statements.run_body(w, body)
    if on not in ("merit", "colour"):
        if result.known is not None:
            w.refuse(f"a rule on {on} returns nothing; keep the result in a column")
    elif result.known is None:
        w.refuse(f"a rule on {on} must return a number")
    elif on == "merit":
        w.line(f"return {numbers.finite(w, numbers.number(w, result), 'a merit')};")
    else:
        colour = numbers.within(w, numbers.whole(w, result), 0, 0xFFFFFF, "a colour")
        w.line(f"return (uint32_t){colour};")


def _find_thought(body: list[ast.stmt], me: str) -> tuple[int, str]:
    for index, statement in enumerate(body):
        match statement:
            case ast.Assign(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=verb))):
                if name == me and verb in _THOUGHTS:
                    return index, verb
    return 0, ""


def _before_thought(thought: str, allowed: set[str]) -> dict[str, str]:
    way_out = f"before me.{thought}(); do it afterwards, or in an earlier rule"
    return {
        x: f"a rule cannot {deed} {way_out}" for x, deed in _EFFECTS.items() if x not in allowed
    }


def _sense(w: Writer, body: list[ast.stmt], thought: str, changes: _Changes) -> None:
    """The brains run between two phases, so a rule that thinks is cut in two. This is the first."""
    line: Any = body[-1]
    w.returns.append([])
    with w.forbidding(_before_thought(thought, _LOOKS)):
        changes.clear()
        for statement in body[:-1]:
            changes[statement] = w.changed = set()
            statements.run(w, [statement])
        with w.at(line):
            if not w.names.senses:
                w.refuse("the model has no Network to think with")
            if (thought == "sense") == bool(w.names.actions):
                w.refuse(
                    "use me.think() or me.choose() with a Network that has actions, else sense"
                )
            if line.value.args:
                w.refuse(f"name each sense, as in me.{thought}({next(iter(w.names.senses))}=...)")
            for keyword in line.value.keywords if w.assigned is not None else ():
                changes[ast.copy_location(ast.Expr(keyword.value), keyword)] = w.changed = set()
                _fill(w, keyword.arg, expressions.evaluate(w, keyword.value))
            if missing := w.names.senses.keys() - {each.arg for each in line.value.keywords}:
                w.refuse(f"the sense {min(missing)} is not given")
    w.line(f"done{w.scope.number}:;")


def _fill(w: Writer, name: str, value: Value) -> None:
    slot = w.names.senses.get(name)
    if slot is None:
        w.refuse_name(f"the Network has no sense {name}", str(name), w.names.senses)
    is_list = value.type.item or isinstance(value.known, list | tuple)
    parts = places.items(w, value) if is_list else [value]
    if len(parts) != slot.type.size:
        w.refuse(f"the sense {name} is {slot.type.size} numbers, not {len(parts)}")
    for index, part in enumerate(parts):
        place = f"in->{slot.c}{f'[{index}]' * bool(slot.type.item)}"
        if value.fresh and value.type.leaf == NARROW:  # What the engine has sensed is finite.
            w.line(f"{place} = (float){part.c};")
        else:
            w.line(f"{place} = {numbers.finite(w, numbers.number(w, part), name, 'float')};")


def _act(w: Writer, before: _Changes, body: list[ast.stmt], thought: str) -> None:
    """The second half works out again whatever it needs from the first, which changed nothing."""
    w.returns.append([])
    w.is_mute = True
    with w.forbidding(_before_thought(thought, _LOOKS - {"draw"})):
        statements.run(w, _still_needed(w, before, body[1:]))
    w.is_mute = False
    line: Any = body[0]
    if thought == "choose":
        result = Value(Type("label", "int", labels=tuple(w.names.actions), declared=True), "choice")
    elif thought == "think":
        members = tuple((name, c, NARROW) for name, c in w.names.actions.items())
        result = Value(Type("record", "actions", members=members), "(*out)")
    else:
        members = tuple((name, each.c, each.type) for name, each in w.names.senses.items())
        result = Value(Type("record", "senses", members=members), "(*in)")
    with w.at(line):
        for target in line.targets if w.assigned is not None else ():
            statements.assign(w, target, result)
    statements.run(w, body[1:])
    if any(value.known is not None for _, value in w.returns.pop()):
        w.refuse("a rule on agents returns nothing; keep the result in a column")
    w.line(f"done{w.scope.number}:;")


def _still_needed(w: Writer, before: _Changes, after: list[ast.stmt]) -> list[ast.stmt]:
    def names(node: ast.AST) -> list[ast.Name]:
        return [each for each in ast.walk(node) if isinstance(each, ast.Name)]

    needed = {w.scope.key(each.id) for statement in after for each in names(statement)}
    kept: list[ast.stmt] = []
    for statement, lists in reversed(before.items()):
        stored = {w.scope.key(x.id) for x in names(statement) if isinstance(x.ctx, ast.Store)}
        if (stored | lists) & needed or any(isinstance(x, ast.Return) for x in ast.walk(statement)):
            kept.insert(0, statement)
            needed |= {w.scope.key(each.id) for each in names(statement)}
    return kept
