import os
import random
import re
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from urllib.parse import quote, urlencode, urlsplit

from ._errors import HoldpointError, StoppedError, describe
from ._io import IO, Reply, Request
from ._json import encode, loads
from ._types import Json, Review
from ._values import show
from ._version import VERSION

MAX_BODY_BYTES = 8 * 1024 * 1024
FIRST_BACKOFF_SECONDS = 0.05
MAX_BACKOFF_SECONDS = 2
# A server that says it is making a backup is alive, so each such reply earns it more time.
AFTER_BACKUP_REPLY_SECONDS = 5


@dataclass(frozen=True)
class Transport:
    io: IO
    url: str
    headers: dict[str, str] = field(repr=False)
    retry_for: float
    timeout: float
    on_waiting: Callable[[Review], object] | None

    async def request(
        self, method: str, path: str, body: Json | None = None, *, hold: float = 0, retry_until: float = 0
    ) -> Json:
        """Every write of the API is safe to repeat, so a fault of the network or the server is met by sending again.

        The server may take `hold` seconds longer than usual. `retry_until` is a time that can extend `retry_for`.
        """
        data = b"" if body is None else encode(show(body))
        if len(data) > MAX_BODY_BYTES:
            raise HoldpointError("too_big", f"A request body is at most 8 MiB ({MAX_BODY_BYTES} bytes).")
        server = urlsplit(self.url)
        request = Request(method, server, f"{server.path}/api/v1{path}", self.headers, data, hold + self.timeout)
        give_up_at = max(time.time() + hold + self.retry_for, retry_until)
        backoff = FIRST_BACKOFF_SECONDS
        while True:
            pause = backoff * random.uniform(0.5, 1)
            try:
                reply = await self.io.exchange(request)
            except (OSError, HTTPException) as error:
                if time.time() + pause > give_up_at:
                    raise self._unreachable(describe(error)) from error
            else:
                if 200 <= reply.status < 300:
                    return self._read(reply)
                refusal = self._refusal(reply)
                if reply.status < 500 and reply.status not in (408, 429):
                    raise refusal
                if refusal.code == "backing_up":
                    give_up_at = max(give_up_at, time.time() + AFTER_BACKUP_REPLY_SECONDS)
                pause = max(pause, int(reply.retry_after) if reply.retry_after.isdecimal() else 0)
                if time.time() + pause > give_up_at:
                    raise refusal if reply.status == 429 else self._unreachable(refusal.message, reply.status)
            await self.io.sleep(pause)
            backoff = min(backoff * 2, MAX_BACKOFF_SECONDS)

    def _read(self, reply: Reply) -> Json:
        if value := _object_in(reply):
            return value
        raise HoldpointError("unreadable_reply", f"{self.url} did not answer in JSON. Is it a Holdpoint server?")

    def _refusal(self, reply: Reply) -> HoldpointError:
        problem, status = _object_in(reply), reply.status
        if problem.get("code") == "run_ended":
            return StoppedError(message=problem.get("detail"))
        if problem.get("code") and problem.get("detail"):
            return HoldpointError(problem["code"], problem["detail"], status=status, review=problem.get("review"))
        message = f"{self.url} answered HTTP {status}, and not as Holdpoint does."
        return HoldpointError("unreadable_reply", message, status=status)

    def _unreachable(self, why: str, status: int | None = None) -> HoldpointError:
        return HoldpointError("unreachable", f"Holdpoint at {self.url} gave no answer: {why}", status=status)


def _object_in(reply: Reply) -> Json:
    try:
        value = loads(reply.body)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def server_url(given: str | None) -> str:
    url = (given or os.environ.get("HOLDPOINT_URL") or "http://127.0.0.1:3000").strip().rstrip("/")
    wrong = HoldpointError("not_configured", f'HOLDPOINT_URL must be an http or https address, not "{url}".')
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or re.search(r"[\s@]", url):
            raise wrong
    except ValueError as error:
        raise wrong from error
    return url


def headers_for(key: str | None, project: str | None, agent_only: bool, machine: str | None) -> dict[str, str]:
    key = (os.environ.get("HOLDPOINT_KEY", "") if key is None else key).strip()
    if not key:
        raise HoldpointError(
            "not_configured", "No agent key. Set HOLDPOINT_KEY, or pass `key`. Create one in Settings."
        )
    if re.search(r"[^ -~]", key):
        raise HoldpointError("not_configured", "The key holds characters that no key has. Copy it again.")
    client = {"harness": "python", "version": VERSION, "machine": machine or socket.gethostname()}
    headers = {
        "Authorization": f"Bearer {key}",
        "Content-Type": "application/json",
        "Holdpoint-Client": urlencode(client),
    }
    if project:
        headers["Holdpoint-Project"] = quote(project)
    if agent_only:
        headers["Holdpoint-Agent-Only"] = "1"
    return headers


def segment(id: str) -> str:
    """One segment of a path. A URL would swallow "." and "..", and so address something else."""
    if id in ("", ".", ".."):
        raise HoldpointError("invalid", f'"{id}" cannot be an id.')
    return quote(id, safe="")
