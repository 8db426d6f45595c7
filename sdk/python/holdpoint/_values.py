"""Python values on their way to a card or a record."""

import dataclasses
import reprlib
from collections.abc import Callable, Mapping
from datetime import date, time
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from ._errors import RefusedError
from ._json import as_decimal, dumps, encode, is_number
from ._types import Json

# These leave room for the rest of a body under the server's limits.
MAX_DEPTH = 120
MAX_OUTPUT_BYTES = 7 * 1024 * 1024
MAX_OUTPUT_VALUES = 150_000
KEPT_AT_EACH_END = 256 * 1024


def path_to(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)


def is_record(kind: Any) -> bool:
    """Whether this is a dataclass or a Pydantic model."""
    return isinstance(kind, type) and (dataclasses.is_dataclass(kind) or hasattr(kind, "model_fields"))


def fields_of(record: Any) -> Json:
    if dataclasses.is_dataclass(record):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    # `model_dump` could leave fields out, or rewrite them.
    return dict(iter(record))


def _as_json(value: Any, other: Callable[[Any, str], Any], path: str = "", depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise RefusedError("cannot_be_shown", f"{path.split('.')[0]} contains itself, or is nested too deeply.")
    if isinstance(value, Enum):
        value = value.value
    if value is None or isinstance(value, str | bool) or (is_number(value) and as_decimal(value).is_finite()):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | PurePath):
        return str(value)
    if isinstance(value, list | tuple):
        return [_as_json(item, other, path_to(path, at), depth + 1) for at, item in enumerate(value)]
    fields = fields_of(value) if is_record(type(value)) else value
    if isinstance(fields, Mapping) and all(isinstance(key, str) for key in fields):
        return {key: _as_json(item, other, path_to(path, key), depth + 1) for key, item in fields.items()}
    return other(value, path)


def _refuse(value: Any, path: str) -> None:
    raise RefusedError(
        "cannot_be_shown",
        f"A card cannot show {path or 'the value'}, {reprlib.repr(value)}, so nothing was sent. Use text, finite "
        "numbers, booleans, None, lists, dicts with text keys, dates, UUIDs, paths, enums, dataclasses and Pydantic "
        "models.",
    )


def show(value: Any) -> Any:
    """A copy as JSON values. Raises `RefusedError` for what JSON would misstate, such as a set or NaN."""
    return _as_json(value, _refuse)


def readable(value: Any) -> Any:
    """For results and facts, which are recorded whatever they hold: what JSON cannot show becomes text."""
    try:
        return _as_json(value, lambda item, _path: repr(item))
    except Exception:
        return reprlib.repr(value)


def shorten(result: Any, max_bytes: int = MAX_OUTPUT_BYTES) -> tuple[Any, bool]:
    """A result that fits a request, and whether its middle had to be cut."""
    output = readable(result)
    if _count_values(output) > MAX_OUTPUT_VALUES:
        output = dumps(output)
    if len(encode(output)) <= max_bytes:
        return output, False
    text = output if isinstance(output, str) else dumps(output)
    # JSON may need six bytes for one character.
    kept = min(KEPT_AT_EACH_END, max_bytes // 14)
    return f"{text[:kept]}\n[… {len(text) - 2 * kept} characters cut …]\n{text[-kept:]}", True


def _count_values(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return sum(1 + _count_values(item) for item in (value.values() if isinstance(value, dict) else value)) or 1
