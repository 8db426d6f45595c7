import asyncio
import json
import time

import httpx
import pytest
from agents import Agent, OpenAIChatCompletionsModel, Runner, WebSearchTool, function_tool
from openai import AsyncOpenAI

from holdpoint import HoldpointError
from holdpoint.openai_agents import UsageHooks, guard_tools

from ..support.local_server import local_server
from ..support.manual import run_example
from .adapter_contract import ORDER, AdapterContract


class ScriptedModel:
    """A Chat Completions server that asks for its calls, and ends once it has their results."""

    def __init__(self):
        self.url, self.calls, self.results = None, [], []

    def asking_for(self, tool, calls):
        self.calls = [
            {"index": at, "id": f"call_{at}", "type": "function", "function": {"name": tool, "arguments": text}}
            for at, text in enumerate(map(json.dumps, calls))
        ]
        client = AsyncOpenAI(base_url=self.url, api_key="dummy", http_client=httpx.AsyncClient(trust_env=False))
        return OpenAIChatCompletionsModel("scripted", client)

    def __call__(self, _request, body):
        asked = json.loads(body)
        self.results = [message["content"] for message in asked["messages"] if message["role"] == "tool"]
        message = {"role": "assistant", **({"content": "Done"} if self.results else {"tool_calls": self.calls})}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        choice = {"index": 0, "delta" if asked.get("stream") else "message": message}
        reply = json.dumps({"id": "reply", "created": 0, "model": "scripted", "choices": [choice], "usage": usage})
        if asked.get("stream"):
            return 200, {"Content-Type": "text/event-stream"}, f"data: {reply}\n\ndata: [DONE]\n\n".encode()
        return 200, {"Content-Type": "application/json"}, reply.encode()


@pytest.fixture
def model():
    model = ScriptedModel()
    with local_server(model) as model.url:
        yield model


class TestAdapter(AdapterContract):
    @pytest.fixture(params=["run", "run_streamed"])
    def converse(self, request, model):
        async def talk(agent, hooks):
            if request.param == "run":
                await Runner.run(agent, "Go", hooks=hooks)
            else:
                async for _ in Runner.run_streamed(agent, "Go", hooks=hooks).stream_events():
                    pass

        def converse(run, function, calls, tool_options=None, **options):
            tools = guard_tools(run, [function_tool(function, **(tool_options or {}))], **options)
            agent = Agent(name="Support", model=model.asking_for(function.__name__, calls), tools=tools)
            asyncio.run(talk(agent, UsageHooks(run)))
            return model.results

        return converse

    def test_a_failure_is_recorded_as_one(self, project, converse):
        def save() -> str:
            raise OSError("The disk is full")

        assert "The disk is full" in converse(project.run(), save, [{}], mutates=True)[0]
        assert project.calls()[0]["ok"] is False

    def test_a_timeout_does_not_count_the_wait(self, project, converse):
        async def refund(order: str, amount: int) -> str:
            return "Refunded"

        project.when_asked(lambda review: (time.sleep(1.2), project.decide(review, "continue")))
        assert converse(project.run(), refund, [ORDER], tool_options={"timeout": 1}) == ["Refunded"]


def test_a_hosted_tool_cannot_be_guarded(project):
    with pytest.raises(HoldpointError, match="not a function tool"):
        guard_tools(project.run(), [WebSearchTool()])


def test_the_example_in_the_manual_runs(project, monkeypatch, model):
    run_example("holdpoint.openai_agents", project, monkeypatch, model=model.asking_for("refund", [ORDER]))
    assert model.results == ["Refunded 120 on A1"]
