"""A person's edit arrives as JSON. This gives each value the type that the function expects."""

import types
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict
from uuid import UUID

from ._json import as_decimal, as_float, dumps, is_number
from ._types import Json
from ._values import fields_of, is_record, path_to, show

# Writing out an amount such as 1e999999999 as an int would take hours.
MAX_EXPONENT = 10_000


def hints_of(owner: Any) -> Json:
    try:
        return get_type_hints(owner)
    except (NameError, TypeError):
        # An annotation may name what only the type checker imports. The proposed values then give the types.
        return {}


def restore(edit: Any, hint: Any, before: Any, path: str) -> Any:
    """`hint` is the value's annotation, and `before` the value that it replaces. Raises if the edit does not fit."""
    origin = get_origin(hint)
    if origin is Annotated:
        return restore(edit, get_args(hint)[0], before, path)
    if origin is Literal:
        return _choose(edit, get_args(hint), path)
    if origin in (Union, types.UnionType):
        return _first_fit(edit, sorted(get_args(hint), key=lambda each: each is not type(before)), before, path)
    if hint in (Any, object) or not isinstance(origin or hint, type):
        return _first_fit(edit, _types_like(before, edit), before, path)
    return _convert(edit, hint, before, path)


def _types_like(before: Any, edit: Any) -> list[type]:
    if before is None or edit is None:
        return [type(edit)]
    # Without an annotation, 120 may as well have been an amount as a count.
    return [int, float, Decimal] if type(before) is int else [type(before)]


def _first_fit(edit: Any, hints: Sequence[Any], before: Any, path: str) -> Any:
    errors = []
    for hint in hints:
        try:
            return restore(edit, hint, before, path)
        except ValueError as error:
            errors.append(error)
    raise errors[0]


def _choose(edit: Any, choices: Sequence[Any], path: str) -> Any:
    for choice in choices:
        if dumps(show(choice)) == dumps(edit):
            return choice
    raise ValueError(f"{path} must be one of {dumps(show(choices))}.")


def _convert(edit: Any, hint: Any, before: Any, path: str) -> Any:
    kind = get_origin(hint) or hint
    if issubclass(kind, Enum):
        return _choose(edit, list(kind), path)
    if is_number(edit):
        exact = as_decimal(edit)
        if issubclass(kind, Decimal):
            return exact
        if issubclass(kind, float):
            return as_float(edit)
        if kind is int and exact == exact.to_integral_value() and exact.as_tuple().exponent <= MAX_EXPONENT:  # type: ignore[operator]
            return int(exact)
    elif isinstance(edit, str) and issubclass(kind, date | time):
        return _read_moment(edit, kind, before, path)
    elif isinstance(edit, str) and issubclass(kind, UUID | PurePath):
        return kind(edit)
    elif isinstance(edit, list) and (issubclass(kind, tuple) or issubclass(list, kind)):
        return _read_items(edit, hint, before, path)
    elif isinstance(edit, dict) and is_record(kind):
        return _read_record(edit, kind, before, path)
    elif isinstance(edit, dict) and issubclass(kind, Mapping):
        hints = hints_of(kind) if is_typeddict(kind) else dict.fromkeys(edit, (Any, *get_args(hint))[-1])
        return restore_fields(edit, hints, before if isinstance(before, Mapping) else {}, path)
    elif type(edit) is kind:
        return edit
    raise ValueError(f"{path} must be of the type {kind.__name__}, and {dumps(edit)} is not.")


def restore_fields(edit: Json, hints: Json, before: Mapping[str, Any], path: str = "") -> Json:
    return {key: restore(item, hints.get(key, Any), before.get(key), path_to(path, key)) for key, item in edit.items()}


def _read_moment(text: str, kind: Any, before: Any, path: str) -> Any:
    # Python 3.10 does not read a Z.
    moment = kind.fromisoformat(text.replace("Z", "+00:00"))
    if isinstance(before, datetime) and isinstance(moment, datetime) and bool(before.tzinfo) != bool(moment.tzinfo):
        raise ValueError(f"{path} must have {'a' if before.tzinfo else 'no'} time zone, like {before.isoformat()}.")
    return moment


def _read_items(edit: list[Any], hint: Any, before: Any, path: str) -> Any:
    kind, hints = get_origin(hint) or hint, get_args(hint)
    if kind is not tuple or not hints or hints[-1] is ...:
        hints = (hints or (Any,))[:1] * len(edit)
    if len(hints) != len(edit):
        raise ValueError(f"{path} must have {len(hints)} items.")
    earlier = before if isinstance(before, list | tuple) and before else [None]
    items = [
        restore(item, hints[at], earlier[at if at < len(earlier) else 0], path_to(path, at))
        for at, item in enumerate(edit)
    ]
    # A named tuple is built with `_make`.
    return getattr(kind, "_make", tuple)(items) if issubclass(kind, tuple) else items


def _read_record(edit: Json, kind: Any, before: Any, path: str) -> Any:
    fields = restore_fields(edit, hints_of(kind), fields_of(before) if isinstance(before, kind) else {}, path)
    try:
        record = kind(**fields)
    except TypeError as error:
        raise ValueError(f"{path} does not fit {kind.__name__}: {error}") from error
    # A model may drop a field that it does not know, or rewrite one in a validator.
    built = show(record)
    for key, value in show(fields).items():
        if key not in built or built[key] != value:
            raise ValueError(f"{kind.__name__} would not take {path_to(path, key)} as it was written.")
    return record
