import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import cast

from ._errors import INTERRUPTIONS, HoldpointError
from ._inbox import Inbox
from ._io import IO
from ._transport import Transport, segment
from ._types import Json, Review, known_outcome

WAIT_SECONDS = 25
MIN_POLL_SECONDS = 0.25
BRIEF_SECONDS = 5


@dataclass(frozen=True)
class RunApi:
    """The requests about one run and its reviews."""

    transport: Transport
    run_id: str
    inbox: Inbox

    @property
    def io(self) -> IO:
        return self.transport.io

    def using(self, io: IO) -> "RunApi":
        return replace(self, transport=replace(self.transport, io=io))

    async def send(self, method: str, path: str, body: Json | None = None) -> Json:
        return await self.transport.request(method, f"/runs/{segment(self.run_id)}{path}", body)

    async def find(self, path: str) -> Json | None:
        try:
            return await self.send("GET", path)
        except HoldpointError as error:
            if error.code == "not_found":
                return None
            raise

    async def find_step(self, step_id: str, attempt: int | None = None) -> Json | None:
        return await self.find(f"/steps/{segment(step_id)}" + (f"?attempt={attempt}" if attempt else ""))

    async def try_briefly(self, work: Callable[["RunApi"], Awaitable[object]]) -> None:
        """For tidying up, which must neither keep a program from ending nor hide the error that ends it."""
        brief = replace(self, transport=replace(self.transport, retry_for=0, timeout=BRIEF_SECONDS))

        async def attempt() -> None:
            with suppress(HoldpointError):
                await work(brief)

        await self.io.shield(attempt())

    async def submit(self, path: str, body: Json) -> Json:
        """Sends a request that may open a review, which is either the reply or its `review`."""

        async def withdraw_what_it_opened(api: RunApi) -> None:
            # The reply was lost with the interruption. Repeating the request gives the same review.
            reply = await api.send("POST", path, body)
            review = reply.get("review") or reply
            if review.get("status") == "pending":
                await api.withdraw(review["id"])

        try:
            return await self.send("POST", path, body)
        except INTERRUPTIONS:
            await self.try_briefly(withdraw_what_it_opened)
            raise

    async def wait(self, review: Review) -> Review:
        """Returns the review once it is settled, riding out restarts until its deadline."""
        id = review["id"]
        try:
            if review["status"] == "pending" and self.transport.on_waiting:
                await self.io.resolve(self.transport.on_waiting(review))
            while review["status"] == "pending":
                began = time.monotonic()
                deadline = datetime.fromisoformat(review["deadline"].replace("Z", "+00:00")).timestamp()
                review = await self.read_review(id, wait=WAIT_SECONDS, retry_until=deadline)
                # A server that is shutting down answers at once.
                if review["status"] == "pending" and time.monotonic() - began < MIN_POLL_SECONDS:
                    await self.io.sleep(MIN_POLL_SECONDS)
        except INTERRUPTIONS:
            await self.try_briefly(lambda api: api.withdraw(id))
            raise
        return {**review, "outcome": known_outcome(review["outcome"])}

    async def read_review(self, id: str, wait: int = 0, retry_until: float = 0) -> Review:
        path = f"/reviews/{segment(id)}?wait={wait}"
        reply = await self.transport.request("GET", path, hold=wait, retry_until=retry_until)
        if reply.get("id") != id or not reply.get("status"):
            raise HoldpointError("unreadable_reply", "The reply was not this review.")
        return cast(Review, reply)

    async def withdraw(self, id: str) -> None:
        await self.transport.request("POST", f"/reviews/{segment(id)}/withdraw")

    async def renew(self, id: str, timeout_seconds: int | None = None) -> Review:
        """Asks an expired review again, or a gate that was aborted or withdrawn, as a new one."""
        body = {"timeout_seconds": timeout_seconds}
        return cast(Review, await self.transport.request("POST", f"/reviews/{segment(id)}/renew", body))

    async def confirm(self, message_ids: tuple[str, ...]) -> None:
        # Without its receipt a message only shows as not confirmed, which is no reason to end the agent's work.
        if message_ids:
            await self.try_briefly(lambda api: api.send("POST", "/receipts", {"ids": message_ids}))
