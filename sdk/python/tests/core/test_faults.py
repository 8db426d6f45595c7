"""The network and the server misbehave, and a call runs once or not at all."""

import socket
import time

import pytest

from holdpoint import Holdpoint, HoldpointError, StoppedError

from ..support.server import ADMIN_TOKEN


def test_a_call_runs_once_though_every_first_reply_is_lost(project, relay, guarded_refund, ran):
    requests = []

    def lose_every_other(path, forward):
        requests.append(path)
        reply = forward()
        return None if len(requests) % 2 else reply

    relay.fault = lose_every_other
    project.will("continue")
    guarded_refund(project.run(url=relay.url))("A1")
    assert (len(ran), len(project.reviews("")), len(project.calls())) == (1, 1, 1)


@pytest.mark.parametrize("fault", [(503, {}, b""), (429, {}, b""), (408, {}, b""), (200, {"Content-Length": 9}, b"{")])
def test_a_passing_fault_is_tried_again(project, relay, guarded_refund, fault):
    run, faults = project.run(url=relay.url), [fault, fault]
    relay.fault = lambda path, forward: faults.pop() if faults else forward()
    assert guarded_refund(run, read_only=True)("A1") == "Refunded 10"


def test_a_wait_outlasts_the_time_for_retries(project, relay, guarded_refund, ran):
    def go_away_for_a_while(review):
        back_at = time.monotonic() + 0.5
        relay.fault = lambda path, forward: forward() if time.monotonic() > back_at else None
        project.decide(review, "continue")

    project.when_asked(go_away_for_a_while)
    guarded_refund(project.run(url=relay.url, retry_for=0))("A1")
    assert len(ran) == 1


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (None, "unreachable"),
        ((500, {}, b""), "unreachable"),
        ((503, {"Retry-After": 3600}, b""), "unreachable"),
        ((200, {}, b"<h1>Sign in</h1>"), "unreadable_reply"),
        ((307, {"Location": "/elsewhere"}, b""), "unreadable_reply"),
        ((200, {}, b'{"route": "something_new"}'), "stopped"),
        ((200, {}, b'{"route": "review", "review": {"status": "decided", "outcome": "new"}}'), "stopped"),
    ],
)
def test_nothing_runs_without_a_clear_yes(project, relay, guarded_refund, ran, reply, code):
    relay.answer("/proposals", reply)
    with pytest.raises(HoldpointError) as raised:
        guarded_refund(project.run(url=relay.url, retry_for=0.2), read_only=True)("A1")
    assert (raised.value.code, ran) == (code, [])


def test_nothing_runs_if_the_server_never_answers(project, relay, guarded_refund, ran):
    run = project.run(url=relay.url, retry_for=0, timeout=2)
    relay.fault = lambda path, forward: time.sleep(10)
    with pytest.raises(HoldpointError, match="timed out"):
        guarded_refund(run, read_only=True)("A1")
    assert ran == []


def test_a_result_that_cannot_be_reported_is_kept_on_the_error(project, relay, guarded_refund):
    relay.answer("/observations", None)
    with pytest.raises(HoldpointError) as raised:
        guarded_refund(project.run(url=relay.url, retry_for=0), read_only=True)("A1")
    assert (raised.value.code, raised.value.result) == ("unreported", "Refunded 10")


def test_a_server_that_is_down_is_named():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        with pytest.raises(HoldpointError, match=f"{url} gave no answer"):
            Holdpoint(url, "key", retry_for=0).run("run")


@pytest.mark.parametrize(
    ("url", "key"), [("127.0.0.1:1", "key"), ("http://127.0.0.1:x", "key"), (None, ""), (None, "a\nb")]
)
def test_bad_settings_are_refused_at_once(url, key):
    with pytest.raises(HoldpointError) as raised:
        Holdpoint(url, key)
    assert raised.value.code == "not_configured"


@pytest.mark.parametrize("key", ["wrong", ADMIN_TOKEN])
def test_only_an_agent_key_will_do(project, key):
    with pytest.raises(HoldpointError) as raised:
        project.run(key=key, project=project.slug)
    assert raised.value.status in (401, 403)


def test_an_ended_run_takes_no_calls(project, guarded_refund, ran):
    run = project.run()
    run.end()
    with pytest.raises(StoppedError):
        guarded_refund(run, read_only=True)("A1")
    assert ran == []
