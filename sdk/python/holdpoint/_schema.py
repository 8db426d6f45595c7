"""A framework's tool takes its input through a schema, which drops unknown fields and fills in defaults."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from ._json import as_float, dumps, is_number
from ._types import Json
from ._values import path_to


class ToolInput:
    """What a model sent to a tool with this JSON Schema. Raises `ValueError` if the tool would round a number."""

    def __init__(self, schema: Json, sent: Json) -> None:
        self._schema = schema
        taken = self._conform(sent, schema, "", is_edit=False)
        self._defaults = {
            name: field["default"]
            for name, field in schema.get("properties", {}).items()
            if isinstance(field, dict) and "default" in field and name not in taken
        }
        self.args: Json = taken | self._defaults
        """For the card."""

    def read_edit(self, edit: Json) -> Json:
        """Raises unless all of the edit takes effect: a person who adds `dry_run` must not get a real run."""
        return dict(self._conform(edit, self._schema, "", is_edit=True))

    def for_tool(self, args: Json) -> Json:
        """Leaves the defaults to the tool, since one such as `name: str = None` would not pass its own schema."""
        return {
            name: value
            for name, value in args.items()
            if name not in self._defaults or dumps(value) != dumps(self._defaults[name])
        }

    def _choices(self, schema: Any) -> list[Json]:
        if not isinstance(schema, dict):
            return [{}]
        if str(schema.get("$ref")).startswith("#/"):
            target = self._schema
            for key in schema["$ref"].split("/")[1:]:
                target = target.get(key, {})
            return self._choices(target)
        if members := schema.get("anyOf") or schema.get("oneOf"):
            return [choice for member in members for choice in self._choices(member)]
        if isinstance(schema.get("type"), list):
            return [{**schema, "type": each} for each in schema["type"]]
        return [schema]

    def _conform(self, value: Any, schema: Any, path: str, is_edit: bool) -> Any:
        choices = [choice for choice in self._choices(schema) if choice.get("type") != "null"]
        if is_number(value):
            return _plain_number(value, {choice.get("type") for choice in choices})
        if isinstance(value, list):
            items = {"anyOf": [choice["items"] for choice in choices if "items" in choice]}
            return [self._conform(item, items, path_to(path, at), is_edit) for at, item in enumerate(value)]
        if not isinstance(value, dict):
            return value

        fields = {}
        for name, item in value.items():
            if options := [each for choice in choices if (each := _schema_of_field(choice, name)) is not False]:
                fields[name] = self._conform(item, {"anyOf": options}, path_to(path, name), is_edit)
            elif is_edit:
                raise ValueError(f"The tool takes no {path_to(path, name)}.")
        return fields


def _schema_of_field(schema: Json, name: str) -> Any:
    """False for a field that the tool would drop, as Pydantic does with those that a model does not declare."""
    if "properties" not in schema:
        return schema.get("additionalProperties", True)
    return schema["properties"].get(name, schema.get("additionalProperties", False))


def _plain_number(number: int | float | Decimal, types: set[Any]) -> Any:
    """Frameworks read JSON as ints and floats."""
    if isinstance(number, int) and types != {"number"}:
        return number
    # Pydantic's Decimal takes a number or its digits as text, and only text keeps them all.
    if {"number", "string"} <= types:
        with suppress(ValueError):
            return as_float(number)
        return str(number)
    exact = as_float(number)
    return number if isinstance(number, int) else exact
