"""What every adapter must do.

A subclass supplies `converse(run, tool, calls, **options)`. Its model asks for the calls in one reply, and it returns
the results that the model was then given.
"""

from decimal import Decimal

import pytest

from holdpoint import HoldpointError, Report

ORDER = {"order": "A1", "amount": 120}


class AdapterContract:
    @pytest.fixture
    def refund(self, ran):
        def refund(order: str, amount: int) -> str:
            """Refunds an order."""
            ran.append((order, amount))
            return f"Refunded {amount}"

        return refund

    def test_a_routine_call_runs_without_a_card(self, project, converse, refund):
        assert converse(project.run(), refund, [ORDER], per_tool={"refund": {"read_only": True}}) == ["Refunded 120"]
        assert [(call["args"], call["ok"]) for call in project.calls()] == [(ORDER, True)]

    def test_an_approved_call_runs_once_and_the_model_hears_the_note(self, project, converse, refund, ran):
        project.will("continue", note="Mind the fee")
        [result] = converse(project.run(), refund, [ORDER])
        assert ran == [("A1", 120)]
        assert result.startswith("Refunded 120")
        assert "Mind the fee" in result

    def test_an_edit_is_what_runs(self, project, converse, refund, ran):
        project.will("edit", edits={**ORDER, "amount": 12})
        [result] = converse(project.run(), refund, [ORDER])
        assert ran == [("A1", 12)]
        assert '"amount":12' in result

    @pytest.mark.parametrize("edit", [{"dry_run": True}, {"amount": "some"}])
    def test_an_edit_that_does_not_fit_runs_nothing(self, project, converse, refund, ran, edit):
        project.will("edit", edits={**ORDER, **edit})
        [result] = converse(project.run(), refund, [ORDER])
        assert (ran, project.calls()[0]["ok"]) == ([], False)
        assert next(iter(edit)) in result

    def test_an_edited_decimal_keeps_every_digit(self, project, converse, ran):
        def pay(amount: Decimal) -> str:
            """Pays."""
            ran.append(amount)
            return "Paid"

        project.will_edit('{"amount": 0.10000000000000000002}')
        converse(project.run(), pay, [{"amount": 5}])
        assert ran == [Decimal("0.10000000000000000002")]

    @pytest.mark.parametrize("action", ["revise", "stop"])
    def test_a_no_reaches_the_model(self, project, converse, refund, ran, action):
        project.will(action, note="Not this order")
        [result] = converse(project.run(), refund, [ORDER])
        assert ran == []
        assert "Not this order" in result

    def test_silence_runs_nothing(self, project, converse, refund, ran):
        project.will_not_answer()
        assert converse(project.run(), refund, [ORDER], timeout_seconds=1) == [project.reviews("expired")[0]["message"]]
        assert ran == []

    def test_nothing_runs_while_the_server_is_away(self, project, relay, converse, refund, ran):
        relay.answer("/proposals", None)
        with pytest.raises(Exception, match="gave no answer") as raised:
            converse(project.run(url=relay.url, retry_for=0), refund, [ORDER], read_only=True)
        assert HoldpointError in (raised.type, type(raised.value.__cause__))
        assert ran == []

    def test_parallel_calls_each_get_their_own_answer(self, project, converse, refund, ran):
        def approve_only_the_first(review):
            order = review["request"]["args"]["order"]
            project.decide(review, "continue" if order == "A1" else "revise", note=f"About {order}")

        run = project.run(on_waiting=approve_only_the_first)
        first, second = converse(run, refund, [ORDER, {**ORDER, "order": "B2"}])
        assert ran == [("A1", 120)]
        assert "About A1" in first
        assert "About B2" in second

    def test_a_message_reaches_the_model_and_counts_as_delivered(self, project, converse, refund):
        run = project.run()
        project.tell("Use the new form")
        assert "Use the new form" in converse(run, refund, [ORDER], read_only=True)[0]
        assert project.messages()[0]["status"] == "delivered"

    def test_a_budget_is_judged_on_the_reply_that_asks_for_the_call(self, project, converse, refund):
        project.set_policy(budgets={"run_tokens": 50})
        project.will("revise", note="Enough")
        run = project.run()
        [result] = run.step(
            {"step_id": "settle", "instruction": "Settle it", "interpretation": "Refund it"},
            lambda _: Report(converse(run, refund, [ORDER], read_only=True), met_commitment=True),
        )
        assert "Enough" in result
        assert (run.info()["usage"]["input_tokens"], run.info()["usage"]["output_tokens"]) == (200, 20)
