"""A function's arguments as the one dict that a card shows, and back."""

import copy
import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any

from ._edits import hints_of, restore_fields
from ._errors import RefusedError
from ._types import Json
from ._values import show


def _is_defined_for(function: Callable[..., Any], receiver: Any) -> bool:
    """A parameter's name is not enough: a plain function's `cls` must be on the card like any other argument."""
    owner = getattr(function, "__qualname__", "").rpartition(".")[0]
    classes = (receiver if isinstance(receiver, type) else type(receiver)).__mro__
    return any(each.__qualname__ == owner for each in classes)


class BoundCall:
    """One call of a function. Positional arguments and defaults get their names, and `**kwargs` are spread out."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: Json) -> None:
        self._function = function
        bound = inspect.signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        self._parameters = dict(bound.signature.parameters)
        values = dict(bound.arguments)

        # The object of a method is no argument of the tool.
        first = next(iter(self._parameters), None)
        is_method = first in ("self", "cls") and _is_defined_for(function, values[first])
        self._receiver = [values.pop(self._parameters.pop(first).name)] if first and is_method else []

        self._rest = next((each.name for each in self._parameters.values() if each.kind is each.VAR_KEYWORD), None)
        further = values.pop(self._parameters.pop(self._rest).name) if self._rest else {}
        if shared := values.keys() & further.keys():
            raise RefusedError("cannot_be_shown", f"A card cannot show two arguments named {min(shared)}.")
        values.update(further)

        # Showing comes first for its clear refusal of what could not be copied either.
        show(values)
        # The function gets a copy, so that nothing can change the arguments while a person reads them.
        self.values: Json = copy.deepcopy(values)

    def read_edit(self, edit: Json) -> Json:
        """Raises unless all of the edit takes effect: a person who adds `dry_run` must not get a real run."""
        unknown = [name for name in edit if name not in self._parameters]
        if unknown and not self._rest:
            raise ValueError(f"The tool takes no {' or '.join(unknown)}.")
        hints = hints_of(self._function)
        hints.update(dict.fromkeys(unknown, hints.get(self._rest or "", Any)))
        defaults = {}
        for name, parameter in self._parameters.items():
            if parameter.kind is Parameter.VAR_POSITIONAL:
                hints[name] = tuple[hints.get(name, Any), ...]  # type: ignore[misc]
                defaults[name] = ()
            elif parameter.default is not Parameter.empty:
                defaults[name] = parameter.default
            elif name not in edit:
                raise ValueError(f"The tool needs {name}.")
        return defaults | restore_fields(edit, hints, self.values)

    def invoke(self, values: Json) -> Any:
        args, kwargs = list(self._receiver), dict(values)
        kinds = {name: parameter.kind for name, parameter in self._parameters.items()}
        for name, kind in kinds.items():
            if kind is Parameter.VAR_POSITIONAL:
                args.extend(kwargs.pop(name))
            # By name where possible, since a decorator underneath may look for its arguments by name.
            elif kind is Parameter.POSITIONAL_ONLY or (
                kind is Parameter.POSITIONAL_OR_KEYWORD and Parameter.VAR_POSITIONAL in kinds.values()
            ):
                args.append(kwargs.pop(name))
        return self._function(*args, **kwargs)
