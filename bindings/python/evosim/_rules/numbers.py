"""Arithmetic, comparison and conversion, with the results and the errors that Python has."""

import ast
import math
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from .values import BOOL, FLOAT, FLOAT32, INT, Type, Value, common, known
from .writer import Writer

_OPERATORS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
}
_OVERFLOWING = {
    "+": "__builtin_add_overflow",
    "-": "__builtin_sub_overflow",
    "*": "__builtin_mul_overflow",
    "**": "evopy_power_overflows",
    "<<": "evopy_shift_overflows",
}
_TOO_LARGE = "the result is too large for an int of 64 bits; use floats"


def number(w: Writer, value: Value) -> Value:
    if isinstance(value.known, int) and not value.type.is_number:
        w.refuse(f"{value} is too large for an int of 64 bits; write it as a float")
    if not value.type.is_number:
        w.refuse(f"expected a number, not {value}")
    return value


def whole(w: Writer, value: Value) -> Value:
    if value.type.declared:
        return known(0) if len(value.type.labels) == 1 else Value(INT, value.c)
    if not number(w, value).type.is_whole:
        w.refuse(f"expected an int, not {value}; use int(), round() or //")
    return value


def within(w: Writer, value: Value, low: float, high: float, what: str) -> str:
    """The C of a number that must lie in a range, which NaN never does."""
    message = f"{what} is {{}}; expected {low} to {high}"
    if value.is_known and not low <= value.known <= high:
        w.refuse(message.replace("{}", str(value.known)))
    if not value.is_known:
        holds = f"{value.c} >= {known(low).c} && {value.c} <= {known(high).c}"
        w.check(holds, ValueError, message, value.c)
    return value.c


def finite(w: Writer, value: Value, what: str, c_type: str = "double") -> str:
    """The C of a number that is about to be kept as a float of some width."""
    most = float(np.finfo(np.float32 if c_type == "float" else float).max)
    if not (value.type.is_whole or (value.is_known and abs(value.known) <= most)):
        holds = f"fabs({value.c}) <= {most!r}"
        w.check(holds, OverflowError, f"{what} cannot be {{}}", value.c)
    return f"({c_type}){value.c}"


def truth(w: Writer, value: Value) -> Value:
    if value.is_known and not isinstance(value.known, np.ndarray):
        return known(bool(value.known))
    match value.type.kind:
        case "bool":
            return value
        case "int" | "float" | "float32":
            return w.temp(BOOL, f"{value.c} != 0")
        case "agent":
            return w.temp(BOOL, f"{value.c}.id != 0")
        case "place":
            return w.temp(BOOL, f"{value.c} != EVO_OUTSIDE")
    w.refuse(f"{value} is neither true nor false in a rule; compare it, or use any() or len()")


def convert(w: Writer, value: Value, type: Type) -> str:
    """The C of a value that is not a list, as a type that holds it."""
    if type.kind == "label" and value.type.labels != type.labels:
        *others, last = (type.labels.index(label) for label in value.type.labels)
        tests = "".join(f"{value.c} == {index} ? {each} : " for index, each in enumerate(others))
        return f"({tests}{last})"
    return f"({type.c}){value.c}" if type.is_number and value.type.c != type.c else value.c


def exactly(w: Writer, value: Value, type: Type) -> str:
    """The same, where Python would keep an int as it is."""
    is_small = value.is_known and abs(value.known) <= 2**53 if value.type.kind == "int" else True
    if type.kind == "float" and not is_small:
        message = "the int {} is too large to be a float exactly; use float()"
        w.check(f"evopy_is_exact({value.c})", OverflowError, message, value.c)
    return convert(w, value, type)


def check_float32(w: Writer, value: Value) -> None:
    """For a number that shares a variable or a list with a float32. Python would not round it."""
    if value.type.kind in ("bool", "float32"):
        return
    message = "{} would be rounded to a float32; write np.float32() of it, or float() of the other"
    if not value.is_known:
        holds = f"!((double)(float){value.c} < {value.c} || (double)(float){value.c} > {value.c})"
        w.check(holds, OverflowError, message, value.c)
        exactly(w, value, FLOAT)
        return
    with np.errstate(over="ignore"):
        if float(np.float32(value.known)) != value.known == value.known:
            w.refuse(message.format(value.known))


def _fold(function: Callable[..., Any], *operands: Value) -> Value | None:
    """None if it would fail, which is left until the rule gets there."""
    if all(each.is_known and each.type is not FLOAT32 for each in operands):
        with suppress(ArithmeticError, ValueError):
            result = known(function(*(each.known for each in operands)))
            return result if result.type.is_number else None
    return None


def binary(w: Writer, op: ast.operator, left: Value, right: Value) -> Value:
    if type(op) not in _OPERATORS:
        w.refuse("a rule has no @; write sum(a[i] * b[i] for i in range(n))")
    sign, function = _OPERATORS[type(op)]
    both = common(number(w, left).type, number(w, right).type)
    assert both
    is_vast = sign in ("**", "<<") and both.is_whole and right.is_known and right.known > 64
    is_power = sign == "**" and not both.is_whole  # which must be the library's on any machine
    if not is_vast and not is_power and (result := _fold(function, left, right)):
        return result
    if sign in ("/", "//", "%") and not (right.is_known and right.known and both != FLOAT32):
        w.check(f"{convert(w, right, both)} != 0", ZeroDivisionError, "division by zero")
    if sign in ("&", "|", "^", "<<", ">>"):
        whole(w, left), whole(w, right)
    if sign == "/" and both.is_whole:
        return w.temp(FLOAT, f"{exactly(w, left, FLOAT)} / {exactly(w, right, FLOAT)}")
    if sign == "**" and (not both.is_whole or (right.is_known and right.known < 0)):
        return power(w, left, right, FLOAT32 if both == FLOAT32 else FLOAT)
    a, b = (convert(w, each, INT if both.is_whole else both) for each in (left, right))
    if both.is_whole:
        return _of_ints(w, sign, a, b, both)
    functions = {"//": "evopy_floor_divide", "%": "evopy_remainder"}
    if sign in functions:
        return w.temp(both, f"{functions[sign]}_{both.c}({a}, {b})")
    return w.temp(both, f"{a} {sign} {b}")


def _of_ints(w: Writer, sign: str, a: str, b: str, both: Type) -> Value:
    if sign in ("<<", ">>"):
        w.check(f"{b} >= 0", ValueError, "a shift by {} is negative", b)
    elif sign == "**":
        w.check(f"{b} >= 0", ValueError, "an int to the power {} is not an int; use a float", b)
    elif sign == "//":
        w.check(f"{b} != -1 || {a} != {known(-(2**63)).c}", OverflowError, _TOO_LARGE)
    if sign in _OVERFLOWING:
        result = w.array(INT)
        w.check(f"!{_OVERFLOWING[sign]}({a}, {b}, &{result.c})", OverflowError, _TOO_LARGE)
        return Value(INT, result.c)
    functions = {"//": "evopy_floor_divide_int", "%": "evopy_remainder_int", ">>": "evopy_shift"}
    if sign in functions:
        return w.temp(INT, f"{functions[sign]}({a}, {b})")
    return w.temp(both, f"{a} {sign} {b}")


def power(w: Writer, base: Value, exponent: Value, type: Type) -> Value:
    a, b = (f"(double){convert(w, each, type)}" for each in (base, exponent))
    if not (exponent.is_known and exponent.known >= 0 and float(exponent.known).is_integer()):
        message = "0 cannot be raised to a negative power"
        w.check(f"!({a} == 0 && {b} < 0 && isfinite({b}))", ZeroDivisionError, message)
        message = "{} is negative, so a fractional power of it is not real"
        w.check(f"!({a} < 0 && isfinite({a}) && floor({b}) < {b})", ValueError, message, a)
    result = w.temp(type, f"({type.c})evopy_power({a}, {b})")
    holds = f"!isinf({result.c}) || isinf({a}) || isinf({b})"
    w.check(holds, OverflowError, "the result is too large for a float")
    return result


def unary(w: Writer, op: ast.unaryop, operand: Value) -> Value:
    if isinstance(op, ast.Not):
        tested = truth(w, operand)
        return known(not tested.known) if tested.is_known else w.temp(BOOL, f"!{tested.c}")
    if isinstance(op, ast.USub) and operand.is_known and isinstance(operand.known, int | float):
        return known(-operand.known)
    if isinstance(op, ast.Invert):
        return binary(w, ast.BitXor(), known(-1), whole(w, operand))
    if number(w, operand).type.is_whole:
        return binary(w, ast.Sub() if isinstance(op, ast.USub) else ast.Add(), known(0), operand)
    return w.temp(operand.type, f"-{operand.c}") if isinstance(op, ast.USub) else operand


def compare(w: Writer, op: ast.cmpop, left: Value, right: Value) -> Value:
    sign, function = _OPERATORS[type(op)]
    both = common(left.type, right.type)
    if both is None or not (both.is_number or both.kind in ("label", "agent", "place")):
        w.refuse(f"a rule cannot compare {left} with {right}")
    if not both.is_number and sign not in ("==", "!="):
        w.refuse(f"a rule can compare {left} only with == and !=")
    for one, other in ((left, right), (right, left)):
        if one.type.declared and other.is_known and other.known not in one.type.labels:
            w.refuse_name(f"that is never {other.known!r}", other.known, one.type.labels)
    if result := _fold(function, left, right):
        return result
    if both.kind == "agent":
        return w.temp(BOOL, f"{left.c}.id {sign} {right.c}.id")
    return w.temp(BOOL, f"{exactly(w, left, both)} {sign} {exactly(w, right, both)}")


def to_int(w: Writer, value: Value, rounding: str, function: Callable[[Any], int]) -> Value:
    """`rounding` is the function of C that makes a float whole, and `function` is Python's."""
    if value.type.declared or number(w, value).type.is_whole:
        return binary(w, ast.Add(), known(0), whole(w, value))
    if result := _fold(function, value):
        return result
    w.check(f"{value.c} == {value.c}", ValueError, "nan cannot be an int")
    holds = f"{value.c} >= -0x1p63 && {value.c} < 0x1p63"
    w.check(holds, OverflowError, "{} is too large for an int of 64 bits", value.c)
    return w.temp(INT, f"(int64_t){rounding}((double){value.c})")


def absolute(w: Writer, value: Value) -> Value:
    if result := _fold(math.fabs if number(w, value).type.literal else abs, value):
        return result
    if not value.type.is_whole:
        return w.temp(value.type, f"{'fabsf' if value.type == FLOAT32 else 'fabs'}({value.c})")
    negated = unary(w, ast.USub(), value)
    return w.temp(INT, f"{value.c} < 0 ? {negated.c} : {value.c}")
