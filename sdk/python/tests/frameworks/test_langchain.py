"""LangChain's agents and LangGraph's tool nodes."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from langgraph.types import Command, interrupt

from holdpoint import HoldpointError
from holdpoint.langchain import HoldpointMiddleware
from holdpoint.langgraph import ToolGuard, UsageReporter

from ..support.manual import run_example
from .adapter_contract import ORDER, AdapterContract

THREAD = {"configurable": {"thread_id": "thread"}}


class ScriptedModel(BaseChatModel):
    """Asks for its calls, and ends once it has their results."""

    calls: list[tuple[str, dict]]
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        calls = [] if isinstance(messages[-1], ToolMessage) else self.calls
        reply = AIMessage(
            "" if calls else "Done",
            tool_calls=[{"name": name, "args": args, "id": f"call_{at}"} for at, (name, args) in enumerate(calls)],
            usage_metadata={"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
            response_metadata={"model_name": "scripted"},
        )
        return ChatResult(generations=[ChatGeneration(message=reply)])


def graph_of(model, tool_node, checkpointer=None):
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    graph.add_node("tools", tool_node)
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return graph.compile(checkpointer)


def results_in(state):
    return [message.text for message in state["messages"] if isinstance(message, ToolMessage)]


def choose() -> str:
    """Asks the user to choose."""
    return interrupt("Which one?")


class TestAdapters(AdapterContract):
    @pytest.fixture(params=["middleware invoke", "middleware ainvoke", "node invoke", "node ainvoke"])
    def converse(self, request):
        adapter, method = request.param.split()

        def converse(run, tool, calls, **options):
            model, config = ScriptedModel(calls=[(tool.__name__, args) for args in calls]), {}
            if adapter == "middleware":
                agent = create_agent(model, [tool], middleware=[HoldpointMiddleware(run, **options)])
            else:
                agent = graph_of(model, ToolGuard(run, **options).tool_node([tool]))
                config = {"callbacks": [UsageReporter(run)]}
            state = getattr(agent, method)({"messages": ["Go"]}, config)
            return results_in(asyncio.run(state) if method == "ainvoke" else state)

        return converse


@pytest.mark.parametrize("new_process", [False, True])
def test_a_node_that_starts_again_after_an_interrupt_runs_no_call_twice(project, ran, new_process):
    def refund(order: str, amount: int) -> str:
        """Refunds an order."""
        ran.append(order)
        return "Refunded"

    model, saver = ScriptedModel(calls=[("refund", ORDER), ("choose", {})]), InMemorySaver()

    def build():
        return graph_of(model, ToolGuard(project.run(), unguarded=["choose"]).tool_node([refund, choose]), saver)

    project.will("continue")
    graph = build()
    graph.invoke({"messages": ["Go"]}, THREAD)
    refunded, chosen = results_in((build() if new_process else graph).invoke(Command(resume="This one"), THREAD))
    assert (ran, chosen) == (["A1"], "This one")
    assert "already" in refunded if new_process else refunded == "Refunded"


def test_a_model_that_reuses_a_call_id_gets_a_new_card(project):
    def refund(order: str, amount: int) -> str:
        """Refunds an order."""
        return "Refunded"

    middleware = [HoldpointMiddleware(project.run())]
    agent = create_agent(ScriptedModel(calls=[("refund", ORDER)]), [refund], middleware=middleware)
    project.will("continue")
    project.will("revise", note="Once is enough")
    assert results_in(agent.invoke({"messages": ["Go"]})) == ["Refunded"]
    assert "Once is enough" in results_in(agent.invoke({"messages": ["Go"]}))[0]


def test_a_guarded_tool_may_not_interrupt(project):
    node = ToolGuard(project.run(), read_only=True).tool_node([choose])
    with pytest.raises(HoldpointError, match="called interrupt"):
        graph_of(ScriptedModel(calls=[("choose", {})]), node, InMemorySaver()).invoke({"messages": ["Go"]}, THREAD)


@pytest.mark.parametrize("module", ["holdpoint.langchain", "holdpoint.langgraph"])
def test_the_example_in_the_manual_runs(project, monkeypatch, module):
    [review] = run_example(module, project, monkeypatch, model=ScriptedModel(calls=[("refund", ORDER)]))
    assert review["request"]["args"] == ORDER
    assert review["collected_at"]
