"""Gates, which show a stage's artifact to a person, and pipelines with a gate after each stage."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, cast
from urllib.parse import urlencode
from uuid import uuid4

from ._api import RunApi
from ._errors import HoldpointError, StoppedError
from ._types import Json, Review, edits_of, note_of
from ._values import readable

GateAction = Literal["approve", "reject", "edit", "abort"]


@dataclass(frozen=True)
class Artifact:
    stage_output: str
    """Markdown."""
    facts: Json | None = None
    warnings: list[str] | None = None


@dataclass(frozen=True)
class GateResult:
    approved: bool
    stage_output: str
    """As the person edited it, if they did."""
    feedback: str | None
    """Why it was rejected, or the note that came with the approval."""
    review: Review


@dataclass(frozen=True)
class StageContext:
    outputs: tuple[str, ...]
    """The approved artifacts of the stages so far."""
    attempt: int
    """Counts from 1."""
    previous: str | None
    """The artifact of the attempt before."""
    feedback: str | None
    """Why that one was rejected."""


@dataclass(frozen=True)
class Stage:
    name: str
    work: Callable[[StageContext], str | Artifact | Awaitable[str | Artifact]]
    _: KW_ONLY
    phase: int | str | None = None
    actions: Sequence[GateAction] | None = None
    timeout_seconds: int | None = None


async def gate(api: RunApi, artifact: str | Artifact, terms: Json) -> GateResult:
    made = Artifact(artifact) if isinstance(artifact, str) else artifact
    body = {**terms, **readable(made), "request_id": terms.get("request_id") or str(uuid4())}
    return await _settle(api, cast(Review, await api.submit("/gates", body)), terms["timeout_seconds"])


async def _settle(api: RunApi, asked: Review, timeout_seconds: int | None) -> GateResult:
    """`asked` may be an earlier process's. If that ended without an answer or in an abort, it is asked again."""
    current = await api.renew(asked["id"], timeout_seconds) if asked["outcome"] == "stop" else asked
    # Reading it by its id is what collects an answer.
    review = await api.wait(current if current["status"] == "pending" else await api.read_review(current["id"]))
    if review["outcome"] == "stop":
        raise StoppedError(review)
    # A yes from before a person stopped the run starts nothing.
    if (await api.send("GET", ""))["status"] == "stopped":
        raise StoppedError()
    was_edited = review["decision"] and review["decision"]["action"] == "edit"
    stage_output = ((edits_of(review) or {}) if was_edited else review["request"]).get("stage_output")
    if not isinstance(stage_output, str):
        message = "An admin erased this stage's artifact. Use a new run id to make it again."
        raise HoldpointError("output_not_kept", message)
    approved = review["outcome"] == "proceed"
    return GateResult(approved, stage_output, note_of(review) if approved else review["message"], review)


async def _rejoin(api: RunApi, stage: Stage, previous_gate_at: str) -> GateResult | None:
    """Where an earlier process left this stage."""
    query = urlencode({"stage": stage.name, "phase": "" if stage.phase is None else stage.phase, "limit": 1})
    gates = (await api.send("GET", f"/gates?{query}"))["items"]
    # A gate from before the previous stage's was about work on another input.
    if not gates or gates[0]["created_at"] < previous_gate_at:
        return None
    return await _settle(api, gates[0], stage.timeout_seconds)


async def run_stages(api: RunApi, stages: Sequence[Stage], max_attempts: int) -> list[str]:
    if len({(stage.name, str(stage.phase)) for stage in stages}) < len(stages):
        raise HoldpointError("invalid", "Two stages have one name, and would share an approval. Give them phases.")
    places = [{"stage": stage.name, "phase": stage.phase} for stage in stages]
    outputs: list[str] = []
    previous_gate_at = ""
    for stage, place in zip(stages, places, strict=True):
        terms = {**place, "stages": places, "actions": stage.actions, "timeout_seconds": stage.timeout_seconds}
        result, worked = await _rejoin(api, stage, previous_gate_at), 0
        while not (result and result.approved):
            feedback = result.feedback if result else None
            if worked >= max_attempts:
                message = f'Stage "{stage.name}" was rejected {max_attempts} times. The last reason: {feedback}'
                raise HoldpointError("attempts_exhausted", message)
            attempt = result.review["request"].get("attempt", 0) + 1 if result else 1
            context = StageContext(tuple(outputs), attempt, result.stage_output if result else None, feedback)
            result, worked = await gate(api, await api.io.resolve(stage.work(context)), terms), worked + 1
        outputs.append(result.stage_output)
        previous_gate_at = result.review["created_at"]
    return outputs
