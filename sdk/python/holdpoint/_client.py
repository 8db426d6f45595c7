from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar

from ._api import RunApi
from ._errors import HoldpointError
from ._inbox import Inbox
from ._io import IO, AsyncIO, BlockingIO, run_blocking
from ._run import AsyncRun, BaseRun, Run
from ._transport import Transport, headers_for, server_url
from ._types import Review, RunDetails
from ._usage import UsageTally

if TYPE_CHECKING:
    from typing_extensions import Unpack

SomeRun = TypeVar("SomeRun", bound=BaseRun)


class _Client:
    _io: ClassVar[IO]

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        on_waiting: Callable[[Review], object] | None = None,
        retry_for: float = 120,
        timeout: float = 30,
        agent_only: bool = True,
        project: str | None = None,
        machine: str | None = None,
    ) -> None:
        """
        Args:
            url: Default: `HOLDPOINT_URL`, else http://127.0.0.1:3000.
            key: An agent key. Default: `HOLDPOINT_KEY`.
            on_waiting: Called when the agent starts to wait for a person, for example to print the review's link.
            retry_for: Seconds for which a request is retried. A wait for a person lasts until its review's deadline.
            timeout: Seconds for which one try waits for a reply.
            agent_only: Refuse to work if `key` is a personal token, with which an agent could approve its own calls.
            project: Only for a personal token; a key has its own project.
            machine: What the Agents page calls this machine. Default: its host name.
        """
        headers = headers_for(key, project, agent_only, machine)
        self._transport = Transport(self._io, server_url(url), headers, retry_for, timeout, on_waiting)

    async def _start(self, kind: type[SomeRun], id: str, details: RunDetails) -> SomeRun:
        api = RunApi(self._transport, id, Inbox())
        info = await api.send("PUT", "", {**details})
        if "url" not in info:
            raise HoldpointError("unreadable_reply", f"{self._transport.url} did not answer with a run.")
        return kind(api, info["url"], UsageTally())


class Holdpoint(_Client):
    """A client whose calls block. It may be shared between threads."""

    _io = BlockingIO()

    def run(self, id: str, **details: Unpack[RunDetails]) -> Run:
        """Starts a run, or picks up the one with this id."""
        return run_blocking(self._start(Run, id, details))


class AsyncHoldpoint(_Client):
    """A client for asyncio."""

    _io = AsyncIO()

    async def run(self, id: str, **details: Unpack[RunDetails]) -> AsyncRun:
        """Starts a run, or picks up the one with this id."""
        return await self._start(AsyncRun, id, details)
