"""The API's objects. They stay dicts, so that a newer server may add fields."""

from typing import Any, Literal, TypedDict

Json = dict[str, Any]
Outcome = Literal["proceed", "revise", "stop"]
Mode = Literal["unsupervised", "supervised", "human"]
Ending = Literal["completed", "failed", "aborted"]


class RunDetails(TypedDict, total=False):
    agent: str
    goal: str
    mode: Mode
    workspace: str
    task_url: str
    on_behalf_of: str
    repository: str
    branch: str


class RunInfo(TypedDict):
    id: str
    url: str
    status: Literal["running", "completed", "failed", "aborted", "stopped"]
    paused: bool
    mode: Mode
    usage: Json | None


class _RequiredCommitment(TypedDict):
    step_id: str
    instruction: str
    interpretation: str | None


class Commitment(_RequiredCommitment, total=False):
    """What the agent understood, and what it will do. With `hold`, a person approves it before the work starts."""

    step_type: str
    scope_in: list[str]
    scope_out: list[str]
    approach: str
    tools_planned: list[str]
    predicted_output: str
    confidence: str
    assumptions: list[str]
    metadata: Json
    hold: bool
    timeout_seconds: int


class CallOptions(TypedDict, total=False):
    """What a proposal says besides its tool and its arguments."""

    call_id: str
    cwd: str
    task_id: str
    task_scope_id: str
    scope_to_step: bool
    step_id: str
    source_agent: str
    subject: str
    preview: str
    rationale: str
    diagnosis: str
    editable: bool
    timeout_seconds: int
    hold: bool
    read_only: bool
    mutates: bool
    verification: bool
    high_risk: bool
    expanded_scope: bool
    strategy_changed: bool


class _RequiredQuestion(TypedDict):
    text: str


class Question(_RequiredQuestion, total=False):
    options: list[str]
    multiple: bool


class Decision(TypedDict):
    action: str
    note: str | None
    edits: Json | None
    answers: list[list[str]] | None
    decided_by: dict[str, str]
    decided_at: str


class Review(TypedDict):
    id: str
    url: str
    kind: str
    status: Literal["pending", "decided", "expired", "withdrawn"]
    title: str
    request: Json
    created_at: str
    deadline: str
    outcome: Outcome | None
    message: str | None
    decision: Decision | None


def known_outcome(outcome: object) -> Outcome:
    """An outcome that this version does not know never means yes."""
    if outcome == "proceed":
        return "proceed"
    return "revise" if outcome == "revise" else "stop"


def note_of(review: Review | None) -> str | None:
    return review["decision"]["note"] if review and review["decision"] else None


def edits_of(review: Review) -> Json | None:
    return review["decision"]["edits"] if review["decision"] else None
