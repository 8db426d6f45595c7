"""A step: commit, do the work, report it, and do it again if a person sends it back."""

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Generic, TypeVar

from ._api import RunApi
from ._errors import HoldpointError, StoppedError, describe
from ._inbox import guidance_in
from ._types import Commitment, Json, Outcome, Review, known_outcome
from ._values import fields_of, shorten

Output = TypeVar("Output")


@dataclass(frozen=True)
class Attempt:
    number: int
    """Counts from 1."""
    correction: str | None = None
    """What the supervisor said of the attempt before."""


@dataclass(frozen=True)
class Report(Generic[Output]):
    """What the agent did."""

    actual_output: Output
    _: KW_ONLY
    met_commitment: bool | None
    tools_used: list[str] | None = None
    deviations: list[str] | None = None
    concerns: list[str] | None = None
    unexpected: list[str] | None = None
    decisions: list[dict[str, str]] | None = None
    interpretation: str | None = None


CommitmentSource = Commitment | Callable[[Attempt], Commitment | Awaitable[Commitment]]
Work = Callable[[Attempt], Report[Output] | Awaitable[Report[Output]]]


@dataclass(frozen=True)
class _Verdict:
    outcome: Outcome
    review: Review | None

    def correction(self) -> str | None:
        """Only a person's word starts another attempt: asking again after silence would only repeat the silence."""
        if self.outcome != "revise" or not self.review or self.review["status"] != "decided":
            raise StoppedError(self.review)
        return self.review["message"]


@dataclass(frozen=True)
class _Start:
    attempt: Attempt
    first_counted: int
    unfinished: Json | None = None


@dataclass(frozen=True)
class _Done:
    output: Any


async def supervise_step(api: RunApi, source: CommitmentSource, work: Work[Any], max_attempts: int) -> Any:
    async def commitment_for(attempt: Attempt) -> Commitment:
        return await api.io.resolve(source(attempt)) if callable(source) else source

    first = await commitment_for(Attempt(1))
    start = await _resume(api, first)
    if isinstance(start, _Done):
        return start.output

    attempt, last_attempt = start.attempt, start.first_counted + max_attempts - 1
    while attempt.number <= last_attempt:
        commitment = first if attempt.number == 1 else await commitment_for(attempt)
        which = {"step_id": first["step_id"], "attempt": attempt.number}
        try:
            verdict = await _commit(api, {**commitment, **which})
        except HoldpointError as error:
            # A crash left this attempt with another commitment, which a reworded one must not inherit a yes from.
            if error.code != "conflict" or not start.unfinished or start.unfinished["attempt"] != attempt.number:
                raise
            if start.unfinished["review"]:
                await api.withdraw(start.unfinished["review"]["id"])
            attempt, last_attempt = replace(attempt, number=attempt.number + 1), last_attempt + 1
            continue

        if verdict.outcome == "proceed":
            report, raised = await _attempt_work(api, work, attempt)
            output, cut = shorten(report["actual_output"])
            post = {**report, **which, "actual_output": output, "timeout_seconds": commitment.get("timeout_seconds")}
            verdict = await _settle(api, await api.submit("/steps/post", {**post, "output_cut": cut or None}))
            if verdict.outcome == "proceed":
                if raised:
                    raise raised
                return report["actual_output"]
        attempt = Attempt(attempt.number + 1, verdict.correction())
    raise HoldpointError(
        "attempts_exhausted",
        f'Step "{first["step_id"]}" was sent back {max_attempts} times. The last correction: {attempt.correction}',
    )


async def _commit(api: RunApi, commitment: Json) -> _Verdict:
    while True:
        step = await api.submit("/steps/pre", commitment)
        api.inbox.add(guidance_in(step))
        verdict = await _settle(api, step)
        # The run may have been stopped since its plan was approved, which only the step itself says.
        if step.get("outcome") is not None or verdict.outcome != "proceed":
            return verdict


async def _attempt_work(api: RunApi, work: Work[Any], attempt: Attempt) -> tuple[Json, Exception | None]:
    """An error is reported like any other result, so that a person sees it."""
    try:
        report: object = await api.io.resolve(work(attempt))
    except StoppedError:
        raise
    except Exception as error:
        why = describe(error)
        return {"actual_output": f"The work raised {why}", "met_commitment": False, "error": why}, error
    if not isinstance(report, Report):
        raise TypeError("A step's work must return a Report, such as Report(output, met_commitment=True).")
    return fields_of(report), None


async def _settle(api: RunApi, step: Json) -> _Verdict:
    if step.get("outcome") is not None or not step.get("review"):
        return _Verdict(known_outcome(step.get("outcome")), step.get("review"))
    review = await api.wait(step["review"])
    return _Verdict(known_outcome(review["outcome"]), review)


def _part(step: Json, part: str, field: str) -> Any:
    return (step.get(part) or {}).get(field)


async def _resume(api: RunApi, commitment: Commitment) -> _Start | _Done:
    """Where an earlier process left this step."""
    step_id = commitment["step_id"]
    last = await api.find_step(step_id)
    if not last:
        return _Start(Attempt(1), 1)
    if _part(last, "post", "erased"):
        raise _not_kept(step_id, "was erased by an admin")
    following = last["attempt"] + 1
    first, correction = await _current_series(api, last)
    if _part(first, "pre", "instruction") != commitment["instruction"]:
        return _Start(Attempt(following), following)
    again = _Start(Attempt(following, correction), following)

    if _part(last, "review", "status") == "expired":
        last = {**last, "outcome": None, "review": await api.renew(last["review"]["id"])}
    # The run was reopened since, or the next commitment will say that it was not.
    if last["outcome"] == "stop" or _part(last, "review", "status") == "withdrawn":
        return again

    if not last["post"] and last["outcome"] != "revise":
        return _Start(Attempt(last["attempt"], correction), last["attempt"], unfinished=last)
    verdict = await _settle(api, last)
    if verdict.outcome != "proceed":
        return _Start(Attempt(following, verdict.correction()), first["attempt"])
    if _part(last, "post", "error") is not None:
        return again
    if _part(last, "post", "output_cut"):
        raise _not_kept(step_id, "is done, but its output was too large to keep whole")
    return _Done(_part(last, "post", "actual_output"))


def _not_kept(step_id: str, why: str) -> HoldpointError:
    return HoldpointError("output_not_kept", f'Step "{step_id}" {why}. Use a new step id to do it again.')


async def _current_series(api: RunApi, last: Json) -> tuple[Json, str | None]:
    """The first attempt since the step was last accepted, and the latest correction since then.

    That attempt has the instruction as it was before any correction reworded it.
    """
    first, correction = last, None
    while first["attempt"] > 1 and (before := await api.find_step(last["step_id"], first["attempt"] - 1)):
        sent_back = before["outcome"] == "revise" and _part(before, "review", "status") == "decided"
        finished = before["outcome"] == "proceed" and before["post"] and _part(before, "post", "error") is None
        reworded = _part(before, "pre", "instruction") != _part(first, "pre", "instruction")
        if finished or (reworded and not sent_back):
            break
        if sent_back and correction is None:
            correction = before["review"]["message"]
        first = before
    return first, correction
