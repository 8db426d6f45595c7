"""JSON in which no number is rounded."""

import json
from decimal import Decimal
from typing import Any

Number = int | float | Decimal


def is_number(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def as_decimal(number: Number) -> Decimal:
    """A float stands for the digits that it prints as, which are those on the card."""
    return Decimal(float.__repr__(number)) if isinstance(number, float) else Decimal(number)


def as_float(number: Number) -> float:
    exact = as_decimal(number)
    if as_decimal(float(exact)) != exact:
        raise ValueError(f"The tool would get {exact} as {float(exact)}.")
    return float(exact)


def dumps(value: Any) -> str:
    """Writes what `_values.show` returns. The standard writer knows no Decimal, and refuses a very long int."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(key)}:{dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(dumps, value)) + "]"
    if is_number(value) and not isinstance(value, float):
        return str(Decimal(value))
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def encode(value: Any) -> bytes:
    # Half of a surrogate pair has no UTF-8, and Python's escape for it is also JSON's.
    return dumps(value).encode(errors="backslashreplace")


def loads(text: str | bytes) -> Any:
    """A fraction is a float if the float prints as the same digits, and otherwise a Decimal."""
    return json.loads(text, parse_int=lambda digits: int(Decimal(digits)), parse_float=_read_fraction)


def _read_fraction(digits: str) -> float | Decimal:
    return float(digits) if repr(float(digits)) == digits else Decimal(digits)
