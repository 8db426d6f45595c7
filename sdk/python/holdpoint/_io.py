"""The two ways to wait.

The SDK's logic is written once, as coroutines that wait only through an `IO`. With `BlockingIO` they never suspend,
so `run_blocking` can run them without an event loop.
"""

import asyncio
import functools
import inspect
import ssl
import time
from collections.abc import Awaitable, Coroutine
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from io import BytesIO
from typing import Any, Protocol, TypeVar, cast
from urllib.parse import SplitResult

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    method: str
    server: SplitResult
    target: str
    headers: dict[str, str]
    body: bytes
    timeout: float


@dataclass(frozen=True)
class Reply:
    status: int
    retry_after: str
    body: bytes


class IO(Protocol):
    async def exchange(self, request: Request) -> Reply:
        """Sends one request. It follows no redirect, which could take the key to another server."""

    async def sleep(self, seconds: float) -> None: ...

    async def resolve(self, result: T | Awaitable[T]) -> T:
        """The value of what the caller's own function returned."""

    async def shield(self, work: Awaitable[None]) -> None:
        """Lets `work` finish even if the task is cancelled again."""


class BlockingIO:
    async def exchange(self, request: Request) -> Reply:
        server, timeout = request.server, request.timeout
        connection = (
            HTTPSConnection(server.netloc, timeout=timeout, context=_tls())
            if server.scheme == "https"
            else HTTPConnection(server.netloc, timeout=timeout)
        )
        with closing(connection):
            connection.request(request.method, request.target, request.body, request.headers)
            with connection.getresponse() as response:
                return _reply_of(response)

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def resolve(self, result: T | Awaitable[T]) -> T:
        if inspect.iscoroutine(result):
            result.close()
            raise TypeError("A blocking call cannot await its work. Use AsyncHoldpoint, or guard an `async def`.")
        return cast(T, result)

    async def shield(self, work: Awaitable[None]) -> None:
        await work


class AsyncIO:
    """Uses asyncio's sockets, so that a call that waits for a person holds no thread."""

    async def exchange(self, request: Request) -> Reply:
        # Before Python 3.12, `wait_for` can swallow a cancellation, and a cancelled call would then run.
        exchange = asyncio.ensure_future(_exchange(request))
        try:
            if not (await asyncio.wait([exchange], timeout=request.timeout))[0]:
                raise TimeoutError("timed out")
            return exchange.result()
        finally:
            exchange.cancel()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def resolve(self, result: T | Awaitable[T]) -> T:
        return cast(T, await result if inspect.isawaitable(result) else result)

    async def shield(self, work: Awaitable[None]) -> None:
        await asyncio.shield(work)


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    with closing(coroutine):
        try:
            coroutine.send(None)
        except StopIteration as finished:
            return cast(T, finished.value)
    raise RuntimeError("A blocking call tried to wait for an event loop.")


@functools.cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _reply_of(response: HTTPResponse) -> Reply:
    return Reply(response.status, response.getheader("Retry-After", ""), response.read())


class _Received(BytesIO):
    """Stands in for the socket from which `HTTPResponse` reads."""

    def makefile(self, _mode: str) -> BytesIO:
        return self


async def _exchange(request: Request) -> Reply:
    server, secure = request.server, request.server.scheme == "https"
    headers = {
        **request.headers,
        "Host": server.netloc.encode("idna").decode(),
        "Content-Length": str(len(request.body)),
        "Connection": "close",
    }
    head = [f"{request.method} {request.target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    reader, writer = await asyncio.open_connection(
        server.hostname, server.port or (443 if secure else 80), ssl=_tls() if secure else None
    )
    try:
        writer.write("\r\n".join([*head, "", ""]).encode() + request.body)
        response = HTTPResponse(cast(Any, _Received(await reader.read())))
    finally:
        writer.transport.abort()
    response.begin()
    return _reply_of(response)
