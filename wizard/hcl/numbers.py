"""Terraform's numbers, which are 512-bit binary floats.

An int or a Fraction is what Terraform has too. A float stands for a result that Terraform rounded:
close enough to hand to a caller, but not to print, to round or to compare with a near neighbour.
"""

import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from wizard.hcl.diagnostics import Invalid, Undecided
from wizard.hcl.limits import MAX_NUMBER_DIGITS, LimitMet

Number = int | Fraction | float

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([+-]?[0-9]+))?")
_LARGEST = 10**MAX_NUMBER_DIGITS
_TOO_LONG = str(LimitMet(MAX_NUMBER_DIGITS, "digits in a number"))
_ROUNDED = "the result depends on how Terraform rounds"
_OPERATORS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda left, right: left - right * math.trunc(left / right),
}


def exact(number: int | Fraction) -> int | Fraction:
    if abs(number.numerator) > _LARGEST or number.denominator > _LARGEST:
        raise Undecided(_TOO_LONG)
    return number.numerator if number.denominator == 1 else number


def parse_number(text: str) -> int | Fraction:
    if len(text) > MAX_NUMBER_DIGITS:
        raise Undecided(_TOO_LONG)
    match = _DECIMAL.fullmatch(text)
    if not match:
        if re.fullmatch(r"[+-]?([iI]nf|[0-9.]+[pP][+-]?[0-9]+)", text):
            raise Undecided("this spelling of a number is not supported")
        raise Invalid("a number is required")
    if abs(int(match[1] or 0)) > MAX_NUMBER_DIGITS:
        raise Undecided(_TOO_LONG)
    return exact(int(text) if text.isdigit() else Fraction(text))


def number_text(number: Number) -> str:
    if isinstance(number, float):
        raise Undecided(_ROUNDED)
    places = 0
    while number.denominator != 1:
        number *= 10
        places += 1
    digits = str(abs(number.numerator)).rjust(places + 1, "0")
    return ("-" if number < 0 else "") + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def is_binary(number: Number) -> bool:
    """Whether a binary float holds the number without rounding."""
    return not isinstance(number, float) and number.denominator.bit_count() == 1


def negate(number: Number) -> Number:
    """Terraform has a negative zero, and prints its sign."""
    return -number or -0.0


def calculate(symbol: str, left: Number, right: Number) -> Number:
    if symbol in "/%" and right == 0:
        raise Undecided("division by zero")
    unrounded = is_binary(left) and is_binary(right)
    if not unrounded and symbol == "%":
        raise Undecided(_ROUNDED)
    result = _OPERATORS[symbol](Fraction(str(left)), Fraction(str(right)))
    if result == 0 and symbol in "*/" and min(left, right) < 0:
        return negate(0)
    if unrounded and is_binary(result):
        return exact(result)
    if abs(result) > _LARGEST:
        raise Undecided(_TOO_LONG)
    return float(result)


def compare(left: Number, right: Number) -> int:
    rounded = isinstance(left, float) or isinstance(right, float)
    if rounded and math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-9):
        raise Undecided(_ROUNDED)
    return (left > right) - (left < right)


def safe_to_round(number: Number) -> Number:
    compare(number, round(number))
    return number


def whole(number: Number) -> int:
    if not isinstance(safe_to_round(number), int):
        raise Invalid("a whole number is required")
    return int(number)
