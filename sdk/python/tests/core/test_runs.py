"""Runs, steps, gates and questions."""

import asyncio
from contextlib import suppress

import pytest

import holdpoint
from holdpoint import Artifact, HoldpointError, Report, Stage, StoppedError

from ..support.server import wait_until

DRAFT = {"step_id": "notes/draft", "instruction": "Draft the notes", "interpretation": "Summarise the changes"}


def done(attempt):
    return Report("Notes", met_commitment=True)


def test_a_run_has_its_details_and_the_agents_page_names_its_client(project):
    run = project.client(machine="büro 1").run("release 7/ü", agent="releaser", goal="Publish")
    assert (run.info()["id"], run.info()["goal"]) == ("release 7/ü", "Publish")
    client = wait_until(lambda: project.admin("GET", "/agents")["items"][0]["client"])
    assert (client["harness"], client["version"], client["machine"]) == ("python", holdpoint.__version__, "büro 1")


@pytest.mark.parametrize(("error", "status"), [(None, "completed"), (ValueError, "failed"), (StoppedError, "aborted")])
def test_a_with_block_ends_the_run(project, error, status):
    with suppress(ValueError, StoppedError), project.run() as run:
        if error:
            raise error
    assert run.info()["status"] == status


def test_a_step_that_is_sent_back_is_done_again_with_the_correction(project):
    project.will("reorient", note="Shorter")
    output = project.run().step(DRAFT, lambda attempt: Report(attempt.correction, met_commitment=attempt.number > 1))
    assert "Shorter" in output


def test_attempts_run_out(project):
    project.will("reorient", note="Shorter")
    with pytest.raises(HoldpointError) as raised:
        project.run().step(DRAFT, lambda _: Report("Long", met_commitment=False), max_attempts=1)
    assert raised.value.code == "attempts_exhausted"


def test_a_held_plan_that_is_stopped_starts_no_work(project, ran):
    project.will("stop")
    with pytest.raises(StoppedError):
        project.run().step({**DRAFT, "hold": True}, ran.append)
    assert ran == []


def test_an_error_in_the_work_goes_to_a_person_and_is_then_raised(project):
    project.will("continue")
    with pytest.raises(ZeroDivisionError):
        project.run().step(DRAFT, lambda _: 1 / 0)
    assert project.cards[0]["kind"] == "step"


def test_a_replay_returns_an_accepted_step_without_working(project, ran):
    project.run().step(DRAFT, lambda _: Report({"id": 2**64}, met_commitment=True))
    assert (project.run().step(DRAFT, ran.append), ran) == ({"id": 2**64}, [])


def test_a_replay_asks_again_about_a_step_that_nobody_answered(project, ran):
    project.will_not_answer()
    with pytest.raises(StoppedError):
        project.run().step({**DRAFT, "timeout_seconds": 2}, lambda _: Report("Notes", met_commitment=False))
    project.will("continue")
    assert (project.run().step(DRAFT, ran.append), ran) == ("Notes", [])


def test_usage_adds_up_on_the_latest_step(project):
    run = project.run()
    assert not run.add_usage("small", input_tokens=1)
    run.step(DRAFT, done)
    assert run.add_usage("small", input_tokens=100, output_tokens=7)
    assert run.add_usage("small", input_tokens=20)
    assert (run.info()["usage"]["input_tokens"], run.info()["usage"]["output_tokens"]) == (120, 7)


def test_a_question_is_answered_once_for_every_replay(project):
    project.will("answer", answers=[["Blog"], ["Today"]])
    for _ in range(2):
        asked = project.run().ask({"text": "Where?", "options": ["Blog", "Chat"]}, "When?", request_id="where")
        assert asked.answers == [["Blog"], ["Today"]]


def test_a_question_without_an_answer_stops_the_agent(project):
    project.will_not_answer()
    with pytest.raises(StoppedError):
        project.run().ask("Where?", timeout_seconds=1)


def test_a_gate_gives_the_edit_or_the_reason_or_stops(project):
    run = project.run()
    project.will("edit", edits={"stage_output": "Better"})
    edited = run.gate("plan", Artifact("Plan", facts={"files": 2}, warnings=["Untested"]))
    assert (edited.approved, edited.stage_output) == (True, "Better")
    project.will("reject", note="Too vague")
    rejected = run.gate("design", "Design")
    assert not rejected.approved
    assert "Too vague" in rejected.feedback
    project.will("abort")
    with pytest.raises(StoppedError):
        run.gate("design", "Design")


def test_a_pipeline_redoes_a_rejected_stage_and_a_replay_repeats_none(project, ran):
    def work(context):
        ran.append((context.outputs, context.attempt))
        return f"Made {len(ran)}"

    project.will("approve")
    project.will("reject", note="Again")
    project.will("approve")
    for _ in range(2):
        assert project.run().stages(Stage("plan", work), Stage("build", work)) == ["Made 1", "Made 3"]
    assert ran == [((), 1), (("Made 1",), 1), (("Made 1",), 2)]


def test_the_async_client_does_all_of_it(project):
    async def work(attempt):
        await asyncio.sleep(0)
        return done(attempt)

    async def main():
        async with await project.async_run() as run:
            notes = await run.step({**DRAFT, "hold": True}, work)
            gate, asked = await run.gate("notes", notes), await run.ask("Where?")
            await run.new_episode()
        return gate.stage_output, asked.answers, (await run.info())["status"]

    project.will("continue")
    project.will("approve")
    project.will("answer", answers=[["Blog"]])
    assert asyncio.run(main()) == ("Notes", [["Blog"]], "completed")
