"""Holdpoint for LangGraph: a guard for `ToolNode`, and a callback that reports usage."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast
from weakref import WeakValueDictionary

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import LLMResult
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt.tool_node import ToolCallRequest, ToolNode
from langgraph.types import Command

from ._adapter import ToolCall, call_id_for, guard_tool_call, note_usage, options_for
from ._errors import HoldpointError
from ._io import run_blocking
from ._run import AsyncRun, Run, as_async
from ._types import CallOptions, Json

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["ToolGuard", "UsageReporter"]

ToolResult = ToolMessage | Command[Any]

# How many of the latest results are kept for a node that LangGraph starts again.
RESULTS_KEPT = 256


class ToolGuard:
    """Passes each call of a tool node through Holdpoint. A call waits in place, and a refusal is its message.

    `options` go with every call, and those in `per_tool` with that tool's. Tools named in `unguarded` run unasked.
    """

    def __init__(
        self,
        run: Run | AsyncRun,
        *,
        per_tool: Mapping[str, CallOptions] | None = None,
        unguarded: Sequence[str] = (),
        **options: Unpack[CallOptions],
    ) -> None:
        self._run = run
        self._options = options
        self._per_tool = per_tool
        self._unguarded = frozenset(unguarded)
        self._results: dict[str, ToolResult] = {}
        self._results_lock = threading.Lock()

    def tool_node(self, tools: Sequence[BaseTool | Callable[..., Any]], **options: Any) -> ToolNode:
        """A `ToolNode` with this guard, for both `invoke` and `ainvoke`."""
        return ToolNode(tools, wrap_tool_call=self.wrap_tool_call, awrap_tool_call=self.awrap_tool_call, **options)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]) -> ToolResult:
        return run_blocking(self._guard(as_async(self._run, blocking=True), request, handler))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        return await self._guard(as_async(self._run), request, handler)

    async def _guard(
        self, run: AsyncRun, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]
    ) -> ToolResult:
        call, name, resolve = request.tool_call, request.tool_call["name"], run._api.io.resolve
        if name in self._unguarded:
            return cast(ToolResult, await resolve(handler(request)))

        # The namespace names one execution of one node, and is the same when LangGraph starts that node again.
        place = request.runtime.config.get("configurable", {})
        call_id = call_id_for(call["id"], name, call["args"], place.get("thread_id"), place.get("checkpoint_ns"))
        if (earlier := self._results.get(call_id)) is not None:
            return earlier

        async def execute(args: Json) -> Any:
            with _without_interrupts(name):
                return await resolve(handler(request.override(tool_call={**call, "args": args})))

        result: ToolResult = await guard_tool_call(
            run,
            ToolCall(
                tool=name,
                # A later middleware may supply a tool that the node does not know.
                schema=convert_to_openai_tool(request.tool)["function"].get("parameters", {}) if request.tool else {},
                sent=call["args"],
                options={**options_for(name, self._options, self._per_tool), "call_id": call_id},
                execute=execute,
                read_result=_read_result,
                refusal=lambda text: ToolMessage(text, name=name, tool_call_id=call["id"], status="error"),
                append=_append,
            ),
        )
        # After a failure the server is asked again, and it refuses a call that has run.
        if place.get("checkpoint_ns") and _read_result(result)[1] is None:
            self._keep(call_id, result)
        return result

    def _keep(self, call_id: str, result: ToolResult) -> None:
        with self._results_lock:
            self._results[call_id] = result
            if len(self._results) > RESULTS_KEPT:
                del self._results[next(iter(self._results))]


@contextmanager
def _without_interrupts(tool: str) -> Iterator[None]:
    try:
        yield
    except GraphInterrupt as error:
        raise HoldpointError(
            "not_configured",
            f"The guarded tool {tool} called interrupt(), which would start it a second time. "
            "Ask with run.ask instead, or name the tool in `unguarded`.",
        ) from error


def _message_in(result: Any) -> ToolMessage | None:
    """The last tool message in what a tool returned: a message, a `Command`, a state update, or a list of these."""
    if isinstance(result, Command):
        return _message_in(result.update)
    if isinstance(result, dict):
        return _message_in(result.get("messages"))
    if isinstance(result, list):
        return next(filter(None, map(_message_in, reversed(result))), None)
    return result if isinstance(result, ToolMessage) else None


def _read_result(result: ToolResult) -> tuple[Any, str | None]:
    message = _message_in(result)
    if message is None:
        return result, None
    return message.content, str(message.content) if message.status == "error" else None


def _append(result: ToolResult, text: str) -> ToolResult | None:
    message = _message_in(result)
    if message is None:
        return None
    content = message.content
    message.content = f"{content}\n\n{text}" if isinstance(content, str) else [*content, {"type": "text", "text": text}]
    return result


# An agent with the middleware may also have been given a `UsageReporter`, and both hear of each reply.
_counted: WeakValueDictionary[int, AIMessage] = WeakValueDictionary()


async def report_usage(run: AsyncRun, message: object) -> None:
    if not isinstance(message, AIMessage) or not message.usage_metadata or id(message) in _counted:
        return
    _counted[id(message)] = message
    usage, about = message.usage_metadata, message.response_metadata
    cache = usage.get("input_token_details", {})
    counts = {
        "input_tokens": usage["input_tokens"],
        "output_tokens": usage["output_tokens"],
        "cache_read_tokens": cache.get("cache_read") or 0,
        "cache_write_tokens": cache.get("cache_creation") or 0,
    }
    await note_usage(run, about.get("model_name") or about.get("model") or "unknown", counts)


class UsageReporter(BaseCallbackHandler):
    """Adds each reply's tokens to the run's latest step, before the calls that the reply asks for are proposed."""

    def __init__(self, run: Run | AsyncRun) -> None:
        self._run = as_async(run, blocking=True)

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        # Where a reply has several choices, each carries the usage of the whole request.
        for choices in filter(None, response.generations):
            run_blocking(report_usage(self._run, getattr(choices[0], "message", None)))
