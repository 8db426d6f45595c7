"""Hold an agent's steps and tool calls for a person, with a Holdpoint server."""

from ._client import AsyncHoldpoint, Holdpoint
from ._errors import HoldpointError, RefusedError, StoppedError
from ._gates import Artifact, GateResult, Stage, StageContext
from ._inbox import Guidance, Inbox
from ._questions import Answers
from ._run import AsyncRun, Run
from ._steps import Attempt, Report
from ._types import CallOptions, Commitment, Question, Review, RunInfo
from ._version import VERSION as __version__

__all__ = [
    "Answers",
    "Artifact",
    "AsyncHoldpoint",
    "AsyncRun",
    "Attempt",
    "CallOptions",
    "Commitment",
    "GateResult",
    "Guidance",
    "Holdpoint",
    "HoldpointError",
    "Inbox",
    "Question",
    "RefusedError",
    "Report",
    "Review",
    "Run",
    "RunInfo",
    "Stage",
    "StageContext",
    "StoppedError",
    "__version__",
]
