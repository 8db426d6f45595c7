import asyncio
import os

import pytest

from .support.local_server import Relay, local_server
from .support.server import Project, running_server

# The frameworks would otherwise send traces to their makers, where the developer has set that up.
os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="true", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")


@pytest.fixture(scope="session")
def server_url(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as url:
        yield url


@pytest.fixture
def project(server_url):
    return Project(server_url)


@pytest.fixture
def relay(server_url):
    relay = Relay(server_url)
    with local_server(relay) as relay.url:
        yield relay


@pytest.fixture
def ran():
    """What the test's tools were really called with."""
    return []


@pytest.fixture(params=["sync", "async"])
def guarded_refund(request, ran):
    """Guards a tool as a plain function or as a coroutine function, each of which has its own HTTP client."""

    def refund(order: str, amount: int = 10):
        ran.append((order, amount))
        return f"Refunded {amount}"

    async def async_refund(order: str, amount: int = 10):
        return refund(order, amount)

    def guard(run, **options):
        if request.param == "sync":
            return run.guard(refund, **options)
        guarded = run.guard(async_refund, name="refund", **options)
        return lambda *args, **kwargs: asyncio.run(guarded(*args, **kwargs))

    return guard
