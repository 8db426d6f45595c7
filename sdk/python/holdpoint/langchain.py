"""Holdpoint for LangChain's `create_agent`."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse

from ._io import run_blocking
from ._run import as_async
from .langgraph import ToolGuard, report_usage

__all__ = ["HoldpointMiddleware"]


class HoldpointMiddleware(ToolGuard, AgentMiddleware[Any, Any, Any]):
    """Guards every tool as `ToolGuard` does, and adds each reply's tokens to the run's latest step.

    Put it last in the list of middleware, so that no other changes a call after a person has seen it.
    """

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        response = handler(request)
        for message in response.result:
            run_blocking(report_usage(as_async(self._run, blocking=True), message))
        return response

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        response = await handler(request)
        for message in response.result:
            await report_usage(as_async(self._run), message)
        return response
