"""One tool call: propose it, wait if a person must look, execute it at most once, and report its result."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from ._api import RunApi
from ._errors import INTERRUPTIONS, HoldpointError, RefusedError, StoppedError, describe
from ._inbox import Guidance, guidance_in
from ._json import dumps
from ._types import CallOptions, Json, Review, edits_of, note_of
from ._values import shorten, show

MAX_ERROR_BYTES = 512 * 1024


@dataclass(frozen=True)
class Call:
    tool: str
    args: Json
    options: CallOptions
    execute: Callable[[Json], Awaitable[Any]]
    read_edit: Callable[[Json], Json]
    """Turns a person's edit into what `execute` takes. It raises if the tool could not run the edit as written."""
    read_result: Callable[[Any], tuple[Any, str | None]] = lambda result: (result, None)
    """The output to record, and the error if the tool returns its failures instead of raising them."""


async def guard_call(api: RunApi, call: Call) -> Any:
    call_id = call.options.get("call_id") or str(uuid4())
    proposal = {"editable": bool(call.args), **call.options, "tool": call.tool, "args": show(call.args)}
    review = await _obtain_consent(api, {**proposal, "call_id": call_id, "claim": str(uuid4())})
    args = await _approved_arguments(api, call, call_id, review) if review else call.args

    try:
        result = await call.execute(args)
    except (Exception, *INTERRUPTIONS) as error:
        await _report_failure(api, call_id, describe(error), cancelled=isinstance(error, INTERRUPTIONS))
        raise
    output, error_text = call.read_result(result)
    try:
        await _observe(api, call_id, error_text, output=shorten(output)[0])
    except HoldpointError as error:
        message = f"The call ran, but its result could not be reported. Do not run it again. {error}"
        raise HoldpointError("unreported", message, result=result) from error
    return result


async def _obtain_consent(api: RunApi, proposal: Json) -> Review | None:
    """The review that approved the call, or None if it needed none. Anything but a yes raises."""
    while True:
        try:
            routing = await api.submit("/proposals", proposal)
        except HoldpointError as error:
            if error.code != "too_big":
                raise
            # Arguments are never shortened, so what cannot be shown cannot be allowed.
            raise RefusedError("too_big", f"The call is too large to be reviewed. {error}") from error
        route = routing.get("route")
        review: Review | None = routing.get("review")
        if route == "allow":
            return None
        if route == "deny":
            raise RefusedError(routing["reason"], routing["message"])
        if route != "review" or not review:
            raise StoppedError(review, routing.get("message"))

        # After the wait the proposal is sent again: only that reply claims the one execution that a yes is good for.
        if review["status"] == "pending":
            await api.wait(review)
        elif review["outcome"] == "proceed":
            return review
        elif review["outcome"] == "revise":
            raise RefusedError(review["status"], review["message"] or routing["message"], review)
        else:
            raise StoppedError(review)


async def _approved_arguments(api: RunApi, call: Call, call_id: str, review: Review) -> Json:
    edits, note = edits_of(review), note_of(review)
    if edits is None:
        if note:
            api.inbox.add(Guidance(review["message"] or note))
        return call.args
    try:
        args = call.read_edit(edits)
    except Exception as error:
        why = f"The supervisor's edit does not fit the tool, so nothing ran. {error}"
        # The supervisor gave a yes, and would otherwise believe that the call ran.
        await _observe(api, call_id, why, blocked=True)
        their_note = f" Their note: {note}" if note else ""
        raise RefusedError("edit_does_not_fit", f"{why} The edit was: {dumps(edits)}{their_note}") from error
    api.inbox.add(Guidance(f"{review['message']} The new arguments: {dumps(edits)}"))
    return args


async def _report_failure(api: RunApi, call_id: str, failure: str, cancelled: bool) -> None:
    if cancelled:
        return await api.try_briefly(lambda brief: _observe(brief, call_id, failure, cancelled=True))
    # The tool's own error matters more to the caller than one in reporting it.
    with suppress(HoldpointError):
        await _observe(api, call_id, failure)


async def _observe(api: RunApi, call_id: str, failure: str | None, **more: Any) -> None:
    err_summary = failure and shorten(failure, MAX_ERROR_BYTES)[0]
    observation = {"call_id": call_id, "success": failure is None, "err_summary": err_summary, **more}
    api.inbox.add(guidance_in(await api.send("POST", "/observations", observation)))
