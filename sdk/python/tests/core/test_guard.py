import asyncio
import pickle
import signal
import subprocess
import sys

import pytest

from holdpoint import HoldpointError, RefusedError, StoppedError

from ..support.server import ROOT, wait_until


def test_a_routine_call_runs_without_a_card(project, guarded_refund):
    assert guarded_refund(project.run(), read_only=True)(order="A1") == "Refunded 10"
    [call] = project.calls()
    assert (call["tool"], call["args"]) == ("refund", {"order": "A1", "amount": 10})


def test_a_held_call_runs_once_and_only_after_the_yes(project, guarded_refund, ran):
    def approve(review):
        assert ran == []
        project.decide(review, "continue", note="Mind the fee")

    project.when_asked(approve)
    run = project.run()
    assert guarded_refund(run)("A1", 120) == "Refunded 120"
    assert ran == [("A1", 120)]
    assert project.cards[0]["request"]["args"] == {"order": "A1", "amount": 120}
    assert "Mind the fee" in run.inbox.take().text


def test_an_edit_is_what_runs(project, guarded_refund, ran):
    project.will("edit", edits={"order": "A1", "amount": 12})
    run = project.run()
    guarded_refund(run)("A1", 120)
    assert ran == [("A1", 12)]
    assert '"amount":12' in run.inbox.take().text


@pytest.mark.parametrize("edits", [{"order": "A1", "dry_run": True}, {"amount": 1}, {"order": "A1", "amount": 1.5}])
def test_an_edit_that_would_not_wholly_take_effect_runs_nothing(project, guarded_refund, ran, edits):
    project.will("edit", edits=edits)
    with pytest.raises(RefusedError) as refusal:
        guarded_refund(project.run())("A1")
    assert (refusal.value.reason, ran) == ("edit_does_not_fit", [])


@pytest.mark.parametrize(("action", "error"), [("revise", RefusedError), ("stop", StoppedError)])
def test_a_no_runs_nothing(project, guarded_refund, ran, action, error):
    project.will(action, note="Not this order")
    with pytest.raises(error, match="Not this order") as raised:
        guarded_refund(project.run())("A1")
    assert ran == []
    assert vars(pickle.loads(pickle.dumps(raised.value))) == vars(raised.value)


def test_silence_runs_nothing(project, guarded_refund, ran):
    project.will_not_answer()
    with pytest.raises(RefusedError) as refusal:
        guarded_refund(project.run(), timeout_seconds=1)("A1")
    assert (refusal.value.reason, ran) == ("expired", [])


def test_a_deny_rule_runs_nothing(project, guarded_refund, ran):
    project.set_policy(rules=[{"effect": "deny", "tool": "refund"}])
    with pytest.raises(RefusedError) as refusal:
        guarded_refund(project.run())("A1")
    assert (refusal.value.reason, ran) == ("rule", [])


def test_a_stop_overtakes_a_yes_that_was_not_yet_collected(project, guarded_refund, ran):
    project.when_asked(lambda review: (project.decide(review, "continue"), project.admin("POST", "/runs/run/stop")))
    with pytest.raises(StoppedError):
        guarded_refund(project.run())("A1")
    assert ran == []


def test_a_replayed_call_does_not_run_again(project, guarded_refund, ran):
    project.will("continue")
    guarded_refund(project.run(), call_id="one")("A1")
    with pytest.raises(RefusedError):
        guarded_refund(project.run(), call_id="one")("A1")
    assert len(ran) == 1


def test_two_waiters_on_one_card_run_it_once(project, ran):
    async def refund(order):
        ran.append(order)

    async def main():
        run = await project.async_run()
        guarded = run.guard(refund, call_id="one")
        return await asyncio.gather(guarded("A1"), guarded("A1"), return_exceptions=True)

    project.will_not_answer()
    project.will("continue")
    assert {type(result) for result in asyncio.run(main())} == {type(None), RefusedError}
    assert ran == ["A1"]


def test_a_failure_is_reported_and_raised(project):
    @project.run().guard(mutates=True)
    def save(name):
        raise OSError("The disk is full")

    with pytest.raises(OSError, match="disk is full"):
        save("notes")
    assert "OSError: The disk is full" in str(project.calls())


def test_a_message_counts_as_delivered_only_once_it_is_confirmed(project, guarded_refund):
    run = project.run()
    project.tell("Use the new form")
    guarded_refund(run, read_only=True)("A1")
    guidance = run.inbox.take()
    assert "Use the new form" in guidance.text
    assert project.messages()[0]["status"] != "delivered"
    run.confirm(guidance)
    assert project.messages()[0]["status"] == "delivered"


def test_cancelling_a_task_withdraws_its_card(project, ran):
    async def refund(order):
        ran.append(order)

    async def main():
        waiting = asyncio.Event()

        async def on_waiting(review):
            waiting.set()

        run = await project.async_run(on_waiting=on_waiting)
        call = asyncio.create_task(run.guard(refund)("A1"))
        await asyncio.wait_for(waiting.wait(), 30)
        call.cancel()
        await call

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())
    assert (len(project.reviews("withdrawn")), ran) == (1, [])


def test_ctrl_c_withdraws_the_card_and_aborts_the_run(project):
    program = """
import signal
from holdpoint import Holdpoint

signal.signal(signal.SIGINT, signal.default_int_handler)
with Holdpoint().run("run") as run:
    run.guard(lambda order: print("ran"), name="refund")("A1")
"""
    env = {"HOLDPOINT_URL": project.url, "HOLDPOINT_KEY": project.key, "PYTHONPATH": str(ROOT / "sdk/python")}
    with subprocess.Popen([sys.executable, "-B", "-c", program], env=env, stdout=subprocess.PIPE) as agent:
        try:
            wait_until(project.reviews)
        finally:
            agent.send_signal(signal.SIGINT)
        assert agent.stdout.read() == b""
    assert len(project.reviews("withdrawn")) == 1
    assert project.admin("GET", "/runs/run")["status"] == "aborted"


def test_a_generator_cannot_be_guarded(project):
    def lines():
        yield "one"

    with pytest.raises(HoldpointError, match="generator"):
        project.run().guard(lines)
