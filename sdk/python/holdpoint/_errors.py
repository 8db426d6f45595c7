from asyncio import CancelledError
from typing import Any

from ._types import Review

INTERRUPTIONS = (CancelledError, KeyboardInterrupt, SystemExit)


class HoldpointError(Exception):
    """`code` is the server's, or one of the SDK's own: `unreachable`, `unreadable_reply`, `not_configured`,
    `attempts_exhausted`, `output_not_kept`, `unreported`, `refused` and `stopped`.
    """

    def __init__(
        self, code: str, message: str, *, status: int | None = None, review: Review | None = None, result: Any = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.status = status
        self.review = review
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        # Task queues pickle errors, and by default would call the constructor with the message alone.
        return type(self).__new__, (type(self), self.message), self.__dict__


class StoppedError(HoldpointError):
    """The agent must not go on: a person stopped it, nobody answered in time, or its run has ended."""

    def __init__(self, review: Review | None = None, message: str | None = None) -> None:
        said = review.get("message") if review and review.get("outcome") != "proceed" else None
        super().__init__("stopped", said or message or "The run was stopped. Do no more work.", review=review)


class RefusedError(HoldpointError):
    """This call must not run, but the agent may go on. Give the model `message`."""

    def __init__(self, reason: str, message: str, review: Review | None = None) -> None:
        super().__init__("refused", message, review=review)
        self.reason = reason


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
