from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Coroutine, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, TypeVar, cast, overload
from uuid import uuid4

from . import _gates, _questions
from ._api import RunApi
from ._errors import INTERRUPTIONS, HoldpointError, StoppedError
from ._guard import Call, guard_call
from ._inbox import Guidance
from ._io import IO, AsyncIO, BlockingIO, run_blocking
from ._signature import BoundCall
from ._steps import CommitmentSource, Work, supervise_step
from ._types import CallOptions, Ending, Json, Question, RunInfo
from ._usage import UsageTally

if TYPE_CHECKING:
    from typing_extensions import Unpack

P = ParamSpec("P")
T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])


class BaseRun:
    """What `Run` and `AsyncRun` share."""

    def __init__(self, api: RunApi, url: str, usage: UsageTally) -> None:
        self.id = api.run_id
        self.url = url
        """The run's page in the dashboard."""
        self.inbox = api.inbox
        self._api = api
        self._usage = usage

    @overload
    def guard(self, function: Function, /, *, name: str | None = None, **options: Unpack[CallOptions]) -> Function: ...

    @overload
    def guard(
        self, /, *, name: str | None = None, **options: Unpack[CallOptions]
    ) -> Callable[[Function], Function]: ...

    def guard(
        self, function: Callable[..., Any] | None = None, /, *, name: str | None = None, **options: Unpack[CallOptions]
    ) -> Any:
        """Wraps a function, sync or async, as a tool of its name, each of whose calls passes through Holdpoint.

        A call waits if a person must look, and runs at most once, with the approved arguments. It raises
        `RefusedError` if this call may not run, and `StoppedError` if no more may.
        """
        if function is None:
            return functools.partial(self.guard, name=name, **options)
        tool = name or getattr(function, "__name__", None)
        if not callable(function) or not tool:
            raise HoldpointError("not_configured", f"Guard a function with a name, or pass `name`: {function!r}")
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise HoldpointError("not_configured", f"{tool} is a generator, so its call ends before its work is done.")

        async def call_through(io: IO, args: tuple[Any, ...], kwargs: Json) -> Any:
            bound = BoundCall(function, args, kwargs)
            call = Call(tool, bound.values, options, lambda values: io.resolve(bound.invoke(values)), bound.read_edit)
            return await guard_call(self._api.using(io), call)

        async def guarded_async(*args: Any, **kwargs: Any) -> Any:
            return await call_through(AsyncIO(), args, kwargs)

        def guarded(*args: Any, **kwargs: Any) -> Any:
            return run_blocking(call_through(BlockingIO(), args, kwargs))

        is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        return functools.update_wrapper(guarded_async if is_async else guarded, function)


class AsyncRun(BaseRun):
    """One execution of an agent. As a context manager, it ends the run on the way out."""

    async def step(self, commitment: CommitmentSource, work: Work[T], *, max_attempts: int = 3) -> T:
        """Commits, does the work, reports it, and waits if a person must look. Returns the accepted output.

        If a person sends the step back, the work is done again with their correction. A function as the commitment
        lets each attempt say afresh what it understood.
        """
        return cast(T, await supervise_step(self._api, commitment, work, max_attempts))

    async def ask(
        self, *questions: str | Question, request_id: str | None = None, timeout_seconds: int | None = None
    ) -> _questions.Answers:
        """Asks a person, and raises `StoppedError` without an answer. With a `request_id`, a replay rejoins it."""
        asked = [Question(text=each) if isinstance(each, str) else each for each in questions]
        return await _questions.ask(self._api, asked, request_id or str(uuid4()), timeout_seconds)

    async def gate(
        self,
        stage: str,
        artifact: str | _gates.Artifact,
        *,
        phase: int | str | None = None,
        actions: Sequence[_gates.GateAction] | None = None,
        request_id: str | None = None,
        timeout_seconds: int | None = None,
    ) -> _gates.GateResult:
        """Shows a stage's artifact to a person, and waits. Raises `StoppedError` on an abort, or without an answer."""
        terms = {"phase": phase, "actions": actions, "request_id": request_id, "timeout_seconds": timeout_seconds}
        return await _gates.gate(self._api, artifact, {"stage": stage, **terms})

    async def stages(self, *stages: _gates.Stage, max_attempts: int = 5) -> list[str]:
        """Runs stages with a gate after each, and returns their artifacts. A replay repeats no approved stage."""
        return await _gates.run_stages(self._api, stages, max_attempts)

    async def add_usage(
        self,
        model: str,
        *,
        input_tokens: int = 0,
        output_tokens: int = 0,
        cache_read_tokens: int = 0,
        cache_write_tokens: int = 0,
        step_id: str | None = None,
    ) -> bool:
        """Adds tokens to the latest step, or to the one named. `input_tokens` includes those of the cache.

        Returns False if there is no such step, or if the server is too old to take usage.
        """
        counts = {
            "input_tokens": input_tokens,
            "output_tokens": output_tokens,
            "cache_read_tokens": cache_read_tokens,
            "cache_write_tokens": cache_write_tokens,
        }
        return await self._usage.add(self._api, model, counts, step_id)

    async def confirm(self, guidance: Guidance) -> None:
        """Says that the model has got what `inbox.take()` returned. Its messages then show as delivered."""
        await self._api.confirm(guidance.message_ids)

    async def new_episode(self, reason: Literal["user_message", "restore"] = "user_message") -> None:
        """Clears the counts of failures: when the user writes, or (`restore`) when the agent has restarted."""
        await self._api.send("POST", "/episodes", {"request_id": str(uuid4()), "reason": reason})

    async def info(self) -> RunInfo:
        return cast(RunInfo, await self._api.send("GET", ""))

    async def end(self, status: Ending = "completed") -> RunInfo:
        return cast(RunInfo, await self._api.send("POST", "/end", {"status": status}))

    async def __aenter__(self) -> AsyncRun:
        return self

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None or (isinstance(error, SystemExit) and not error.code):
            await self.end()
            return
        status = "aborted" if isinstance(error, (StoppedError, *INTERRUPTIONS)) else "failed"
        await self._api.try_briefly(lambda api: api.send("POST", "/end", {"status": status}))


def as_async(run: BaseRun, *, blocking: bool = False) -> AsyncRun:
    """The same run as coroutines. With `blocking` they never suspend, and are meant for `run_blocking`."""
    return AsyncRun(run._api.using(BlockingIO() if blocking else AsyncIO()), run.url, run._usage)


def _blocking(method: Callable[Concatenate[AsyncRun, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Run, P], T]:
    @functools.wraps(method)
    def call(run: Run, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return run_blocking(method(as_async(run, blocking=True), *args, **kwargs))

    return call


class Run(BaseRun):
    """The methods of `AsyncRun`, blocking."""

    step = _blocking(AsyncRun.step)
    ask = _blocking(AsyncRun.ask)
    gate = _blocking(AsyncRun.gate)
    stages = _blocking(AsyncRun.stages)
    add_usage = _blocking(AsyncRun.add_usage)
    confirm = _blocking(AsyncRun.confirm)
    new_episode = _blocking(AsyncRun.new_episode)
    info = _blocking(AsyncRun.info)
    end = _blocking(AsyncRun.end)

    def __enter__(self) -> Run:
        return self

    __exit__ = _blocking(AsyncRun.__aexit__)
