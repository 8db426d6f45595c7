"""What the framework adapters share."""

import hashlib
import warnings
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from ._errors import HoldpointError, RefusedError, StoppedError
from ._guard import Call, guard_call
from ._inbox import Inbox, joined
from ._json import encode
from ._run import AsyncRun
from ._schema import ToolInput
from ._types import CallOptions, Json, note_of
from ._values import readable, show


def call_id_for(framework_id: str | None, *context: Any) -> str:
    """An id at which a replay of the call arrives again, so that it rejoins its card and never runs twice.

    Some providers number their calls from 0 in each reply, so `context` says what else tells this call from another.
    """
    if not framework_id:
        return str(uuid4())
    return f"call-{hashlib.sha256(encode(readable([framework_id, *context]))).hexdigest()[:32]}"


def options_for(tool: str, common: CallOptions, per_tool: Mapping[str, CallOptions] | None) -> CallOptions:
    return {**common, **(per_tool or {}).get(tool, {})}


@dataclass(frozen=True)
class ToolCall:
    """One call of a framework's tool, and how that framework writes results."""

    tool: str
    schema: Json
    sent: Json
    options: CallOptions
    execute: Callable[[Json], Awaitable[Any]]
    read_result: Callable[[Any], tuple[Any, str | None]]
    refusal: Callable[[str], Any]
    append: Callable[[Any, str], Any]
    """Returns the result with a text added for the model, or None if it has no place for one."""


async def guard_tool_call(run: AsyncRun, call: ToolCall) -> Any:
    """The tool's result with what the model should hear besides, or a refusal in its place."""
    started = False
    # Calls run in parallel, and a note must reach the result of its own call.
    remarks = Inbox()
    try:
        given = _read_input(call)

        def execute(args: Json) -> Awaitable[Any]:
            nonlocal started
            started = True
            return call.execute(given.for_tool(args))

        guarded = Call(call.tool, given.args, call.options, execute, given.read_edit, call.read_result)
        result = await guard_call(replace(run._api, inbox=remarks), guarded)
    except Exception as error:
        # The next result carries what this call has no result for.
        run.inbox.add(remarks.take())
        if isinstance(error, RefusedError | StoppedError):
            return call.refusal(_describe_refusal(error))
        if isinstance(error, HoldpointError) and error.code == "conflict" and not started:
            return call.refusal("This call was proposed before and may have run, so it was not run now.")
        raise

    guidance = joined(remarks.take(), run.inbox.take())
    extended = call.append(result, guidance.text) if guidance.text else None
    if extended is None:
        run.inbox.add(guidance)
        return result
    await run.confirm(guidance)
    return extended


def _read_input(call: ToolCall) -> ToolInput:
    try:
        return ToolInput(call.schema, show(call.sent))
    except ValueError as error:
        raise RefusedError("cannot_be_shown", f"The call did not run. {error}") from error


def _describe_refusal(error: HoldpointError) -> str:
    # A person's note alone could read as the tool's own output.
    if error.code == "refused" and note_of(error.review) == error.message:
        return f"A supervisor refused this call, and it did not run. Their note: {error.message}"
    return error.message


async def note_usage(run: AsyncRun, model: str, counts: Mapping[str, Any]) -> None:
    """For a framework's callback, where an error would end the agent's work over a matter of bookkeeping."""
    if not any(counts.values()):
        return
    try:
        if await run.add_usage(model, **counts):
            return
        why = "Call the framework inside run.step, since a run without steps has nowhere to keep it."
    except HoldpointError as error:
        why = error.message
    warnings.warn(f"Usage was not reported, so no budget counts it. {why}", RuntimeWarning, stacklevel=1)
