"""Holdpoint for the OpenAI Agents SDK."""

from __future__ import annotations

import copy
import json
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from agents import Agent, FunctionTool, ModelResponse, RunContextWrapper, RunHooks, Tool, ToolOutputText
from agents.tool import ToolOutputFileContent, ToolOutputImage, invoke_function_tool
from agents.tool_context import ToolContext

from ._adapter import ToolCall, call_id_for, guard_tool_call, note_usage, options_for
from ._errors import HoldpointError
from ._run import AsyncRun, Run, as_async
from ._types import CallOptions, Json

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["UsageHooks", "guard_tools"]

# The Agents SDK turns a tool's error into a result that starts like this.
FAILED = re.compile(r"An error occurred while (running the tool|parsing tool arguments)\.|Tool '.*' timed out")


def guard_tools(
    run: Run | AsyncRun,
    tools: Sequence[Tool],
    *,
    per_tool: Mapping[str, CallOptions] | None = None,
    **options: Unpack[CallOptions],
) -> list[Tool]:
    """The same tools, each of whose calls passes through Holdpoint. A refusal is the tool's result.

    `options` go with every call, and those in `per_tool` with that tool's.
    """
    return [_guard_tool(as_async(run), tool, options_for(tool.name, options, per_tool)) for tool in tools]


def _guard_tool(run: AsyncRun, tool: Tool, options: CallOptions) -> FunctionTool:
    if not isinstance(tool, FunctionTool):
        message = f"{tool.name} is not a function tool, so Holdpoint cannot hold it. Pass it apart."
        raise HoldpointError("not_configured", message)
    # Guardrails have seen the model's input, and would not see an edit.
    if tool.tool_input_guardrails:
        options = {**options, "editable": False}

    async def invoke(context: ToolContext[Any], text: str) -> Any:
        def execute(args: Json) -> Any:
            approved = copy.copy(context)
            approved.tool_arguments = json.dumps(args)
            return invoke_function_tool(function_tool=tool, context=approved, arguments=approved.tool_arguments)

        sent = _read_arguments(text)
        if sent is None:
            return "The call did not run, because its arguments are not a JSON object."
        item_id = context.tool_call and context.tool_call.id
        call_id = call_id_for(context.tool_call_id, tool.name, text, item_id, context.usage.requests)
        call = ToolCall(
            tool=tool.name,
            schema=tool.params_json_schema,
            sent=sent,
            options={**options, "call_id": call_id},
            execute=execute,
            read_result=lambda result: (result, result if isinstance(result, str) and FAILED.match(result) else None),
            refusal=str,
            append=_append,
        )
        return await guard_tool_call(run, call)

    guarded = copy.copy(tool)
    guarded.on_invoke_tool = invoke
    # The wait for a person is not the tool's time. `invoke_function_tool` applies the timeout to the work alone.
    guarded.timeout_seconds = None
    return guarded


def _read_arguments(text: str) -> Json | None:
    """Reads them as the Agents SDK does, so that a card shows a long fraction as the tool will get it."""
    try:
        sent = json.loads(text or "{}")
    except ValueError:
        return None
    return sent if isinstance(sent, dict) else None


def _is_content(part: Any) -> bool:
    if isinstance(part, dict):
        return part.get("type") in ("text", "image", "file")
    return isinstance(part, ToolOutputText | ToolOutputImage | ToolOutputFileContent)


def _append(result: Any, text: str) -> Any:
    parts = result if isinstance(result, list | tuple) else [result]
    if parts and all(map(_is_content, parts)):
        return [*parts, ToolOutputText(text=text)]
    return f"{result}\n\n{text}"


class UsageHooks(RunHooks[Any]):
    """Adds each reply's tokens to the run's latest step, before the calls that the reply asks for are proposed.

    The Agents SDK does not say which model gave a reply, so it counts for `model`, or else for its agent's.
    """

    def __init__(self, run: Run | AsyncRun, *, model: str | None = None) -> None:
        self._run = as_async(run)
        self._model = model

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse) -> None:
        name: object = self._model or getattr(agent.model, "model", agent.model)
        counts = {
            "input_tokens": response.usage.input_tokens,
            "output_tokens": response.usage.output_tokens,
            "cache_read_tokens": response.usage.input_tokens_details.cached_tokens or 0,
        }
        await note_usage(self._run, name if isinstance(name, str) and name else "unknown", counts)
